"""How far the effects can be pushed in a direction before a rule's recommendation changes.

The rule is simply asked again, at a ladder of ever larger pushes and then by bisection.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.effects import Effects
from ..core.errors import InputError
from ..core.joint import NormalJoint
from ..core.progress import progress_bar
from ..core.scales import Floats
from ..decision.candidates import REFERENCE, Candidates
from ..decision.grade import GradeRule
from ..decision.recommendation import Decision
from ..decision.two_stage import Rule
from .shifting import shifted
from .thinning import Thinned

# From shifts in the effects, a row each, to what the rule recommends after each.
Ask = Callable[[Floats], np.ndarray]

# Pushes, in typical SDs of an effect. Closed forms can afford close rungs, and go on until only
# rounding could move a verdict.
_CLOSE_RUNGS = np.concatenate([np.geomspace(1 / 32, 32, 31), np.geomspace(64, 1e8, 12)])
_WIDE_RUNGS = np.array([0.125, 0.25, 0.5, 1, 2, 4, 8, 20, 60])
_PRECISION, _SIMULATED_PRECISION = 1e-6, 0.005
# Draws are thinned until one rung of all the rays takes this many numbers.
_NUMBERS = 8_000_000
# GRADE counts the draws in a tail, which takes more of them than a mean does.
_FEWEST_DRAWS, _FEWEST_DRAWS_FOR_GRADE = 4000, 25_000
# The nearest thresholds are then found again on all the draws: as many as this allows, or one.
_NUMBERS_TO_CONFIRM = 30_000_000
_ABOUT_A_FIRST_ANSWER = np.array([0.99, 1.01, 1.1, 1.5, 3, 10, 100, 10_000])
# Pairs of treatments that one call of a rule may hold in memory.
_MOST_PAIRS = 2_000_000


def least_pushes(
    decision: Decision, rule: Rule | GradeRule, rays: Floats, leverage: Floats
) -> tuple[Floats, np.ndarray]:
    """For each ray, the least multiple that changes the recommendation, and what it changes to.

    A ray is a shift in every treatment's value, on the model's scale, with a range of 1. Its
    `leverage` is the push that one unit of bias gives it.
    """
    candidates = _simplest_candidates(decision, rule)
    effects, typical = candidates.effects, np.full((len(rays), 1), _typical_sd(candidates))
    before = np.isin(candidates.names, decision.recommended[rule.name])
    if isinstance(effects.natural, NormalJoint):
        ask = _by_closed_forms(rule, candidates)
        return _search(ask, before, rays, typical * _CLOSE_RUNGS, _PRECISION)

    with progress_bar(f"{rule.name}'s thresholds", " biases") as bar:
        exactly = _by_draws(rule, effects, lambda moved: Candidates(moved, candidates.mcid), bar)
        fewest = _FEWEST_DRAWS_FOR_GRADE if isinstance(rule, GradeRule) else _FEWEST_DRAWS
        thinned = Thinned(decision, candidates, max(fewest, _NUMBERS // rays.size))
        roughly = _by_draws(rule, thinned.effects, thinned.changed_to, bar)
        ask = exactly if thinned.effects is effects else roughly
        push, after = _search(ask, before, rays, typical * _WIDE_RUNGS, _SIMULATED_PRECISION)
        if ask is roughly:
            count = max(1, _NUMBERS_TO_CONFIRM // effects.model.sampled.draws.size)
            nearest = np.argsort(push / leverage)[: min(count, np.isfinite(push).sum())]
            rungs = push[nearest, None] * _ABOUT_A_FIRST_ANSWER
            push[nearest], after[nearest] = _search(
                exactly, before, rays[nearest], rungs, _SIMULATED_PRECISION
            )
    return push, after


def _search(
    ask: Ask, before: np.ndarray, rays: Floats, rungs: Floats, precision: float
) -> tuple[Floats, np.ndarray]:
    """`rungs` has a row of rising pushes for each ray."""
    low, high = np.zeros(len(rays)), np.full(len(rays), np.inf)
    after = np.tile(before, (len(rays), 1))

    def attempt(which: np.ndarray, pushes: Floats) -> None:
        marks = ask(pushes[:, None] * rays[which])
        # An impossible push has no marks at all, and counts as no change.
        changed = (marks != before).any(axis=1) & marks.any(axis=1)
        low[which[~changed]], high[which[changed]] = pushes[~changed], pushes[changed]
        after[which[changed]] = marks[changed]

    for rung in rungs.T:
        if len(unchanged := np.flatnonzero(np.isinf(high))):
            attempt(unchanged, rung[unchanged])
    # Nearer to 0 than this, a threshold's relative precision is of no use.
    negligible = rungs[:, 0] / 100
    while len(wide := np.flatnonzero(high - low > precision * np.maximum(high, negligible))):
        attempt(wide, (low[wide] + high[wide]) / 2)
    return (low + high) / 2, after


def _simplest_candidates(decision: Decision, rule: Rule | GradeRule) -> Candidates:
    """A hurdle on the model's own scale is cleared or not whatever the baseline."""
    effects = decision.effects
    if isinstance(rule, GradeRule) and rule.hurdle.link_as_hurdle(effects) == effects.measure.link:
        return Candidates(effects.with_baseline(None), rule.hurdle)
    return decision.candidates


def _typical_sd(candidates: Candidates) -> float:
    gaps = candidates.effects.model.gaps(candidates.rows[REFERENCE], candidates.rows)
    sds = np.delete(gaps.sd, REFERENCE)
    # The means count a little too, as certain effects have no SD to go by.
    return float(max(np.median(sds), np.median(np.abs(gaps.mean)) / 10)) or 1.0


def _by_closed_forms(rule: Rule | GradeRule, candidates: Candidates) -> Ask:
    effects, joint = candidates.effects, candidates.effects.model
    assert isinstance(joint, NormalJoint)
    at_once = max(1, _MOST_PAIRS // len(candidates.names) ** 2)

    def pushed(shifts: Floats) -> Candidates:
        moved = replace(joint, mean=joint.mean + shifts)
        return Candidates(replace(effects, model=moved), candidates.mcid)

    if (rule.recommends(candidates) != rule.settled(candidates)).any():
        # A tie for the lead is settled for one set of means at a time.
        return lambda shifts: np.array([rule.settled(pushed(shift)) for shift in shifts])
    return lambda shifts: np.vstack(
        [rule.recommends(pushed(shifts[i : i + at_once])) for i in range(0, len(shifts), at_once)]
    )


def _by_draws(
    rule: Rule | GradeRule, effects: Effects, candidates: Callable[[Effects], Candidates], bar: Any
) -> Ask:
    no_marks = np.zeros(len(candidates(effects).names), dtype=bool)

    def ask_one(shift: Floats) -> np.ndarray:
        bar.update()
        try:
            return rule.settled(candidates(shifted(effects, shift)))
        except InputError:
            # The push takes a risk ratio or difference past a risk of 0 or 1.
            return no_marks

    return lambda shifts: np.array([ask_one(shift) for shift in shifts])
