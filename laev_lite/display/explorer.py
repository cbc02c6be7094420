"""`Explorer`: controls, a picture that follows them, and the numbers beside it."""

import base64
import inspect
import io
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count
from typing import Any

import anywidget
import traitlets

from ..core.errors import InputError, position_of
from ..core.text import Block, as_html
from . import browser
from .blitting import Backdrop
from .controls import Control
from .picture import Picture, screen_size

# Enough for the options on either side of a choice, so that their text is not redrawn.
_BACKDROPS_KEPT = 9
# A move must wait for any picture that is being drawn ahead, so slow ones are not.
_MOST_SECONDS_AHEAD = 0.25
# A PNG takes as long to encode as the picture takes to draw. This takes a sixth of that, and keeps
# thin coloured lines sharp.
_JPEG = {"quality": 93, "subsampling": "4:4:4"}


class Explorer(anywidget.AnyWidget):
    """An interactive figure. Its two functions are given the controls that they name.

    Parameters
    ----------
    backdrop : callable
        `backdrop(figure, ...)` makes the axes, with their limits, labels and legend, and returns
        them. It is slow, and runs again only when a control that it names changes.
    draw : callable
        `draw(axes, ...)` adds what moves, and returns the readout: a list of sentences and tables.
        Both are also called ahead, for values near those of the control that the user is on.
    controls : mapping of str to Control
        Made by `slider`, `choice` and `switch`, in `laev_lite.display.controls`.
    alt : str
        What the picture shows, for screen readers.
    presets : mapping, optional
        Each button's label, with the values that it sets. Other controls go back to their start.
    size : tuple of float
        The picture's width and height in inches, unless `backdrop` sets them.

    Attributes
    ----------
    picture : Picture
        What it now shows: `picture.image` and `picture.readout`.

    Examples
    --------
    >>> import laev_lite as ll
    >>> from laev_lite.display.controls import slider
    >>> def draw(ax, risk):
    ...     ax.bar(0.5, risk)
    ...     return [f"The odds are {risk / (1 - risk):.2f}."]
    >>> controls = {"risk": slider("Risk", 0.2, 0, 0.9, 0.1)}
    >>> explorer = ll.Explorer(lambda figure: figure.add_subplot(), draw, controls, alt="A bar")
    >>> explorer.set(risk=0.5).picture.readout
    ['The odds are 1.00.']
    """

    _esm = browser.source(
        "elements.js", "numbers.js", "frames_ahead.js", "explorer.js", "explorer_widget.js"
    )
    _css = browser.source("widgets.css")
    # All that the browser is told: what never changes, and what each move does.
    panel = traitlets.Dict().tag(sync=True)
    view = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        backdrop: Callable[..., Any],
        draw: Callable[..., Sequence[Block]],
        controls: Mapping[str, Control],
        *,
        alt: str,
        presets: Mapping[str, Mapping[str, Any]] | None = None,
        size: tuple[float, float] = (7.5, 3.4),
    ) -> None:
        if not all(isinstance(control, Control) for control in controls.values()):
            raise InputError("Make each control with slider, choice or switch.")
        self.make_backdrop, self.draw, self.controls = backdrop, draw, dict(controls)
        self.alt, self.size, self.presets = alt, size, {**(presets or {}), "Reset": {}}
        self._start = self.values
        self._backdrop_for = lru_cache(_BACKDROPS_KEPT)(self._new_backdrop)
        self._setting = False
        self._view_numbers = count()
        drawn = {name: control.as_data() for name, control in self.controls.items()}
        panel = {"alt": alt, "controls": drawn, "presets": list(self.presets)}
        super().__init__(panel=panel, view=self._new_view())
        self.on_msg(self._on_message)
        for control in self.controls.values():
            control.observe(self._redraw, "value")

    @property
    def values(self) -> dict[str, Any]:
        """Each control's value, by its name."""
        return {name: control.value for name, control in self.controls.items()}

    def set(self, **values: Any) -> "Explorer":
        """Move several controls, and redraw once.

        Parameters
        ----------
        **values
            The new value of each control, by its name.

        Returns
        -------
        Explorer
            Itself.
        """
        was_setting, self._setting = self._setting, True
        try:
            for name, value in values.items():
                position_of(name, list(self.controls), "control")
                self.controls[name].value = value
        finally:
            self._setting = was_setting
        self._redraw()
        return self

    def press(self, preset: str) -> "Explorer":
        """Do what a preset's button does.

        Parameters
        ----------
        preset : str
            The button's label. Every explorer has "Reset".

        Returns
        -------
        Explorer
            Itself.
        """
        position_of(preset, list(self.presets), "preset")
        return self.set(**{**self._start, **self.presets[preset]})

    def arguments_of(self, function: Callable[..., Any]) -> dict[str, Any]:
        """The current values of the controls that a function names."""
        return _named_by(function, self.values)

    @property
    def backdrop(self) -> Backdrop:
        """The figure's fixed parts, for the current values."""
        return self._backdrop_for(**self.arguments_of(self.make_backdrop))

    def _new_backdrop(self, **values: Any) -> Backdrop:
        return Backdrop(lambda figure: self.make_backdrop(figure, **values), self.size)

    def _on_message(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        if "ahead" in message:
            self.send(self._frame_ahead(message["ahead"]))
        else:
            self._move(message)

    def _from_browser(self, sent: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self.controls[name].from_browser(sent[name]) for name in sent}

    def _frame_ahead(self, sent: dict[str, Any]) -> dict[str, Any]:
        """A picture that a move may ask for next, or nothing. No control is moved."""
        if self._seconds_to_draw < _MOST_SECONDS_AHEAD:
            # If these values are ever chosen, the move itself reports the error.
            with suppress(Exception):
                return {"values": sent} | _as_frame(self._drawn(self._from_browser(sent)))
        return {}

    def _move(self, move: dict[str, Any]) -> None:
        preset = {**self._start, **self.presets[move["preset"]]} if "preset" in move else {}
        try:
            self.set(**(preset | self._from_browser(move.get("values", {}))))
        except Exception:
            # The browser waits for a reply, and must not pass the old picture off as the new.
            self.view = self.view | self._settings() | {"failed": True}
            raise

    def _redraw(self, _change: object = None) -> None:
        if not self._setting:
            self.view = self._new_view()

    def _settings(self) -> dict[str, Any]:
        return {
            "values": {name: control.to_browser() for name, control in self.controls.items()},
            # Only a changed view is sent, and a move that changes nothing needs its reply too.
            "number": next(self._view_numbers),
        }

    def _new_view(self) -> dict[str, Any]:
        self.picture = self._drawn(self.values)
        return self._settings() | _as_frame(self.picture)

    def _drawn(self, values: Mapping[str, Any]) -> Picture:
        started = time.perf_counter()
        backdrop = self._backdrop_for(**_named_by(self.make_backdrop, values))
        arguments = _named_by(self.draw, values)
        image, readout = backdrop.with_marks(lambda axes: self.draw(axes, **arguments))
        self._seconds_to_draw = time.perf_counter() - started
        return Picture(image, self.alt, readout)

    def __repr__(self) -> str:
        return repr(self.picture)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        widget, _ = super()._repr_mimebundle_(**options) or ({}, {})
        # The still picture is what readers see where no kernel runs.
        still = self.picture._repr_mimebundle_()
        still["text/html"] = f'<div class="laev-still">{still["text/html"]}</div>'
        return widget | still


def _named_by(function: Callable[..., Any], values: Mapping[str, Any]) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    return {name: value for name, value in values.items() if takes_all or name in parameters}


def _as_frame(picture: Picture) -> dict[str, Any]:
    """A picture and its readout, as the browser takes them."""
    picture.image.save(jpeg := io.BytesIO(), "jpeg", **_JPEG)
    src = "data:image/jpeg;base64," + base64.b64encode(jpeg.getvalue()).decode("ascii")
    width, height = screen_size(picture.image)
    return {"src": src, "width": width, "height": height, "readout": as_html(picture.readout)}
