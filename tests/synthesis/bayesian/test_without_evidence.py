"""Treatments about which the trials say little or nothing. The extra trials are made up."""

import pandas as pd
import pytest

import laev_lite as ll

COLUMNS = ["study", "treatment", "events", "n"]
SOUND = [(study, *arm) for study in "123" for arm in (("Placebo", 40, 200), ("A", 6, 200))]


def fit_with(*arms):
    trials = ll.read_trials(pd.DataFrame([*SOUND, *arms], columns=COLUMNS))
    return ll.bayesian_nma(trials, "OR", random_effects=False, effective_draws=500)


def test_a_treatment_with_no_evidence_is_not_recommended_on_its_prior():
    fit = fit_with(("4", "Placebo", 0, 10), ("4", "Z", 0, 10))
    decision = ll.recommend(fit.effects("Placebo", True, baseline=0.07), 0.01)
    assert decision.ev == ["Placebo"]
    assert "'Z' with the rest, so the decision set leaves" in repr(decision)
    assert "Z" in fit.effects("Placebo", True, decision_set=["A", "Z"]).decision_set


def test_a_stand_in_that_disagrees_makes_no_claim_of_robustness():
    fit = fit_with(("4", "Placebo", 1, 10), ("4", "Z", 0, 10))
    decision = ll.recommend(fit.effects("Placebo", False), 0.1)
    assert decision.laev == ["Z"] and "The prior alone bounds the effect of 'Z'" in repr(decision)
    assert "was not checked" in ll.robustness(decision, fit).leave_one_out.sentence("LaEV")


@pytest.mark.parametrize("nma", [ll.bayesian_nma, ll.frequentist_nma])
def test_a_word_for_random_effects_is_refused(nma):
    with pytest.raises(ll.InputError, match="True or False, not 'fixed'"):
        nma(ll.load_trials("smoking"), "OR", random_effects="fixed")
