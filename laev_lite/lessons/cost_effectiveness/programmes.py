"""The four kinds of help to stop smoking, at made-up costs. A quitter gains one QALY."""

from functools import cache
from itertools import pairwise
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.text import Block
from ...display import style
from ...display.controls import slider
from ...display.explorer import Explorer
from ...display.picture import Picture, picture
from ...economics import CostEffectiveness, cost_effectiveness
from ..committee import REFERENCE, smoking_effects
from ..curves import line_key, named_rows, point_out
from .drug import WILLINGNESS_TO_PAY, pounds

COSTS = {REFERENCE: 0, "Self-help": 100, "Individual counselling": 600, "Group counselling": 700}
WINNER: dict[str, Any] = {"color": style.BLUE, "marker": "*", "markersize": 13, "linestyle": ""}


@cache
def at_the_means() -> CostEffectiveness:
    """With quitters in whole people per 1,000, so that the lesson's sums can be redone by hand."""
    qalys = {name: round(smoking_effects().expected_outcome(name), 3) for name in COSTS}
    return cost_effectiveness(COSTS, qalys, reference=REFERENCE)


def frontier() -> Picture:
    """The ladder on the plane, with the ICER of each step that remains."""
    ax = style.new_axes(6.6, 3.8)
    table = at_the_means().icers()
    qalys, cost = table["health"] - table.loc[REFERENCE, "health"], table["cost"]
    kept = table["status"] == "on the frontier"
    ax.plot(qalys, cost, ":", color=style.VERMILION)
    ax.plot(qalys[kept], cost[kept], "o-", color=style.BLUE, clip_on=False)
    ax.plot(qalys[~kept], cost[~kept], "X", color=style.VERMILION, markersize=9)
    for lower, upper in pairwise(table.index[kept]):
        middle = qalys[[lower, upper]].mean(), cost[[lower, upper]].mean()
        label = f"{pounds(table['icer'][upper])} per QALY"
        point_out(ax, label, middle, (middle[0] + 0.014, middle[1]))
    # The two steps that strike an option out are on the dotted line.
    for lower, upper in pairwise(table.index[1:]):
        step = (cost[upper] - cost[lower]) / (qalys[upper] - qalys[lower])
        middle = qalys[[lower, upper]].mean(), cost[[lower, upper]].mean()
        look: dict[str, Any] = {"color": style.VERMILION, "fontsize": style.SMALL, "ha": "right"}
        ax.annotate(pounds(step), middle, (-4, 5), textcoords="offset points", **look)
    for name in table.index:
        side, offset = ("left", (4, 14)) if name == REFERENCE else ("right", (-7, 7))
        place = qalys[name], cost[name]
        ax.annotate(name, place, offset, textcoords="offset points", ha=side, fontsize=style.SMALL)
    ax.set(xlim=(0, 0.1), ylim=(0, 800))
    ax.set(xlabel="Extra QALYs for each smoker", ylabel="Cost for each smoker")
    ax.yaxis.set_major_formatter("£{x:,.0f}")
    return picture(
        ax,
        alt="The frontier runs from no contact to self-help, at £2,857 per QALY, and on to group "
        "counselling, at £11,321. Individual counselling lies above it, and is crossed out.",
    )


def willingness_explorer() -> Explorer:
    """Each programme's net benefit, as the willingness to pay moves."""

    def backdrop(figure: Figure) -> Axes:
        ax = figure.subplots()
        named_rows([ax], list(COSTS))
        ax.axvline(0, color=style.GREY, linewidth=1)
        ax.set(xlim=(-750, 2100), xlabel="Net benefit for each smoker, over no contact")
        ax.xaxis.set_major_formatter(lambda amount, _: pounds(amount))
        style.legend_below(figure, {"Highest net benefit": line_key(**WINNER)})
        return ax

    def draw(ax: Axes, pay: float) -> list[Block]:
        benefit = at_the_means().expected_net_benefit(pay).iloc[0][list(COSTS)]
        best = benefit.idxmax()
        colours = [style.BLUE if name == best else style.GREY for name in COSTS]
        ax.barh(range(len(COSTS)), benefit, 0.6, color=colours)
        ax.plot(benefit[best] + 70, benefit.argmax(), **WINNER)
        return [
            f"At {pounds(pay)} per QALY, the highest net benefit is that of {str(best).lower()}.",
            pd.DataFrame({"Net benefit": benefit.map(pounds)}),
        ]

    return Explorer(
        backdrop,
        draw,
        {"pay": slider("Willingness to pay (£ per QALY)", WILLINGNESS_TO_PAY, 0, 30_000, 1000)},
        presets={"£2,000": {"pay": 2000}, "£10,000": {"pay": 10_000}},
        alt="A bar for each option's net benefit. At £20,000 per QALY, group counselling has the "
        "longest, then individual counselling, then self-help.",
        size=(6.6, 2.6),
    )
