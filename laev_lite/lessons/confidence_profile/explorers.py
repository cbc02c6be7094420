"""The explorer of lesson 01: the whole example, at face value and adjusted."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.scales import Floats
from ...core.text import Block
from ...display import style
from ...display.controls import choice, slider
from ...display.explorer import Explorer
from ...synthesis.cpm.combine import Combined
from ...synthesis.priors import Normal
from ..curves import (
    area_key,
    area_style,
    draw_normal,
    line_key,
    named_rows,
    shade_normal,
)
from .example import (
    BIAS_MEAN,
    BIAS_SD,
    COLOUR,
    deaths_avoided,
    posterior_with,
)

SCEPTICAL_PRIOR = Normal(0, 0.1)

_ROWS = list(COLOUR)
# Rows run downwards, so a curve that rises from the foot of its row has a negative peak.
_FOOT, _PEAK = 0.42, -0.84
_FACE_VALUE: dict[str, Any] = {"linestyle": "--", "linewidth": 1.1}


def _evidence_backdrop(figure: Figure) -> Sequence[Axes]:
    curves, deaths = axes = figure.subplots(ncols=2, width_ratios=[2, 1])
    named_rows([curves], _ROWS)
    curves.axvline(0, color=style.GREY, linewidth=1)
    curves.set(title="What each source supports", xlim=(-1.2, 0.6))
    curves.set_xlabel("True log odds ratio (below 0 saves lives)")
    deaths.axhline(0, color=style.GREY, linewidth=1)
    deaths.set(title="Deaths avoided", xlim=(-0.6, 1.6), ylim=(-15, 95))
    deaths.set_ylabel("Per 1,000, with 95% interval")
    deaths.set_xticks([0, 1], ["Face value", "Adjusted"])
    keys = {
        "At face value": line_key(color=style.INK, **_FACE_VALUE),
        "Shaded: as used, after any adjustment": area_key(style.GREY, linewidth=1.3),
    }
    style.legend_below(figure, keys)
    return axes


def _draw_curves(ax: Axes, adjusted: Combined, face_value: Combined) -> None:
    trial, registry, *priors = adjusted.items
    used = {"Trial": (trial.value, trial.se), "Registry": (registry.value, registry.se)}
    used["Posterior"] = adjusted.mean, adjusted.sd
    if priors:
        used["Prior"] = priors[0].value, priors[0].se
    else:
        ax.axhspan(_FOOT - 0.15, _FOOT, **area_style(COLOUR["Prior"], linewidth=1.3))
    for name, (mean, sd) in used.items():
        foot = _ROWS.index(name) + _FOOT
        shade_normal(ax, mean, sd, COLOUR[name], base=foot, peak=_PEAK, linewidth=1.3)
    unadjusted = {
        "Registry": (registry.reported, registry.reported_se),
        "Posterior": (face_value.mean, face_value.sd),
    }
    for name, (mean, sd) in unadjusted.items():
        foot = _ROWS.index(name) + _FOOT
        draw_normal(ax, mean, sd, style.INK, base=foot, peak=_PEAK, **_FACE_VALUE)


def _deaths_avoided(posterior: Combined) -> Floats:
    """At the posterior's mean, then the fewest and the most in its 95% interval."""
    lower, upper = posterior.interval()
    return deaths_avoided(np.array([posterior.mean, upper, lower]))


def _summary(posterior: Combined) -> dict[str, str]:
    ratios = np.exp([posterior.mean, *posterior.interval()])
    deaths = _deaths_avoided(posterior)
    return {
        "Registry's weight": f"{posterior.items[1].weight:.0%}",
        "Odds ratio": "{:.2f} ({:.2f} to {:.2f})".format(*ratios),
        "Deaths avoided per 1,000": "{:z.0f} ({:z.0f} to {:z.0f})".format(*deaths),
    }


def _draw_evidence(
    axes: Sequence[Axes], bias_sd: float, bias_mean: float, sceptical: bool
) -> list[Block]:
    curves, deaths = axes
    prior = SCEPTICAL_PRIOR if sceptical else None
    face_value = posterior_with(0, 0, prior=prior)
    adjusted = posterior_with(bias_mean, bias_sd, prior=prior)
    _draw_curves(curves, adjusted, face_value)
    looks = (face_value, style.INK, "--"), (adjusted, COLOUR["Posterior"], "-")
    for column, (posterior, colour, line) in enumerate(looks):
        middle, *interval = _deaths_avoided(posterior)
        deaths.plot([column, column], interval, line, color=colour)
        deaths.plot(column, middle, "o", color=colour)
    return [pd.DataFrame({"Face value": _summary(face_value), "Adjusted": _summary(adjusted)})]


def evidence_explorer() -> Explorer:
    """The trial and the registry, at face value and adjusted."""
    return Explorer(
        _evidence_backdrop,
        _draw_evidence,
        {
            "bias_sd": slider("SD of the bias", BIAS_SD, 0, 0.5, 0.01),
            "bias_mean": slider("Mean of the bias", BIAS_MEAN, -0.3, 0.1, 0.05),
            "sceptical": choice("Prior", {"Flat": False, "Sceptical": True}),
        },
        presets={
            "No bias": {"bias_mean": 0, "bias_sd": 0},
            "A known bias": {"bias_mean": -0.3, "bias_sd": 0},
            "Sceptical prior": {"sceptical": True},
        },
        alt="Curves for the prior, trial, registry and posterior, beside the deaths avoided. "
        "Adjustment moves the registry and the posterior towards zero, and widens them.",
        size=(7.5, 3.3),
    )
