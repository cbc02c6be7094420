"""Treatments about which the trials say little or nothing. The extra trials are made up."""

import pandas as pd
import pytest

import laev_lite as ll

COLUMNS = ["study", "treatment", "events", "n"]
SOUND = [(study, *arm) for study in "123" for arm in (("Placebo", 40, 200), ("A", 6, 200))]


def fit_with(*arms, **options):
    trials = ll.read_trials(pd.DataFrame([*SOUND, *arms], columns=COLUMNS))
    return ll.bayesian_nma(trials, "OR", random_effects=False, effective_draws=500, **options)


def test_a_treatment_with_no_evidence_is_not_recommended_on_its_prior():
    fit = fit_with(("4", "Placebo", 0, 10), ("4", "Z", 0, 10))
    decision = ll.recommend(fit.effects("Placebo", True, baseline=0.07), 0.01)
    assert decision.ev == ["Placebo"]
    assert "'Z' with the rest, so the decision set leaves" in repr(decision)
    assert "Z" in fit.effects("Placebo", True, decision_set=["A", "Z"]).decision_set


WEAK = ("4", "Placebo", 1, 10), ("4", "Z", 0, 10)


@pytest.mark.parametrize("baseline", [None, 0.2])
def test_one_event_fewer_in_a_tiny_trial_does_not_displace_a_proven_treatment(baseline):
    decision = ll.recommend(fit_with(*WEAK).effects("Placebo", False, baseline), 0.005)
    assert decision.ev == decision.laev == decision.grade == ["A"]
    assert "The decision set leaves out 'Z'" in repr(decision)


def test_nor_does_its_class():
    classes = {"Placebo": "None", "A": "Old", "Z": "New"}
    effects = fit_with(*WEAK, classes=classes).by_class().effects("None", False)
    assert effects.decision_set == ("None", "Old")


def test_a_treatment_with_no_events_stays_if_its_trials_or_a_real_prior_can_speak_for_it():
    proven = fit_with(("4", "Placebo", 400, 2000), ("4", "Z", 0, 2000))
    assert ll.recommend(proven.effects("Placebo", False), 0.1).laev == ["Z"]
    informed = fit_with(*WEAK, effect_prior=ll.priors.Normal(0, 2), reference="Placebo")
    assert "Z" in informed.effects("Placebo", False).decision_set


def test_a_treatment_that_the_prior_does_not_flatter_stays():
    assert "Z" in fit_with(*WEAK).effects("Placebo", higher_is_better=True).decision_set


def test_a_stand_in_that_disagrees_makes_no_claim_of_robustness():
    fit = fit_with(*WEAK)
    decision = ll.recommend(fit.effects("Placebo", False, decision_set=["A", "Z"]), 0.1)
    assert decision.laev == ["Z"] and "The prior alone bounds the effect of 'Z'" in repr(decision)
    assert "was not checked" in ll.robustness(decision, fit).leave_one_out.sentence("LaEV")


@pytest.mark.parametrize("nma", [ll.bayesian_nma, ll.frequentist_nma])
def test_a_word_for_random_effects_is_refused(nma):
    with pytest.raises(ll.InputError, match="True or False, not 'fixed'"):
        nma(ll.load_trials("smoking"), "OR", random_effects="fixed")
