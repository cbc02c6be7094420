"""Labelled controls for explorers."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import ipywidgets as widgets

Control: TypeAlias = widgets.ValueWidget


def _labelled(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "tooltip": label,
        "style": {"description_width": "165px"},
        "layout": widgets.Layout(width="390px"),
    }


def slider(label: str, value: float, low: float, high: float, step: float) -> Control:
    """Labels of up to about 24 characters fit."""
    decimals = len(f"{step:f}".rstrip("0").partition(".")[2])
    return widgets.FloatSlider(
        value, min=low, max=high, step=step, readout_format=f",.{decimals}f", **_labelled(label)
    )


def choice(label: str, options: Iterable[Any] | Mapping[str, Any], value: Any = None) -> Control:
    """A drop-down list, of values or of labels with their values. It starts on the first."""
    chosen = {} if value is None else {"value": value}
    listed = list(options.items() if isinstance(options, Mapping) else options)
    return widgets.Dropdown(options=listed, **chosen, **_labelled(label))


def switch(label: str, value: bool = False) -> Control:
    return widgets.Checkbox(value, **_labelled(label))
