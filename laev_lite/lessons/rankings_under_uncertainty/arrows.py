"""Drawings of a validity test: the path through the ranks, and the steps between neighbours.

A place is (column, row) in the grid: the mean grows to the right, and the SD upwards.
"""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D

from ...decision.two_stage import ROUNDING
from ...decision.validity import Validity
from ...display import style

Place = tuple[int, ...]
Link = tuple[Place, Place]

_LINES: dict[str, dict[str, Any]] = {
    "valid": {"color": "#7B3294", "linestyle": "-", "linewidth": 1.0},
    "invalid": {"color": style.VERMILION, "linestyle": (0, (2.2, 1)), "linewidth": 1.9},
    "tied": {"color": style.BLUE, "linestyle": (0, (1, 1.3)), "linewidth": 2.2},
}
_START: dict[str, Any] = {
    "marker": "o",
    "markersize": 11,
    "markerfacecolor": "none",
    "color": style.INK,
    "linestyle": "",
}
_GAP, _HEAD = 0.1, 0.24


def legend_keys() -> dict[str, Line2D]:
    lines = {kind.capitalize(): Line2D([], [], **line) for kind, line in _LINES.items()}
    return {"Ranked first": Line2D([], [], **_START), **lines}


def label_grid(ax: Axes, means: Sequence[str], sds: Sequence[str]) -> None:
    ax.plot(*np.array(list(product(range(len(means)), range(len(sds))))).T, ".", color=style.GREY)
    ax.set_xticks(range(len(means)), means)
    ax.set_yticks(range(len(sds)), sds)
    ax.set(xlim=(-0.4, len(means) - 0.6), ylim=(-0.4, len(sds) - 0.6))


def path_of(result: Validity) -> list[tuple[Link, str]]:
    """Each link from one rank to the next, and whether it is valid, invalid or tied."""
    scores = result.scores.to_numpy().T
    rounding = ROUNDING * np.abs(scores).max()
    places = sorted(product(*map(range, scores.shape)), key=lambda place: -scores[place])
    drops = [scores[a] - scores[b] > rounding for a, b in pairwise(places)]
    level = dict(zip(places, np.cumsum([0, *drops]), strict=True))
    # Within a tie the surest comes first, so that rounding cannot change the drawing.
    places.sort(key=lambda place: (level[place], place[1], -place[0]))
    return [((a, b), "tied" if level[a] == level[b] else _kind(a, b)) for a, b in pairwise(places)]


def _kind(start: Place, end: Place) -> str:
    lower_mean, higher_sd = start[0] - end[0], end[1] - start[1]
    trades_one_for_the_other = lower_mean * higher_sd < 0
    # A longer move up and to the left skips a treatment that belongs between its ends.
    return "valid" if trades_one_for_the_other or lower_mean + higher_sd == 1 else "invalid"


def draw_path(ax: Axes, result: Validity) -> None:
    path = path_of(result)
    _draw_links(ax, path)
    ax.plot(*path[0][0][0], **_START)


def draw_steps(ax: Axes, result: Validity) -> None:
    """An arrow between each two neighbours, from the one that the metric ranks higher."""
    column, row = result.scores.columns.get_loc, result.scores.index.get_loc
    links: list[tuple[Link, str]] = []
    for step in result.steps.itertuples():
        better = column(step.mean), row(step.sd)
        rival = column(step.rival_mean), row(step.rival_sd)
        kind = {"right": "valid", "reversed": "invalid", "tied": "tied"}[step.outcome]
        links.append(((rival, better) if kind == "invalid" else (better, rival), kind))
    _draw_links(ax, links)


def _draw_links(ax: Axes, links: Sequence[tuple[Link, str]]) -> None:
    for kind in dict.fromkeys(kind for _, kind in links):
        start, end = np.array([link for link, its in links if its == kind]).transpose(1, 0, 2)
        along = (end - start) / np.linalg.norm(end - start, axis=1, keepdims=True)
        tip = end - _GAP * along
        neck = tip if kind == "tied" else tip - _HEAD * along
        shafts = np.stack([start + _GAP * along, neck], axis=1)
        ax.add_collection(LineCollection(list(shafts), **_LINES[kind]), autolim=False)
        if kind != "tied":
            across = 0.3 * _HEAD * along[:, ::-1] * (1, -1)
            heads = np.stack([neck + across, tip, neck - across], axis=1)
            colour = _LINES[kind]["color"]
            ax.add_collection(PolyCollection(list(heads), color=colour, linewidth=0), autolim=False)
