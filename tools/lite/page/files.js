// Python reads the student's files through a service worker. Without one, as on plain http, it is
// sent copies of them, so that `progress()` and `read_table("mine.csv")` still work.
const RELOADED = "seminar-reloaded";
const { serviceWorker } = navigator;

// After Shift+Reload a page has no service worker, until it is loaded in the usual way.
export async function regainServiceWorker() {
  const bypassed = !serviceWorker?.controller && (await serviceWorker?.getRegistration())?.active;
  const tried = sessionStorage.getItem(RELOADED);
  sessionStorage.removeItem(RELOADED);
  if (!bypassed || tried) return;
  sessionStorage.setItem(RELOADED, "yes");
  location.reload();
}

// JupyterLite relies on a service worker once it is registered, though it may not be serving.
export async function settleServiceWorker(manager) {
  const served = (resolve) => {
    serviceWorker.addEventListener("controllerchange", resolve);
    setTimeout(resolve, serviceWorker.controller ? 0 : 5000);
  };
  if (serviceWorker)
    await manager.ready.then(
      () => new Promise(served),
      () => {},
    );
  const enabled = Boolean(serviceWorker?.controller);
  Object.defineProperty(manager, "enabled", { value: enabled });
  return enabled || crossOriginIsolated;
}

// Returns a function that gives the saved files that have changed since its last call.
export function changedFiles(drive) {
  const sent = new Map();
  return async () => {
    const files = [];
    const present = new Set();
    await (
      await drive.storage
    ).iterate((file, path) => {
      present.add(path);
      if (file.type !== "directory" && sent.get(path) !== file.last_modified)
        files.push({ ...file, path });
    });
    for (const { path, last_modified } of files) sent.set(path, last_modified);
    const gone = [...sent.keys()].filter((path) => !present.has(path) && sent.delete(path));
    return { files, gone };
  };
}
