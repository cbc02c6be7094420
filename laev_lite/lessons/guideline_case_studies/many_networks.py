"""The three rules over 232 published networks, from data/case_studies/survey.csv."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ...core.text import Block
from ...display import style
from ...display.controls import choice
from ...display.explorer import Explorer
from ..curves import named_rows
from .cases import LISTS, stored

_SIZES = {
    "Small (risk ratio 1.1)": "small",
    "Medium (risk ratio 1.25)": "medium",
    "Large (risk ratio 1.5)": "large",
}
# What can become of EV's leader, and how each is drawn.
_FATES: dict[str, dict[str, Any]] = {
    "Kept": {"facecolor": style.BLUE},
    "Left out: nothing reaches Category 1": {"facecolor": "#BBBBBB"},
    "Left out for others": {"facecolor": style.VERMILION},
}


def survey(
    mcid: str = "medium",
    reference: str = "most studied",
    cut_off: float = 0.975,
    hurdle: str = "MCID",
) -> pd.DataFrame:
    """A row a network."""
    table = stored("survey")
    settings = table[["mcid", "reference", "cut_off", "hurdle"]]
    return table[(settings == [mcid, reference, cut_off, hurdle]).all(axis=1)]


def _fates(kept: pd.Series, by_default: pd.Series) -> list[int]:
    return [int(each.sum()) for each in (kept, ~kept & by_default, ~kept & ~by_default)]


def fate_of_the_leader(mcid: str, reference: str) -> pd.DataFrame:
    """For LaEV and each of GRADE's hurdles, in how many networks EV's leader meets each fate."""
    kept = survey(mcid, reference)["laev_has_best"] == 1
    rows = [_fates(kept, pd.Series(False, kept.index))]
    for hurdle in "MCID", "no effect":
        networks = survey(mcid, reference, hurdle=hurdle)
        rows.append(_fates(networks["grade_has_best"] == 1, networks["grade_by_default"] == 1))
    return pd.DataFrame(rows, list(LISTS[1:]), list(_FATES))


def _backdrop(figure: Figure) -> Axes:
    ax = figure.subplots()
    named_rows([ax], LISTS[1:])
    ax.set(xlim=(0, len(survey())), xlabel="Networks", title="What becomes of EV's leader?")
    style.legend_below(figure, {fate: Patch(**look) for fate, look in _FATES.items()})
    return ax


def _draw(ax: Axes, mcid: str, reference: str) -> list[Block]:
    counts = fate_of_the_leader(mcid, reference)
    starts = counts.cumsum(axis=1) - counts
    for fate, look in _FATES.items():
        ax.barh(np.arange(len(counts)), counts[fate], 0.6, starts[fate], edgecolor="white", **look)
    return [counts]


def survey_explorer() -> Explorer:
    """The 232 networks at each MCID and reference that was computed."""
    references = {"The most studied treatment": "most studied", "The worst treatment": "worst"}
    return Explorer(
        _backdrop,
        _draw,
        {"mcid": choice("MCID", _SIZES, "medium"), "reference": choice("Reference", references)},
        presets={"Large MCID": {"mcid": "large"}, "Weak reference": {"reference": "worst"}},
        alt="Three bars of 232 networks. LaEV nearly always keeps EV's leader. GRADE leaves it out "
        "more often, most of all with the MCID, and mostly because nothing reaches Category 1.",
        size=(7, 2.6),
    )
