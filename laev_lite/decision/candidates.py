"""`Candidates`: the treatments before a rule, and the questions that it may ask about them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..core.contrast import Uncertain
from ..core.effects import Effects
from ..core.joint import Joint, Margin, SampledJoint, count_in_rows
from ..core.scales import Floats, Integers
from .mcid import Difference

# The reference's place among the candidates.
REFERENCE = 0


@dataclass(frozen=True, eq=False)
class Candidates:
    """The reference, then the decision set. Each answer is an array with an entry for each.

    Normal effects may hold a stack of means. Answers then have a row for each, and so does
    `leader`, which lets a threshold analysis try thousands of biases in one call of a rule.
    """

    effects: Effects
    mcid: Difference
    _chances: dict[Difference, Floats] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.effects.reference, *self.effects.decision_set)))

    @cached_property
    def rows(self) -> Integers:
        """Their places among all the treatments of the effects."""
        return np.array([self.effects.row(name) for name in self.names])

    def named(self, marks: np.ndarray) -> list[str]:
        return [self.names[place] for place in np.flatnonzero(marks)]

    def gain(self) -> Uncertain:
        """How much better each is than the reference."""
        return self._gain

    @cached_property
    def _gain(self) -> Uncertain:
        return -self.gap(REFERENCE)

    def gap(self, leader: Any) -> Uncertain:
        """How far each is behind the leader."""
        return self.effects.natural.gaps(self.rows[leader], self.rows)

    def threshold(self, leader: Any) -> float:
        """The MCID in the units of gains, converted at the leader's risk if it is a ratio."""
        if self.mcid.link_for(self.effects) == self.effects.link:
            return self.mcid.step
        return self.mcid.threshold(self.effects, self.names[leader])

    def eligible(self, leader: Any) -> np.ndarray:
        """A reference outside the decision set may be recommended only as the leader."""
        in_decision_set = np.arange(len(self.names)) != REFERENCE
        in_decision_set[REFERENCE] = self.effects.reference in self.effects.decision_set
        return in_decision_set | np.expand_dims(leader == REFERENCE, -1)

    def chance_of_beating(self, hurdle: Difference) -> Floats:
        """Pr(the row's treatment beats the column's by more than the hurdle)."""
        if hurdle not in self._chances:
            joint, margin = self._compared(hurdle)
            self._chances[hurdle] = joint.exceedance(margin, self.rows)
        return self._chances[hurdle]

    def deciding_chances(self, hurdle: Difference, lowest_cut_off: float | Floats) -> Floats:
        """The same, but it may be 0 for a pair that has no bearing on GRADE's categories.

        On draws, pairs are dear. Only the reference and those that beat it are compared, and only
        until they are sure to miss the cut-off, which may be one for each pair.
        """
        joint, margin = self._compared(hurdle)
        if not isinstance(joint, SampledJoint):
            return self.chance_of_beating(hurdle)
        chance = np.zeros((len(self.rows),) * 2)
        cut_offs = np.broadcast_to(lowest_cut_off, chance.shape)
        wins = count_in_rows(joint.draws > margin.ahead_of(joint.draws[self.rows[REFERENCE]]))
        over_reference = wins[self.rows] / joint.draws.shape[1]
        takes_part = over_reference > cut_offs[:, REFERENCE]
        among = joint.exceedance(margin, self.rows[takes_part], at_least=cut_offs.min())
        chance[np.ix_(takes_part, takes_part)] = np.nan_to_num(among)
        chance[:, REFERENCE] = over_reference
        return chance

    def clearly_beats(self, hurdle: Difference, cut_off: float | Floats) -> np.ndarray:
        return self.deciding_chances(hurdle, cut_off) > cut_off

    def _compared(self, hurdle: Difference) -> tuple[Joint, Margin]:
        """The model's own values if the hurdle is on their scale, and otherwise the risks."""
        link = hurdle.link_as_hurdle(self.effects)
        if link == self.effects.measure.link:
            return self.effects.model, Margin(hurdle.step)
        return self.effects.natural, Margin(hurdle.step, link, self.effects.sign)
