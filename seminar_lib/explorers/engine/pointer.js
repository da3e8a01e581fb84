// Tells the kernel where a handle is dragged, and how many pixels the picture covers.
// It only speaks, and never listens: see picture.py.
// A place is [x, y] in fractions of the picture, with y upwards as in Matplotlib.
const REACH = 22; // pixels around a handle in which a press grabs it

// ipywidgets keeps one change in flight and lets the newest win, so a drag never queues up.
function report(model, name, value) {
  model.set(name, value);
  model.save_changes();
}

function reportDrags(model, image, signal) {
  let held = -1;
  const placeOf = (event) => {
    const box = image.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
  };
  const handleAt = (event) => {
    const [x, y] = placeOf(event);
    const places = JSON.parse(image.parentElement.querySelector("[data-handles]").dataset.handles);
    const distances = places.map(([hx, hy]) =>
      Math.hypot((hx - x) * image.width, (hy - y) * image.height),
    );
    return distances.indexOf(Math.min(REACH, ...distances));
  };
  const on = (type, listener) => image.addEventListener(type, listener, { signal });

  on("pointerdown", (event) => {
    held = event.button === 0 ? handleAt(event) : -1;
    if (held >= 0) image.setPointerCapture(event.pointerId);
  });
  on("pointermove", (event) => {
    image.style.cursor = held >= 0 ? "grabbing" : handleAt(event) >= 0 ? "grab" : "";
    // With the time, a drag to the same place as the last is still a change.
    if (held >= 0) report(model, "drag", [held, placeOf(event), event.timeStamp]);
  });
  on("lostpointercapture", () => (held = -1));
  // A finger on a handle drags it; anywhere else it scrolls the page.
  on("touchstart", (event) => held >= 0 && event.preventDefault());
}

// Frames should have about as many pixels as the picture covers, on a projector too.
function reportDensity(model, image, signal) {
  const measure = () => {
    const scale = image.getBoundingClientRect().width / image.getAttribute("width") || 1;
    const wanted = Math.ceil(2 * scale * window.devicePixelRatio - 0.05) / 2;
    report(model, "density", Math.min(2, Math.max(1, wanted)));
  };
  window.addEventListener("resize", measure, { signal });
  measure();
}

// The still gives way to a frame that has loaded, and comes back if a frame is broken.
function markLoaded(model, image, signal) {
  const mark = () => image.classList.toggle("seminar-loaded", image.naturalWidth > 0);
  for (const type of ["load", "error"]) image.addEventListener(type, mark, { signal });
  mark();
}

// Run All scrolls to the last cell, and a slow browser may do so after the explorer has appeared.
// So the explorer is held in view for ten seconds, or until the reader does anything.
function holdInView(model, image) {
  if (!model.get("scrolls_into_view")) return;
  const show = () => image.closest(".seminar-explorer")?.scrollIntoView({ block: "nearest" });
  const held = new AbortController();
  const options = { capture: true, passive: true, signal: held.signal };
  const release = () => held.abort();
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, release, options);
  setTimeout(release, 10_000);
  addEventListener("scroll", show, options);
  requestAnimationFrame(show);
}

function render({ model, el }) {
  const shown = new AbortController();
  // Views are made one by one, and put together afterwards.
  const waiting = setInterval(() => {
    const image = el.closest(".seminar-frame")?.querySelector(".seminar-picture");
    if (!image?.parentElement.querySelector("[data-handles]")) return;
    clearInterval(waiting);
    Object.assign(image, { alt: model.get("alt"), draggable: false });
    for (const start of [markLoaded, holdInView, reportDrags, reportDensity]) {
      start(model, image, shown.signal);
    }
  }, 10);
  return () => {
    clearInterval(waiting);
    shown.abort();
  };
}

export default { render };
