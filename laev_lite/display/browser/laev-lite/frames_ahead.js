// Pictures that an explorer may need next, drawn while its kernel has nothing else to do.
//
// Most of the wait for a picture is its journey from the kernel, so one that is already here shows
// at once. The move is still sent, and the kernel's reply has the last word.
{
  const MOST_KEPT = 100;

  // `ask(values)` asks for a frame. Its reply goes to `receive`, with no `src` if it was not drawn.
  function framesAhead(ask) {
    const frames = new Map();
    const keyOf = (values) => JSON.stringify(Object.entries(values).sort());
    let wanted = [];
    let isAsking = false;

    function askForNext() {
      const next = wanted.find((values) => !frames.has(keyOf(values)));
      if (isAsking || !next) return;
      isAsking = true;
      ask(next);
    }

    function keep(frame) {
      const key = keyOf(frame.values);
      const old = frames.get(key);
      // The data behind the explorer must have changed.
      if (old && (old.src !== frame.src || old.readout !== frame.readout)) frames.clear();
      frames.delete(key);
      // While an image of it lasts, the browser need not load the picture again.
      frames.set(key, { ...frame, loaded: Object.assign(new Image(), { src: frame.src }) });
      if (frames.size > MOST_KEPT) frames.delete(frames.keys().next().value);
    }

    return {
      find: (values) => frames.get(keyOf(values)),
      // The kernel answers in turn, so after a move's reply no earlier request is still open.
      keepReply(view) {
        isAsking = false;
        if (!view.failed) keep(view);
      },
      want(list) {
        wanted = list;
        askForNext();
      },
      receive(frame) {
        isAsking = false;
        if (frame.src) keep(frame);
        else wanted = [];
        askForNext();
      },
    };
  }

  Object.assign(laev, { framesAhead });
}
