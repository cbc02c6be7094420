"""Direct and indirect routes between two treatments, and what can make them disagree."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.text import Block, Shown
from ...display import style
from ...display.controls import slider, switch
from ...display.explorer import Explorer
from ...display.picture import Picture, picture
from ...synthesis.frequentist import frequentist_nma
from ..committee import REFERENCE
from ..curves import line_key
from ..smoking import (
    ACTIVE,
    HOLLOW,
    INDIVIDUAL,
    SELF_HELP,
    SOLID,
    as_ratios,
    draw_link,
    draw_treatment,
    forest,
    smoking_fit,
    smoking_trials,
)

# Made up: both programmes' odds ratio against no contact, in each kind of smoker.
_IN_LIGHT, _IN_HEAVY = 3.0, 1.5


def the_triangle() -> Picture:
    """Two trials that share a comparator, and the comparison that they imply."""
    ax = style.new_axes(6.2, 2.5)
    places = {REFERENCE: (0.5, 0.0), SELF_HELP: (0.0, 1.0), INDIVIDUAL: (1.0, 1.0)}
    draw_link(ax, [places[REFERENCE], places[SELF_HELP]], "Trial 11\nodds ratio 0.98")
    draw_link(ax, [places[REFERENCE], places[INDIVIDUAL]], "Trial 3\nodds ratio 2.39")
    indirect = {"color": style.VERMILION, "linestyle": "--"}
    draw_link(
        ax, [places[SELF_HELP], places[INDIVIDUAL]], "Indirect\n2.39 ÷ 0.98", 0.45, **indirect
    )
    for name, place in places.items():
        draw_treatment(ax, place, name)
    ax.set(xlim=(-0.15, 1.25), ylim=(-0.2, 1.2))
    ax.axis("off")
    return picture(
        ax,
        alt="A triangle. Trial 11 joins no contact to self-help, and trial 3 joins no contact to "
        "individual counselling. The third side is dashed: it is the indirect comparison.",
    )


def two_routes() -> Picture:
    """Individual counselling against self-help: indirectly, directly and both ways at once."""
    routes = {
        "Indirect (trials 3 and 11)": ["3", "11"],
        "Direct (trial 6)": ["6"],
        "Both together": ["3", "6", "11"],
    }
    rows = [
        frequentist_nma(smoking_trials().only(studies), "OR", random_effects=False)
        .relative(SELF_HELP)
        .loc[INDIVIDUAL]
        for studies in routes.values()
    ]
    return forest(
        pd.DataFrame(rows, list(routes)),
        (0.3, 15),
        "Odds ratio: individual counselling against self-help",
        alt="The indirect odds ratio is 2.43, with a very wide interval, and the direct one 0.86. "
        "Together they give 1.08, nearer the direct one, with the narrowest interval.",
    )


def transitivity_explorer() -> Explorer:
    """Two equally good programmes, each tried in its own mix of light and heavy smokers."""

    def odds_ratio(percent_heavy: float, modifies: bool) -> float:
        if not modifies:
            return _IN_LIGHT
        return _IN_LIGHT * (_IN_HEAVY / _IN_LIGHT) ** (percent_heavy / 100)

    looks: list[dict[str, Any]] = [SOLID | {"markersize": 9}, HOLLOW | {"markersize": 14}]

    def backdrop(figure: Figure) -> Axes:
        ax = figure.subplots()
        ax.set(xlim=(-5, 105), ylim=(1, 3.4), xlabel="Heavy smokers in the trial (%)")
        ax.set_ylabel("Odds ratio against no contact\n(log scale)")
        # Smokers are mixed on the log scale, on which the truth is then a straight line.
        ax.set_yscale("log")
        ax.set_yticks([1, 1.5, 2, 3], ["1", "1.5", "2", "3"])
        ax.minorticks_off()
        ax.grid(axis="y", color=style.PALE)
        keys = {
            "The trial of A": line_key(**looks[0], linestyle=""),
            "The trial of B": line_key(**looks[1], linestyle=""),
            "The truth, for A and B alike": line_key(color=style.GREY),
        }
        style.legend_below(figure, keys)
        return ax

    def draw(ax: Axes, heavy_a: float, heavy_b: float, modifies: bool) -> list[Block]:
        percents = np.linspace(0, 100, 21)
        ax.plot(percents, [odds_ratio(each, modifies) for each in percents], color=style.GREY)
        a, b = odds_ratio(heavy_a, modifies), odds_ratio(heavy_b, modifies)
        ax.plot(heavy_b, b, **looks[1])
        ax.plot(heavy_a, a, **looks[0])
        return [
            f"The indirect odds ratio of A against B is {a:.2f} ÷ {b:.2f} = {a / b:.2f}. "
            "The truth is 1."
        ]

    return Explorer(
        backdrop,
        draw,
        {
            "heavy_a": slider("Heavy in A's trial (%)", 0, 0, 100, 10),
            "heavy_b": slider("Heavy in B's trial (%)", 100, 0, 100, 10),
            "modifies": switch("Heavy smoking changes the odds ratio", True),
        },
        presets={
            "Same mix in both": {"heavy_a": 50, "heavy_b": 50},
            "Swap the smokers": {"heavy_a": 100, "heavy_b": 0},
            "No effect modifier": {"modifies": False},
        },
        alt="One line gives the true odds ratio of both programmes, which falls from 3 in light "
        "smokers to 1.5 in heavy smokers. Two marks show where on it each programme was tried.",
        size=(6.5, 3),
    )


def league_table() -> Shown:
    """Each of the six comparisons, once."""
    columns = {
        f"against {rival.lower()}": as_ratios(smoking_fit().relative(rival).loc[ACTIVE[:count]])
        for rival, count in {REFERENCE: 3, SELF_HELP: 2, INDIVIDUAL: 1}.items()
    }
    table = pd.DataFrame(columns, ACTIVE).fillna("")
    return Shown("Odds ratios of quitting, with 95% intervals:", table)
