"""The lesson's running example, and the marks and sentences that its figures share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ...decision.mcid import RiskRatio
from ...decision.recommendation import recommend
from ...display import style
from ...display.controls import Control, slider
from ...synthesis.network_fit import NetworkFit

REFERENCE = "No contact"
ACTIVE = ["Group counselling", "Individual counselling", "Self-help"]
BASELINE = 0.07

Look = dict[str, Any]
HOLLOW: Look = {"color": style.INK, "marker": "s", "markerfacecolor": "white", "markersize": 5}
SOLID: Look = {"color": style.BLUE, "marker": "o", "markersize": 5}


def mcid_slider() -> Control:
    return slider("MCID (risk ratio)", 1.5, 1.0, 2.5, 0.05)


def verdicts(fit: NetworkFit, mcid: float) -> str:
    """What EV and LaEV recommend. GRADE waits for a later lesson."""
    decision = recommend(fit.effects(REFERENCE, True, BASELINE), RiskRatio(round(mcid, 2)))
    both = *decision.ev_verdicts.values(), *decision.laev_verdicts.values()
    close = ["A verdict is within simulation error of its boundary."]
    return " ".join(decision.headlines()[:2] + close * any(each.borderline for each in both))


def as_ratios(table: pd.DataFrame) -> pd.Series:
    """Log ratios with intervals, as text such as '2.38 (1.15, 4.94)'."""
    ratios = np.exp(table[["mean", "lower", "upper"]].to_numpy())
    return pd.Series(["{:.2f} ({:.2f}, {:.2f})".format(*row) for row in ratios], table.index)


def ratio_rows(ax: Axes, names: Sequence[str], limits: tuple[float, float]) -> None:
    """The frame of a forest plot: named rows, a log axis and a line of no effect."""
    style.stripe_rows(ax, len(names))
    style.label_rows(ax, names)
    ax.axvline(1, color=style.GREY, linewidth=1)
    ax.set_xlim(limits)
    style.ratio_axis(ax)


def draw_ratios(ax: Axes, table: pd.DataFrame, look: Look, offset: float = 0.0) -> None:
    """Log ratios with intervals, in a marker that tells two series apart without colour."""
    mean, lower, upper = np.exp(table[["mean", "lower", "upper"]].to_numpy()).T
    rows = np.arange(len(table)) + offset
    ax.hlines(rows, lower, upper, color=look["color"], linewidth=1.4)
    ax.plot(mean, rows, linestyle="", **look)


def key(look: Look) -> Line2D:
    return Line2D([], [], **look)
