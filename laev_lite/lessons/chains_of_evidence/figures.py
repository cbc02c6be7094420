"""The fixed figures of lesson 02."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...core.scales import Floats
from ...display import style
from ...display.picture import Picture, picture
from ..curves import DASHED, area_key, area_style, density_axis, line_key, minus
from . import chain

COLOUR = {"Chain alone": style.GREY, "Trial alone": style.BLUE, "Together": style.GREEN}
AVOIDED_LABEL = "Deaths avoided per 1,000"
FOUR_DRAWS = {"A": 30, "B": 45, "C": 55, "D": 70}
"""The deaths avoided in each of the draws that the text works by hand."""

_BINS = range(-10, 112, 2)
_DOTS = 1500
_OUTLINED: dict[str, Any] = {"edgecolor": style.INK, "linewidth": 1}


def chain_diagram() -> Picture:
    """The two links, and the study that measures each."""
    ax = style.new_axes(7.5, 1.9)
    ax.set(xlim=(0, 10), ylim=(0, 3))
    ax.set_axis_off()
    box = {"boxstyle": "round,pad=0.5", "facecolor": (style.BLUE, 0.15), "edgecolor": style.BLUE}
    for x, text in (
        (1, "Drug or\nplacebo"),
        (5, "Artery open\nor blocked"),
        (9, "Alive or dead\nat a year"),
    ):
        ax.text(x, 1.7, text, ha="center", va="center", bbox=box)
    arrow = {"arrowstyle": "-|>", "color": style.INK, "linewidth": 1.5}
    for start, end, study in (1.7, 4.1, "The artery trial"), (5.9, 8.05, "The cohort study"):
        ax.annotate("", (end, 1.7), (start, 1.7), arrowprops=arrow)
        ax.text((start + end) / 2, 1.9, study, ha="center", weight="bold")
    ax.plot([1, 1, 9], [1.0, 0.55, 0.55], "--", color=style.VERMILION, linewidth=1.5)
    ax.annotate("", (9, 1.1), (9, 0.5), arrowprops=arrow | {"color": style.VERMILION})
    ax.text(5, 0.1, "What the committee wants to know", ha="center", color=style.VERMILION)
    return picture(
        ax,
        alt="The artery trial links the drug to an open artery. The cohort study links an open "
        "artery to death. The committee wants to know the effect of the drug on death.",
    )


def a_thousand_patients() -> Picture:
    """The chain's sum for 1,000 patients on placebo and 1,000 on the drug."""
    share = {name: events / patients for name, (events, patients) in chain.LINKS.items()}
    ax = style.new_axes(7.5, 2.5)
    for row, arm in enumerate(["open_on_placebo", "open_on_drug"]):
        opened, total = round(1000 * share[arm]), 0.0
        for left, patients, risk, colour in (
            (0, opened, share["die_if_open"], style.SKY),
            (opened, 1000 - opened, share["die_if_blocked"], style.ORANGE),
        ):
            ax.barh(row, patients, 0.8, left, **area_style(colour, **_OUTLINED))
            sums = f"{patients:,} × {risk:.0%}\n= {patients * risk:.0f} deaths"
            ax.text(left + patients / 2, row, sums, ha="center", va="center")
            total += patients * risk
        ax.text(1020, row, f"{total:.0f} deaths", va="center", weight="bold")
    style.label_rows(ax, ["Placebo", "Drug"])
    ax.set(xlim=(-2, 1002), xlabel="Patients")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    keys = {
        "Artery open": area_key(style.SKY, **_OUTLINED),
        "Artery blocked": area_key(style.ORANGE, **_OUTLINED),
    }
    style.legend_below(ax.figure, keys)
    return picture(
        ax,
        alt="Of 1,000 patients on placebo, 300 have an open artery and 700 a blocked one, and 210 "
        "die. Of 1,000 on the drug, 800 have an open artery and 200 a blocked one, and 160 die.",
    )


def _draws_axes() -> Axes:
    ax = style.new_axes(7.5, 2.9)
    ax.axvline(0, color=style.GREY, linewidth=1)
    ax.set(xlim=(_BINS[0], _BINS[-1]), xlabel=AVOIDED_LABEL)
    return ax


def many_draws() -> Picture:
    """The deaths avoided in every draw from the chain, with the text's four draws marked."""
    ax, result = _draws_axes(), chain.avoided()
    look = area_style(COLOUR["Chain alone"], edgecolor="white", linewidth=0.5)
    counts, *_ = ax.hist(chain.draws()["avoided"], _BINS, **look)
    top = np.max(counts)
    for name, avoided in FOUR_DRAWS.items():
        ax.plot(avoided, 0.05 * top, "o", color=style.INK)
        ax.text(avoided, 0.11 * top, name, ha="center")
    ax.plot([result.lower, result.upper], [1.07 * top] * 2, "|-", color=style.INK)
    ax.text(result.mean, 1.12 * top, "The middle 95% of the draws", ha="center")
    ax.set(ylim=(0, 1.25 * top), ylabel="Number of draws")
    ax.yaxis.set_major_formatter("{x:,.0f}")
    return picture(
        ax,
        alt="A bell-shaped heap of draws, centred near 50 deaths avoided per 1,000. The middle 95% "
        "run from about 22 to 78. Draws A to D are marked at 30, 45, 55 and 70.",
    )


def before_and_after_the_trial() -> Picture:
    """The same draws, counted alike and counted by how well they predict the trial."""
    ax, avoided, trial = _draws_axes(), chain.draws()["avoided"], chain.trial_alone()
    after = area_style(COLOUR["Together"], linewidth=1.2)
    found: dict[str, Any] = {"color": COLOUR["Trial alone"], "linewidth": 2}
    ax.hist(avoided, _BINS, density=True, histtype="step", **DASHED)
    heights, *_ = ax.hist(
        avoided,
        _BINS,
        weights=chain.chances_after_trial(),
        density=True,
        histtype="stepfilled",
        **after,
    )
    ax.axvline(trial.mean, **found)
    density_axis(ax, 1.08 * np.max(heights), "Chance")
    keys = {
        "Chain alone": line_key(**DASHED),
        "What the trial found": line_key(**found),
        "Chain and trial together": area_key(COLOUR["Together"], linewidth=1.2),
    }
    style.legend_below(ax.figure, keys)
    return picture(
        ax,
        alt="The chain alone gives a wide heap centred near 50. The trial found 60. Together they "
        "give a taller, narrower heap centred near 55.",
    )


def _cloud(ax: Axes, title: str, if_open: Floats, if_blocked: Floats, colour: str) -> None:
    ax.plot(100 * if_open, 100 * if_blocked, ".", color=colour, markersize=3, alpha=0.35)
    ends = np.array([10.0, 16.5])
    trend = np.polyfit(100 * if_open, 100 * if_blocked, 1)
    ax.plot(ends, np.polyval(trend, ends), color=style.INK)
    correlation = minus(f"{np.corrcoef(if_open, if_blocked)[0, 1]:z.1f}")
    ax.text(16.9, 28.3, f"Correlation {correlation}", ha="right")
    ax.set(title=title, xlim=(9.5, 17), ylim=(19.5, 29), xlabel="Die if open (%)")


def draws_together_and_shuffled() -> Picture:
    """The two risks of death after the trial, as they were drawn and with their pairing broken."""
    random = np.random.default_rng(chain.SEED)
    picked = random.choice(chain.DRAWS, _DOTS, p=chain.chances_after_trial())
    if_open, if_blocked = chain.draws()[["die_if_open", "die_if_blocked"]].to_numpy()[picked].T
    kept, shuffled = axes = style.new_axes(7.0, 3.2, ncols=2, sharey=True)
    _cloud(kept, "Each draw kept whole", if_open, if_blocked, COLOUR["Together"])
    _cloud(
        shuffled, "The same values, shuffled", if_open, random.permutation(if_blocked), style.GREY
    )
    kept.set_ylabel("Die if blocked (%)")
    return picture(
        axes,
        alt="Two clouds of draws of the risk of death with an open artery and with a blocked one. "
        "Kept whole, the cloud slopes downwards. Shuffled, it has no slope.",
    )
