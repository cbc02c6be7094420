"""The MCIDs and GRADE cut-offs at which verdicts flip, solved for and not read off a grid."""

import math

import numpy as np
from scipy.optimize import brentq

from ..decision.candidates import REFERENCE
from ..decision.grade import top_category
from ..decision.mcid import Difference
from ..decision.recommendation import Decision
from ..decision.two_stage import Rule
from .sweep import Stretch, Sweep, stretches_between

_LOWEST_CUT_OFF, _HIGHEST_CUT_OFF = 0.5, 0.999
# On the scale of a link, a step this long takes any risk to its limit.
_LONGEST_STEP = 30.0
_TOLERANCE = 1e-9
_WIDEST_RATIO_SHOWN = math.log(20)


def over_cut_off(decision: Decision) -> Sweep:
    """A verdict can flip only where the cut-off passes one of the pairwise chances."""
    candidates, chosen = decision.candidates, decision.grade_probability
    low, high = min(_LOWEST_CUT_OFF, chosen), max(_HIGHEST_CUT_OFF, chosen)
    chance = candidates.deciding_chances(decision.grade_rule.hurdle, low)
    stretches = stretches_between(
        low, high, chance.ravel(), lambda cut_off: candidates.named(top_category(chance > cut_off))
    )
    view = low, 1.0
    return Sweep(
        "cut-off",
        chosen,
        decision.treatments,
        decision.effects.reference,
        {"GRADE": stretches},
        view,
        is_part=True,
    )


def over_mcid(decision: Decision) -> Sweep:
    """Values are of the MCID's own kind, and ratios stay on the side of 1 that was given."""
    mcid, effects = decision.mcid, decision.effects
    is_risk = effects.scale == "risk difference" and mcid.link_for(effects) == effects.link
    longest = 1.0 if is_risk else math.inf
    by_step = {
        name: _two_stage(decision, rule, longest)
        if isinstance(rule, Rule)
        else _grade(decision, longest)
        for name, rule in decision.rules.items()
    }
    stretches = {
        rule: sorted(
            (Stretch(*_values(mcid, each.low, each.high), each.recommended) for each in its),
            key=lambda each: each.low,
        )
        for rule, its in by_step.items()
    }
    view = _values(mcid, 0.0, min(longest, _reach_worth_showing(mcid, list(by_step.values()))))
    kind = effects.scale if type(mcid) is Difference else mcid.name
    setting = "MCID" if kind == "difference" else f"MCID ({kind})"
    return Sweep(
        setting,
        mcid.value,
        decision.treatments,
        decision.effects.reference,
        stretches,
        view,
        mcid.is_ratio,
    )


def _values(mcid: Difference, low: float, high: float) -> tuple[float, float]:
    """A range of steps as a range of MCIDs."""
    if not mcid.is_ratio:
        return low, high
    with np.errstate(over="ignore"):
        first, second = np.exp([-high, -low] if mcid.value < 1 else [low, high]).tolist()
    return first, second


def _reach_worth_showing(mcid: Difference, by_rule: list[list[Stretch]]) -> float:
    """A step well past the chosen one, and past each rule's first flip."""
    first_flips = [its[1].low for its in by_rule if len(its) > 1]
    last_flip = max(its[-1].low for its in by_rule)
    reach = max([2.5 * mcid.step, *first_flips]) if mcid.step else last_flip
    if mcid.is_ratio:
        reach = min(reach, max(_WIDEST_RATIO_SHOWN, mcid.step))
    return 1.1 * reach or 1.0


def _two_stage(decision: Decision, rule: Rule, longest: float) -> list[Stretch]:
    """The leader and Stage 1 ignore the MCID, so a treatment joins once and then stays."""
    verdicts = decision.two_stage_verdicts[rule.name]
    leaders = [name for name, verdict in verdicts.items() if verdict.leader == name]
    joins_at = {}
    for name, verdict in verdicts.items():
        if name in leaders or name not in decision.effects.decision_set:
            joins_at[name] = 0.0 if verdict.recommended else math.inf
        elif verdict.passes_stage_1:
            joins_at[name] = max(_step_needed(decision, rule, name, leader) for leader in leaders)
    return stretches_between(
        0.0, longest, joins_at.values(), lambda step: [n for n, at in joins_at.items() if at < step]
    )


def _step_needed(decision: Decision, rule: Rule, name: str, leader: str) -> float:
    """The smallest MCID, as a step, at which a treatment passes Stage 2."""
    effects, mcid = decision.effects, decision.mcid
    gap = effects.gain(leader, over=name)
    widest = rule.adjusted_gap(gap, 0.0)
    if widest <= 0:
        return 0.0
    # The draws go as an argument, as brentq's function outlives the call.
    threshold = brentq(
        lambda trial, gap: trial - rule.adjusted_gap(gap, trial),
        0.0,
        1.01 * widest,
        args=(gap,),
        xtol=_TOLERANCE * widest,
    )
    if mcid.link_for(effects) == effects.link:
        return threshold

    def beyond(step: float) -> float:
        value = math.exp(step) if mcid.is_ratio else step
        return type(mcid)(value).threshold(effects, leader) - threshold

    if beyond(_LONGEST_STEP) <= 0:
        return math.inf
    return brentq(beyond, 0.0, _LONGEST_STEP, xtol=_TOLERANCE)


def _grade(decision: Decision, longest: float) -> list[Stretch]:
    """One treatment clearly beats another at every hurdle below a quantile of their difference."""
    if decision.grade_threshold is not None:
        return [Stretch(0.0, longest, frozenset(decision.grade))]
    candidates, cut_off = decision.candidates, decision.grade_probability
    beats = candidates.chance_of_beating(Difference(0)) > cut_off
    # Only the reference, and those that can reach Category 1, ever take part.
    taking_part = beats[:, REFERENCE].copy()
    taking_part[REFERENCE] = True
    joint = decision.effects.on_link(decision.mcid.link_for(decision.effects))
    reach = np.zeros(beats.shape)
    for pair in np.argwhere(beats & np.outer(taking_part, taking_part)):
        lead = joint.contrast(*candidates.rows[pair])
        reach[tuple(pair)] = lead.exceeded_with(cut_off)
    return stretches_between(
        0.0, longest, reach.ravel(), lambda step: candidates.named(top_category(reach > step))
    )
