"""`recommend`'s lists, found quickly enough to ask for them hundreds of times.

With a baseline, a decision takes 100,000 draws or more of every treatment. A few thousand settle
most verdicts, so the full draws are used only for the treatments that those leave in play.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...effects import Effects
from ...joint import Joint, NormalJoint, SampledJoint
from ...scales import Floats
from ..grade import apply_grade
from ..mcid import Difference
from ..two_stage import EV, LAEV, apply_rule, shortfalls_of

PILOT_DRAWS = 6000
# Counting each pilot draw as a third widens 'borderline' from 2 standard errors to 3.5.
_CAUTION = 3

Chosen = dict[str, frozenset[str]]


def only(effects: Effects, names: Iterable[str]) -> Effects:
    """The same effects, having forgotten all treatments but these and the reference."""
    kept = {effects.reference, *names}
    rows = [row for row, name in enumerate(effects.treatments) if name in kept]
    model = effects.model.sampled if is_simulated(effects) else effects.model
    return replace(
        effects,
        treatments=tuple(effects.treatments[row] for row in rows),
        model=model.select(rows),
        decision_set=tuple(name for name in effects.decision_set if name in kept),
    )


def is_simulated(effects: Effects) -> bool:
    return isinstance(effects.model, SampledJoint) or _on_risks(effects)


def _on_risks(effects: Effects) -> bool:
    return effects.baseline is not None and effects.measure.quantity != "mean"


def pilot_of(effects: Effects) -> Effects:
    """The effects on a few thousand draws, or themselves if they are already as quick."""
    model, baseline = effects.model, effects.baseline
    many = isinstance(model, NormalJoint) or model.draws.shape[1] > 2 * PILOT_DRAWS
    if not (many and is_simulated(effects)):
        return effects
    return replace(
        effects,
        model=_few_draws(model),
        baseline=None if baseline is None else baseline[_spread_over(len(baseline))],
    )


@lru_cache(4)
def _spread_over(size: int) -> np.ndarray:
    # Not every nth, which could take them all from one of several interleaved chains.
    return np.sort(np.random.default_rng(0).choice(size, PILOT_DRAWS, replace=False))


def _few_draws(model: Joint) -> SampledJoint:
    if isinstance(model, NormalJoint):
        variances, axes = np.linalg.eigh(model.cov)
        root = (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T
        draws = model.mean[:, None] + root @ _standard_noise(len(model.mean))
    else:
        draws = np.ascontiguousarray(model.draws[:, _spread_over(model.draws.shape[1])])
    return SampledJoint(draws, min(PILOT_DRAWS, model.effective_draws) / _CAUTION)


@lru_cache(2)
def _standard_noise(rows: int) -> Floats:
    """Normal noise whose sample mean and covariance are exactly 0 and the identity."""
    half = np.random.default_rng(0).standard_normal((PILOT_DRAWS // 2, rows))
    half = np.linalg.qr(half)[0].T * np.sqrt(len(half))
    return np.hstack([half, -half])


def chosen_by_each_rule(effects: Effects, mcid: Difference, cut_off: float) -> Chosen:
    """What `recommend(effects, mcid, cut_off)` recommends."""
    pilot = pilot_of(effects)
    shortfall, chosen = shortfalls_of(pilot), {}
    for rule in EV, LAEV:
        verdicts = apply_rule(rule, pilot, mcid, shortfall)
        chosen[rule.name] = {name for name, its in verdicts.items() if its.recommended}
        doubtful = {name for name, its in verdicts.items() if its.borderline}
        if doubtful and pilot is not effects:
            # Whichever treatment is truly best sets the bar for the others.
            top = next(iter(verdicts.values())).stage1
            contenders = {
                name
                for name, its in verdicts.items()
                if rule.value(its.stage1) + rule.doubt(its.stage1)
                >= rule.value(top) - rule.doubt(top)
            }
            settled = apply_rule(rule, only(effects, doubtful | contenders), mcid)
            chosen[rule.name] -= doubtful
            chosen[rule.name] |= {name for name in doubtful if settled[name].recommended}
    chosen["GRADE"] = _by_grade(effects, pilot, mcid, cut_off)
    return {rule: frozenset(names) for rule, names in chosen.items()}


def _by_grade(effects: Effects, pilot: Effects, mcid: Difference, cut_off: float) -> set[str]:
    link = mcid.link_for(effects)
    if isinstance(effects.model, NormalJoint) and link == effects.measure.link != effects.link:
        pilot = effects  # It has a closed form.
    verdicts = apply_grade(pilot, mcid, cut_off)
    if pilot is not effects and any(its.borderline for its in verdicts.values()):
        # Those that are clearly in Category 0 have no bearing on the rest.
        doubt = 3 * np.sqrt(cut_off * (1 - cut_off) / pilot.model.effective_draws)
        in_play = [name for name, its in verdicts.items() if its.probability > cut_off - doubt]
        verdicts = apply_grade(only(effects, in_play), mcid, cut_off)
    return {name for name, its in verdicts.items() if its.recommended}
