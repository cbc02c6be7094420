"""The picture of the lesson's Markov model."""

import numpy as np
from matplotlib.axes import Axes

from ...display import style
from ...display.picture import Picture, picture
from .models import NEW, USUAL, death_risks, follow, posterior

_PLACES = {"First year": (0.17, 0.72), "Survivor": (0.83, 0.72), "Dead": (0.5, 0.12)}
# From, to, the label, and where the label goes.
_ARROWS = [
    ("First year", "Survivor", "1 − risk", (0.5, 0.79)),
    ("First year", "Dead", "risk\n(the drug\nacts here)", (0.17, 0.36)),
    ("Survivor", "Dead", "8% a year", (0.83, 0.4)),
]


def model_picture() -> Picture:
    """The three states, and survival with and without the drug."""
    diagram, curves = style.new_axes(8, 2.9, ncols=2)
    _draw_states(diagram)
    belief = posterior()
    risks = death_risks(belief.mean, belief.sd).mean()
    alive = {name: 1 - follow(risk).trace["Dead"] for name, risk in risks.items()}
    curves.plot(alive[NEW], color=style.BLUE, label=NEW)
    curves.plot(alive[USUAL], color=style.INK, linestyle="--", linewidth=1.2, label=USUAL)
    years = np.asarray(alive[NEW].index)
    curves.fill_between(
        years, alive[USUAL], alive[NEW], color=style.SKY, alpha=0.5, lw=0, label="Life gained"
    )
    curves.set(xlim=(0, 40), ylim=(0, 1), xlabel="Years", ylabel="Share alive")
    curves.legend(frameon=False, fontsize=style.SMALL)
    return picture(
        curves,
        alt="Left: patients move from the first year to survivor or dead, and 8% of survivors die "
        "each year. Right: the survival curves part in the first year, then slowly close.",
    )


def _draw_states(ax: Axes) -> None:
    ax.set_axis_off()
    frame = {"boxstyle": "round,pad=0.6", "facecolor": style.PALE, "edgecolor": style.GREY}
    boxes = {
        state: ax.text(*place, state, ha="center", va="center", bbox=frame).get_bbox_patch()
        for state, place in _PLACES.items()
    }
    for source, target, label, place in _ARROWS:
        ends = {"patchA": boxes[source], "patchB": boxes[target], "shrinkA": 3, "shrinkB": 3}
        arrow = {"arrowstyle": "-|>", "color": style.INK, **ends}
        ax.annotate("", _PLACES[target], _PLACES[source], arrowprops=arrow, zorder=4)
        ax.text(*place, label, ha="center", va="center", fontsize=style.SMALL)
