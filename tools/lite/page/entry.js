// A JupyterLab extension that needs no bundler: this is all that JupyterLab asks of one.
{
  const here = document.currentScript.src;
  let shared;
  const borrow = async (name) => (await Object.values(shared[name])[0].get())();

  (window._JUPYTERLAB ??= {}).seminar = {
    init: (scope) => (shared = scope),
    async get() {
      const { makePlugin } = await import(new URL("plugin.js", here));
      const plugin = await makePlugin(borrow);
      return () => [plugin];
    },
  };
}
