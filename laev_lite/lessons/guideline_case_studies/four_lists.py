"""The lesson's running picture: Stage 2 near the threshold, beside each rule's list."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes

from ...core.text import listed
from ...decision.recommendation import Decision
from ...display.style import legend_below, rule_marker
from ..curves import DASHED, line_key, named_rows
from ..losses import LOSS, draw_penalty, marker_keys
from .cases import LISTS, Comparison

GRID: dict[str, Any] = {"ncols": 2, "width_ratios": [6, 5]}
_BEYOND: dict[str, Any] = {"color": LOSS, "marker": ">", "linestyle": "", "clip_on": False}
# The sources' labels, where a newcomer could not read them.
_PLAIN: Mapping[str, str] = {
    "PFMT+BF+BT": "Triple programme",
    "PFMT+BF": "Exercises + biofeedback",
    "PFMT extra": "Exercises, extra sessions",
    "PFMT+ES+BF": "Exercises + biofeedback + stimulation",
    "PFMT+VC+BF": "Exercises + biofeedback + cones",
    "PFMT+VC": "Exercises + cones",
    "PFMT+ES": "Exercises + stimulation",
    "BT": "Bladder training",
}


def plain(name: str) -> str:
    """A name with any capital, such as rMAO-A, is left as it is spelt."""
    return _PLAIN.get(name, name.capitalize() if name.islower() else name)


def _label_gaps(ax: Axes, names: Sequence[str], unit: str, limits: tuple[float, float]) -> None:
    named_rows([ax], list(map(plain, names)))
    ax.set(xlabel=f"Gap from the leader ({unit})", xlim=limits)


def _gap_keys() -> dict[str, Any]:
    return marker_keys(" gap") | {"Threshold": line_key(**DASHED)}


def label_lists(axes: Sequence[Axes], names: Sequence[str], unit: str, widest: float) -> None:
    """`widest` is the largest gap in view."""
    gaps, lists = axes
    named_rows(axes[1:], [""] * len(names))
    _label_gaps(gaps, names, unit, (-0.05 * widest, widest))
    gaps.set_title("Stage 2")
    lists.set(title="Recommended", xlim=(-0.5, len(LISTS) - 0.5))
    lists.set_xticks(range(len(LISTS)), [label.replace(", ", ",\n") for label in LISTS])
    legend_below(gaps.figure, _gap_keys() | {"Off the scale": line_key(**_BEYOND)})


def _draw_gaps(ax: Axes, decision: Decision, names: Sequence[str]) -> None:
    per, edge = decision.effects.per, ax.get_xlim()[1]
    for row, name in enumerate(names):
        verdict = decision.laev_verdicts[name]
        draw_penalty(ax, row, per * verdict.gap, per * verdict.adjusted_gap)
        if per * verdict.adjusted_gap > edge:
            ax.plot(edge, row, **_BEYOND)
    ax.axvline(per * verdict.threshold, **DASHED)


def draw_close_up(
    ax: Axes, decision: Decision, names: Sequence[str], unit: str, limits: tuple[float, float]
) -> None:
    """Stage 2 alone, for a few treatments near the threshold."""
    _label_gaps(ax, names, unit, limits)
    _draw_gaps(ax, decision, names)
    legend_below(ax.figure, _gap_keys())


def draw_lists(axes: Sequence[Axes], comparison: Comparison, names: Sequence[str]) -> None:
    _draw_gaps(axes[0], comparison.decision, names)
    for column, (label, chosen) in enumerate(comparison.lists.items()):
        rows = [row for row, name in enumerate(names) if name in chosen]
        axes[1].plot([column] * len(rows), rows, **rule_marker(label.partition(",")[0]))


def lengths_in_words(comparison: Comparison) -> str:
    ev, laev, *grade = (len(names) for names in comparison.lists.values())
    with_mcid, with_no_effect = (
        count or "none (no treatment reaches Category 1)" for count in grade
    )
    return (
        f"EV recommends {ev}, and LaEV {laev}. The GRADE category rule recommends {with_mcid} with "
        f"the MCID as its hurdle, and {with_no_effect} with no effect."
    )


def borderline_in_words(labels: Sequence[str]) -> list[str]:
    if not labels:
        return []
    names = [f"{label.replace(', ', ' (')})" if "," in label else label for label in labels]
    return [f"Borderline, as other draws could change the list: {listed(names)}."]
