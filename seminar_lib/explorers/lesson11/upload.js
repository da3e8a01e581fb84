// Sends the chosen file to the kernel piece by piece, each when the last has been received.
const PIECE = 2 ** 20;

function render({ model, el }) {
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  const button = Object.assign(document.createElement("button"), {
    className: "jupyter-widgets jupyter-button widget-button mod-primary",
    textContent: "Upload a file",
    onclick: () => input.click(),
  });
  el.append(button, input);

  let file = null;
  const send = async (start) => {
    const message = { name: file.name, size: file.size, start };
    try {
      model.send(message, undefined, [await file.slice(start, start + PIECE).arrayBuffer()]);
    } catch (error) {
      model.send({ ...message, error: error.message });
    }
  };
  input.onchange = () => {
    if (input.files.length === 0) return;
    file = input.files[0];
    input.value = ""; // so that the same file can be chosen again once it has been edited
    send(0);
  };
  model.on("msg:custom", (reply) => reply.name === file?.name && send(reply.next));
}

export default { render };
