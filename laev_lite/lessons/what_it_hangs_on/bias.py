"""Threshold analysis: for two made-up drugs, and then for the stroke trials."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.contrast import Z_95
from ...core.effects import Effects
from ...core.joint import NormalJoint
from ...core.text import Block, listed
from ...display import style
from ...display.controls import slider
from ...display.explorer import Explorer
from ...display.picture import Picture, picture
from ...sensitivity.threshold_analysis import thresholds
from ..curves import area_key, line_key, named_rows
from ..guideline_case_studies import four_lists
from ..guideline_case_studies.cases import compare
from ..your_own_analysis.stroke import MCID, decision_from, stroke_fit

_LEADER = "Dabigatran 150mg"
_ROWS = [_LEADER, "Rivaroxaban", "Apixaban", "Dabigatran 110mg", "VKAs"]
_ODDS_RATIOS = (0.4, 1.3)
_REPORTED = 0.65


def three_stretches() -> Picture:
    """What is recommended, for each value that drug A's estimate might take."""
    ax = style.new_axes(6.5, 1.9)
    ax.axvspan(3, 11, color=style.SKY, alpha=0.4, linewidth=0)
    for middle, verdict in (
        (1.5, "B alone"),
        (7, "A and B: the invariant interval"),
        (13, "A alone"),
    ):
        ax.text(middle, 0.8, verdict, ha="center", va="center")
    ax.plot([6, 12], [0.3, 0.3], color=style.INK)
    ax.plot(9, 0.3, "o", color=style.INK)
    ax.text(8.5, 0.42, "Reported, with 95% interval", ha="center", size=style.SMALL)
    ax.set(xlim=(0, 15), ylim=(0, 1), xticks=range(16), yticks=[])
    ax.set_xlabel("Drug A's gain (strokes prevented per 1,000)")
    ax.spines["left"].set_visible(False)
    return picture(
        ax,
        alt="Both drugs are recommended while A's gain is from 3 to 11. Below that B is "
        "recommended alone, and above it A. The trial reported 9, with an interval from 6 to 12.",
    )


def invariant_intervals() -> Picture:
    """The three leading drugs against VKAs, each with the flip point that ends its band."""
    fit = stroke_fit()
    result = thresholds(decision_from(fit), fit, by="comparison")
    against_vkas = result.for_rule("LaEV").query("versus == 'VKAs'").set_index("treatment")
    names = _ROWS[:3]
    ax = style.new_axes(7, 3.2)
    named_rows([ax], names)
    for row, name in enumerate(names):
        own = against_vkas.loc[name]
        band = np.exp(own["estimate"] + np.array([own["lower"], own["upper"]]))
        start, end = np.clip(band, *_ODDS_RATIOS)
        ax.barh(row, end - start, 0.8, start, color=style.SKY, alpha=0.4)
        interval = np.exp(own["estimate"] + Z_95 * own["se"] * np.array([-1, 1]))
        ax.plot(interval, [row + 0.15] * 2, color=style.INK)
        ax.plot(np.exp(own["estimate"]), row + 0.15, "o", color=style.INK)
        if own["upper"] < -own["lower"]:
            flip, side, becomes, align = end, "Above", own["recommended_above"], "left"
        else:
            flip, side, becomes, align = start, "Below", own["recommended_below"], "right"
        ax.text(
            interval[1] + 0.015,
            row + 0.15,
            f"Dot at {np.exp(own['estimate']):.2f}",
            va="center",
            size=style.SMALL,
        )
        note = f" {side} {flip:.2f}: {result.change('LaEV', becomes)} "
        ax.text(flip, row - 0.18, note, ha=align, va="center", size=style.SMALL)
    ax.set(xlim=_ODDS_RATIOS, xlabel="Odds ratio for stroke (below 1 favours the drug over VKAs)")
    ax.set_title("Where would LaEV's list change?")
    keys = {
        "Invariant interval": area_key(style.SKY, alpha=0.4),
        "Reported, with 95% interval widened by tau": line_key(color=style.INK, marker="o"),
    }
    style.legend_below(ax.figure, keys)
    return picture(
        ax,
        alt="Each odds ratio is close to one end of its invariant interval. Rivaroxaban joins the "
        "list if dabigatran 150mg's is above 0.66, and not 0.65, or if its own is below 0.76, and "
        "not 0.78. Apixaban joins if its own is below 0.74, and not 0.79.",
    )


def _with_leader_at(effects: Effects, odds_ratio: float) -> Effects:
    """Move one estimate, and keep its uncertainty."""
    joint = effects.model
    assert isinstance(joint, NormalJoint)
    mean = joint.mean.copy()
    mean[effects.row(_LEADER)] = mean[effects.row("VKAs")] + effects.sign * math.log(odds_ratio)
    return replace(effects, model=replace(joint, mean=mean))


def bias_explorer() -> Explorer:
    """The lists, had the leader's one trial found another odds ratio."""
    effects = decision_from(stroke_fit()).effects
    sd = stroke_fit().relative("VKAs").at[_LEADER, "sd"]

    def backdrop(figure: Figure) -> Sequence[Axes]:
        axes = figure.subplots(**four_lists.GRID)
        four_lists.label_lists(axes, _ROWS, "per 1,000", 17)
        return axes

    def draw(axes: Sequence[Axes], odds_ratio: float) -> list[Block]:
        # The slider's first value stands for the unrounded estimate, so that it shows lesson 10's.
        moved = (
            effects if math.isclose(odds_ratio, _REPORTED) else _with_leader_at(effects, odds_ratio)
        )
        comparison = compare(moved, MCID)
        four_lists.draw_lists(axes, comparison, _ROWS)
        made = comparison.decision
        threshold = 1000 * made.laev_verdicts[_LEADER].threshold
        log_ratio = effects.sign * moved.with_baseline(None).gain(_LEADER).mean
        lower, upper = np.exp(log_ratio + Z_95 * sd * np.array([-1, 1]))
        return [
            f"LaEV recommends {listed(made.laev)}.",
            f"The leader is {made.leaders['LaEV']}, and the threshold is {threshold:.1f}.",
            f"{_LEADER}'s odds ratio has a 95% interval of {lower:.2f} to {upper:.2f}.",
        ]

    return Explorer(
        backdrop,
        draw,
        {"odds_ratio": slider("Odds ratio for dabigatran 150mg", _REPORTED, 0.5, 1.1, 0.01)},
        presets={f"Odds ratio {each}": {"odds_ratio": each} for each in (0.7, 0.85, 0.95)},
        alt="Five treatments' gaps from the leader, beside each rule's list. At the reported odds "
        "ratio of 0.65, rivaroxaban's and apixaban's LaEV gaps are just beyond the threshold.",
        size=(7.4, 3.2),
    )
