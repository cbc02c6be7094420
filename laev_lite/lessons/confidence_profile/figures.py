"""The fixed figures of lesson 01."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from ...display import style
from ...display.picture import Picture, picture
from ...display.plots.forest import plot_intervals
from ...synthesis.cpm.combine import Combined
from ..curves import density_axis, draw_normal, legend_below, normal_density, shade_normal
from .example import BIAS_MEAN, BIAS_SD, COLOUR, EFFECT_LABEL, REGISTRY, TRIAL, posterior_with


def at_face_value() -> Picture:
    """The prior, both likelihoods and their product, with no bias allowed for."""
    posterior = posterior_with(bias_mean=0, bias_sd=0)
    ax = style.new_axes(7.5, 3.0)
    ax.axvline(0, color=style.GREY, linewidth=1)
    ax.axhline(0.25, color=COLOUR["Prior"], linestyle=":")
    draw_normal(ax, TRIAL.value, TRIAL.se, COLOUR["Trial"], linestyle="-.")
    draw_normal(ax, REGISTRY.value, REGISTRY.se, COLOUR["Registry"], linestyle="--")
    shade_normal(ax, posterior.mean, posterior.sd, COLOUR["Posterior"], linewidth=1.5)
    labels = {
        "Prior": ("Flat prior", -0.98, 0.42),
        "Trial": ("Trial's likelihood", -0.21, 2.5),
        "Registry": ("Registry's\nlikelihood", -0.73, 2.9),
        "Posterior": ("Posterior: their product", -0.38, 4.4),
    }
    for name, (text, x, y) in labels.items():
        ax.text(x, y, text, color=COLOUR[name], fontsize=style.SMALL)
    density_axis(ax, 5.1, "Support (rescaled)")
    ax.set(xlim=(-1, 0.3), xlabel=EFFECT_LABEL)
    return picture(
        ax,
        alt="A flat prior, the trial's wide curve at -0.30 and the registry's narrower one at "
        "-0.50. The posterior is narrower than both, and lies nearer to the registry.",
    )


def averaging_over_bias() -> Picture:
    """The adjusted likelihood as a sum of shifted likelihoods, for nine sizes of bias."""
    step = 0.1
    biases = BIAS_MEAN + step * np.arange(-4, 5)
    chances = step * normal_density(biases, BIAS_MEAN, BIAS_SD)
    truth = np.linspace(-1.1, 0.3, 281)
    slices = chances[:, None] * normal_density(REGISTRY.value, truth + biases[:, None], REGISTRY.se)

    belief, support = axes = style.new_axes(8.5, 3.3, ncols=2, width_ratios=[2, 3])
    belief.bar(biases, chances, 0.8 * step, color=style.GREY)
    belief.bar(biases[3], chances[3], 0.8 * step, color=style.INK)
    belief.set(title="What might the bias be?", ylabel="Chance")
    belief.set_xlabel("Bias (below 0, it flatters the treatment)")
    belief.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    support.plot(truth, slices.T, color=style.GREY, linewidth=0.9)
    support.plot(truth, slices[3], color=style.INK, linewidth=1.8)
    draw_normal(support, REGISTRY.value, REGISTRY.se, COLOUR["Registry"], linestyle="--")
    support.plot(truth, slices.sum(axis=0), color=COLOUR["Registry"], linewidth=2.6)
    density_axis(support, 4.2, "Likelihood")
    support.set(title="What would the registry then say?", xlim=truth[[0, -1]])
    support.set_xlabel("True log odds ratio")
    keys = {
        "At face value": Line2D([], [], color=COLOUR["Registry"], linestyle="--"),
        "One curve for each bar": Line2D([], [], color=style.GREY, linewidth=0.9),
        f"If the bias is −{-biases[3]:.1f}": Line2D([], [], color=style.INK, linewidth=1.8),
        "Their sum: adjusted": Line2D([], [], color=COLOUR["Registry"], linewidth=2.6),
    }
    legend_below(support.figure, keys)
    return picture(
        axes,
        alt="Nine bars give the chance of each size of bias. Each bar gives a small, shifted copy "
        "of the registry's likelihood. The copies sum to a lower, wider curve centred on -0.40.",
    )


def weight_against_size() -> Picture:
    """The registry's share of the weight as it grows, for several SDs of its bias."""
    sizes = np.geomspace(0.1, 1000, 41)
    ax = style.new_axes(7.5, 3.1)
    for bias_sd, line in {0: ":", 0.05: "-.", BIAS_SD: "-", 0.3: "--"}.items():
        weights = [
            posterior_with(bias_sd=bias_sd, registry_se=REGISTRY.se / size**0.5).items[1].weight
            for size in sizes
        ]
        colour = COLOUR["Registry"] if bias_sd == BIAS_SD else style.GREY
        ax.plot(sizes, weights, line, color=colour)
        label = f" Bias SD {bias_sd:g}: {weights[-1]:.0%}"
        ax.text(sizes[-1], weights[-1], label, color=colour, va="center", fontsize=style.SMALL)
    ax.plot(1, posterior_with().items[1].weight, "o", color=COLOUR["Registry"])
    ax.text(1.1, 0.33, "Our registry", color=COLOUR["Registry"], fontsize=style.SMALL)
    ax.set(xscale="log", xlim=sizes[[0, -1]], ylim=(0, 1.04), ylabel="Registry's share of weight")
    ax.set_xticks([0.1, 1, 10, 100, 1000], ["0.1", "1", "10", "100", "1,000"])
    ax.set_xlabel("Size of the registry, as a multiple of ours (log scale)")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return picture(
        ax,
        alt="The registry's weight rises with its size, then levels off: at 90% if the SD of its "
        "bias is 0.05, 50% if it is 0.15, and 20% if it is 0.3. Only an SD of 0 reaches 100%.",
    )


def compare_odds_ratios(analyses: Mapping[str, Combined]) -> Picture:
    """A forest plot of several analyses of the passive smoking studies, with their numbers."""
    rows = [(each.mean, *each.interval()) for each in analyses.values()]
    table = pd.DataFrame(rows, list(analyses), ["mean", "lower", "upper"])
    ax = plot_intervals(table, ratio=True)
    ax.set_xlabel("Odds ratio for lung cancer (95% credible interval)")
    numbers = ["{:.2f} ({:.2f} to {:.2f})".format(*np.exp(row)) for row in rows]
    beside = ax.secondary_yaxis("right")
    beside.set_ticks(range(len(rows)), numbers, fontsize=style.SMALL)
    beside.tick_params(length=0)
    beside.spines["right"].set_visible(False)
    said = "; ".join(f"{name}, {text}" for name, text in zip(analyses, numbers, strict=True))
    return picture(ax, alt=f"Odds ratios for lung cancer. {said}.")
