// Plays an explorer from its recording, which recording.py describes. It draws nothing, and
// loads only pictures, so it works from file:// too. A place is [track, stop].

const AT_ONCE = 4; // downloads ahead of the reader; a browser's other connections stay free

// Loads each picture once.
class Pictures {
  #loads = new Map();
  #queue = [];
  #busy = 0;

  constructor(folder) {
    this.folder = folder;
  }

  load(name) {
    if (!this.#loads.has(name)) {
      const image = new Image();
      const loading = new Promise((resolve, reject) => {
        image.onload = () => resolve(image);
        image.onerror = reject;
      });
      loading.catch(() => this.#loads.delete(name)); // so that the next move tries again
      image.src = this.folder + name;
      this.#loads.set(name, loading);
    }
    return this.#loads.get(name);
  }

  // Load these in order, in place of whatever was still waiting.
  expect(names) {
    this.#queue = names.filter((name) => !this.#loads.has(name));
    while (this.#busy < AT_ONCE && this.#queue.length) this.#work();
  }

  async #work() {
    this.#busy++;
    while (this.#queue.length) await this.load(this.#queue.shift()).catch(() => {});
    this.#busy--;
  }
}

class Explorer {
  #asked = 0; // Moves are numbered, so that a late picture never replaces a newer one.
  #shown = 0;

  constructor(figure) {
    this.part = (selector) => figure.querySelector(`.on-screen ${selector}`);
    this.recording = JSON.parse(figure.querySelector("script").textContent);
    this.pictures = new Pictures(figure.dataset.pictures);
    this.notLoaded = figure.dataset.notLoaded;
    this.form = figure.querySelector("form");
    this.buttons = [...figure.querySelectorAll("[data-place]")];
    this.#listen();
    this.#listenToRing(this.part(".ring"));
    this.go(this.recording.opening);
  }

  get frames() {
    return this.recording.tracks[this.track].frames;
  }

  // The picture, its readout and its ring change together, once the picture has arrived.
  async go([track, stop]) {
    Object.assign(this, { track, stop });
    this.#showControls();
    const [move, frame] = [++this.#asked, this.frames[stop]];
    this.form.setAttribute("aria-busy", true);
    const image = await this.pictures.load(frame.picture).catch(() => null);
    if (move < this.#shown) return;
    this.#shown = move;
    this.form.setAttribute("aria-busy", move < this.#asked);
    this.form.classList.toggle("failed", !image);
    this.#say(".readout", image ? frame.readout : this.notLoaded);
    if (!image) return;
    this.part("img").src = image.src;
    this.#say(".settings", this.recording.tracks[track].settings);
    this.#showRing(frame.ring);
  }

  loadButtons() {
    const { presets, tracks } = this.recording;
    for (const [track, stop] of Object.values(presets)) {
      this.pictures.load(tracks[track].frames[stop].picture);
    }
  }

  #loadTrack() {
    const distance = (stop) => Math.abs(stop - this.stop);
    const nearestFirst = [...this.frames.keys()].sort((a, b) => distance(a) - distance(b));
    this.pictures.expect(nearestFirst.map((stop) => this.frames[stop].picture));
  }

  #move(stop, track = this.track) {
    this.go([track, stop]);
    this.#loadTrack();
  }

  #listen() {
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("focusin", () => this.#loadTrack());
    this.form.addEventListener("input", ({ target }) => {
      if (target.name === "stop") this.#move(Number(target.value));
    });
    for (const button of this.buttons) {
      const [track, stop] = JSON.parse(button.dataset.place);
      button.addEventListener("click", () => this.#move(stop, track));
    }
    for (const button of this.form.querySelectorAll("[data-step]")) {
      button.addEventListener("click", () => {
        const stop = this.stop + Number(button.dataset.step);
        if (stop in this.frames) this.#move(stop);
      });
    }
  }

  #listenToRing(ring) {
    ring.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      ring.setPointerCapture(event.pointerId);
      this.#loadTrack();
    });
    ring.addEventListener("pointermove", (event) => {
      if (!ring.hasPointerCapture(event.pointerId)) return;
      const stop = this.#stopNearest(event);
      if (stop !== this.stop) this.#move(stop);
    });
  }

  #stopNearest({ clientX, clientY }) {
    const box = this.part("img").getBoundingClientRect();
    const distances = this.frames.map(({ ring: [x, y] }) =>
      Math.hypot(box.left + x * box.width - clientX, box.bottom - y * box.height - clientY),
    );
    return distances.indexOf(Math.min(...distances));
  }

  #showControls() {
    const text = this.recording.stops[this.stop];
    this.form.elements.stop.value = this.stop;
    this.part("[type=range]")?.setAttribute("aria-valuetext", text);
    this.#say(".value", text);
    for (const button of this.buttons.filter((each) => each.hasAttribute("aria-pressed"))) {
      const [track, stop] = JSON.parse(button.dataset.place);
      button.setAttribute("aria-pressed", track === this.track && stop === this.stop);
    }
  }

  #showRing(place) {
    const ring = this.part(".ring");
    ring.hidden = !place;
    if (place) [ring.style.left, ring.style.bottom] = place.map((fraction) => `${100 * fraction}%`);
  }

  #say(selector, text) {
    const element = this.part(selector);
    // A screen reader would read out a status that was set to the same words.
    if (element && element.textContent !== text) element.textContent = text;
  }
}

for (const figure of document.querySelectorAll("figure.explorer")) {
  const explorer = new Explorer(figure);
  // The buttons' pictures come as the reader does, so that the first press has no wait.
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    explorer.loadButtons();
    watcher.disconnect();
  });
  watcher.observe(figure);
}
