"""The fixed figures of lesson 01."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ...core.scales import Floats
from ...display import style
from ...display.picture import Picture, picture
from ...synthesis.cpm.combine import combine
from ...synthesis.cpm.evidence import Estimate
from ..curves import (
    density_axis,
    draw_normal,
    line_key,
    normal_density,
    shade_normal,
)
from .example import BIAS_MEAN, BIAS_SD, COLOUR, EFFECT_LABEL, REGISTRY, TRIAL

CANDIDATES = np.array([-0.60, -0.45, -0.30, -0.15, 0.0])
ELICITED = {"Internal bias": (-0.15, 0.12), "External bias": (0.05, 0.09)}
"""The mean and SD of each part of the registry's bias."""


def _signed(value: float) -> str:
    if value == 0:
        return "0"
    return f"{value:+.2f}".replace("-", "−")


def _likelihood(study: Estimate) -> Floats:
    """Of each candidate, to two decimals as in the lesson's tables. A perfect match is 1."""
    return np.exp(-0.5 * ((study.value - CANDIDATES) / study.se) ** 2).round(2)


def scores_for_a_miss() -> Picture:
    """The normal curve, with its height at the misses that the tables use."""
    ax = style.new_axes(7.5, 2.4)
    draw_normal(ax, 0, 1, COLOUR["Trial"], peak=1)
    misses = np.array([0, 0.5, 1, 2, 3])
    scores = np.exp(-0.5 * misses**2)
    ax.vlines(misses, 0, scores, color=style.GREY, linewidth=1)
    ax.plot(misses, scores, "o", color=style.INK)
    for miss, score in zip(misses, scores, strict=True):
        ax.text(miss + 0.06, score + 0.05, f"{score:.2f}", weight="bold")
    density_axis(ax, 1.2, "Score")
    ticks = [-3, -2, -1, *misses]
    ax.set_xticks(ticks, [f"{abs(tick):g}" for tick in ticks])
    ax.set(xlim=(-3.7, 3.7), xlabel="How far the result lands from the truth, in SEs")
    return picture(
        ax,
        alt="A bell curve. Its height is 1 at the truth, 0.88 half an SE away, 0.61 at one SE, "
        "0.14 at two SEs and 0.01 at three.",
    )


def prior_times_likelihood() -> Picture:
    """The first table's three columns as bars."""
    prior = np.full(len(CANDIDATES), 1 / len(CANDIDATES))
    likelihood = _likelihood(TRIAL)
    posterior = prior * likelihood / (prior @ likelihood)
    panels = [
        ("Prior", prior, COLOUR["Prior"], "{:.0%}", 0.55),
        ("× the trial's likelihood", likelihood, COLOUR["Trial"], "{:.2f}", 1.35),
        ("gives the posterior", posterior, COLOUR["Posterior"], "{:.1%}", 0.55),
    ]
    axes = style.new_axes(7.5, 2.6, ncols=3, sharey=True)
    for ax, (title, values, colour, digits, reach) in zip(axes, panels, strict=True):
        bars = ax.barh(range(len(CANDIDATES)), values, color=colour)
        ax.bar_label(bars, fmt=digits, padding=3)
        ax.set(title=title, xlim=(0, reach), xticks=[])
        ax.spines["bottom"].set_visible(False)
        style.label_rows(ax, [_signed(truth) for truth in CANDIDATES])
    axes[0].set_ylabel("Candidate truth\n(log odds ratio)")
    return picture(
        axes,
        alt="Five equal bars for the prior, times five bars for the trial's likelihood, which form "
        "a bell about -0.30, give five bars of the same bell shape for the posterior.",
    )


def label_curve(ax: Axes, name: str, text: str, x: float, y: float) -> None:
    ax.text(x, y, text, color=COLOUR[name], ha="center")


def draw_two_studies(trial: Estimate, registry: Estimate) -> Axes:
    posterior = combine([trial, registry])
    ax = style.new_axes(7.5, 3.0)
    ax.axvline(0, color=style.GREY, linewidth=1)
    draw_normal(ax, trial.value, trial.se, COLOUR["Trial"], linestyle="-.")
    draw_normal(ax, registry.value, registry.se, COLOUR["Registry"], linestyle="--")
    shade_normal(ax, posterior.mean, posterior.sd, COLOUR["Posterior"], linewidth=1.5)
    density_axis(ax, 5.5, "How plausible")
    ax.set_xlabel(EFFECT_LABEL)
    return ax


def at_face_value() -> Picture:
    """The prior, both likelihoods and their product, with no bias allowed for."""
    ax = draw_two_studies(TRIAL, REGISTRY)
    ax.axhline(0.25, color=COLOUR["Prior"], linestyle=":")
    ax.set_xlim(-1, 0.3)
    label_curve(ax, "Prior", "Flat prior", -0.9, 0.42)
    label_curve(ax, "Trial", "Trial's\nlikelihood", -0.13, 2.3)
    label_curve(ax, "Registry", "Registry's\nlikelihood", -0.68, 2.7)
    label_curve(ax, "Posterior", "Posterior", -0.44, 5.0)
    return picture(
        ax,
        alt="A flat prior, the trial's wide curve at -0.30 and the registry's narrower one at "
        "-0.50. The posterior is narrower than both, and lies nearer to the registry.",
    )


def elicited_biases() -> Picture:
    """The assessor's two ranges, and the total bias that they add up to."""
    biases = {**ELICITED, "Total bias": (BIAS_MEAN, BIAS_SD)}
    colours = style.GREY, style.GREY, COLOUR["Registry"]
    ax = style.new_axes(7.5, 3.2)
    style.label_rows(ax, list(biases))
    for row, ((mean, sd), colour) in enumerate(zip(biases.values(), colours, strict=True)):
        # Rows run downwards, so a curve that rises from the foot of its row has a negative peak.
        foot, peak = row + 0.4, -0.75
        draw_normal(ax, mean, sd, colour, base=foot, peak=peak)
        shade_normal(ax, mean, sd, colour, low=mean - sd, high=mean + sd, base=foot, peak=peak)
        ax.text(0.54, row - 0.05, f"mean {_signed(mean)}\nSD {sd:.2f}", ha="right", va="center")
    ax.axvline(0, color=style.INK, linewidth=1)
    ax.set(xlim=(-0.55, 0.55), title="Each shaded range holds two-thirds of the assessor's belief")
    ax.set_xlabel("Bias in the log odds ratio (below 0, it flatters the drug)")
    return picture(
        ax,
        alt="Three bell curves. The internal bias is centred on -0.15 and the external on +0.05. "
        "Their total is centred on -0.10, and is wider than either.",
    )


def averaging_over_bias() -> Picture:
    """The adjusted likelihood as a sum of shifted likelihoods, for five sizes of bias."""
    steps = np.arange(-2, 3)
    biases = BIAS_MEAN + BIAS_SD * steps
    heights = np.exp(-0.5 * steps**2).round(2)
    chances = heights / heights.sum()
    truth = np.linspace(-1.1, 0.3, 281)
    copies = chances[:, None] * normal_density(REGISTRY.value, truth + biases[:, None], REGISTRY.se)
    picked = 2  # the middle bar, which the text follows

    belief, support = axes = style.new_axes(7.5, 3.4, ncols=2, width_ratios=[2, 3])
    bars = belief.bar(biases, chances, 0.8 * BIAS_SD, color=style.GREY)
    belief.bar_label(bars, fmt="{:.0%}")
    belief.bar(biases[picked], chances[picked], 0.8 * BIAS_SD, color=style.INK)
    belief.set(title="What might the bias be?", xlabel="Bias", ylabel="Chance", ylim=(0, 0.45))
    belief.set_xticks(biases, [_signed(bias) for bias in biases])
    belief.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    support.plot(truth, copies.T, color=style.GREY, linewidth=0.9)
    support.plot(truth, copies[picked], color=style.INK, linewidth=1.8)
    draw_normal(support, REGISTRY.value, REGISTRY.se, COLOUR["Registry"], linestyle="--")
    support.plot(truth, copies.sum(axis=0), color=COLOUR["Registry"], linewidth=2.6)
    density_axis(support, 4.2, "Likelihood")
    support.set(title="What would the registry then say?", xlim=truth[[0, -1]])
    support.set_xlabel("True log odds ratio")
    keys = {
        "At face value": line_key(color=COLOUR["Registry"], linestyle="--"),
        "A copy for each bar": line_key(color=style.GREY, linewidth=0.9),
        f"If the bias is {_signed(biases[picked])}": line_key(color=style.INK, linewidth=1.8),
        "Their sum: adjusted": line_key(color=COLOUR["Registry"], linewidth=2.6),
    }
    style.legend_below(support.figure, keys)
    return picture(
        axes,
        alt="Five bars give the chance of each size of bias. Each bar gives a small, shifted copy "
        "of the registry's likelihood. The copies sum to a lower, wider curve centred on -0.40.",
    )
