"""The marks that this lesson's figures share."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ...display.style import INK, RULE_COLOUR, RULE_MARKER
from ..curves import draw_normal, shade_normal

LOSS = RULE_COLOUR["LaEV"]
HATCHED: dict[str, Any] = {"facecolor": "none", "hatch": "////"}
THRESHOLD: dict[str, Any] = {"color": INK, "linestyle": "--", "linewidth": 1.2}
MARKER: dict[str, dict[str, Any]] = {
    rule: {"color": RULE_COLOUR[rule], "marker": RULE_MARKER[rule], "linestyle": ""}
    for rule in ("EV", "LaEV")
}
# Hollow and larger, so that EV shows through where the two coincide.
MARKER["LaEV"] |= {"markersize": 7.5, "markerfacecolor": "none", "markeredgewidth": 1.4}


def rule_keys() -> dict[str, Artist]:
    return {rule: Line2D([], [], **marker) for rule, marker in MARKER.items()}


def draw_belief(ax: Axes, mean: float, sd: float, peak: float | None = 1.0, **tail: float) -> None:
    """A normal curve, hatched where recommending is a mistake: above `low` or below `high`."""
    draw_normal(ax, mean, sd, INK, peak=peak, linewidth=1.3)
    shade_normal(ax, mean, sd, LOSS, peak=peak, **tail, **HATCHED)
