// JupyterLite's worker takes this file for pyodide.js. It starts the real one, with the course.
const STORE = "seminar-bytecode";

async function readJson(address) {
  const response = await fetch(address, { cache: "no-cache" });
  return response.json();
}

// Bytecode only saves time, so a browser that will not store it is no error.
async function readBytecode(key) {
  try {
    const stored = await (await caches.open(STORE)).match(key);
    return new Uint8Array(await stored.arrayBuffer());
  } catch {
    return new Uint8Array();
  }
}

async function writeBytecode(key, bytes) {
  try {
    if (bytes) await (await caches.open(STORE)).put(key, new Response(bytes));
  } catch {}
}

// For each import name, what Pyodide must load.
function sourcesOf(pyodide, ours, source) {
  const packages = Object.entries(pyodide._api.lockfile_packages);
  return Object.fromEntries([
    ...packages.flatMap(([name, { imports }]) => imports.map((each) => [each, [name]])),
    ...Object.entries(ours).map(([name, group]) => [name, group.map(source)]),
  ]);
}

// Pyodide reports a failed download, and goes on.
async function fetchPackages(load, sources) {
  const errors = [];
  await load(sources, { messageCallback() {}, errorCallback: (error) => errors.push(error) });
  return errors;
}

async function start(here) {
  const locate = (name) => new URL(name, here).href;
  const source = (name) => (name.endsWith(".whl") ? locate(name) : name);
  const [manifest, words] = await Promise.all(
    ["manifest.json", "words.en.json"].map(locate).map(readJson),
  );
  const library = fetch(locate(manifest.library)).then((response) => response.arrayBuffer());
  const indexURL = locate(manifest.pyodide);
  importScripts(`${indexURL}pyodide.js`); // It replaces `loadPyodide`.
  const pyodide = await self.loadPyodide({ indexURL, packages: manifest.starters.map(source) });
  pyodide.unpackArchive(await library, "zip", { extractDir: pyodide._api.sitepackages });
  const load = pyodide.loadPackage;
  const kernel = pyodide.pyimport("seminar_kernel.start").Kernel({
    words,
    needs: manifest.needs,
    sources: sourcesOf(pyodide, manifest.sources, source),
    bytecode: await readBytecode(locate("bytecode")),
    fetch: (sources) => fetchPackages(load, sources),
    announce: (loading) => postMessage({ seminar: { loading } }),
  });
  // The other end is kernel.js.
  addEventListener("message", async ({ data: { seminar } }) => {
    if (seminar?.idle) writeBytecode(locate("bytecode"), kernel.new_bytecode());
    if (seminar?.words) kernel.speak(JSON.stringify(seminar.words));
    if (seminar?.folder !== undefined) kernel.enter(seminar.folder);
    if (seminar?.prepare === undefined) return;
    await kernel.prepare(seminar.prepare, seminar.files);
    postMessage({ seminar: { prepared: true } });
  });
  return pyodide;
}

self.loadPyodide = ({ indexURL }) =>
  start(indexURL).catch((error) => {
    postMessage({ seminar: { failed: true } });
    throw error;
  });
