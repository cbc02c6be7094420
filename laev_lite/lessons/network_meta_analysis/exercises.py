"""The exercises of lesson 03."""

import math
from functools import cache

from ...evidence.datasets import load_trials
from ...synthesis.frequentist import frequentist_nma
from ..exercise import Exercise

_SE_A, _SE_B = 0.3, 0.4

an_indirect_se = Exercise(
    answer=math.hypot(_SE_A, _SE_B),
    why="The variances add, so the indirect comparison is less precise than either trial.",
    hint="Square each SE, add, and take the square root.",
    mistakes=[
        (_SE_A + _SE_B, "Add the variances, not the SEs."),
        (_SE_A**2 + _SE_B**2, "That is the variance. Take its square root."),
        (_SE_B - _SE_A, "The effects are subtracted, but their uncertainties add."),
        (math.sqrt(_SE_B**2 - _SE_A**2), "The effects are subtracted, but their variances add."),
        ((_SE_A**-2 + _SE_B**-2) ** -0.5, "That pools two estimates of one effect. These differ."),
    ],
)


@cache
def _log_odds_ratio(against: str) -> float:
    fit = frequentist_nma(load_trials("stroke"), "OR")
    return float(fit.relative(against)["mean"]["Dabigatran 150mg"])


never_compared = Exercise(
    answer=lambda: math.exp(_log_odds_ratio("Rivaroxaban")),
    why="Each was tried against vitamin K antagonists (VKAs), which link them. "
    "The 95% interval, 0.50 to 1.39, leaves room for either to be better.",
    hint="Fit the network, and find the row for Dabigatran 150mg in its league table.",
    mistakes=[
        (lambda: math.exp(-_log_odds_ratio("Rivaroxaban")), "That is the other way round."),
        (lambda: _log_odds_ratio("Rivaroxaban"), "That is the log odds ratio. Use np.exp on it."),
        (lambda: math.exp(_log_odds_ratio("VKAs")), "That is against VKAs, not rivaroxaban."),
    ],
)


def _smallest_p_value() -> tuple[str, ...]:
    split = frequentist_nma(load_trials("primary_care_depression"), "OR").direct_and_indirect()
    return tuple(split.sort_values("p_value").index[0])


the_worst_conflict = Exercise(
    answer=_smallest_p_value,
    why="Its p-value is 0.01. One of many tests can be small by chance, so treat it as a lead: "
    "check the data, then ask how the trials around that loop differ.",
    hint="Sort direct_and_indirect() by p_value, and give both names in its first row.",
    mistakes=[
        (("NaSSa", "TCA"), "That difference is as large, but less precise. Look at the p-values."),
        (("NaSSa", "SSRI"), "That has the second smallest p-value."),
    ],
)
