"""The thrombolysis chain. Its structure is from Ades (2003); every count is made up."""

from typing import Any

from ...synthesis.cpm import Evidence, Posterior, Proportion, Prospective, synthesise
from ...synthesis.priors import Beta, HalfNormal

TRIAL = "Survival trial"
TRIAL_SIZE, PLACEBO_SURVIVORS = 2_000, 1_650
AGREEING, CONFLICTING = 1_770, 1_880
QUICK_DRAWS = 500
"""Effective draws in an explorer: enough for two digits, and few enough to follow a slider."""

PARAMETERS: dict[str, Any] = {
    "r_drug": Beta(1, 1),
    "r_placebo": Beta(1, 1),
    "sR": Beta(1, 1),
    "sN": Beta(1, 1),
    "S_drug": lambda r_drug, sR, sN: r_drug * sR + (1 - r_drug) * sN,
    "S_placebo": lambda r_placebo, sR, sN: r_placebo * sR + (1 - r_placebo) * sN,
    "lives": lambda S_drug, S_placebo: 1000 * (S_drug - S_placebo),
}


def indirect_evidence(**options: Any) -> list[Evidence]:
    return [
        Prospective(
            (130, 200), (40, 200), of=("r_drug", "r_placebo"), name="Angiography trial", **options
        ),
        Proportion(372, 400, of="sR", name="Reperfused cohort", **options),
        Proportion(320, 400, of="sN", name="Non-reperfused cohort", **options),
    ]


def survival_trial(survivors: int = AGREEING, **options: Any) -> Evidence:
    drug, placebo = (survivors, TRIAL_SIZE), (PLACEBO_SURVIVORS, TRIAL_SIZE)
    return Prospective(drug, placebo, of=("S_drug", "S_placebo"), name=TRIAL, **options)


def study_effects(tau_scale: float) -> dict[str, Any]:
    """The option that gives a study a random effect, if `tau_scale` is above 0."""
    return {"between_study_sd": "tau"} if tau_scale else {}


def fit_chain(survivors: int | None = AGREEING, tau_scale: float = 0, **options: Any) -> Posterior:
    """The chain, with this many survivors on the drug, or with None for no survival trial.

    Above 0, `tau_scale` gives every study a random effect, whose SD is HalfNormal(tau_scale).
    """
    parameters = PARAMETERS | ({"tau": HalfNormal(tau_scale)} if tau_scale else {})
    evidence = indirect_evidence(**study_effects(tau_scale))
    if survivors is not None:
        evidence.append(survival_trial(survivors, **study_effects(tau_scale)))
    return synthesise(parameters, evidence, **options)
