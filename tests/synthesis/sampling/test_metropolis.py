import numpy as np
import pytest
from scipy import special, stats

import laev_lite as ll
from laev_lite.synthesis.sampling import sample

START = np.random.default_rng(0).normal(0, 10, (10, 512))
# Rubin's eight schools (1981), the usual example of a funnel.
EFFECTS = np.array([[28, 8, -3, 7, -1, 1, 18, 12.0]]).T
ERRORS = np.array([[15, 10, 16, 11, 9, 11, 10, 18.0]]).T


def test_a_narrow_skewed_and_correlated_density_is_found_from_afar():
    def log_density(points):
        log_gamma, follower = points
        return 1.5 * log_gamma - np.exp(log_gamma) - ((follower - 30 - log_gamma) / 0.01) ** 2 / 2

    samples = sample(log_density, START[:2], report=lambda x: [np.exp(x[0]), x[1] - x[0]])
    gamma, gap = samples.draws
    assert stats.kstest(gamma, stats.gamma(1.5).cdf).statistic < 0.03
    assert (gap.mean(), gap.std()) == pytest.approx((30, 0.01), abs=0.0006)
    assert (samples.diagnostics["ess"] >= 4000).all()
    assert (samples.diagnostics["rhat"] < 1.01).all()


def test_two_modes_get_their_right_shares():
    def log_density(x):
        return np.logaddexp(-2 * ((x - 4) ** 2).sum(0), np.log(3) - 2 * ((x + 4) ** 2).sum(0))

    assert np.mean(sample(log_density, START[:3]).draws[0] > 0) == pytest.approx(0.25, abs=0.025)


@pytest.mark.parametrize("centred", [True, False])
def test_a_funnel_is_followed_into_its_neck(centred):
    def log_density(x):
        mean, tau = x[0], np.exp(x[1])
        z = (x[2:] - mean) / tau if centred else x[2:]
        misfit = (((mean + tau * z - EFFECTS) / ERRORS) ** 2 + z**2).sum(axis=0)
        return -(misfit + (tau / 10) ** 2) / 2 + (1 - 8 * centred) * x[1]

    taus = np.linspace(0.005, 60, 6000)
    weights = 1 / (ERRORS**2 + taus**2)
    residuals = EFFECTS - (weights * EFFECTS).sum(0) / weights.sum(0)
    logs = (np.log(weights) - weights * residuals**2).sum(0) - np.log(weights.sum(0))
    exact = special.softmax((logs - (taus / 10) ** 2) / 2).cumsum()
    draws = np.exp(sample(log_density, START).draws[1])
    assert np.abs(np.searchsorted(np.sort(draws), taus) / len(draws) - exact).max() < 0.03


def test_impossible_points_are_avoided_and_a_seed_repeats():
    def log_density(x):
        return np.log(x[0]) + np.log(1 - x[0])

    first, again, other = (sample(log_density, np.array([0.5]), seed=s).draws for s in (1, 1, 2))
    assert stats.kstest(first[0], stats.beta(2, 2).cdf).statistic < 0.03
    assert np.array_equal(first, again)
    assert first[0, 0] != other[0, 0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "zero probability"),
        ({"effective_draws": 600_001}, "from 100 to 600,000"),
        ({"seed": 1.5}, "whole number"),
    ],
)
def test_bad_requests_are_refused(options, cause):
    with pytest.raises(ll.InputError, match=cause):
        sample(lambda x: np.full(x.shape[1], np.nan), START[:1], **options)
