"""The look that every figure shares. It is set on each figure, never in global settings."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

# Okabe and Ito's palette, which stays distinct under colour blindness.
BLUE, VERMILION, GREEN = "#0072B2", "#D55E00", "#009E73"
ORANGE, PURPLE, SKY = "#E69F00", "#CC79A7", "#56B4E9"
INK, GREY, PALE = "#222222", "#777777", "#E6E6E6"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY)

# A rule keeps its colour and its shape throughout, so that it survives printing in grey.
RULE_COLOUR = {"EV": BLUE, "LaEV": VERMILION, "GRADE": GREEN}
RULE_MARKER = {"EV": "o", "LaEV": "D", "GRADE": "s"}

SMALL, TITLE = 9, 10.5
_LABEL_WIDTH = 36


def rule_colour(rule: str) -> str:
    """A user's own rules are purple."""
    return RULE_COLOUR.get(rule, PURPLE)


def rule_marker(rule: str, **changes: Any) -> dict[str, Any]:
    """A rule's colour and shape, with no line, as arguments for `Axes.plot`."""
    shape = RULE_MARKER.get(rule, "^")
    return {"color": rule_colour(rule), "marker": shape, "linestyle": "", **changes}


def tidy(ax: Axes) -> Axes:
    """Take off the box and quieten the ticks."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(labelsize=SMALL, color=GREY)
    ax.title.set_fontsize(TITLE)
    return ax


def new_axes(width: float = 7.5, height: float = 3.4, **grid: Any) -> Any:
    """Tidy axes on a new figure, sized in inches. `grid` is as for `pyplot.subplots`."""
    # Explorers draw without pyplot, so it loads only for those who need it.
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(width, height), layout="constrained", **grid)
    for ax in figure.axes:
        tidy(ax)
    return axes


def wrapped(label: str, width: int = _LABEL_WIDTH) -> str:
    """A long name on up to three lines."""
    return textwrap.fill(label, width, max_lines=3, placeholder="…")


def rows_height(names: Sequence[str], margins: float = 1.1) -> float:
    """The height in inches of a figure with a row for each name."""
    lines = max(wrapped(name).count("\n") + 1 for name in names)
    return margins + max(1.3, len(names) * (0.08 + 0.135 * lines))


def label_rows(ax: Axes, names: Sequence[str]) -> None:
    """Name rows 0, 1, 2... from the top. A name such as '$5 & $10' is not taken for a formula."""
    labels = [wrapped(name) for name in names]
    ax.set_yticks(range(len(names)), labels, parse_math=False, linespacing=1.0)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)


def stripe_rows(ax: Axes, count: int) -> None:
    """Shade every other row, to lead the eye across."""
    corners = np.array([(0, -0.5), (1, -0.5), (1, 0.5), (0, 0.5)])
    # One patch for them all is far quicker to lay out and draw than one each.
    stripes = Path.make_compound_path_from_polys(
        np.array([corners + (0, row) for row in range(0, count, 2)])
    )
    across = ax.get_yaxis_transform()
    ax.add_patch(PathPatch(stripes, color="#F4F4F4", linewidth=0, zorder=0, transform=across))


def legend_below(
    figure: Figure | SubFigure, keys: Mapping[str, Artist], columns: int | None = None
) -> None:
    """A legend under all the axes, where no mark can cover it."""
    layout: dict[str, Any] = {"loc": "outside lower center", "ncols": columns or len(keys)}
    legend = figure.legend(keys.values(), keys, frameon=False, fontsize=SMALL, **layout)
    for text in legend.get_texts():
        text.set_parse_math(False)


def ratio_axis(ax: Axes) -> None:
    """Make x a log axis with plain numbers. Call it once the data or the limits are in place."""
    ax.set_xscale("log")
    decades = np.ptp(np.log10(ax.get_xlim()))
    steps = (1, 1.25, 1.5, 2, 3, 4, 5, 6.5, 8) if decades < 0.8 else (1, 2, 5)
    ax.xaxis.set_major_locator(LogLocator(subs=steps) if decades < 3 else LogLocator(numticks=7))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.xaxis.set_minor_locator(NullLocator())
