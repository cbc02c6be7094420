"""The smoking network's draws, at lesson 09's made-up costs. A quitter gains one QALY."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.text import Block
from ...display import style
from ...display.controls import slider
from ...display.explorer import Explorer
from ...economics import CostEffectiveness, cost_effectiveness, outcome_draws
from ..committee import REFERENCE, smoking_effects
from ..cost_effectiveness.drug import WILLINGNESS_TO_PAY, pounds
from ..cost_effectiveness.programmes import COSTS, WINNER
from ..curves import DASHED, line_key

_HIGHEST = 30_000
_HIGHEST_EV: dict[str, Any] = WINNER | {"color": style.INK}
_COLOURS = dict(zip(COSTS, (style.GREY, style.ORANGE, style.PURPLE, style.BLUE), strict=True))


@cache
def smoking_analysis() -> CostEffectiveness:
    quitting = outcome_draws(smoking_effects())[list(COSTS)]
    return cost_effectiveness(COSTS, quitting, reference=REFERENCE)


def acceptability_explorer() -> Explorer:
    """The acceptability curves, read at one willingness to pay."""
    analysis = smoking_analysis()

    def backdrop(figure: Figure) -> Axes:
        ax = figure.subplots()
        curves = 100 * analysis.acceptability(np.linspace(0, _HIGHEST, 61))
        for name, curve in curves.items():
            ax.plot(curve, color=_COLOURS[str(name)], linewidth=2)
            ax.text(1.01 * _HIGHEST, curve.iloc[-1], str(name), va="center", fontsize=style.SMALL)
        ax.set(xlim=(0, _HIGHEST), ylim=(-2, 102), xticks=range(0, _HIGHEST + 1, 10_000))
        ax.set(xlabel="Willingness to pay per QALY", ylabel="Chance of being best (%)")
        ax.xaxis.set_major_formatter("£{x:,.0f}")
        style.legend_below(figure, {"Highest EV": line_key(**_HIGHEST_EV)})
        return ax

    def draw(ax: Axes, pay: float) -> list[Block]:
        chance = analysis.acceptability(pay).iloc[0]
        ev = analysis.expected_net_benefit(pay).iloc[0]
        ax.axvline(pay, **DASHED)
        for name, colour in _COLOURS.items():
            ax.plot(pay, 100 * chance[name], "o", color=colour)
        best = str(ev.idxmax())
        ax.plot(pay, 100 * chance[best], **_HIGHEST_EV)
        return [
            f"At {pounds(pay)} per QALY, {best.lower()} has the highest EV. The EVPI "
            f"is {pounds(analysis.evpi(pay))} for each smoker.",
            pd.DataFrame({"EV": ev.map(pounds), "Acceptability": chance.map("{:.0%}".format)}),
        ]

    return Explorer(
        backdrop,
        draw,
        {"pay": slider("Willingness to pay (£ per QALY)", WILLINGNESS_TO_PAY, 0, _HIGHEST, 1000)},
        presets={"£3,000": {"pay": 3000}},
        alt="Four acceptability curves. No contact starts at 100% and falls, self-help peaks near "
        "£5,000 per QALY, and group counselling rises to about a half at £20,000. A star "
        "marks the option with the highest EV.",
        size=(7, 3.6),
    )
