// What is wrong with some screens of `seminar present`, as the window shows them.
(screens, smallestType) => {
  const SMALLEST_IN_EXPLORER = 13.5; // its controls are for the lecturer
  const SMALLEST_CODE = 0.75 * smallestType;
  const faults = [];
  const report = (fault, element) => faults.push(`${fault}: ${element.textContent.slice(0, 80)}`);
  const unit = Math.min(innerWidth / 1280, innerHeight / 720);
  const near = (a, b) => Math.abs(a - b) < 1;

  for (const screen of screens) {
    const wall = screen.getBoundingClientRect();
    const fills = [wall.left, wall.top, wall.right - innerWidth, wall.bottom - innerHeight];
    if (!fills.every((gap) => near(gap, 0))) report("does not fill the window", screen);

    const shown = (selector) => [...screen.querySelectorAll(selector)].filter((e) => e.offsetParent);
    for (const element of shown("h1, h2, h3, p, li, pre, table, mjx-math, img, button, select")) {
      const box = element.getBoundingClientRect();
      if (box.left < 0 || box.right > innerWidth) report("too wide", element);
      const isCut = element.matches("button") && element.scrollWidth > element.clientWidth;
      if (isCut) report("clipped", element);
      if (element.matches("img") && box.height > innerHeight) report("too tall", element);
    }
    for (const explorer of shown(".seminar-explorer:has(.seminar-picture)")) {
      const { left, top, right, bottom, width, height } = explorer.getBoundingClientRect();
      if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) report("cropped", explorer);
      if (Math.max(width / innerWidth, height / innerHeight) < 0.9) report("too small", explorer);
    }
    for (const element of shown("p, li, td, pre, button, .seminar-readout span")) {
      // Whatever scales and zooms stand above the element, its own box has them all.
      const scale = element.getBoundingClientRect().width / element.offsetWidth / unit;
      const size = scale * parseFloat(getComputedStyle(element).fontSize);
      const least = element.closest(".seminar-exhibit")
        ? SMALLEST_IN_EXPLORER
        : element.closest(".seminar-cell, pre")
          ? SMALLEST_CODE
          : smallestType;
      if (size < least) report(`type of ${size.toFixed(1)} px`, element);
    }
  }
  return faults;
}
