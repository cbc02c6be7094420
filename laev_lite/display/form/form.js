// The browser's half of the form. It asks the kernel for everything by message, and sets no state.

// Jupyter's server drops the connection, without a word, at any message over 10 MiB.
const PIECE_BYTES = 4_000_000;
const MOST_TYPED = 2_000_000;
const PAUSE_MS = 400;

function render({ model, el }) {
  el.innerHTML = model.get("blank");
  const form = el.querySelector("form");
  const find = (selector) => form.querySelector(selector);
  const all = (selector) => [...form.querySelectorAll(selector)];
  // A shadow root keeps the report's styles and the page's apart.
  const preview = find("[data-part=report]").attachShadow({ mode: "open" });

  const me = Math.random().toString(36).slice(2);
  const waiting = new Map();
  let asked = 0, edits = 0, uploads = 0, dataId = "", progress = "", refusal = "", pause;

  function ask(message, buffers = []) {
    const id = `${me}:${++asked}`;
    model.send({ id, ...message }, undefined, buffers);
    return new Promise((resolve) => waiting.set(id, resolve));
  }

  function onReply(reply, buffers) {
    const resolve = waiting.get(reply.id);
    waiting.delete(reply.id);
    if (resolve) resolve({ ...reply, buffers });
    else if (reply.view) show(reply.view, {}); // Another view of the same form changed it.
  }

  const say = (name, text) => (find(`[data-show=${name}]`).textContent = text);
  const status = (text) => (find("[data-part=status]").textContent = text || progress);

  function answers() {
    const found = {};
    for (const control of all("[name]")) {
      found[control.name] = control.type === "checkbox" ? control.checked : control.value;
    }
    for (const group of all("[data-ticks]")) {
      found[group.dataset.ticks] = [...group.querySelectorAll(":checked")].map((box) => box.value);
    }
    return found;
  }

  function tickBox([value, text]) {
    const label = document.createElement("label");
    label.append(Object.assign(document.createElement("input"), { type: "checkbox", value }), " ", text);
    return label;
  }

  function showReport(html) {
    find("[data-step=report]").hidden = !html;
    preview.innerHTML = html && `${html}<style>nav { display: none }</style>`;
  }

  // `sent` are the answers that the view replies to. Those it left alone are not touched.
  function show(view, sent) {
    for (const [name, choices] of Object.entries(view.choices)) {
      const control = find(`select[name=${name}], [data-ticks=${name}]`);
      if (control.choices === JSON.stringify(choices)) continue;
      control.choices = JSON.stringify(choices);
      const make = control.dataset.ticks ? tickBox : ([value, text]) => new Option(text, value);
      control.replaceChildren(...choices.map(make));
      delete sent[name];
    }
    for (const [name, value] of Object.entries(view.answers)) {
      const control = find(`[name=${name}]`);
      if (Array.isArray(value)) {
        all(`[data-ticks=${name}] input`).forEach((box) => (box.checked = value.includes(box.value)));
      } else if (control && value !== sent[name]) {
        control[control.type === "checkbox" ? "checked" : "value"] = value;
      }
    }
    all("[data-field]").forEach((field) => (field.hidden = view.hidden.includes(field.dataset.field)));
    dataId = view.data_id;
    say("files", view.files);
    say("reading_error", view.reading_error || refusal);
    say("error", view.error);
    find("[data-part=echo]").innerHTML = view.echo;
    find("[data-part=read]").hidden = find("[data-step=decision]").hidden = !view.echo;
    showReport(view.report);
    status("");
    form.inert = false;
  }

  // The report goes at once, however busy the kernel is, and any reply on its way is ignored.
  function outdate() {
    clearTimeout(pause);
    showReport("");
    say("error", "");
    status("");
    return ++edits;
  }

  async function update(run = false) {
    const edit = outdate(), sent = answers();
    if (JSON.stringify(sent).length > MOST_TYPED) {
      return say("error", "That is too much to paste. Save it as a file, and upload that.");
    }
    status(run ? "Analysing…" : "");
    const slow = setTimeout(() => edit === edits && !run && status("Reading…"), PAUSE_MS);
    const reply = await ask({ ask: "update", answers: sent, data_id: dataId, run });
    clearTimeout(slow);
    if (edit !== edits) return;
    if (reply.failure) return status(""), say("error", reply.failure);
    show(reply.view, sent);
    if (reply.view.report) find("[data-step=report] p").scrollIntoView({ block: "center" });
  }

  async function upload(files) {
    const turn = ++uploads, total = files.reduce((sum, file) => sum + file.size, 0);
    const expect = (list) => ask({ ask: "expect", files: list, kind: answers().kind });
    outdate();
    say("files", "");
    say("reading_error", "");
    find("[data-part=read]").hidden = find("[data-step=decision]").hidden = true;
    refusal = (await expect(files.map((file) => [file.name, file.size]))).failure ?? "";
    let done = 0;
    try {
      for (const file of refusal ? [] : files) {
        for (let start = 0; start < Math.max(file.size, 1); start += PIECE_BYTES) {
          const piece = await file.slice(start, start + PIECE_BYTES).arrayBuffer();
          if (turn !== uploads) return;
          status((progress = `Uploading… ${Math.floor((100 * done) / (total || 1))}%`));
          await ask({ ask: "piece" }, [piece]);
          done += piece.byteLength;
        }
      }
    } catch (error) {
      refusal = `The browser could not read the file: ${error.message}`;
    }
    if (turn !== uploads) return;
    progress = "";
    await update();
  }

  async function download(what) {
    const edit = edits;
    status("Preparing the download…");
    const reply = await ask({ ask: "download", what });
    if (edit !== edits) return;
    status("");
    if (reply.failure) return say("error", reply.failure);
    const href = URL.createObjectURL(new Blob(reply.buffers));
    Object.assign(document.createElement("a"), { href, download: reply.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  form.addEventListener("input", ({ target }) => {
    if (target.type === "file") return;
    if (target.closest("[data-step=data]")) refusal = "";
    outdate();
    pause = setTimeout(update, target.matches("textarea, [type=text]") ? PAUSE_MS : 0);
  });
  find("[type=file]").addEventListener("change", ({ target }) => {
    const files = [...target.files];
    target.value = ""; // So that the same file can be chosen again once it is mended.
    if (files.length) upload(files);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    update(true);
  });
  for (const button of all("[data-download]")) {
    button.addEventListener("click", () => download(button.dataset.download));
  }

  model.on("msg:custom", onReply);
  ask({ ask: "view" }).then((reply) => show(reply.view, {}));
  return () => model.off("msg:custom", onReply);
}

export default { render };
