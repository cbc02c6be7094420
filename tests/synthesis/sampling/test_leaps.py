import numpy as np
import pytest
from scipy import special, stats

from laev_lite.synthesis.sampling import run_until_converged
from laev_lite.synthesis.sampling.curvature import fit_by_curvature
from laev_lite.synthesis.sampling.leaps import leaping_sweeps
from laev_lite.synthesis.sampling.metropolis import Walkers
from laev_lite.synthesis.sampling.mixture import Mixture


def leaps_over(log_density, dimensions, report=np.asarray, seed=1):
    generator = np.random.default_rng(seed)
    with np.errstate(all="ignore"):
        walkers = Walkers(log_density, generator.normal(0, 5, (dimensions, 512)), 512, generator)
        walkers.anneal()
        return leaping_sweeps(walkers, report, 4000)


def test_leaps_give_the_exact_marginals_of_a_skewed_and_correlated_density():
    def log_density(points):
        log_gamma, log_odds, follower = points
        beta = 2 * special.log_expit(log_odds) + 30 * special.log_expit(-log_odds)
        return 3 * log_gamma - np.exp(log_gamma) + beta - ((follower - log_gamma) / 0.8) ** 2 / 2

    def report(x):
        return np.array([np.exp(x[0]), special.expit(x[1]), x[2] - x[0]])

    sweeps = leaps_over(log_density, 3, report)
    samples = run_until_converged(sweeps, list("abc"), 100_000, nearly_independent=True)
    exact = stats.gamma(3), stats.beta(2, 30), stats.norm(0, 0.8)
    for draws, marginal in zip(samples.draws, exact, strict=True):
        assert stats.kstest(draws, marginal.cdf).statistic < 0.006
        assert np.mean(draws < marginal.ppf(0.005)) == pytest.approx(0.005, abs=0.001)
    assert samples.effective_draws > 0.8 * samples.draws.shape[1]


def test_leaps_never_land_on_an_impossible_point():
    sweeps = leaps_over(lambda x: np.where(x[0] > -1, -(x[0] ** 2) / 2, np.nan), 1)
    (draws,) = run_until_converged(sweeps, ["x"], 4000, nearly_independent=True).draws
    assert draws.min() > -1
    assert stats.kstest(draws, stats.truncnorm(-1, np.inf).cdf).statistic < 0.03


def two_modes(x):
    return np.logaddexp(-8 * ((x - 4) ** 2).sum(0), np.log(9) - 8 * ((x + 4) ** 2).sum(0))


def funnel(x):
    return -((x[0] / 2) ** 2 + ((x[1:] * np.exp(-x[0])) ** 2).sum(0)) / 2 - 3 * x[0]


def ridge(x):
    return -(x[0] ** 2 + ((x[1] - x[0] ** 2) / 0.1) ** 2) / 2


@pytest.mark.parametrize(("log_density", "dimensions"), [(two_modes, 2), (funnel, 4), (ridge, 2)])
def test_a_shape_that_one_proposal_cannot_match_is_left_to_single_steps(log_density, dimensions):
    assert all(leaps_over(log_density, dimensions, seed=seed) is None for seed in range(5))


def test_thirty_correlated_dimensions_are_matched_by_their_curvature():
    # A random walk: the kth coordinate has variance k, and each step has variance 1.
    sweeps = leaps_over(lambda x: -(np.diff(x, axis=0, prepend=0) ** 2).sum(0) / 2, 30)
    names = list(map(str, range(30)))
    draws = run_until_converged(sweeps, names, 4000, nearly_independent=True).draws
    assert draws.var(axis=1) == pytest.approx(np.arange(1, 31), rel=0.08)
    assert np.diff(draws, axis=0).var(axis=1) == pytest.approx(1, rel=0.08)


def test_curvature_gives_a_normal_exactly_and_nothing_for_a_valley_or_a_wall():
    mean, cov = np.array([3.0, -40.0]), np.array([[4, 0.19], [0.19, 0.01]])
    start = Mixture(np.ones(1), np.zeros((1, 2, 1)), np.eye(2)[None])
    fitted = fit_by_curvature(lambda x: stats.multivariate_normal(mean, cov).logpdf(x.T), start)
    assert fitted.means.ravel() == pytest.approx(mean)
    assert fitted.roots[0] @ fitted.roots[0].T == pytest.approx(cov)
    assert fit_by_curvature(lambda x: x[0] ** 2 - x[1] ** 2, start) is None
    assert fit_by_curvature(lambda x: np.where(x[0] > 0, -np.inf, 0), start) is None
