// Shows JPEG frames from the kernel, and tells it where a handle is dragged.
// A place is [x, y] in fractions of the picture, with y upwards as in Matplotlib.
const REACH = 22; // pixels around a handle in which a press grabs it

function showFrames(model, image) {
  const show = () => {
    const previous = image.src;
    image.src = URL.createObjectURL(new Blob([model.get("frame")], { type: "image/jpeg" }));
    URL.revokeObjectURL(previous);
  };
  model.on("change:frame", show);
  show();
}

function reportDrags(model, image) {
  let held = -1;
  let waiting = null;
  let inFlight = false;

  // Custom messages queue up in the kernel, so keep one in flight and let the newest win.
  const send = () => {
    inFlight = waiting !== null;
    if (inFlight) model.send(waiting);
    waiting = null;
  };
  model.on("msg:custom", send);

  const placeOf = (event) => {
    const box = image.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
  };
  const handleAt = (event) => {
    const [x, y] = placeOf(event);
    const distances = model
      .get("handles")
      .map(([hx, hy]) => Math.hypot((hx - x) * image.width, (hy - y) * image.height));
    return distances.indexOf(Math.min(REACH, ...distances));
  };

  image.onpointerdown = (event) => {
    held = event.button === 0 ? handleAt(event) : -1;
    inFlight = false; // a reply lost to an interrupt must not block the next drag
    if (held >= 0) image.setPointerCapture(event.pointerId);
  };
  image.onpointermove = (event) => {
    image.style.cursor = held >= 0 ? "grabbing" : handleAt(event) >= 0 ? "grab" : "";
    if (held < 0) return;
    waiting = { handle: held, place: placeOf(event) };
    if (!inFlight) send();
  };
  image.onlostpointercapture = () => (held = -1);
  // A finger on a handle drags it; anywhere else it scrolls the page.
  image.addEventListener("touchstart", (event) => held >= 0 && event.preventDefault());
}

// Frames should have about as many pixels as the picture covers, on a projector too.
function reportDensity(model, image, signal) {
  const report = () => {
    const scale = image.getBoundingClientRect().width / model.get("size")[0] || 1;
    const wanted = Math.ceil(2 * scale * window.devicePixelRatio - 0.05) / 2;
    model.set("density", Math.min(2, Math.max(1, wanted)));
    model.save_changes();
  };
  window.addEventListener("resize", report, { signal });
  report();
}

function render({ model, el }) {
  const image = document.createElement("img");
  [image.width, image.height] = model.get("size");
  image.alt = model.get("alt");
  image.className = "seminar-picture";
  image.draggable = false;
  el.append(image);
  showFrames(model, image);
  reportDrags(model, image);
  const listening = new AbortController();
  reportDensity(model, image, listening.signal);
  return () => {
    listening.abort();
    URL.revokeObjectURL(image.src);
  };
}

export default { render };
