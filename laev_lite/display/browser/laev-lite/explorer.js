// An explorer's controls, picture and readout. Needs elements.js and numbers.js.
//
// showExplorer(element, {alt, controls, presets}, ask) calls ask({preset, values}), with either or
// both. It gives a function that must be handed each reply: {values, src, width, height,
// readout}, with `failed` if those values have no picture. A choice's value is its position.
// A fourth argument, from frames_ahead.js, is asked for the pictures around the control in hand.
{
  const { make, button, keepKeys, readNumber, whichNumber } = laev;
  // Longer than any redraw takes, and short enough to be seen as the reply to a move.
  const PATIENCE_MS = 1500;
  // How many of a control's positions are drawn ahead, on each side.
  const REACH = 4;
  const REST_MS = 150;
  const SILENT =
    "Nothing is running behind these controls just now, so the picture and numbers are out of date. " +
    "If this lasts, reload the page or, in JupyterLab, bring the lesson to life again.";
  const FAILED = "These values could not be drawn, so the picture and numbers are out of date.";

  function written(value, { step }) {
    const decimals = (number) => (String(Number(number.toFixed(8))).split(".")[1] ?? "").length;
    return value.toLocaleString("en-GB", {
      minimumFractionDigits: decimals(step),
      maximumFractionDigits: Math.max(decimals(step), decimals(Number(value.toPrecision(6)))),
      useGrouping: step >= 1,
    });
  }

  // Gives {value} or {problem}. The slider's range and step tell 4,750 from 4.75.
  function typedValue(typed, slider) {
    const { label, min, max, step, whole } = slider;
    const { values, percent } = readNumber(typed);
    const scale = percent && !label.includes("%") ? 0.01 : 1;
    const scaled = values.map((value) => Number((value * scale).toPrecision(12)));
    const possible = scaled.filter((value) => min <= value && value <= max);
    if (possible.length > 1 && step < 1 && typed.includes(",")) {
      return { problem: whichNumber(possible) };
    }
    const [value] = step >= 1 && typed.includes(",") ? scaled : possible;
    if (possible.includes(value) && (!whole || Number.isInteger(value))) return { value };
    const range = `from ${written(min, slider)} to ${written(max, slider)}`;
    return { problem: `${label}: please type a ${whole ? "whole " : ""}number ${range}.` };
  }

  // Each kind of control gives {nodes, set, stepped}, and calls `move` with a new value.
  // `stepped(value, steps)` is the value so many positions on, or the last on that side.
  function slider(control, move, say) {
    const { label, min, max, step } = control;
    const range = make("input", { type: "range", min, max, step, ariaLabel: label });
    const box = make("input", { type: "text", ariaLabel: `${label}, as a number`, maxLength: 30 });
    let shown;
    const set = (value) => {
      range.value = value;
      // Unless something else is half typed.
      if (document.activeElement !== box || box.value === shown) {
        box.value = shown = written(value, control);
      }
    };
    range.oninput = () => {
      set(range.valueAsNumber);
      move(range.valueAsNumber);
    };
    box.onchange = () => {
      const { value, problem } = typedValue(box.value, control);
      box.value = shown;
      if (problem) return say(problem);
      set(value);
      move(value);
    };
    // The browser's own rounding gives exactly the numbers that a move will.
    const stepped = (value, steps) => Object.assign(range.cloneNode(), { value: value + steps * step }).valueAsNumber;
    return { nodes: [range, box], set, stepped };
  }

  function choice({ labels }, move) {
    const list = make("select", {}, ...labels.map((label) => make("option", {}, label)));
    list.onchange = () => move(list.selectedIndex);
    const stepped = (position, steps) => Math.min(Math.max(position + steps, 0), labels.length - 1);
    return { nodes: [list], set: (position) => (list.selectedIndex = position), stepped };
  }

  function toggle(control, move) {
    const box = make("input", { type: "checkbox" });
    box.onchange = () => move(box.checked);
    return { nodes: [box], set: (value) => (box.checked = value), stepped: (value) => !value };
  }

  const KINDS = { slider, choice, switch: toggle };

  function showExplorer(element, { alt, controls, presets }, ask, ahead) {
    const image = make("img", { alt });
    const readout = make("div", { className: "laev-readout jp-RenderedHTMLCommon", role: "status" });
    const notice = make("div", { className: "laev-warning", role: "alert" });
    const say = (text) => (notice.textContent = text);
    const outOfDate = (why) => {
      element.classList.toggle("laev-stale", !!why);
      say(why);
    };

    let painted = {};
    function paint(frame) {
      if (frame.src !== painted.src) Object.assign(image, { src: frame.src, width: frame.width, height: frame.height });
      if (frame.readout !== painted.readout) readout.innerHTML = frame.readout;
      painted = frame;
    }

    // The values on the controls, which only the kernel knows just after a preset is pressed.
    let current = null;
    let inHand = null;
    let onwards = 1;
    const drawnAhead = () => current && ahead?.find(current);
    function lookAhead() {
      if (!ahead || !current || !inHand || waiting) return;
      const { name, stepped } = inHand;
      const steps = Array.from({ length: REACH }, (_, n) => [onwards * (n + 1), -onwards * (n + 1)]).flat();
      ahead.want(steps.map((count) => ({ ...current, [name]: stepped(current[name], count) })));
    }

    // One request at a time. Moves made meanwhile are merged, so the picture never lags behind.
    let waiting = null;
    let next = null;
    let pause;
    function request(change, isShowing) {
      next = change.preset ? change : { ...next, values: { ...next?.values, ...change.values } };
      ahead?.want([]);
      clearTimeout(pause);
      if (!isShowing) return send();
      // There is no hurry, so the browser paints first, and the kernel is told once the hand rests.
      requestAnimationFrame(() => setTimeout(lookAhead));
      pause = setTimeout(send, REST_MS);
    }

    function send() {
      if (waiting || !next) return;
      waiting = setTimeout(() => {
        outOfDate(SILENT);
        // The request may have been lost with the connection, so the next move asks again.
        waiting = null;
      }, PATIENCE_MS);
      const merged = next;
      next = null;
      ask(merged);
    }

    const rows = Object.entries(controls).map(([name, control]) => {
      function move(value) {
        inHand = { name, stepped };
        if (current) {
          onwards = value < current[name] ? -1 : 1;
          current = { ...current, [name]: value };
        }
        const frame = drawnAhead();
        if (frame) paint(frame);
        request({ values: { [name]: value } }, Boolean(frame));
      }
      // Not at once, as a click that follows would have to wait for the kernel.
      function takeInHand() {
        inHand = { name, stepped };
        setTimeout(lookAhead, REST_MS);
      }
      const { nodes, set, stepped } = KINDS[control.kind](control, move, say);
      const row = make("label", { className: `laev-${control.kind}` }, make("span", {}, control.label));
      row.append(...nodes);
      for (const event of ["pointerenter", "focusin"]) row.addEventListener(event, takeInHand);
      row.onpointerleave = () => row.contains(document.activeElement) || (inHand = null);
      return { name, row, set };
    });
    function press(preset) {
      current = null;
      request({ preset });
    }
    const buttons = presets.map((preset) => button(preset, () => press(preset)));
    element.classList.add("laev-explorer", "mathjax_ignore");
    element.replaceChildren(
      make("div", { className: "laev-controls" }, ...rows.map(({ row }) => row)),
      make("div", { className: "laev-actions" }, ...buttons),
      notice,
      make("div", { className: "laev-view" }, image, readout),
    );
    keepKeys(element);

    return function show(view) {
      clearTimeout(waiting);
      waiting = null;
      outOfDate(view.failed ? FAILED : "");
      ahead?.keepReply(view);
      // This reply may be to an earlier move than the picture that is already showing.
      const frame = next && drawnAhead();
      paint(frame || view);
      if (next) return request(next, Boolean(frame));
      current = view.values;
      for (const { name, set } of rows) set(current[name]);
      lookAhead();
    };
  }

  Object.assign(laev, { showExplorer });
}
