// Sends the chosen file to the kernel piece by piece, each when the last has been received.
// It only speaks, and never listens: see engine/picture.py.
const PIECE = 2 ** 20;
let sending = null; // The file on its way. It outlives the button, which Run All replaces.

function deliver(model, message, buffers) {
  return new Promise((received) => {
    const status = ({ content }) => content.execution_state === "idle" && received();
    model.send(message, { iopub: { status } }, buffers);
  });
}

async function upload(model, file) {
  sending = file;
  await deliver(model, { event: "start", name: file.name, size: file.size });
  for (let start = 0; start < file.size && file.size <= model.get("limit"); start += PIECE) {
    const piece = await file.slice(start, start + PIECE).arrayBuffer().catch(() => null);
    if (sending !== file) return;
    if (piece === null) break; // The file was moved or changed.
    await deliver(model, { event: "piece" }, [piece]);
  }
  if (sending !== file) return;
  sending = null;
  model.send({ event: "end" });
}

function render({ model, el }) {
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  const button = Object.assign(document.createElement("button"), {
    className: "jupyter-widgets jupyter-button widget-button mod-primary",
    textContent: model.get("caption"),
    onclick: () => input.click(),
  });
  el.append(button, input);
  input.onchange = () => {
    if (input.files.length > 0) upload(model, input.files[0]);
    input.value = ""; // so that the same file can be chosen again once it has been edited
  };
  if (sending === null) model.send({ event: "end" }); // A reload has ended any upload.
}

export default { render };
