import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats

import laev_lite as ll
from laev_lite.core.joint import Margin, SampledJoint

NAMES = ["Ref", "A", "B"]
BENEFIT = {"reference": "Ref", "higher_is_better": True}


def test_relative_effects_keep_the_outcomes_sign(independent):
    row = independent(False, A=(-2, 0.5)).relative().loc["A"]
    assert row.tolist() == pytest.approx([-2, 0.5, -2.98, -1.02], abs=1e-3)


@pytest.mark.parametrize("higher_is_better", [True, False])
def test_an_uncertain_baseline_is_averaged_over(independent, higher_is_better):
    options = {"measure": "OR", "baseline": ll.LogitNormal(-2.6, 0.38)}
    effects = independent(higher_is_better, options, A=(0.9, 0.4))
    log_odds = stats.norm(-1.7, np.hypot(0.38, 0.4))
    expected, _ = integrate.quad(lambda x: special.expit(x) * log_odds.pdf(x), -8, 5)
    assert effects.absolute().loc["A", "mean"] == pytest.approx(expected, abs=5e-4)


def test_a_scipy_distribution_is_a_baseline(independent):
    effects = independent(True, {"measure": "RR", "baseline": stats.beta(20, 80)}, A=(np.log(2), 0))
    assert effects.gain("A").mean == pytest.approx(0.2, abs=1e-3)
    assert "an uncertain baseline risk" in effects.explain_scale()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"higher_is_better": None}, "State the direction"),
        ({"higher_is_better": "no"}, "State the direction"),
        ({"reference": "Placebo"}, "Unknown reference 'Placebo'"),
        ({"measure": "odds"}, "Unknown measure"),
        ({"measure": "OR", "baseline": 7}, "write 7% as 0.07"),
        ({"decision_set": ["Z"]}, "Unknown treatment 'Z'"),
        ({"decision_set": []}, "empty"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ll.InputError, match=message):
        ll.Effects.independent({"Ref": 0, "A": 1}, {"Ref": 0, "A": 1}, **BENEFIT | options)


@pytest.mark.parametrize(
    ("sd", "message"),
    [({"Ref": 0, "A": -1}, "'A' is negative"), ({"Ref": 0}, "same treatments"), ([0, 1], "a dict")],
)
def test_bad_standard_deviations_are_refused(sd, message):
    with pytest.raises(ll.InputError, match=message):
        ll.Effects.independent({"Ref": 0, "A": 1}, sd, **BENEFIT)


@pytest.mark.parametrize(
    ("cov", "message"),
    [
        ([[0, 0, 0], [0, 1, 0.5], [0, 0.1, 1]], "not symmetric at row 'A', column 'B'"),
        ([[0, 0, 0], [0, -1, 0], [0, 0, 1]], "negative variance at row 'A'"),
        ([[0, 0, 0], [0, 1, 2], [0, 2, 1]], "correlation beyond 1"),
        ([[0, 0, 0], [0, 1, np.nan], [0, 0, 1]], "no finite number"),
        ([[1, -0.9, -0.9], [-0.9, 1, -0.9], [-0.9, -0.9, 1]], "positive semi-definite"),
    ],
)
def test_a_covariance_that_is_not_one_is_refused(cov, message):
    with pytest.raises(ll.InputError, match=message):
        ll.Effects.normal(pd.Series([0, 1, 2], NAMES), pd.DataFrame(cov, NAMES, NAMES), **BENEFIT)


@pytest.mark.parametrize(
    ("draws", "message"),
    [
        ({"A": [1, np.nan, 2]}, "row 2, column 'A'"),
        ({"A": [1, 2, "x"]}, "row 3, column 'A'"),
        ({"Placebo": [0, 0], "A": [1, 2]}, "Unknown reference 'Ref'"),
    ],
)
def test_bad_draws_are_refused(draws, message):
    with pytest.raises(ll.InputError, match=message):
        ll.Effects.from_draws(pd.DataFrame(draws), **BENEFIT)


def test_a_baseline_that_gives_an_impossible_risk_is_refused(independent):
    with pytest.raises(ll.InputError, match="'A' gives a risk outside"):
        independent(True, {"measure": "RR", "baseline": 0.6}, A=(1, 0.1)).absolute()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"baseline": 0.1}, "Give measure="),
        ({"measure": "SMD", "baseline": 10}, "no units"),
        ({"measure": "OR", "baseline": (0.07, 0.01)}, "LogitNormal"),
        ({"measure": "OR", "baseline": np.full((30, 2), 0.1)}, "one column"),
        ({"measure": "RD"}, "Write 5% as 0.05"),
    ],
)
def test_scales_and_baselines_that_would_be_misread_are_refused(independent, options, message):
    with pytest.raises(ll.InputError, match=message):
        independent(True, options, A=(-5, 1))


def test_a_baseline_model_of_another_treatment_is_refused():
    trials = ll.load_trials("smoking")
    baseline = ll.baseline_model(trials, "Self-help", random_effects=False, effective_draws=100)
    with pytest.raises(ll.InputError, match="need the risk on 'No contact'"):
        ll.frequentist_nma(trials, "OR").effects("No contact", True, baseline)


def test_a_misspelt_reference_is_refused_but_a_similar_treatment_is_not():
    def with_reference(reference, column):
        draws = pd.DataFrame({column: [1.0, 2.0]})
        return ll.Effects.from_draws(draws, reference=reference, higher_is_better=True)

    for typed in "Placbo", "placebo ", "Palcebo":
        with pytest.raises(ll.InputError, match="'Placebo' looks like the reference"):
            with_reference(typed, "Placebo")
    for pair in ("Drug A", "Drug B"), ("citalopram", "escitalopram"), ("Dose 100", "Dose 1000"):
        assert with_reference(*pair).treatments == pair


@pytest.mark.parametrize("at_least", [0.0, 0.3, 0.975])
def test_counting_stops_early_only_for_chances_below_the_floor(at_least):
    random = np.random.default_rng(5)
    draws = random.normal(random.uniform(0, 6, (14, 1)), 1, (14, 40_000)).round(1)
    draws[:, :100] *= -1  # so that the rough order is wrong
    joint, rows = SampledJoint(draws, 40_000), random.permutation(14)[:11]
    expected = (draws[rows, None] > draws[rows] + 0.5).mean(axis=2)
    chance = joint.exceedance(Margin(0.5), rows, at_least)
    np.testing.assert_array_equal(chance, np.where(expected >= at_least, expected, np.nan))
    np.testing.assert_array_equal(joint.exceedance(Margin(0.5), rows), expected)
