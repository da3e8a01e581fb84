// What the course adds to JupyterLite's page.
import { addBar } from "./bar.js";
import { keepUpWithEditions } from "./editions.js";
import { adoptKernel, separateSessions } from "./kernel.js";
import { saveOnChange } from "./saving.js";
import { say } from "./words.js";

const START = "notebooks/00_start_here.ipynb";
const NARROW = 1200; // pixels; below this, an explorer needs the file browser's room

// JupyterLite drops the path from the address, and a reload would then open nothing.
function keepPathInAddress(shell, notebooks) {
  const update = () => {
    const address = new URL(location);
    if (!notebooks.currentWidget) return;
    address.search = `path=${encodeURIComponent(notebooks.currentWidget.context.path).replaceAll("%2F", "/")}`;
    history.replaceState(history.state, "", address);
  };
  shell.currentChanged.connect(update);
  shell.currentPathChanged.connect(update);
  notebooks.widgetAdded.connect((_, panel) => panel.context.ready.then(update));
}

// Run All may be chosen before there is a kernel. It takes a while, so the reader stays in place.
function runAllInPlace(actions) {
  actions.runAll = async (notebook, session, ...rest) => {
    await session?.ready;
    return actions.runCells(notebook, notebook.widgets, session, ...rest);
  };
}

async function openFirstNotebook(app, asked) {
  await app.restored;
  if (!asked) await app.commands.execute("docmanager:open", { path: START });
  if (innerWidth < NARROW) app.shell.collapseLeft();
}

export async function makePlugin(borrow) {
  const names = ["@jupyterlite/kernel", "@jupyterlab/notebook", "@jupyterlab/apputils", "@lumino/widgets"];
  const [{ IKernelSpecs }, { INotebookTracker, NotebookActions }, { Notification }, { Widget }] =
    await Promise.all(names.map(borrow));
  const asked = new URLSearchParams(location.search).has("path");
  const tell = (sentence) => Notification.info(sentence, { autoClose: false });

  async function activate(app, specs, notebooks) {
    app._bubblingKeydown = true; // As in JupyterLab: a slider hears an arrow key before the notebook.
    const showStatus = addBar(app, notebooks, new Widget());
    adoptKernel(specs, notebooks, showStatus);
    separateSessions(app.serviceManager.sessions);
    keepPathInAddress(app.shell, notebooks);
    runAllInPlace(NotebookActions);
    notebooks.widgetAdded.connect((_, { context }) => context.ready.then(() => saveOnChange(context)));
    app.commands.commandExecuted.connect((_, { id }) => {
      if (/^(notebook:interrupt-kernel|kernelmenu:interrupt)$/.test(id)) tell(say("cannotInterrupt"));
    });
    openFirstNotebook(app, asked);
    await keepUpWithEditions(app.serviceManager.contents, (...news) => app.restored.then(() => tell(...news)));
  }
  return { id: "seminar:plugin", autoStart: true, requires: [IKernelSpecs, INotebookTracker], activate };
}
