"""One decision in full: the classes of drug that delay a premature birth."""

from collections.abc import Sequence
from functools import lru_cache

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.text import Block, Shown, chance
from ...decision.mcid import RiskRatio
from ...display import style
from ...display.controls import slider
from ...display.explorer import Explorer
from ...display.picture import Picture, picture
from . import four_lists
from .cases import CASES, LISTS, compare, comparison_of, effects_of

_NAME = "tocolytics"


def stages_table() -> Shown:
    """The figures that decide the EV and LaEV rules."""
    table = comparison_of(_NAME).decision.table
    columns = {
        "ev": "EV",
        "laev": "LaEV",
        "ev_gap": "EV gap",
        "gap_loss": "Expected loss at Stage 2",
        "laev_gap": "LaEV gap",
    }
    figures = 1000 * table[list(columns)].rename(columns=columns)
    return Shown("Extra births delayed, per 1,000:", figures.map("{:.0f}".format))


def stage_two_close_up() -> Picture:
    """The three runners-up, magnified around the threshold."""
    decision = comparison_of(_NAME).decision
    ax, names = style.new_axes(6.6, 2.3), decision.treatments[1:4]
    four_lists.draw_close_up(ax, decision, names, "per 1,000", (60, 120))
    return picture(
        ax,
        alt="For calcium channel blockers and magnesium sulfate, the EV gap is left of the "
        "threshold and the LaEV gap is right of it. For beta mimetics, both are right of it.",
    )


def grade_table() -> Shown:
    """Each class's chance of clearing each hurdle against placebo."""
    comparison = comparison_of(_NAME)
    decisions = {"the MCID": comparison.decision, "any amount": comparison.against_no_effect}
    chances = {
        f"By {hurdle}": decision.table["grade_probability"].map(chance)
        for hurdle, decision in decisions.items()
    }
    return Shown("The chance of beating placebo:", pd.DataFrame(chances).drop("Placebo"))


def labour_explorer() -> Explorer:
    """Every list, as the MCID and the baseline move."""
    case, names = CASES[_NAME], comparison_of(_NAME).decision.treatments
    at_baseline = lru_cache(1)(effects_of(_NAME).with_baseline)

    def backdrop(figure: Figure) -> Sequence[Axes]:
        axes = figure.subplots(**four_lists.GRID)
        four_lists.label_lists(axes, names, case.unit, 260)
        return axes

    def draw(axes: Sequence[Axes], mcid: float, baseline: float) -> list[Block]:
        comparison = compare(at_baseline(baseline / 100), RiskRatio(mcid))
        four_lists.draw_lists(axes, comparison, names)
        threshold = comparison.decision.laev_verdicts[names[0]].threshold
        borderline = [label for label in LISTS if label in comparison.borderline]
        return [
            f"The threshold is {1000 * threshold:.0f} per 1,000. "
            + four_lists.lengths_in_words(comparison),
            *four_lists.borderline_in_words(borderline),
        ]

    return Explorer(
        backdrop,
        draw,
        {
            "mcid": slider("MCID (risk ratio)", case.mcids[1], 1.05, 1.35, 0.05),
            "baseline": slider("Births delayed on placebo (%)", 60, 30, 80, 5),
        },
        presets={
            "MCID 1.25": {"mcid": 1.25},
            "Baseline 30%": {"baseline": 30},
            "Baseline 80%": {"baseline": 80},
        },
        alt="Stage 2 for the six classes and placebo, beside four columns of marks for what each "
        "rule recommends. Prostaglandin inhibitors are marked in all four.",
        size=(7.4, 3.5),
    )
