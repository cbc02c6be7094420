"""Ranking metrics. They order the decision set, but do not say how many to recommend."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..core.effects import Effects, require_effects
from ..core.joint import Joint, Margin, count_in_rows
from ..core.scales import Floats
from .candidates import REFERENCE, Candidates
from .mcid import Mcid, as_mcid
from .two_stage import EV, LAEV, Rule


def rank(effects: Effects, mcid: Mcid | None = None) -> pd.DataFrame:
    """Score each treatment by every ranking metric. Higher is always better.

    Parameters
    ----------
    effects : Effects
        Its decision set is ranked.
    mcid : float, or such as RiskRatio(1.5), optional
        A hurdle, which adds the column p_exceeds: the chance of beating the reference by more.

    Returns
    -------
    DataFrame
        By treatment, in order of EV: ev and laev (gains over the reference), p_best, sucra, preta.

    Examples
    --------
    >>> import laev_lite as ll
    >>> effects = ll.frequentist_nma(ll.load_trials("smoking"), "OR").effects("No contact", True)
    >>> ll.rank(effects)["sucra"].idxmax()
    'Group counselling'
    """
    require_effects(effects)
    scores = {name: score(effects) for name, score in NAMED_METRICS.items()}
    table = pd.DataFrame(scores, pd.Index(effects.decision_set, name="treatment"))
    if mcid is not None:
        candidates = Candidates(effects, as_mcid(mcid, effects))
        chance = candidates.chance_of_beating(candidates.mcid)[:, REFERENCE]
        table["p_exceeds"] = pd.Series(chance, candidates.names)
    return table.sort_values("ev", ascending=False, kind="stable")


def _values(rule: Rule, effects: Effects) -> list[float]:
    return [rule.value(effects.gain(name)) for name in effects.decision_set]


# The columns of `rank`, each a function that scores the decision set.
NAMED_METRICS: dict[str, Callable[[Effects], Any]] = {
    "ev": lambda effects: _values(EV, effects),
    "laev": lambda effects: _values(LAEV, effects),
    "p_best": lambda effects: probability_best(effects.ranked),
    "sucra": lambda effects: sucra(effects.ranked),
    "preta": lambda effects: [each.probability() for each in effects.ranked.deviations()],
}


def probability_best(joint: Joint) -> Floats:
    """The share of draws in which each treatment is highest. Ties split evenly."""
    wins = [times_best(block, block.max(axis=0)) for block in joint.sampled.blocks()]
    return np.sum(wins, axis=0) / joint.sampled.draws.shape[1]


def times_best(draws: Floats, top: Floats) -> np.ndarray:
    """In how many draws each treatment reaches `top`, the highest value. Ties split evenly."""
    highest = draws == top
    counts = count_in_rows(highest)
    return highest @ (1 / highest.sum(axis=0)) if counts.sum() > len(top) else counts


def sucra(joint: Joint) -> Floats:
    """The expected share of rivals beaten, which is also the P-score. A tie counts as a half."""
    beats = joint.exceedance(Margin(0.0))
    rivals = len(beats) - 1
    lead = beats.sum(axis=1) - beats.sum(axis=0)
    return (1 + lead / max(rivals, 1)) / 2


def rank_probabilities(effects: Effects) -> pd.DataFrame:
    """Give each treatment's chance of taking each rank. Ties split evenly.

    Parameters
    ----------
    effects : Effects
        Its decision set is ranked.

    Returns
    -------
    DataFrame
        A row a treatment and a column a rank, 1 being best.

    Examples
    --------
    >>> import laev_lite as ll
    >>> effects = ll.frequentist_nma(ll.load_trials("smoking"), "OR").effects("No contact", True)
    >>> ll.rank_probabilities(effects)[4].idxmax()
    'No contact'
    """
    require_effects(effects)
    joint = effects.ranked.sampled
    counts = sum(_rank_counts(block) for block in joint.blocks())
    size, draws = joint.draws.shape
    return pd.DataFrame(
        counts / draws,
        pd.Index(effects.decision_set, name="treatment"),
        pd.RangeIndex(1, size + 1, name="rank"),
    )


def _rank_counts(block: Floats) -> Floats:
    size = len(block)
    by_draw = np.negative(block.T, order="C")
    order = by_draw.argsort(axis=1)
    by_draw.sort(axis=1)
    tied = by_draw[:, 1:] == by_draw[:, :-1]
    places = np.arange(size)
    if not tied.any():
        counts = np.bincount((order * size + places).ravel(), minlength=size**2)
        return counts.reshape(size, size).astype(float)
    # Each member of a tie takes an equal share of every place from the tie's first to its last.
    first = np.maximum.accumulate(np.where(np.pad(tied, ((0, 0), (1, 0))), 0, places), axis=1)
    ends = np.where(np.pad(tied, ((0, 0), (0, 1))), size, places)
    last = np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1]
    share = 1 / (last - first + 1)
    steps = np.zeros((size, size + 1))
    np.add.at(steps, (order, first), share)
    np.add.at(steps, (order, last + 1), -share)
    return np.maximum(steps.cumsum(axis=1)[:, :-1], 0)
