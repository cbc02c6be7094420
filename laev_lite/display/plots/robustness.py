"""Plots of the robustness checks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator

from ...core.errors import InputError
from ...core.text import number
from ...sensitivity.leave_one_out import LeaveOneOut
from ...sensitivity.other_models import MeanAndPredictive
from ...sensitivity.sweep import Sweep
from .. import style
from .forest import draw_intervals, plot_forest
from .marks import panels

_BESIDE: dict[str, Any] = {"textcoords": "offset points", "va": "center", "fontsize": 8}


def _require(check: object, kind: type, example: str) -> None:
    if not isinstance(check, kind):
        raise InputError(
            f"Give a check such as robustness(...).{example}, not {type(check).__name__}. "
            "One that does not apply is None, and .not_checked says why."
        )


def _caption(axes: Sequence[Axes], text: str) -> None:
    """A label under the middle panel, for all of them."""
    axes[len(axes) // 2].set_xlabel(text, fontsize=style.SMALL, parse_math=False)


def plot_sweep(sweep: Sweep, axes: Sequence[Axes] | None = None) -> Sequence[Axes]:
    """Draw a panel for each rule, with a bar wherever it recommends a treatment.

    Parameters
    ----------
    sweep : Sweep
        The `.mcid`, `.grade_cut_off` or `.baseline` of `robustness`.
    axes : matplotlib axes, optional
        One for each rule.

    Returns
    -------
    The axes.

    Examples
    --------
    >>> import laev_lite as ll
    >>> fit = ll.frequentist_nma(ll.load_trials("smoking"), "OR")
    >>> decision = ll.recommend(fit.effects("No contact", True), ll.OddsRatio(1.5))
    >>> len(ll.plot_sweep(ll.robustness(decision).mcid))
    3
    """
    _require(sweep, Sweep, "mcid")
    low, high = sweep.view
    bars = {
        rule: {
            name: [
                (max(start, low), min(end, high))
                for start, end in sweep.spans(rule, name)
                if start <= high and end >= low
            ]
            for name in sweep.treatments
        }
        for rule in sweep.stretches
    }
    names = [name for name in sweep.treatments if any(its[name] for its in bars.values())]
    axes = panels(names, list(bars), axes, margins=1.25)
    for ax, (rule, spans) in zip(axes, bars.items(), strict=True):
        marks = np.array([(row, *span) for row, name in enumerate(names) for span in spans[name]])
        rows, starts, ends = marks.T
        colour = style.rule_colour(rule)
        # The edge keeps the narrowest stretch visible.
        by_default = sweep.reference if rule == "GRADE" else None
        faces = ["white" if names[int(row)] == by_default else colour for row in rows]
        ax.barh(rows, ends - starts, 0.55, starts, color=faces, edgecolor=colour, linewidth=0.8)
        ax.axvline(sweep.chosen, color=style.INK, linestyle="--", linewidth=1.2, clip_on=False)
        ax.set_xlim(low, high)
        if sweep.logarithmic and high > 8 * low:
            ax.set_xscale("log")
            ax.minorticks_off()
            ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 30 * low else (1,)))
            ax.xaxis.set_major_formatter(lambda value, _: number(value, trim=True))
        else:
            ax.xaxis.set_major_locator(MaxNLocator(10 if len(axes) == 1 else 5, steps=[1, 2, 5]))
    caption = [
        sweep.setting[0].upper() + sweep.setting[1:],
        f"Bars: recommended. Dashed line: {number(sweep.chosen, trim=True)}, as used",
    ]
    if bars.get("GRADE", {}).get(sweep.reference):
        caption.append("Hollow bar: no treatment reaches Category 1")
    _caption(axes, "\n".join(caption))
    return axes


def plot_leave_one_out(result: LeaveOneOut, axes: Sequence[Axes] | None = None) -> Sequence[Axes]:
    """Draw, for each treatment, how many trials would flip its verdict by their absence.

    Parameters
    ----------
    result : LeaveOneOut
        The `.leave_one_out` of `robustness`.
    axes : matplotlib axes, optional
        One for each rule.

    Returns
    -------
    The axes.

    Examples
    --------
    >>> import laev_lite as ll
    >>> fit = ll.frequentist_nma(ll.load_trials("smoking"), "OR")
    >>> decision = ll.recommend(fit.effects("No contact", True), ll.OddsRatio(1.5))
    >>> len(ll.plot_leave_one_out(ll.robustness(decision, fit).leave_one_out))
    3
    """
    _require(result, LeaveOneOut, "leave_one_out")
    counts = result.counts
    chosen = set().union(*result.decision.recommended.values())
    counts = counts[counts.any(axis=1) | counts.index.isin(chosen)]
    axes = panels(list(counts.index), list(counts.columns), axes)
    for ax, (rule, column) in zip(axes, counts.items(), strict=True):
        ax.barh(range(len(column)), column, 0.55, color=style.rule_colour(rule))
        for row, (name, count) in enumerate(column.items()):
            if count:
                verb = "drop" if name in result.decision.recommended[rule] else "add"
                verb += "s" if count == 1 else ""
                ax.annotate(f"{count} {verb} it", (count, row), (4, 0), **_BESIDE)
        ax.set_xlim(0, 1.7 * max(1, counts.to_numpy().max()))
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    _caption(axes, f"Trials, of {len(result.omissions):,}, whose absence flips the verdict")
    return axes


def plot_predictive(both: MeanAndPredictive, ax: Axes | None = None) -> Axes:
    """Draw the mean effects, with the wider interval for a new setting under each.

    Parameters
    ----------
    both : MeanAndPredictive
        The `.predictive` of `robustness`.
    ax : matplotlib axes, optional
        To draw on.

    Returns
    -------
    The axes.

    Examples
    --------
    >>> import laev_lite as ll
    >>> fit = ll.frequentist_nma(ll.load_trials("smoking"), "OR")
    >>> decision = ll.recommend(fit.effects("No contact", True), ll.OddsRatio(1.5))
    >>> ll.plot_predictive(ll.robustness(decision, fit).predictive).get_xscale()
    'log'
    """
    _require(both, MeanAndPredictive, "predictive")
    effects = both.mean.effects
    ax = ax or style.new_axes(7, style.rows_height(both.mean.treatments, margins=1.5))
    plot_forest(effects, ax)
    shown = list(dict.fromkeys((*effects.decision_set, effects.reference)))
    means: pd.Series = effects.relative().loc[shown, "mean"]
    order = means.sort_values(ascending=not effects.higher_is_better, kind="stable").index
    wider = both.predictive.effects.relative().loc[order]
    draw_intervals(ax, wider, effects.measure.is_ratio, style.ORANGE, offset=0.28)
    if effects.measure.is_ratio:
        style.ratio_axis(ax)
    labels = {"Mean effect (above)": style.BLUE, "In a new setting (below)": style.ORANGE}
    style.legend_below(
        ax.figure, {label: Line2D([], [], color=c, marker="o") for label, c in labels.items()}
    )
    return ax
