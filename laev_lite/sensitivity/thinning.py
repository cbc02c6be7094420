"""A first search for thresholds on fewer draws, where there are too many to go through each time.

The rules are the same ones. Each answer that they are given is that from all the draws before the
change, plus the difference that the change makes in the thinned draws. So with no change the
verdicts are the decision's own. `least_bias` then finds the nearest thresholds on all the draws.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..core.contrast import Uncertain
from ..core.effects import Effects
from ..core.joint import SampledJoint
from ..core.scales import Floats, Integers
from ..decision.candidates import REFERENCE, Candidates
from ..decision.mcid import Difference
from ..decision.recommendation import Decision


class Thinned:
    """`effects` are the decision's, thinned to about so many `draws` if they have far more."""

    def __init__(self, decision: Decision, candidates: Candidates, draws: int) -> None:
        self.all_draws = candidates
        self.effects = _thinned(candidates.effects, draws)
        self.before = Candidates(self.effects, candidates.mcid)
        self.leaders = {REFERENCE, *map(candidates.names.index, decision.leaders.values())}

    def changed_to(self, effects: Effects) -> Candidates:
        """The candidates after a change to `self.effects`."""
        return _Changed(effects, self.before.mcid, self)


def _thinned(effects: Effects, draws: int) -> Effects:
    joint = effects.model.sampled
    every = joint.draws.shape[1] // draws
    if every <= 1:
        return effects
    model = SampledJoint(np.ascontiguousarray(joint.draws[:, ::every]), joint.effective_draws)
    baseline = None if effects.baseline is None else effects.baseline[::every]
    return replace(effects, model=model, baseline=baseline)


@dataclass(frozen=True, eq=False)
class _Changed(Candidates):
    thinned: Thinned

    @cached_property
    def rows(self) -> Integers:
        return self.thinned.before.rows

    def gap(self, leader: Any) -> Uncertain:
        all_draws, before = self.thinned.all_draws, self.thinned.before
        # Losses against a new leader are not worth a pass over all the draws.
        threshold = all_draws.threshold(leader) if leader in self.thinned.leaders else None
        return _ChangedGap(
            all_draws.gap(leader), before.gap(leader), super().gap(leader), threshold
        )

    def threshold(self, leader: Any) -> float:
        change = super().threshold(leader) - self.thinned.before.threshold(leader)
        return self.thinned.all_draws.threshold(leader) + change

    def clearly_beats(self, hurdle: Difference, cut_off: float | Floats) -> np.ndarray:
        all_draws, before = self.thinned.all_draws, self.thinned.before
        correction = all_draws.chance_of_beating(hurdle) - before.chance_of_beating(hurdle)
        return super().clearly_beats(hurdle, cut_off - correction)


@dataclass(frozen=True)
class _ChangedGap:
    all_draws: Uncertain
    before: Uncertain
    after: Uncertain
    threshold_before: float | None

    def __neg__(self) -> "_ChangedGap":
        return _ChangedGap(-self.all_draws, -self.before, -self.after, self.threshold_before)

    @cached_property
    def mean(self) -> Floats:
        return self.all_draws.mean + self.after.mean - self.before.mean

    @property
    def sd(self) -> Floats:
        return self.after.sd

    def excess(self, margin: Any = 0.0) -> Floats:
        if self.threshold_before is None:
            return self.after.excess(margin)
        old = self.threshold_before if margin else 0.0
        return self.all_draws.excess(old) + self.after.excess(margin) - self.before.excess(old)
