"""The still figures of lesson 07."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ...decision.preta import against_average
from ...display.picture import Picture, picture
from ...display.plots.classifier import plot_preta
from ...display.plots.forest import plot_intervals
from ...display.plots.network import plot_network
from ...display.style import BLUE, GREY, SMALL, VERMILION, new_axes, rows_height
from ...evidence.datasets import load_table
from .examples import METRICS, published_effects, summary_of

AVERAGE = "The average treatment"
ODDS_RATIO_LIMITS = (0.22, 4.5)


def drugs_against(comparator: str) -> pd.DataFrame:
    """The antidepressants against one of them, or against `AVERAGE`; best estimate first."""
    drugs = published_effects("antidepressants")
    table = against_average(drugs) if comparator == AVERAGE else drugs.relative(comparator)
    return table.sort_values("mean", ascending=False)


def ratio_scale(ax: Axes, limits: tuple[float, float] = ODDS_RATIO_LIMITS) -> None:
    """Fixed limits for a forest plot, with few enough ticks for a narrow panel."""
    ax.set_xticks([0.25, 0.5, 1, 2, 4])
    ax.set_xlim(limits)


def networks() -> Picture:
    axes = new_axes(9, 4.8, ncols=2, width_ratios=(5, 4))
    titles = {"antidepressants": "Antidepressants", "menstrual_bleeding": "Menstrual bleeding"}
    for ax, (network, title) in zip(axes, titles.items(), strict=True):
        ax.set_title(f"{title}: {summary_of(network)['trials']} trials")
    for ax, network in zip(axes, titles, strict=True):
        plot_network(load_table(f"preta/{network}_comparisons"), ax)
    return picture(
        axes,
        alt="Two networks. Among 18 antidepressants, fluoxetine has the most links and "
        "vortioxetine only one. Among four treatments for menstrual bleeding, most trials compare "
        "the two generations of endometrial destruction.",
    )


def three_forests() -> Picture:
    axes = new_axes(8.5, 4.4, ncols=3, sharey=True)
    for ax, comparator in zip(axes, ("Fluoxetine", AVERAGE, "Vortioxetine"), strict=True):
        ratio_scale(plot_intervals(drugs_against(comparator), ax, ratio=True))
        ax.set_title(f"Against {comparator.lower()}")
    axes[1].set_xlabel("Ratio of the odds of response (95% interval; higher is better)")
    return picture(
        axes,
        alt="The same 18 drugs in three forest plots. Intervals are narrow against fluoxetine and "
        "against the average treatment, and wide against vortioxetine.",
    )


def classifier() -> Picture:
    return picture(
        plot_preta(published_effects("antidepressants"), new_axes(7, 4.2)),
        alt="PreTA for each antidepressant as a bar from 0.5. Escitalopram is highest at 0.97, "
        "duloxetine and milnacipran are near 0.5, and fluoxetine is lowest at 0.01.",
    )


def with_absolute_risks(network: str) -> Picture:
    """A network's forest plot against the average treatment, beside the risks that it implies."""
    effects, risk = published_effects(network), summary_of(network)["average_risk"]
    table = against_average(effects, average_risk=risk)
    table = table.sort_values("mean", ascending=not effects.higher_is_better)
    outcome, good = ("respond", "higher") if effects.sign > 0 else ("are dissatisfied", "lower")
    odds, risks = new_axes(8.5, min(4.4, rows_height(list(table.index))), ncols=2, sharey=True)
    ratio_scale(plot_intervals(table, odds, ratio=True), (0.3, 3))
    odds.set_xlabel(
        f"Odds against those of the average treatment\n(95% interval; {good} is better)"
    )
    percent = 100 * table.filter(like="absolute").set_axis(["mean", "lower", "upper"], axis=1)
    plot_intervals(percent, risks)
    risks.axvline(100 * risk, color=GREY, linestyle="--", linewidth=1)
    risks.set_xlim(percent["lower"].min() - 3, percent["upper"].max() + 3)
    risks.set_xlabel(f"Patients in 100 who {outcome}\n(dashed: the average treatment, {risk:.0%})")
    (first, most), (last, least) = percent["mean"].iloc[[0, -1]].items()
    return picture(
        [odds, risks],
        alt=f"Each treatment against the average, as odds and as the patients in 100 who "
        f"{outcome}: from {most:.0f} on {first} to {least:.0f} on {last}.",
    )


def agreement_histogram() -> Picture:
    agreement = load_table("preta/agreement")
    axes = new_axes(8, 2.7, ncols=2, sharey=True)
    for ax, metric, colour in zip(axes, ("sucra", "p_best"), (BLUE, VERMILION), strict=True):
        tau = agreement[f"kendall_{metric}"]
        ax.hist(tau, np.linspace(-0.05, 1.05, 12), color=colour, edgecolor="white")
        ax.set_title(f"PreTA and {METRICS[metric]}")
        ax.set_xlabel("Kendall's tau (1 is the same order)", fontsize=SMALL)
    axes[0].set_ylabel("Networks", fontsize=SMALL)
    return picture(
        axes,
        alt="Histograms of Kendall's tau over 232 networks. Agreement of PreTA with SUCRA is "
        "piled up near 1. Agreement with Pr(best) is lower and more spread out.",
    )
