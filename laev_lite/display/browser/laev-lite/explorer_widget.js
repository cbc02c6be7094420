// Joins explorer.js to a kernel, as an anywidget module.
export default {
  render({ model, el }) {
    const ahead = laev.framesAhead((values) => model.send({ ahead: values }));
    const show = laev.showExplorer(el, model.get("panel"), (change) => model.send(change), ahead);
    model.on("msg:custom", ahead.receive);
    model.on("change:view", () => show(model.get("view")));
    show(model.get("view"));
  },
};
