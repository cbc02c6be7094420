"""The committee's test, and a map of the opinions about the bias that would pass it."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import special

from ...core.scales import Floats
from ...core.text import Block, chance
from ...display import style
from ...display.controls import slider
from ...display.explorer import Explorer
from ...display.picture import Picture, picture
from ..confidence_profile.example import (
    BASELINE,
    BIAS_MEAN,
    BIAS_SD,
    COLOUR,
    EFFECT_LABEL,
    posterior_with,
)
from ..curves import (
    DASHED,
    area_key,
    area_style,
    density_axis,
    draw_normal,
    line_key,
    shade_normal,
)

DEATHS_TO_AVOID = 20
CERTAINTY = 0.9
"""How sure the committee wants to be of avoiding enough deaths."""

_MAP_MEANS, _MAP_SDS = (-0.52, 0.22), np.linspace(0, 0.55, 56)
_ASSESSOR: dict[str, Any] = {"marker": "o", "color": style.GREY, "linestyle": ""}
_YOU: dict[str, Any] = {"marker": "*", "markersize": 16, "color": style.INK, "linestyle": ""}


def log_odds_ratio_avoiding(deaths: float) -> float:
    """The effect that avoids this many deaths per 1,000."""
    return float(special.logit(BASELINE - deaths / 1000) - special.logit(BASELINE))


def sure_enough() -> Picture:
    """The posterior, shaded where the drug avoids enough deaths."""
    posterior, target = posterior_with(), log_odds_ratio_avoiding(DEATHS_TO_AVOID)
    ax = style.new_axes(7.5, 2.5)
    draw_normal(ax, posterior.mean, posterior.sd, COLOUR["Posterior"], peak=1)
    shade_normal(ax, posterior.mean, posterior.sd, COLOUR["Posterior"], peak=1, high=target)
    ax.axvline(target, **DASHED)
    ax.text(target + 0.01, 0.8, f"−{-target:.2f} avoids\n{DEATHS_TO_AVOID} deaths per 1,000")
    share = posterior.probability(below=target)
    ax.text(posterior.mean, 0.3, f"{share:.0%} of\nthe area", ha="center", weight="bold")
    density_axis(ax, 1.1)
    ax.set(xlim=(-0.75, 0.15), xlabel=EFFECT_LABEL)
    return picture(
        ax,
        alt="The posterior is a bell centred on -0.34. A dashed line stands at -0.13, and the 97% "
        "of the area to its left is shaded.",
    )


@cache
def _posteriors_by_bias_sd() -> Floats:
    """The posterior's mean at a bias mean of 0, its SD, and the registry's weight.

    The posterior mean falls by that weight for each unit of bias, so these give the whole map.
    """
    posteriors = (posterior_with(bias_mean=0, bias_sd=sd) for sd in _MAP_SDS)
    return np.array([(each.mean, each.sd, each.items[1].weight) for each in posteriors]).T


def _map_backdrop(figure: Figure) -> Axes:
    ax = figure.subplots()
    ax.set(xlim=_MAP_MEANS, ylim=(-0.03, 0.53))
    ax.set_ylabel("SD of the bias\n(higher is more doubt)")
    ax.set_xlabel("Mean of the bias (further left, the registry flatters the drug more)")
    keys = {
        "Sure enough": area_key(COLOUR["Posterior"], linewidth=2),
        f"Under {CERTAINTY:.0%} sure": area_key(style.GREY, facecolor="white", linewidth=1),
        "Opinion being tried": line_key(**_YOU),
        "The assessor's": line_key(**_ASSESSOR),
    }
    style.legend_below(figure, keys)
    return ax


def _draw_map(ax: Axes, bias_mean: float, bias_sd: float, needed: float) -> list[Block]:
    target = log_odds_ratio_avoiding(needed)
    mean, sd, weight = _posteriors_by_bias_sd()
    flip_points = (mean + special.ndtri(CERTAINTY) * sd - target) / weight
    # The area starts outside the axes, so that only the flip points are drawn as its edge.
    right, below = max(_MAP_MEANS[1], flip_points.max()) + 1, -1
    ax.fill(
        [right, flip_points[0], *flip_points, right],
        [below, below, *_MAP_SDS, _MAP_SDS[-1]],
        **area_style(COLOUR["Posterior"], linewidth=2),
    )
    ax.plot(bias_mean, bias_sd, **_YOU)
    ax.plot(BIAS_MEAN, BIAS_SD, markeredgecolor="white", **_ASSESSOR)
    sureness = posterior_with(bias_mean, bias_sd).probability(below=target)
    verdict = "sure enough" if sureness >= CERTAINTY else "not sure enough"
    return [
        f"The chance of avoiding at least {needed:.0f} deaths per 1,000 is {chance(sureness)}: "
        f"{verdict}."
    ]


def bias_map_explorer() -> Explorer:
    """Which opinions about the bias would leave the committee unconvinced."""
    return Explorer(
        _map_backdrop,
        _draw_map,
        {
            "bias_mean": slider("Mean of the bias", BIAS_MEAN, -0.5, 0.2, 0.01),
            "bias_sd": slider("SD of the bias", BIAS_SD, 0, 0.5, 0.01),
            "needed": slider("Deaths to avoid", DEATHS_TO_AVOID, 0, 60, 1),
        },
        presets={
            "A harsh critic": {"bias_mean": -0.35},
            "A great doubter": {"bias_sd": 0.5},
            "Ask for 30": {"needed": 30},
        },
        alt="A map of opinions about the bias's mean and SD. A shaded area at the lower right "
        "holds those that leave the committee sure enough. The assessor's lies well inside it.",
        size=(7.5, 3.5),
    )
