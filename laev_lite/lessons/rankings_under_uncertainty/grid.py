"""The test of validity: on four treatments, and then on the 25 of the LaEV paper."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy.special import ndtr

from ...core.effects import Effects
from ...core.scales import Floats
from ...core.text import Block
from ...decision.validity import Validity, check_validity
from ...display.controls import choice
from ...display.explorer import Explorer
from ...display.picture import Picture, picture
from ...display.style import BLUE, GREY, INK, SMALL, VERMILION, legend_below, new_axes
from ..curves import changing_title, line_key, minus
from .ranks import chance_of_highest

# Each outcome of a comparison: its name, its colour, and its marks between means and between SDs.
_OUTCOMES = {
    "right": ("Correct", BLUE, ">", "v"),
    "reversed": ("Backwards", VERMILION, "<", "^"),
    "tied": ("Tied", GREY, "s", "s"),
}
# Pr(best) needs two decimals to tell its bottom corners apart.
_CORNER_FORMS = {"EV": "{:.2f}", "LaEV": "{:.2f}", "Pr(best)": "{:.2%}"}
_CHANGES = {"higher mean": "Same SD, different means", "lower SD": "Same mean, different SDs"}


def _chance_of_clearing(hurdle: float) -> Callable[[float, float], float]:
    return lambda mean, sd: ndtr((mean - hurdle) / sd)


def _chance_of_best(effects: Effects) -> Floats:
    gains = [effects.gain(name) for name in effects.decision_set]
    return chance_of_highest(*np.array([(gain.mean, gain.sd) for gain in gains]).T)


@cache
def paper_grid() -> dict[str, Validity]:
    """The seven scores of the paper's Illustration 4."""
    return {
        "SUCRA": check_validity("sucra"),
        "Pr(best)": check_validity(_chance_of_best),
        **{
            f"Chance of clearing {hurdle}": check_validity(_chance_of_clearing(hurdle))
            for hurdle in (0.6, 1.3, 2.3)
        },
        "EV": check_validity("ev"),
        "LaEV": check_validity("laev"),
    }


def _counts(result: Validity) -> pd.DataFrame:
    names = {outcome: look[0] for outcome, look in _OUTCOMES.items()}
    return result.counts[list(names)].rename(index=_CHANGES, columns=names)


def _label_grid(ax: Axes, result: Validity, outcomes: Sequence[str]) -> None:
    means, sds = result.scores.columns, result.scores.index
    ax.set_xticks(means, [f"{mean:g}" for mean in means])
    ax.set_yticks(sds, [f"{sd:g}" for sd in sds])
    ax.set(xlabel="Mean gain", ylabel="SD (weaker evidence is higher up)")
    keys = {
        name: line_key(color=colour, marker=mark, markersize=8, linestyle="")
        for name, colour, _, mark in (_OUTCOMES[outcome] for outcome in outcomes)
    }
    legend_below(ax.figure, keys)


def _draw_comparisons(ax: Axes, result: Validity, size: float) -> None:
    """A line between each two neighbours, with an arrowhead towards the one that scores higher."""
    for (outcome, change), steps in result.steps.groupby(["outcome", "change"]):
        _, colour, between_means, between_sds = _OUTCOMES[outcome]
        ends = steps[["mean", "sd", "rival_mean", "rival_sd"]].to_numpy().reshape(-1, 2, 2)
        ax.add_collection(LineCollection(list(ends), colors=colour, zorder=1), autolim=False)
        mark = between_means if change == "higher mean" else between_sds
        ax.plot(*ends.mean(axis=1).T, mark, color=colour, markersize=size)


def _write_corners(ax: Axes, scores: pd.DataFrame, form: str) -> None:
    for sd, shift in (scores.index[0], -0.35), (scores.index[-1], 0.35):
        for mean in scores.columns[[0, -1]]:
            words = minus(form.format(scores.loc[sd, mean]))
            ax.text(mean, sd + shift, words, size=SMALL, ha="center", va="center")


def two_by_two() -> Picture:
    """Two means and two SDs, scored by the chance of clearing 50."""
    result = check_validity(_chance_of_clearing(50), means=(40, 60), sds=(10, 20))
    ax = new_axes(5.2, 3.7)
    _label_grid(ax, result, ("right", "reversed"))
    _draw_comparisons(ax, result, size=14)
    disc = {"boxstyle": "circle,pad=0.5", "facecolor": "white", "edgecolor": INK}
    for (sd, mean), chance in result.scores.stack().items():
        ax.text(mean, sd, f"{chance:.0%}", size=12, ha="center", va="center", bbox=disc)
    ax.set(xlim=(34, 66), ylim=(7, 23), title="Chance of clearing a hurdle of 50")
    return picture(
        ax,
        alt="Four treatments at the corners of a square. At a mean of 60 the scores are 84% with "
        "an SD of 10, and 69% with an SD of 20. At a mean of 40 they are 16% and 31%. Three arrows "
        "point right or down. The arrow on the left side points up, to the weaker evidence.",
    )


def grid_explorer() -> Explorer:
    """One score at a time on the paper's grid."""

    def backdrop(figure: Figure) -> Axes:
        ax, result = figure.subplots(), paper_grid()["EV"]
        _label_grid(ax, result, list(_OUTCOMES))
        # The blank title keeps a line free for the score's name.
        ax.set(xlim=(1.06, 1.54), ylim=(0.4, 5.6), title=" ")
        return ax

    def draw(ax: Axes, score: str) -> list[Block]:
        result = paper_grid()[score]
        _draw_comparisons(ax, result, size=8)
        treatments = np.array(list(product(result.scores.columns, result.scores.index)))
        ax.plot(*treatments.T, "o", color=INK, markerfacecolor="white", markersize=9)
        changing_title(ax, f"{score}: arrows point to the higher score")
        _write_corners(ax, result.scores, _CORNER_FORMS.get(score, "{:.1%}"))
        verdict = "passes" if result.valid else "fails"
        return [f"{score} {verdict} on this grid.", _counts(result)]

    return Explorer(
        backdrop,
        draw,
        {"score": choice("Score", list(paper_grid()))},
        presets={score: {"score": score} for score in ("Pr(best)", "EV", "LaEV")},
        alt="Twenty-five treatments in a grid of five means and five SDs, with an arrow between "
        "each two neighbours. For SUCRA the arrows point to weaker evidence in the two left-hand "
        "columns, are tied in the middle one, and point to stronger evidence in the other two.",
        size=(5.8, 4.1),
    )
