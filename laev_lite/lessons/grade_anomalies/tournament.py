"""The lesson's running picture: GRADE's contests against its hurdle, and the categories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import special

from ...core.effects import Effects
from ...core.text import Block, counted
from ...decision.mcid import Mcid
from ...decision.recommendation import Decision, recommend
from ...display import style
from ...display.picture import Picture, picture
from ..curves import DASHED, line_key, named_rows
from ..losses import both_lists

# What `recommend` takes as grade_threshold.
HURDLES = {"the MCID": None, "no effect": 0}
_TITLES = tuple(f"Hurdle: {hurdle}" for hurdle in HURDLES)
# Lists longer than this many letters do not fit beneath a panel.
_LONGEST_LIST = 20
_ALL_BUT_SURE = 0.999
_CLEAR: dict[str, Any] = {"color": style.GREEN, "linewidth": 2.6, "marker": "s", "markersize": 5}
_IGNORED: dict[str, Any] = _CLEAR | {"color": "#a6dcc9"}
_UNCLEAR: dict[str, Any] = {
    "color": style.GREY,
    "linewidth": 1.2,
    "marker": "o",
    "markersize": 5,
    "markerfacecolor": "white",
}


def with_each_hurdle(effects: Effects, mcid: Mcid, cut_off: float = 0.975) -> list[Decision]:
    return [recommend(effects, mcid, cut_off, grade_threshold=its) for its in HURDLES.values()]


def difference(decision: Decision, winner: str, loser: str) -> np.ndarray:
    """Lower end, middle and upper end. The lower end clears the hurdle just when a win is clear."""
    effects, cut_off = decision.effects, decision.grade_probability
    chances = [1 - cut_off, 0.5, cut_off]
    if effects.baseline is None:
        gain = effects.gain(winner, over=loser)
        return gain.mean + gain.sd * special.ndtri(chances)
    risks = effects.absolute_values.draws
    ratios = (risks[effects.row(winner)] / risks[effects.row(loser)]) ** effects.sign
    return np.quantile(ratios, chances)


def _win_counts(decision: Decision, winner: str, loser: str) -> bool:
    """A clear win counts over the reference, or once both treatments have left Category 0."""
    verdicts = decision.grade_verdicts
    both_entered = verdicts[winner].category > 0 and verdicts[loser].category > 0
    return loser == decision.effects.reference or both_entered


@dataclass(frozen=True)
class Tournament:
    """Which contests to draw, as (winner, loser), between what limits, and with what names.

    With `ratio_ticks`, the scale is one of risk ratios, and each row has its chance of a win beyond
    the hurdle. There is a panel for each of `titles`.
    """

    contests: Sequence[tuple[str, str]]
    limits: tuple[float, float]
    ratio_ticks: Sequence[float] = ()
    short_names: Mapping[str, str] = field(default_factory=dict)
    titles: Sequence[str] = _TITLES

    def label(self, axes: Sequence[Axes], titles: Sequence[str]) -> None:
        named_rows(axes, [" over ".join(map(self._short, pair)) for pair in self.contests])
        for ax, title in zip(axes, titles, strict=True):
            ax.set(xlim=self.limits, title=title)
            if self.ratio_ticks:
                style.ratio_axis(ax)
                ax.set_xticks(self.ratio_ticks, [f"{tick:g}" for tick in self.ratio_ticks])
                ax.set_xlim(self.limits)

    def draw(self, ax: Axes, decision: Decision) -> None:
        """A contest with a treatment that is not on offer keeps an empty row."""
        rule, names = decision.grade_rule, decision.candidates.names
        chances = decision.candidates.chance_of_beating(rule.hurdle)
        step = rule.hurdle.step
        ax.axvline(np.exp(step) if self.ratio_ticks else step, **DASHED)
        for row, (winner, loser) in enumerate(self.contests):
            if winner in names and loser in names:
                look, chance = _UNCLEAR, chances[names.index(winner), names.index(loser)]
                if chance > rule.cut_off:
                    look = _CLEAR if _win_counts(decision, winner, loser) else _IGNORED
                ends = difference(decision, winner, loser)
                ax.plot(ends, [row] * 3, markevery=[1], solid_capstyle="butt", **look)
                if self.ratio_ticks:
                    _write_chance(ax, row, chance)

    def result(self, decision: Decision) -> list[str]:
        """The categories above 0 from the top down, and last what is recommended."""
        tiers = self._tiers(decision)
        if max(tiers) == 0:
            return ["No treatment reaches Category 1"]
        lines = [f"Category {n}: {', '.join(tiers[n])}" for n in sorted(tiers, reverse=True) if n]
        top = tiers[max(tiers)]
        names = (
            ", ".join(top) if len("".join(top)) <= _LONGEST_LIST else counted(len(top), "treatment")
        )
        return [*lines, f"Recommended: {names}"]

    def backdrop(self, figure: Figure) -> Sequence[Axes]:
        """The empty panels, and their key."""
        axes = list(figure.subplots(ncols=len(self.titles), squeeze=False)[0])
        self.label(axes, self.titles)
        for ax in axes:
            ax.set_xlabel("Times as good (risk ratio)" if self.ratio_ticks else "Wins by (points)")
            # Keeps two lines free for the verdict, which comes after the layout is fixed.
            write_beneath(ax, [" ", " "])
        add_key(figure)
        return axes

    def explore(self, axes: Sequence[Axes], decisions: Sequence[Decision]) -> list[Block]:
        """Draw on the backdrop, and give the categories and each rule's verdict in words."""
        for ax, decision in zip(axes, decisions, strict=True):
            self.draw(ax, decision)
            cut_off = 100 * decision.grade_probability
            setting = f"Cut-off {cut_off:g}%, so {2 * cut_off - 100:g}% intervals"
            write_beneath(ax, [setting, self.result(decision)[-1]])
        verdicts = [each.headline("GRADE") for each in decisions]
        return [self._categories(decisions), *verdicts, both_lists(decisions[0])]

    def picture(self, decisions: Sequence[Decision], alt: str) -> Picture:
        """What an explorer would show for these decisions, as a still picture."""
        figure = Figure((7.2, 2.15 + 0.3 * len(self.contests)), layout="constrained")
        axes = [style.tidy(ax) for ax in self.backdrop(figure)]
        categories, *_, other_rules = self.explore(axes, decisions)
        return Picture(picture(axes, alt).image, alt, [categories, other_rules])

    def _tiers(self, decision: Decision) -> dict[int, list[str]]:
        tiers: dict[int, list[str]] = {}
        for name, verdict in decision.grade_verdicts.items():
            tiers.setdefault(verdict.category, []).append(self._short(name))
        return tiers

    def _categories(self, decisions: Sequence[Decision]) -> pd.DataFrame:
        """Who ends in each category, from the top down, with a column for each panel."""
        columns = {
            title: {number: ", ".join(names) for number, names in self._tiers(decision).items()}
            for title, decision in zip(self.titles, decisions, strict=True)
        }
        table = pd.DataFrame(columns).sort_index(ascending=False).fillna("")
        return table.rename(index="Category {}".format)

    def _short(self, name: str) -> str:
        return self.short_names.get(name, name)


def _write_chance(ax: Axes, row: int, chance: float) -> None:
    words = ">99.9%" if chance > _ALL_BUT_SURE else f"{chance:.1%}"
    place: dict[str, Any] = {"transform": ax.get_yaxis_transform(), "ha": "right", "va": "center"}
    ax.text(0.995, row, words, fontsize=style.SMALL, **place)


def write_beneath(ax: Axes, lines: Sequence[str]) -> None:
    place: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
    look: dict[str, Any] = {"fontsize": style.SMALL, "weight": "bold", "ha": "center", "va": "top"}
    ax.annotate("\n".join(lines), (0.5, 0), (0, -40), **place, **look)


def add_key(figure: Figure) -> None:
    keys = {
        "Clear win": _CLEAR,
        "Clear, but does not count": _IGNORED,
        "Not a clear win": _UNCLEAR,
        "Hurdle": DASHED,
    }
    style.legend_below(figure, {words: line_key(**look) for words, look in keys.items()})
