"""The worked example of a trial and a biased registry, and what `combine` refuses."""

import numpy as np
import pytest
from scipy import integrate, special, stats

import laev_lite as ll
from laev_lite.synthesis.cpm import ProportionalBias

TRIAL = ll.Estimate(-0.30, 0.15, name="Trial")
REGISTRY = ll.Estimate(-0.50, 0.10, bias=ll.AdditiveBias(-0.10, 0.15), name="Registry")
FACE_VALUE = ll.Estimate(-0.50, 0.10)


def odds_ratios(posterior):
    return np.exp([posterior.mean, *posterior.interval()])


def deaths_avoided(log_odds_ratio):
    return 1000 * (0.2 - special.expit(special.logit(0.2) + log_odds_ratio))


def test_the_registry_is_moved_and_widened():
    registry = ll.combine([TRIAL, REGISTRY]).items[1]
    assert (registry.value, registry.se) == pytest.approx((-0.40, 0.180), abs=5e-4)
    assert registry.weight == pytest.approx(30.77 / 75.21, abs=1e-4)


def test_the_worked_posterior():
    posterior = ll.combine([TRIAL, REGISTRY])
    assert (posterior.mean, posterior.sd) == pytest.approx((-0.34091, 0.11531), abs=5e-6)
    assert odds_ratios(posterior) == pytest.approx([0.711, 0.567, 0.891], abs=5e-4)


def test_the_unadjusted_posterior():
    posterior = ll.combine([TRIAL, FACE_VALUE])
    assert odds_ratios(posterior) == pytest.approx([0.645, 0.548, 0.759], abs=5e-4)


def test_deaths_avoided_per_thousand():
    adjusted, unadjusted = ll.combine([TRIAL, REGISTRY]), ll.combine([TRIAL, FACE_VALUE])
    assert deaths_avoided(adjusted.mean) == pytest.approx(49.05, abs=0.005)
    assert deaths_avoided(unadjusted.mean) == pytest.approx(61.14, abs=0.005)
    averaged = stats.norm(adjusted.mean, adjusted.sd).expect(deaths_avoided)
    assert averaged == pytest.approx(48.46, abs=0.005)


def test_the_adjusted_likelihood_is_the_integral_over_the_bias():
    alone = ll.combine([REGISTRY])
    for truth in (-0.7, -0.4, 0.1):
        integral, _ = integrate.quad(
            lambda bias, truth=truth: (
                stats.norm.pdf(-0.5, truth + bias, 0.1) * stats.norm.pdf(bias, -0.1, 0.15)
            ),
            -2,
            2,
        )
        assert stats.norm.pdf(truth, alone.mean, alone.sd) == pytest.approx(integral)


def test_a_normal_prior_counts_as_one_more_item():
    posterior = ll.combine([TRIAL], prior=ll.priors.Normal(0, 0.15))
    assert (posterior.mean, posterior.sd) == pytest.approx((-0.15, 0.15 / 2**0.5))
    assert posterior.table["weight"].to_dict() == pytest.approx({"Trial": 0.5, "Prior": 0.5})


def test_probabilities():
    posterior = ll.combine([TRIAL])
    assert posterior.probability(below=0) == pytest.approx(stats.norm.cdf(2))
    assert posterior.probability(above=0) == pytest.approx(stats.norm.sf(2))
    assert posterior.probability(above=-0.45, below=-0.15) == pytest.approx(0.682689)


def test_biases_act_in_order():
    add, double = ll.AdditiveBias(1, 0.3), ProportionalBias(2)
    first = ll.combine([ll.Estimate(6, 0.8, bias=[add, double])])
    second = ll.combine([ll.Estimate(6, 0.4, bias=[double, add])])
    assert (first.mean, first.sd) == pytest.approx((2, 0.5))
    assert (second.mean, second.sd) == pytest.approx((2.5, 0.25))


def test_a_quality_weight_discounts_precision():
    assert ll.combine([ll.Estimate(1, 0.1, weight=0.25)]).sd == pytest.approx(0.2)
    assert ll.combine([TRIAL, ll.Estimate(9, 0.1, weight=0)]).mean == pytest.approx(-0.3)


def test_estimates_from_intervals():
    assert ll.Estimate.from_interval(1, -0.96, 2.96).se == pytest.approx(1, abs=1e-4)
    assert ll.Estimate.from_interval(0, -1.645, 1.645, level=0.9).se == pytest.approx(1, abs=1e-3)
    ratio = ll.Estimate.from_ratio(0.711, 0.567, 0.891)
    assert (ratio.value, ratio.se) == pytest.approx((-0.341, 0.115), abs=5e-4)


def test_the_display_gives_the_result_and_keeps_names_as_text():
    posterior = ll.combine([TRIAL, ll.Estimate(-0.4, 0.0325**0.5, name="<b>x</b>"), TRIAL])
    assert "95% credible interval" in repr(posterior)
    assert "<b>" not in posterior._repr_html_()
    assert posterior.table.index.is_unique


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: ll.Estimate(0, 0, name="Trial"), "Trial: the standard error must be above 0"),
        (lambda: ll.Estimate(float("nan"), 1), "finite"),
        (lambda: ll.Estimate(0, 1, bias=0.1), "not a bias"),
        (lambda: ll.Estimate(0, 1, weight=2), "weight must lie between"),
        (lambda: ll.AdditiveBias(0, -1), "sd of AdditiveBias must be 0 or more"),
        (lambda: ll.Estimate.from_interval(3, 1, 2), "lower and upper"),
        (lambda: ll.Estimate.from_interval(1, 0, 2, level=95), "0.95"),
        (lambda: ll.Estimate.from_ratio(1, 0, 2), "above 0"),
        (lambda: ll.combine([]), "at least one"),
        (lambda: ll.combine([(0.1, 0.2)]), "Item 1 is not"),
        (lambda: ll.combine([TRIAL], prior=(0, 1)), "normal prior"),
        (lambda: ll.combine([ll.Estimate(0, 1, of="a")]), "synthesise"),
        (lambda: ll.combine([ll.Estimate(0, 1, weight=0)]), "any weight"),
        (lambda: ll.combine([TRIAL]).probability(), "above="),
    ],
)
def test_bad_input_is_refused_with_its_cause(attempt, cause):
    with pytest.raises(ll.InputError, match=cause):
        attempt()
