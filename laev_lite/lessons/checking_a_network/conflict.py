"""Direct evidence against indirect, and how much of it a check needs."""

import math
from functools import cache

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.contrast import NormalContrast
from ...core.text import Block
from ...display import style
from ...display.controls import slider
from ...display.explorer import Explorer
from ...display.picture import Picture, picture
from ..committee import REFERENCE
from ..curves import line_key
from ..smoking import (
    GROUP,
    HOLLOW,
    INDIVIDUAL,
    SELF_HELP,
    SOLID,
    as_table,
    draw_ratios,
    ratio_rows,
    smoking_fit,
    write_beside,
    write_ratios,
)

_LOOKS = {"Direct": HOLLOW, "Indirect": SOLID}
_PAIRS = [
    *((INDIVIDUAL, REFERENCE), (GROUP, REFERENCE), (SELF_HELP, REFERENCE)),
    *((INDIVIDUAL, SELF_HELP), (GROUP, SELF_HELP), (GROUP, INDIVIDUAL)),
]
_CONFLICT_IN_SES = 2


@cache
def _split() -> pd.DataFrame:
    return smoking_fit().direct_and_indirect()


def _routes(treatment: str, rival: str, times: float = 1) -> dict[str, NormalContrast]:
    """A comparison's two estimates, had the same results come from `times` as many trials."""
    if (treatment, rival) not in _split().index:
        return {name: -each for name, each in _routes(rival, treatment, times).items()}
    row = _split().xs((treatment, rival))
    return {
        name: NormalContrast(row[name.lower()], row[f"{name.lower()}_se"] / math.sqrt(times))
        for name in _LOOKS
    }


def _ses_apart(routes: dict[str, NormalContrast]) -> float:
    direct, indirect = routes.values()
    return abs(direct.mean - indirect.mean) / math.hypot(direct.sd, indirect.sd)


def six_splits() -> Picture:
    """Every comparison of the smoking network, split into its direct and indirect parts."""
    splits = {
        f"{one} against {rival.lower()}".replace(" counselling", ""): _routes(one, rival)
        for one, rival in _PAIRS
    }
    ax = style.new_axes(7.2, 4)
    ratio_rows(ax, list(splits), (0.25, 19), "Odds ratio (95% interval)")
    for (name, look), offset in zip(_LOOKS.items(), (-0.2, 0.2), strict=True):
        table = as_table({pair: routes[name] for pair, routes in splits.items()})
        draw_ratios(ax, table, look, offset)
        write_ratios(ax, table, look, offset, decimals=2)
    write_beside(ax, [f"{_ses_apart(routes):.1f} SEs apart" for routes in splits.values()])
    style.legend_below(ax.figure, {name: line_key(**look) for name, look in _LOOKS.items()})
    return picture(
        ax,
        alt="Direct and indirect intervals overlap widely for all six comparisons. The furthest "
        "apart, at 1.1 SEs, are those for group counselling against individual counselling.",
    )


def more_evidence_explorer() -> Explorer:
    """The same disagreement, with narrower and narrower intervals."""

    def backdrop(figure: Figure) -> Axes:
        ax = figure.subplots()
        label = "Odds ratio: group against individual counselling (95% interval)"
        ratio_rows(ax, list(_LOOKS), (0.25, 12), label)
        return ax

    def draw(ax: Axes, times: float) -> list[Block]:
        routes = _routes(GROUP, INDIVIDUAL, times)
        for row, (name, look) in enumerate(_LOOKS.items()):
            draw_ratios(ax, as_table({name: routes[name]}), look, row)
        apart = round(_ses_apart(routes), 1)
        verdict = "finds a conflict" if apart >= _CONFLICT_IN_SES else "finds no conflict"
        return [f"The two estimates are {apart:.1f} SEs apart, so the check {verdict}."]

    return Explorer(
        backdrop,
        draw,
        {"times": slider("Times as many trials", 1, 1, 10, 1)},
        presets={"Ten times as many": {"times": 10}},
        alt="The direct odds ratio is 0.9 and the indirect one 2.4. With more trials both "
        "intervals narrow, while the estimates stay where they are.",
        size=(6.5, 1.8),
    )
