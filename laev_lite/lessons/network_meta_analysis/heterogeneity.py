"""Trials that disagree: what tau is, what it does to their weights, and which effect to use."""

import math
from functools import cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.contrast import NormalContrast
from ...core.text import Block
from ...display import style
from ...display.controls import slider
from ...display.explorer import Explorer
from ...display.picture import Picture, picture
from ...synthesis.frequentist import frequentist_nma
from ..committee import REFERENCE
from ..curves import density_axis, line_key, normal_curve, shade
from ..smoking import (
    INDIVIDUAL,
    SOLID,
    as_ratios,
    as_table,
    draw_ratios,
    forest,
    network_estimate,
    ratio_rows,
    smoking_fit,
    smoking_trials,
    trial_estimate,
    write_beside,
)

_LABEL = "Odds ratio: individual counselling against no contact"
_LIMITS = (0.2, 400)
_TICKS = {tick: f"{tick:g}" for tick in (0.2, 0.5, 1, 2, 5, 10, 20, 50, 100)}
_TRIAL = {"color": style.INK, "marker": "s", "markersize": 4}
# In square points, shared among the trials by their weights.
_TOTAL_AREA = 900


@cache
def _own_estimates() -> pd.DataFrame:
    """Each trial of individual counselling against no contact, the most precise first."""
    tried = smoking_trials().arms.groupby("study")["treatment"].agg(set)
    estimates = {
        f"Trial {study}": trial_estimate(str(study), INDIVIDUAL, REFERENCE)
        for study, treatments in tried.items()
        if {INDIVIDUAL, REFERENCE} <= treatments
    }
    return as_table(estimates).sort_values("sd")


def fifteen_trials() -> Picture:
    own = _own_estimates()
    ax = style.new_axes(7, 3.7)
    ratio_rows(ax, list(own.index), _LIMITS, f"{_LABEL} (95% interval)")
    ax.set_xticks(list(_TICKS), _TICKS.values())
    draw_ratios(ax, own, _TRIAL)
    write_beside(ax, as_ratios(own, decimals=1))
    return picture(
        ax,
        alt="A forest plot of 15 trials, the most precise at the top. Trial 1 has an odds ratio "
        "of 9 and trial 23 of 0.8, and their narrow intervals are nowhere near each other.",
    )


def true_effects() -> Picture:
    """The scatter of true effects that the estimated tau describes."""
    mean, tau = network_estimate(INDIVIDUAL).mean, smoking_fit().tau
    low, high = NormalContrast(mean, tau).interval()
    ax = style.new_axes(7, 2.6)
    log_ratios, heights = normal_curve(mean, tau, peak=1)
    ax.plot(np.exp(log_ratios), heights, color=style.BLUE)
    log_ratios, heights = normal_curve(mean, tau, peak=1, low=low, high=high)
    shade(ax, np.exp(log_ratios), heights, style.BLUE)
    centre = math.exp(mean)
    ax.vlines(centre, 0, 1, color=style.INK, linewidth=1)
    ax.text(centre, 1.04, f"average {centre:.2f}", ha="center")
    ax.annotate(
        "", (centre, 0.607), (centre * math.exp(tau), 0.607), arrowprops={"arrowstyle": "<->"}
    )
    step = f"tau: {tau:.2f} in logs,\nwhich multiplies by about {math.exp(tau):.0f}"
    ax.text(1.06 * centre * math.exp(tau), 0.607, step)
    ax.text(math.exp(low), 0.2, f"{math.exp(low):.2f}", ha="right")
    ax.text(math.exp(high), 0.2, f"{math.exp(high):.1f}", ha="left")
    density_axis(ax, 1.2)
    ax.set(xlim=(0.2, 20), xlabel="True odds ratio of individual counselling, in one setting")
    ax.set_title("Shaded: 95% of settings")
    style.ratio_axis(ax)
    return picture(
        ax,
        alt="A bell curve of true odds ratios, centred on 2.03. An arrow from its centre to its "
        "side marks tau. The middle 95% is shaded, and runs from 0.55 to 7.6.",
    )


def tau_explorer() -> Explorer:
    """The trials' weights and the network's estimate, at a chosen tau."""
    own = _own_estimates()
    rows = np.arange(len(own))

    def backdrop(figure: Figure) -> Axes:
        ax = figure.subplots()
        ratio_rows(ax, [*own.index, "Average effect"], _LIMITS, _LABEL)
        ax.set_xticks(list(_TICKS), _TICKS.values())
        estimated = math.exp(network_estimate(INDIVIDUAL).mean)
        start = ax.axvline(estimated, color=style.VERMILION, linestyle=":")
        ax.hlines(rows, np.exp(own["lower"]), np.exp(own["upper"]), style.INK, linewidth=0.8)
        keys = {
            "A trial (larger has more weight)": line_key(**_TRIAL),
            "The network's estimate": line_key(**SOLID),
            f"Average when tau is {smoking_fit().tau:.2f}": start,
        }
        style.legend_below(figure, keys)
        return ax

    def draw(ax: Axes, tau: float) -> list[Block]:
        fit = frequentist_nma(smoking_trials(), "OR", tau=tau)
        average = fit.relative(REFERENCE).loc[[INDIVIDUAL]]
        precision = 1 / (own["sd"] ** 2 + tau**2)
        weight = precision / precision.sum()
        ax.axvspan(*np.exp(average[["lower", "upper"]].iloc[0]), color=style.BLUE, alpha=0.15, lw=0)
        ax.scatter(np.exp(own["mean"]), rows, _TOTAL_AREA * weight, style.INK, marker="s", zorder=3)
        draw_ratios(ax, average, offset=len(own))
        return [
            f"Among these {len(own)} trials, the top one has {weight.iloc[0]:.1%} of the weight "
            f"and the bottom one {weight.iloc[-1]:.1%}.",
            f"The average odds ratio is {as_ratios(average).iloc[0]}.",
        ]

    return Explorer(
        backdrop,
        draw,
        {"tau": slider("Tau", round(smoking_fit().tau, 2), 0, 1.3, 0.01)},
        presets={"Common effect": {"tau": 0}, "Large tau": {"tau": 1.3}},
        alt="The 15 trials of individual counselling, as squares whose areas are their weights, "
        "above the network's estimate of the average effect and its interval.",
        size=(7, 4.1),
    )


def two_effects() -> Picture:
    """The average effect, and the effect in one new setting."""
    effects = {
        "Average effect": network_estimate(INDIVIDUAL),
        "Predictive effect": network_estimate(INDIVIDUAL, predictive=True),
    }
    return forest(
        as_table(effects),
        (0.4, 10),
        _LABEL,
        alt="The average and predictive effects are both 2.03, but the predictive interval is far "
        "wider, from 0.52 to 7.99.",
    )
