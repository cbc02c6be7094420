"""The forest plot of a threshold analysis."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...core.contrast import Z_95
from ...core.errors import InputError
from ...core.text import listed, number
from ...sensitivity.threshold_analysis import Thresholds
from .. import style
from .marks import WIDTH

_BAND = "#BFE0F5"
_CHARACTERS_BESIDE = 30


def plot_thresholds(
    thresholds: Thresholds, ax: Axes | None = None, rule: str = "LaEV", most: int = 12
) -> Axes:
    """Draw each estimate on its invariant interval, the most fragile first.

    Parameters
    ----------
    thresholds : Thresholds
        From `thresholds(decision, fit)`.
    ax : matplotlib axes, optional
        To draw on.
    rule : str
        The rule whose recommendation is at stake.
    most : int
        How many estimates to show.

    Returns
    -------
    The axes.

    Examples
    --------
    >>> import laev_lite as ll
    >>> fit = ll.frequentist_nma(ll.load_trials("smoking"), "OR")
    >>> decision = ll.recommend(fit.effects("No contact", True), ll.OddsRatio(1.5))
    >>> len(ll.plot_thresholds(ll.thresholds(decision, fit), most=5).get_yticks())
    5
    """
    if not isinstance(thresholds, Thresholds):
        raise InputError(f"Give the result of thresholds(...), not {type(thresholds).__name__}.")
    whole = thresholds.for_rule(rule)
    table, measure = whole.head(most), thresholds.decision.effects.measure
    if table.empty:
        raise InputError("There is no estimate to draw.")
    names = thresholds.labels(table)
    ax = ax or style.new_axes(
        WIDTH + 1, max(style.rows_height(names, 1.7), 1.7 + 0.35 * len(names))
    )
    style.label_rows(ax, names)
    style.stripe_rows(ax, len(names))
    model = thresholds.decision.effects.with_baseline(None)
    amounts = {name: model.per * table[name] for name in ("estimate", "se", "lower", "upper")}
    _draw_estimates(ax, table.assign(**amounts), measure.is_ratio)
    _say_what_changes(ax, thresholds, rule, table)
    chosen = thresholds.decision.recommended[rule]
    at_stake = f"{rule}'s choice of {listed(chosen, 3)}"
    if rule == "GRADE" and chosen == [model.reference]:
        at_stake = "GRADE's finding that no treatment reaches Category 1"
    title = style.wrapped(f"How much bias would change {at_stake}?", 90)
    ax.figure.suptitle(title, fontsize=style.TITLE, parse_math=False)
    shown = f"\nThe {len(table)} most fragile of {len(whole)}" if len(table) < len(whole) else ""
    ax.set_xlabel(measure.name.capitalize() + model.unit + shown, fontsize=style.SMALL)
    keys: dict[str, Artist] = {"Invariant interval: the recommendation stands": Patch(color=_BAND)}
    if not table["within_interval"].all():
        keys["Estimate, with 95% interval"] = Line2D(
            [], [], color=style.INK, marker="o", markersize=4
        )
    if table["within_interval"].any():
        keys["Estimate whose 95% interval passes a flip point"] = Line2D(
            [], [], color=style.VERMILION, marker="D", markersize=4
        )
    style.legend_below(ax.figure, keys, columns=2)
    return ax


def _draw_estimates(ax: Axes, table: pd.DataFrame, is_ratio: bool) -> None:
    estimate, reach = table["estimate"].to_numpy(), Z_95 * table["se"].to_numpy()
    band = estimate + table[["lower", "upper"]].to_numpy().T
    # The view holds every 95% interval, and the flip points that are not far outside them.
    low, high = min(0, (estimate - reach).min()), max(0, (estimate + reach).max())
    spare = (high - low) / 2 or 1.0
    near = band[(band > low - spare) & (band < high + spare)]
    view = np.array([near.min(initial=low), near.max(initial=high)]) + spare * np.array([-0.1, 0.1])
    shown = np.exp if is_ratio else np.positive
    rows, (starts, ends) = np.arange(len(table)), shown(np.clip(band, *view))
    ax.barh(rows, ends - starts, 0.62, starts, color=_BAND, linewidth=0)
    ax.axvline(shown(0.0), color=style.GREY, linewidth=1)
    for fragile, colour, marker in (False, style.INK, "o"), (True, style.VERMILION, "D"):
        own = table["within_interval"].to_numpy() == fragile
        ends = shown(estimate - reach)[own], shown(estimate + reach)[own]
        ax.hlines(rows[own], *ends, color=colour, linewidth=1.3)
        ax.plot(shown(estimate)[own], rows[own], marker, color=colour, markersize=4)
    ax.set_xlim(*shown(view))
    if is_ratio:
        style.ratio_axis(ax)


def _say_what_changes(ax: Axes, thresholds: Thresholds, rule: str, table: pd.DataFrame) -> None:
    """Beside each row, what happens past the nearer end of its invariant interval."""
    words = []
    for row in table.itertuples():
        side, bias, becomes = "Below", row.lower, row.recommended_below
        if row.upper < -row.lower:
            side, bias, becomes = "Above", row.upper, row.recommended_above
        change = "No change"
        if becomes:
            flip = number(thresholds.as_stated(row.estimate + bias))
            change = f"{side} {flip}: {thresholds.change(rule, becomes, most=2)}"
        words.append(style.wrapped(change, _CHARACTERS_BESIDE))
    beside = ax.secondary_yaxis("right")
    beside.set_yticks(range(len(words)), words, fontsize=8, parse_math=False, linespacing=1.0)
    beside.tick_params(length=0)
    beside.spines["right"].set_visible(False)
