// Wraps JupyterLite's Pyodide kernel. The other end of the messages to its worker is loader.js.
import { changedFiles, settleServiceWorker } from "./files.js";
import { Queue } from "./queue.js";
import { say, words } from "./words.js";

const NAMES = { numpy: "NumPy", scipy: "SciPy", matplotlib: "Matplotlib", sklearn: "scikit-learn" };
const MINOR = /^(PIL|contourpy|joblib|threadpoolctl|anywidget|seminar_locales)$/;

function loading(imports) {
  if (imports.join() === "seminar_locales") return say("loadingWords");
  const major = imports.filter((name) => !MINOR.test(name));
  const names = (major.length ? major : imports).map((name) => NAMES[name] ?? name);
  return say("loading", { packages: names.join(", ") });
}

function firstCode(notebooks, kernel) {
  const panel = notebooks.find((each) => each.sessionContext.session?.kernel?.id === kernel.id);
  const cell = [...(panel?.model.cells ?? [])].find(({ type }) => type === "code");
  return cell?.sharedModel.getSource() ?? "";
}

// `news` gives the files to send before a cell runs, if the kernel cannot reach them itself.
function manage(kernel, notebooks, news, show) {
  const worker = kernel._worker;
  let prepared;
  const queue = new Queue(kernel, {
    async prepare(source) {
      const files = await news?.().then(JSON.stringify, () => {});
      worker.postMessage({ seminar: { prepare: source, files } });
      return new Promise((resolve) => (prepared = resolve));
    },
    // Importing a package takes as long as loading it, so the words stay until the cell ends.
    finished: () => show(),
    idle() {
      show();
      worker.postMessage({ seminar: { idle: true } });
    },
  });
  worker.addEventListener("message", ({ data: { seminar } }) => {
    if (seminar?.loading) show(loading(seminar.loading));
    if (seminar?.prepared) prepared();
    if (seminar?.failed) show(say("notStarted"), true);
  });
  kernel.ready.then(() => {
    worker.postMessage({ seminar: { words } });
    if (news) worker.postMessage({ seminar: { folder: kernel.location } });
    queue.warmUp(firstCode(notebooks, kernel));
  });
  kernel.disposed.connect(() => show());
}

// The kernel takes the name that it has everywhere else, so a downloaded notebook opens there.
export function adoptKernel(specs, { notebooks, drive, serviceWorker, showStatus }) {
  const reachesFiles = settleServiceWorker(serviceWorker);
  const adopt = () => {
    const [spec, create] = [specs.specs?.kernelspecs.python, specs.factories.get("python")];
    if (!spec) return;
    specs._specs.delete("python");
    specs.register({
      spec: { ...spec, name: "python3", display_name: "Python 3" },
      async create(options) {
        const show = (...status) => showStatus(options.id, ...status);
        show(say("starting"));
        const news = (await reachesFiles) ? null : changedFiles(drive);
        const kernel = await create(options);
        manage(kernel, notebooks, news, show);
        return kernel;
      },
    });
  };
  specs.changed.connect(adopt);
  adopt();
}

// JupyterLite tells sessions apart by file name, which a lesson shares with its exercises.
export function separateSessions(sessions) {
  const client = sessions._sessionAPIClient;
  const startNew = client.startNew.bind(client);
  client.startNew = (options) => startNew({ ...options, name: options.path });
}
