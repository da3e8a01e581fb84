// Saves a notebook soon after every change. JupyterLab's autosave would wait two minutes, and it
// takes what is typed during a save for saved.
const PAUSE = 400; // milliseconds

// Once the student types, ask the browser not to clear the site's storage when it is short of room.
addEventListener("beforeinput", () => navigator.storage?.persist(), { once: true, capture: true });

const managed = new WeakSet(); // Two views of a notebook share their context.

export async function saveOnChange(context) {
  if (managed.has(context)) return;
  managed.add(context);
  await context.ready;
  const save = context.save.bind(context);
  let changes = 0;
  let waiting = null;
  let last = Promise.resolve();

  // One at a time: a save takes another that is under way for a change from another tab.
  context.save = () =>
    (last = last
      .catch(() => {})
      .then(async () => {
        const before = changes;
        await save();
        if (changes !== before) context.model.dirty = true; // The browser asks before leaving.
      }));

  context.model.contentChanged.connect(() => {
    changes += 1;
    waiting ??= setTimeout(() => {
      waiting = null;
      if (!context.isDisposed) context.save().catch(() => {}); // JupyterLab has shown the error.
    }, PAUSE);
  });
}
