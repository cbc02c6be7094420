"""How lessons 04 to 05b show an expected loss and the two lists, so that all look alike."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..decision.recommendation import Decision
from ..display import style
from .curves import (
    density_axis,
    draw_normal,
    line_key,
    normal_curve,
    shade,
    shade_normal,
)

LOSS = style.RULE_COLOUR["LaEV"]
# A chance is hatched, and an expected loss is solid.
HATCHED: dict[str, Any] = {"facecolor": "none", "hatch": "////"}
MARKER = {
    "EV": style.rule_marker("EV"),
    # Hollow and larger, so that EV shows through where the two coincide.
    "LaEV": style.rule_marker("LaEV", markersize=8, markerfacecolor="none", markeredgewidth=1.5),
}


def both_lists(decision: Decision) -> str:
    """What the EV and LaEV rules recommend, in two sentences."""
    return f"{decision.headline('EV')} {decision.headline('LaEV')}"


def marker_keys(suffix: str = "") -> dict[str, Line2D]:
    """A legend's keys for the circle and the diamond."""
    return {f"{rule}{suffix}": line_key(**marker) for rule, marker in MARKER.items()}


def draw_belief(ax: Axes, mean: float, sd: float, **mistakes: float) -> None:
    """A normal curve of height 1, hatched above `low` or below `high`."""
    draw_normal(ax, mean, sd, style.INK, peak=1, linewidth=1.3)
    shade_normal(ax, mean, sd, LOSS, peak=1, **mistakes, **HATCHED)


def draw_penalty(ax: Axes, row: float, ev: float, laev: float) -> None:
    """A circle for EV and a diamond for LaEV, joined by the expected loss."""
    ax.plot([ev, laev], [row, row], color=LOSS, linewidth=1.5)
    ax.plot(ev, row, **MARKER["EV"])
    ax.plot(laev, row, **MARKER["LaEV"])


def chance_times_loss(
    mean: float, sd: float, *, low: float = -math.inf, high: float = math.inf
) -> Sequence[Axes]:
    """Three panels: a curve, the loss above `low` or below `high`, and their product."""
    belief, size, product = axes = style.new_axes(6.5, 5, nrows=3, sharex=True)
    draw_belief(belief, mean, sd, low=low, high=high)
    x, density = normal_curve(mean, sd, low=low, high=high)
    edge = low if math.isfinite(low) else high
    loss = np.abs(x - edge)
    ends = mean - 3.5 * sd, mean + 3.5 * sd
    across = np.array([ends[0], edge, ends[1]])
    losses = np.maximum(0, across - edge if math.isfinite(low) else edge - across)
    size.plot(across, losses, color=LOSS, linewidth=2, clip_on=False, zorder=3)
    shade(product, x, loss * density, LOSS, facecolor=(LOSS, 0.7))
    density_axis(belief, 1.1)
    density_axis(product, 0.2)
    belief.set(title="How likely is each value?", xlim=ends)
    size.set(title="×  What would we lose?", ylabel="Loss (points)", ylim=(0, 3.25 * sd))
    product.set_title("=  Each loss times its chance")
    return axes
