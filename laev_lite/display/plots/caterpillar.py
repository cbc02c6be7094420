"""The two-stage caterpillar plot of a decision.

It is drawn in three layers, from the least changeable to the most, so that an explorer can keep
the lower ones in its backdrop: `label_stages`, `draw_gains`, `draw_verdicts`.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ...core.contrast import summarise
from ...core.effects import Effects
from ...core.text import number
from ...decision.recommendation import Decision, require_decision
from .. import style
from .forest import draw_intervals

STAGES_GRID: dict[str, Any] = {"ncols": 3, "width_ratios": [5, 5, 2.1]}
_mark = partial(style.rule_marker, markersize=5)
_THRESHOLD: dict[str, Any] = {"linestyle": "--", "linewidth": 1.2}
_HURDLE: dict[str, Any] = {"linestyle": ":", "linewidth": 1.8, "color": style.RULE_COLOUR["GRADE"]}
# Each rule has its own height within a row, so that no marker hides another.
_STAGE_1_HEIGHT = {"EV": -0.26, "LaEV": 0.0, "GRADE": 0.26}
_STAGE_2_HEIGHT = 0.2
# Stage 2 is cut off at this many thresholds, as the case is decided near the first.
_THRESHOLDS_SHOWN = 2.5
# Stage 1 shows harms up to this many times the largest plausible gain.
_HARMS_SHOWN = 1.5
_MOST_ROWS_WITH_NUMBERS = 12


def plot_decision(decision: Decision, axes: Sequence[Axes] | None = None) -> Sequence[Axes]:
    """Draw Stage 1 with GRADE's hurdle, Stage 2 with the threshold, and each rule's verdicts.

    Parameters
    ----------
    decision : Decision
        From `recommend`.
    axes : three matplotlib axes, optional
        To draw on, side by side.

    Returns
    -------
    The three axes.

    Examples
    --------
    >>> import laev_lite as ll
    >>> effects = ll.frequentist_nma(ll.load_trials("smoking"), "OR").effects("No contact", True)
    >>> ll.plot_decision(ll.recommend(effects, ll.OddsRatio(1.5)))[2].get_title()
    'Recommended'
    """
    require_decision(decision)
    names = list(decision.treatments)
    if axes is None:
        axes = style.new_axes(*decision_size(_row_labels(names, decision)), **STAGES_GRID)
    label_stages(axes, decision.effects, names, decision)
    draw_gains(axes, decision, names)
    axes[1].set_xlim(_stage_2_view(decision))
    draw_verdicts(axes, decision, names)
    _cut_off_large_harms(axes[0])
    if len(names) <= _MOST_ROWS_WITH_NUMBERS:
        _number_gaps(axes[1], decision, names)
    return axes


def decision_size(names: Sequence[str]) -> tuple[float, float]:
    """The width and height in inches that suit these treatments."""
    longest = max(len(line) for name in names for line in style.wrapped(name).splitlines())
    per_row = 0.2 if len(names) <= _MOST_ROWS_WITH_NUMBERS else 0.06
    return 6.4 + 0.065 * longest, style.rows_height(names, margins=1.85) + per_row * len(names)


def label_stages(
    axes: Sequence[Axes], effects: Effects, names: Sequence[str], decision: Decision | None = None
) -> None:
    """Titles, rows and the key. With a `decision`, they name its settings and a thin leader."""
    stage1, stage2, verdicts = axes
    rules = list(decision.rules if decision else style.RULE_COLOUR)
    for ax in axes:
        style.stripe_rows(ax, len(names))
    style.label_rows(stage1, _row_labels(names, decision))
    for ax in stage2, verdicts:
        ax.set(yticks=[], ylim=stage1.get_ylim())
        ax.spines["left"].set_visible(False)
    units = effects.unit.strip() or style.wrapped(effects.scale, 32)
    gain = "Gain" if effects.higher_is_better else "Gain (reduction)"
    for ax, title, label in (
        (stage1, "Stage 1: beats the reference?", f"{gain} over the reference"),
        (stage2, "Stage 2: close enough?", "Gap to the leader"),
    ):
        ax.axvline(0, color=style.GREY, linewidth=1)
        ax.locator_params(axis="x", nbins=5)
        ax.set_title(title, fontsize=style.TITLE)
        ax.set_xlabel(f"{label}\n({units})", fontsize=style.SMALL)
    verdicts.set_title("Recommended", fontsize=style.SMALL)
    verdicts.set_xticks(range(len(rules)), rules, rotation=90, parse_math=False)
    verdicts.set_xlim(-0.6, len(rules) - 0.4)
    style.legend_below(stage1.figure, _keys(decision), columns=2)


def _row_labels(names: Sequence[str], decision: Decision | None) -> list[str]:
    thin = decision.leaders["LaEV"] if decision and decision.without_thin_leader else None
    return [f"{name} (thin leader)" if name == thin else name for name in names]


def _keys(decision: Decision | None) -> dict[str, Line2D]:
    sure = f"{100 * decision.grade_probability:g}% sure of" if decision else "sure enough of"
    hurdle = f": {decision.hurdle_in_words}" if decision else ""
    extra_rules = [rule.name for rule in decision.extra_rules] if decision else []
    keys = {
        "EV, with 95% interval": Line2D([], [], **_mark("EV", linestyle="-")),
        "LaEV: with the expected loss counted": Line2D([], [], **_mark("LaEV")),
        "Threshold: a gap must be left of it": Line2D([], [], color=style.INK, **_THRESHOLD),
        f"The gain that GRADE is {sure}": Line2D([], [], **_mark("GRADE")),
        f"The hurdle that it must clear{hurdle}": Line2D([], [], **_HURDLE),
    }
    if decision is None or decision.grade == [decision.effects.reference]:
        hollow = _mark("GRADE", markerfacecolor="white")
        keys["No treatment reaches Category 1"] = Line2D([], [], **hollow)
    return keys | {rule: Line2D([], [], **_mark(rule)) for rule in extra_rules}


def draw_gains(axes: Sequence[Axes], decision: Decision, names: Sequence[str]) -> None:
    """Stage 1 of the two-stage rules, which the MCID and the cut-off leave unchanged."""
    effects, rows = decision.effects, np.arange(len(names))
    gains = effects.per * summarise(map(effects.gain, names), names)
    draw_intervals(axes[0], gains, offset=_STAGE_1_HEIGHT["EV"])
    for rule, verdicts in decision.two_stage_verdicts.items():
        if rule != "EV":
            values = [effects.per * verdicts[name].value for name in names]
            axes[0].plot(values, rows + _STAGE_1_HEIGHT["LaEV"], **_mark(rule))
    if len(set(decision.leaders.values())) > 1:
        axes[1].set_title(
            "Stage 2: close enough?\n(each rule has its own leader)", fontsize=style.TITLE
        )
    axes[1].update_datalim(np.column_stack([_gaps(decision, "LaEV", names), rows]))
    axes[1].autoscale_view(scaley=False)


def draw_verdicts(axes: Sequence[Axes], decision: Decision, names: Sequence[str]) -> None:
    """All that the MCID, the hurdle or the cut-off can move."""
    _draw_hurdle(axes[0], decision, names)
    _draw_gaps(axes[1], decision, names)
    for column, (rule, chosen) in enumerate(decision.recommended.items()):
        rows = np.flatnonzero(np.isin(names, chosen))
        # A reference that only stands by default is hollow.
        by_default = rule == "GRADE" and chosen == [decision.effects.reference]
        face = "white" if by_default else style.rule_colour(rule)
        mark = _mark(rule, markersize=6.5, markerfacecolor=face)
        axes[2].plot(np.full(len(rows), column), rows, **mark)


def _draw_hurdle(ax: Axes, decision: Decision, names: Sequence[str]) -> None:
    """A treatment reaches Category 1 exactly when its square is right of the hurdle."""
    effects, rule = decision.effects, decision.grade_rule
    link = rule.hurdle.link_as_hurdle(effects)
    joint, reference = effects.on_link(link), effects.row(effects.reference)
    rows = [row for row, name in enumerate(names) if name != effects.reference]
    leads = (joint.contrast(effects.row(names[row]), reference) for row in rows)
    steps = np.array([rule.hurdle.step, *(lead.exceeded_with(rule.cut_off) for lead in leads)])
    if link != effects.link:
        level = effects.expected_outcome(effects.reference)
        with np.errstate(over="ignore"):
            steps = effects.sign * (
                link.inverse(link.forward(level) + effects.sign * steps) - level
            )
    hurdle, *sure_gains = effects.per * steps
    ax.axvline(hurdle, **_HURDLE)
    ax.plot(sure_gains, np.add(rows, _STAGE_1_HEIGHT["GRADE"]), **_mark("GRADE"))


def _cut_off_large_harms(ax: Axes) -> None:
    """Leave room for the gains. A marker beyond the view is an arrowhead at its edge."""
    best = ax.dataLim.x1
    edge = -_HARMS_SHOWN * best
    if best <= 0 or ax.dataLim.x0 >= edge:
        return
    for line in list(ax.lines):
        values, rows = np.transpose(line.get_xydata())
        if (beyond := values < edge).any():
            line.set_data(values[~beyond], rows[~beyond])
            ax.plot(
                np.full(beyond.sum(), edge), rows[beyond], "<", color=line.get_color(), markersize=5
            )
    ax.set_xlim(1.04 * edge, 1.1 * best)


def _gaps(decision: Decision, rule: str, names: Sequence[str]) -> np.ndarray:
    verdicts = decision.two_stage_verdicts[rule]
    return decision.effects.per * np.array([verdicts[name].adjusted_gap for name in names])


def _thresholds(decision: Decision) -> dict[str, float]:
    verdicts, per = decision.two_stage_verdicts, decision.effects.per
    return {rule: per * verdicts[rule][name].threshold for rule, name in decision.leaders.items()}


def _stage_2_view(decision: Decision) -> tuple[float, float]:
    """Around the threshold, but always as far as the runner-up."""
    gaps = np.sort(_gaps(decision, "LaEV", decision.treatments))
    threshold = max(_thresholds(decision).values())
    reach = max(min(_THRESHOLDS_SHOWN * threshold, gaps[-1]), threshold, gaps[:2].max()) or 1.0
    return min(gaps[0], 0) - 0.06 * reach, 1.25 * reach


def _height(rule: str) -> float:
    return {"EV": -_STAGE_2_HEIGHT, "LaEV": _STAGE_2_HEIGHT}.get(rule, 0.0)


def _draw_gaps(ax: Axes, decision: Decision, names: Sequence[str]) -> None:
    """A gap beyond the view is an arrowhead at its edge."""
    left, right = ax.get_xlim()
    edge = np.inf if ax.get_autoscalex_on() else right - 0.02 * (right - left)
    thresholds = _thresholds(decision)
    # With different leaders, each rule has its own threshold, in its own colour.
    apart = len(set(thresholds.values())) > 1
    for rule, threshold in thresholds.items():
        gaps, rows = _gaps(decision, rule, names), np.arange(len(names)) + _height(rule)
        beyond = gaps > edge
        ax.hlines(
            rows, 0, np.minimum(gaps, edge), color=style.rule_colour(rule), linewidth=0.8, alpha=0.5
        )
        ax.plot(gaps[~beyond], rows[~beyond], **_mark(rule))
        ax.plot(np.full(beyond.sum(), edge), rows[beyond], **_mark(rule, marker=">"))
        ax.axvline(threshold, color=style.rule_colour(rule) if apart else style.INK, **_THRESHOLD)


def _number_gaps(ax: Axes, decision: Decision, names: Sequence[str]) -> None:
    """Each gap's size, on the side of its marker that is away from the threshold."""
    left, right = ax.get_xlim()
    for rule in "EV", "LaEV":
        threshold = _thresholds(decision)[rule]
        for row, gap in enumerate(_gaps(decision, rule, names)):
            if names[row] == decision.leaders[rule]:
                continue
            near = 0 <= threshold - gap < 0.2 * (right - left) < gap - left
            side = -1 if near or gap > left + 0.84 * (right - left) else 1
            ax.annotate(
                number(gap),
                (min(gap, right - 0.02 * (right - left)), row + _height(rule)),
                (6 * side, 0),
                textcoords="offset points",
                ha="left" if side > 0 else "right",
                va="center",
                fontsize=8,
                in_layout=False,
                color=style.rule_colour(rule),
                bbox={
                    "facecolor": "#F4F4F4" if row % 2 == 0 else "white",
                    "linewidth": 0,
                    "pad": 0.5,
                },
            )
    label = f"\nThreshold: {decision.effects.amount(decision.laev_verdicts[names[0]].threshold)}"
    if len(set(decision.leaders.values())) == 1:
        ax.set_xlabel("Gap to the leader" + label, fontsize=style.SMALL)
