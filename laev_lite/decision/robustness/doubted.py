"""One treatment's verdicts when its evidence is doubted, and all other evidence stands."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from ...effects import Effects
from ...joint import Joint, NormalJoint, SampledJoint
from ...scales import UNSPECIFIED, Floats
from ..grade import superiority
from ..mcid import Difference
from ..two_stage import EV, LAEV, Rule, Shortfall, apply_rule, shortfalls_of
from .link_scale import on_link
from .over_cut_off import chosen_by_grade
from .screening import is_simulated


@lru_cache(2)
def _noise(size: int) -> Floats:
    # A stream of its own, so that it is independent of the effects and the baseline.
    noise = np.random.default_rng([1, 2]).standard_normal(size)
    return (noise - noise.mean()) / noise.std()


def moved(joint: Joint, row: int, bias: float, extra_sd: float) -> Joint:
    """A joint in which higher is better, with a bias taken off one row and noise added to it."""
    if isinstance(joint, NormalJoint):
        mean, cov = joint.mean.copy(), joint.cov.copy()
        mean[row] -= bias
        cov[row, row] += extra_sd**2
        return NormalJoint(mean, cov)
    draws = joint.draws.copy()
    draws[row] -= bias
    if extra_sd:
        draws[row] += extra_sd * _noise(draws.shape[1])
    return SampledJoint(draws, joint.effective_draws)


class Doubted:
    """Answers 'is it recommended?' by working on the one treatment that has moved."""

    def __init__(self, effects: Effects, mcid: Difference, cut_off: float) -> None:
        self.effects, self.mcid, self.cut_off = effects, mcid, cut_off
        self.link = mcid.link_for(effects)
        self.shortfall = shortfalls_of(effects)
        self.rules = {rule.name: rule for rule in (EV, LAEV)}
        self._order = {
            rule: list(apply_rule(rule, effects, mcid, self.shortfall)) for rule in (EV, LAEV)
        }

    def recommended(self, rule: str, name: str, bias: float, extra_sd: float) -> bool:
        """`bias` is how much the evidence flatters the treatment, on the model's scale."""
        if rule in self.rules:
            return self._two_stage(self.rules[rule], name, bias, extra_sd)
        return self._grade(name, bias, extra_sd)

    def _part(self, names: list[str], bias: float, extra_sd: float) -> Effects:
        """Just these treatments, with the last one moved."""
        effects = self.effects
        model = effects.model.sampled if is_simulated(effects) else effects.model
        joint = moved(model.select([*map(effects.row, names)]), -1, bias, extra_sd)
        return replace(effects, treatments=tuple(names), model=joint, decision_set=tuple(names))

    def _two_stage(self, rule: Rule, name: str, bias: float, extra_sd: float) -> bool:
        # Either it is the best, or it is judged against the best of the others.
        effects, reference = self.effects, self.effects.reference
        rival = next(other for other in self._order[rule] if other != name)
        names = [*dict.fromkeys([reference, rival]), name]
        if is_simulated(effects):
            own = self._part([reference, name], bias, extra_sd).natural.sampled.draws[1]
            others = [effects.natural.sampled.draws[effects.row(each)] for each in names[:-1]]
            joint = SampledJoint(np.array([*others, own]), np.inf)
            part = Effects(tuple(names), joint, reference, True, UNSPECIFIED, tuple(names[1:]))
        else:
            part = self._part(names, bias, extra_sd)
        fresh = shortfalls_of(part)

        def shortfall(treatment: str, other: str, margin: float) -> Shortfall:
            affected = name in (treatment, other) and treatment != other
            return (fresh if affected else self.shortfall)(treatment, other, margin)

        threshold = Difference(self.mcid.threshold(effects, rival))
        unitless = replace(part, measure=UNSPECIFIED, baseline=None)
        return apply_rule(rule, unitless, threshold, shortfall)[name].recommended

    @cached_property
    def _superiority(self) -> tuple[list[str], np.ndarray, Joint]:
        names, probability = superiority(self.effects, self.mcid)
        return names, probability > self.cut_off, on_link(self.effects, self.link)

    def _grade(self, name: str, bias: float, extra_sd: float) -> bool:
        effects, step = self.effects, self.mcid.step
        names, beats, joint = self._superiority
        rows, place = [*map(effects.row, names)], names.index(name)
        if isinstance(joint, NormalJoint):
            shifted = moved(joint.select(rows), place, bias, extra_sd)
            return name in chosen_by_grade(names, shifted.exceedance(step) > self.cut_off)
        part = self._part([effects.reference, name], bias, extra_sd)
        own = on_link(part, self.link).sampled.draws[1]
        lowered, raised, beats = own - step, own + step, beats.copy()
        # Only the reference and Category 1 take part, and the reference comes first.
        for other in [0, *np.flatnonzero(beats[:, 0])]:
            if other != place:
                theirs = joint.draws[rows[other]]
                beats[place, other] = np.count_nonzero(lowered > theirs) / len(own) > self.cut_off
                if not beats[place, 0]:
                    return False
                beats[other, place] = np.count_nonzero(theirs > raised) / len(own) > self.cut_off
        return name in chosen_by_grade(names, beats)
