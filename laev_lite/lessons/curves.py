"""What the lessons' figures share: normal curves, shaded areas, rows, labels and legends."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..core.scales import Floats
from ..display.style import INK, PALE, SMALL, label_rows, stripe_rows

# A threshold or a hurdle, in any picture.
DASHED: dict[str, Any] = {"color": INK, "linestyle": "--", "linewidth": 1.2}

_REACH, _POINTS = 4.5, 121


def normal_density(x: Any, mean: Any, sd: Any) -> Any:
    return np.exp(-0.5 * ((x - mean) / sd) ** 2) / (sd * math.sqrt(2 * math.pi))


def normal_curve(
    mean: float,
    sd: float,
    *,
    low: float = -math.inf,
    high: float = math.inf,
    peak: float | None = None,
    base: float = 0.0,
) -> tuple[Floats, Floats]:
    """Points on a normal density between `low` and `high`.

    peak: rescales it to this height, so that a narrow curve cannot leave the axes.
    base: the level it stands on. With `label_rows`, give the row and a negative peak.
    """
    ends = np.clip([mean - _REACH * sd, mean + _REACH * sd], low, high)
    x = np.linspace(ends[0], ends[1], _POINTS)
    scale = 1.0 if peak is None else peak / normal_density(mean, mean, sd)
    return x, base + scale * normal_density(x, mean, sd)


def draw_normal(
    ax: Axes,
    mean: float,
    sd: float,
    colour: str,
    *,
    peak: float | None = None,
    base: float = 0.0,
    **line: Any,
) -> None:
    """The curve as a line. `line` is as for `Axes.plot`."""
    ax.plot(*normal_curve(mean, sd, peak=peak, base=base), color=colour, **line)


def shade_normal(
    ax: Axes,
    mean: float,
    sd: float,
    colour: str,
    *,
    low: float = -math.inf,
    high: float = math.inf,
    peak: float | None = None,
    base: float = 0.0,
    **fill: Any,
) -> None:
    """The area under the curve between `low` and `high`. `fill` is as for `fill_between`."""
    x, y = normal_curve(mean, sd, low=low, high=high, peak=peak, base=base)
    shade(ax, x, y, colour, base=base, **fill)


def shade(ax: Axes, x: Floats, y: Floats, colour: str, *, base: float = 0.0, **fill: Any) -> None:
    """The area between any curve and `base`."""
    # Not ax.fill, which walks every edge in Python to find its limits.
    ax.fill_between(x, base, y, **area_style(colour, **fill))


def area_style(colour: str, **changes: Any) -> dict[str, Any]:
    """How `shade` fills an area."""
    return {"facecolor": (colour, 0.3), "edgecolor": colour, "linewidth": 0, **changes}


def density_axis(ax: Axes, top: float, label: str = "") -> None:
    """Make y run from 0 to `top` with no numbers: only a density's shape matters."""
    ax.set_ylim(0, top)
    ax.set_yticks([])
    ax.set_ylabel(label, fontsize=SMALL)
    ax.spines["left"].set_visible(False)


def line_key(**style: Any) -> Line2D:
    """A legend's key for a line or a marker. `style` is as for `Axes.plot`."""
    return Line2D([], [], **style)


def area_key(colour: str, **changes: Any) -> Patch:
    """A legend's key for an area filled by `shade` or `shade_normal`."""
    return Patch(**area_style(colour, **changes))


def point_out(ax: Axes, text: str, at: tuple[float, float], place: tuple[float, float]) -> None:
    """Write `text` at `place`, with a thin line to the point `at`."""
    arrow = {"arrowstyle": "-", "color": INK, "linewidth": 0.8}
    ax.annotate(text, at, place, fontsize=SMALL, va="center", arrowprops=arrow)


def changing_title(ax: Axes, title: str) -> None:
    """Write above the axes. An explorer can redraw this, but not a real title."""
    ax.text(0.5, 1.015, title, transform=ax.transAxes, ha="center", va="bottom", weight="bold")


def named_rows(axes: Sequence[Axes], names: Sequence[str]) -> None:
    """Striped rows that run across panels set side by side, and are named on the first."""
    for ax in axes:
        stripe_rows(ax, len(names))
        label_rows(ax, names if ax is axes[0] else [""] * len(names))


def minus(text: str) -> str:
    """Text made of numbers, with the true minus signs that the prose and the axes use."""
    return text.replace("-", "−")


def label_stretches(axes: Sequence[Axes], x: Floats, verdicts: Sequence[str], shaded: str) -> None:
    """Write each verdict above the stretch of `x` where it holds, and shade one of them."""
    for verdict in dict.fromkeys(verdicts):
        start, end = x[np.array(verdicts) == verdict][[0, -1]]
        above: dict[str, Any] = {"transform": axes[0].get_xaxis_transform(), "va": "bottom"}
        axes[0].text((start + end) / 2, 1.02, verdict, ha="center", fontsize=SMALL, **above)
        if verdict == shaded:
            for ax in axes:
                ax.axvspan(start, end, color=PALE, linewidth=0, zorder=0)
