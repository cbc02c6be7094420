"""An explorer's controls. Python holds their values, and explorer.js draws them."""

from collections.abc import Iterable, Mapping
from typing import Any

import traitlets

from ..core.errors import InputError, quoted


class Control(traitlets.HasTraits):
    """A labelled value. Setting `value` updates the explorer that holds it."""

    value = traitlets.Any()

    def __init__(self, label: str, value: Any) -> None:
        super().__init__()
        self.description, self.value = label, value

    def as_data(self) -> dict[str, Any]:
        """What the browser needs to draw it."""
        return {"kind": type(self).__name__.lower(), "label": self.description}

    def to_browser(self) -> Any:
        """Its value, in the form that the browser holds."""
        return self.value

    def from_browser(self, sent: Any) -> Any:
        """The value that the browser means."""
        return sent


class Slider(Control):
    """A number from `min` to `max`. See `slider`."""

    def __init__(
        self, label: str, value: float, low: float, high: float, step: float, whole: bool
    ) -> None:
        self.min, self.max, self.step, self.whole = float(low), float(high), float(step), whole
        super().__init__(label, value)

    @traitlets.validate("value")
    def _within_range(self, proposal: Any) -> float:
        return self.from_browser(proposal.value)

    def from_browser(self, sent: float) -> float:
        """The nearest number in its range."""
        return min(max(float(sent), self.min), self.max)

    def as_data(self) -> dict[str, Any]:
        """What the browser needs to draw it."""
        limits = {"min": self.min, "max": self.max, "step": self.step, "whole": self.whole}
        return super().as_data() | limits


class Choice(Control):
    """One of `options`, which are shown as `labels`. See `choice`."""

    def __init__(self, label: str, named: Mapping[str, Any], value: Any) -> None:
        self.labels, self.options = tuple(named), tuple(named.values())
        super().__init__(label, self.options[0] if value is None else value)

    @traitlets.validate("value")
    def _among_options(self, proposal: Any) -> Any:
        if proposal.value not in self.options:
            raise InputError(f"'{proposal.value}' is not one of {quoted(self.options)}.")
        return proposal.value

    def as_data(self) -> dict[str, Any]:
        """What the browser needs to draw it."""
        return super().as_data() | {"labels": self.labels}

    def to_browser(self) -> int:
        """The position of its value, as an option may be any object."""
        return self.options.index(self.value)

    def from_browser(self, sent: int) -> Any:
        """The option at a position."""
        return self.options[sent]


class Switch(Control):
    """On or off. See `switch`."""

    value = traitlets.CBool()


def slider(
    label: str, value: float, low: float, high: float, step: float, *, whole: bool = False
) -> Slider:
    """Make a slider, with a box in which any number in its range can be typed.

    Parameters
    ----------
    label : str
        Shown beside it.
    value, low, high : float
        Where it starts, and its two ends.
    step : float
        How far it moves at a time. A typed number need not lie on a step.
    whole : bool
        Whether a typed number must be whole, as a count must.

    Returns
    -------
    Slider

    Examples
    --------
    >>> from laev_lite.display.controls import slider
    >>> slider("SD", 1, 0.5, 4, 0.1).value
    1.0
    """
    return Slider(label, value, low, high, step, whole)


def choice(label: str, options: Iterable[Any] | Mapping[str, Any], value: Any = None) -> Choice:
    """Make a drop-down list.

    Parameters
    ----------
    label : str
        Shown beside it.
    options : iterable or mapping
        The values, or the text to show for each with its value.
    value : optional
        Where it starts. By default, on the first.

    Returns
    -------
    Choice

    Examples
    --------
    >>> from laev_lite.display.controls import choice
    >>> choice("Cut-off", {"Strict": 0.975, "Lenient": 0.8}).value
    0.975
    """
    named = options if isinstance(options, Mapping) else {str(each): each for each in options}
    return Choice(label, named, value)


def switch(label: str, value: bool = False) -> Switch:
    """Make a tick box.

    Parameters
    ----------
    label : str
        Shown beside it.
    value : bool
        Whether it starts ticked.

    Returns
    -------
    Switch

    Examples
    --------
    >>> from laev_lite.display.controls import switch
    >>> switch("Allow for bias").value
    False
    """
    return Switch(label, value)
