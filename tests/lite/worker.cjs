// Stands in for the browser's worker: node worker.cjs LITE_ADDRESS LITE_FOLDER.
// It answers each line of JSON on stdin with `run` from inside.py.
const fs = require("node:fs");
const readline = require("node:readline");
const vm = require("node:vm");

const [address, folder] = process.argv.slice(2);
const real = require(`${folder}/pyodide/pyodide.js`).loadPyodide;
const worker = { URL, fetch, postMessage() {}, addEventListener() {} };
worker.self = worker;
worker.importScripts = () => {
  worker.loadPyodide = ({ packages }) =>
    real({ packages: [...packages], indexURL: `${folder}/pyodide/` });
};
console.log = console.error;

(async () => {
  const source = fs.readFileSync(`${folder}/extensions/seminar/loader.js`, "utf8");
  vm.runInThisContext(`(self) => { with (self) { ${source} } }`)(worker);
  const pyodide = await worker.loadPyodide({ indexURL: `${address}/extensions/seminar/` });
  pyodide.runPython(fs.readFileSync(`${__dirname}/inside.py`, "utf8"));
  for await (const line of readline.createInterface({ input: process.stdin })) {
    process.stdout.write(`${await pyodide.globals.get("run")(line)}\n`);
  }
})();
