"""The lesson's running picture: both stages of the EV and LaEV rules, and their lists."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.text import Block
from ...decision.mcid import RiskRatio
from ...decision.recommendation import Decision, recommend
from ...display import style
from ...display.controls import slider
from ...display.explorer import Explorer
from ..committee import MCID, smoking_effects
from ..curves import DASHED, line_key, named_rows
from ..losses import MARKER, both_lists, draw_penalty, marker_keys

GRID: dict[str, Any] = {"ncols": 3, "width_ratios": [4.6, 6, 2.8]}
_INTERVAL: dict[str, Any] = {"color": style.GREY, "linewidth": 1}
Limits = tuple[float, float]


def label_stages(
    axes: Sequence[Axes], names: Sequence[str], unit: str, gains: Limits, gaps: Limits
) -> None:
    first, second, lists = axes
    named_rows(axes, names)
    first.axvline(0, color=style.GREY, linewidth=1)
    first.set(title="Stage 1", xlabel=f"Gain ({unit})", xlim=gains)
    second.set(title="Stage 2", xlabel=f"Gap from LaEV's leader ({unit})", xlim=gaps)
    lists.set(title="Recommended", xlim=(-0.6, 1.6))
    lists.set_xticks([0, 1], list(MARKER))
    add_key(first)


def add_key(ax: Axes) -> None:
    lines = {"95% interval": line_key(**_INTERVAL), "Threshold": line_key(**DASHED)}
    style.legend_below(ax.figure, marker_keys() | lines)


def draw_stage_one(ax: Axes, decision: Decision, per: float = 1) -> None:
    for row, name in enumerate(decision.treatments):
        verdict = decision.laev_verdicts[name]
        ax.plot(per * np.array(decision.effects.gain(name).interval()), [row] * 2, **_INTERVAL)
        draw_penalty(ax, row, per * verdict.ev, per * verdict.value)


def draw_stages(axes: Sequence[Axes], decision: Decision, per: float = 1) -> None:
    """Rows are in order of EV. `per` is 1,000 for gains in risk."""
    first, second, lists = axes
    draw_stage_one(first, decision, per)
    for row, name in enumerate(decision.treatments):
        verdict = decision.laev_verdicts[name]
        draw_penalty(second, row, per * verdict.gap, per * verdict.adjusted_gap)
    second.axvline(per * verdict.threshold, **DASHED)
    for column, rule in enumerate(MARKER):
        rows = list(map(decision.treatments.index, decision.recommended[rule]))
        lists.plot([column] * len(rows), rows, **style.rule_marker(rule))


def smoking_explorer() -> Explorer:
    """Both stages for the smoking trials, as the MCID moves."""
    effects = smoking_effects()
    names = list(recommend(effects, MCID).treatments)

    def backdrop(figure: Figure) -> Sequence[Axes]:
        axes = figure.subplots(**GRID)
        label_stages(axes, names, "per 1,000", (-25, 210), (-8, 165))
        return axes

    def draw(axes: Sequence[Axes], mcid: float) -> list[Block]:
        decision = recommend(effects, RiskRatio(mcid))
        draw_stages(axes, decision, per=1000)
        verdicts = [decision.laev_verdicts[name] for name in names]
        gaps = [(each.gap, each.gap_loss, each.adjusted_gap) for each in verdicts]
        table = 1000 * pd.DataFrame(gaps, names, ["EV gap", "Expected loss", "LaEV gap"])
        return [
            f"The threshold is {1000 * verdicts[0].threshold:.1f} per 1,000. "
            f"{both_lists(decision)}",
            table.map("{:.1f}".format),
        ]

    return Explorer(
        backdrop,
        draw,
        {"mcid": slider("MCID (risk ratio)", MCID.value, 1.1, 2, 0.05)},
        presets={"Stricter: 1.25": {"mcid": 1.25}, "Looser: 1.6": {"mcid": 1.6}},
        alt="Both stages for the smoking trials. All pass Stage 1. At an MCID of 1.5, the two "
        "kinds of counselling are within the threshold, and self-help and no contact are not.",
        size=(7.4, 3.2),
    )
