"""Each design's posterior against a conjugate result, or against brute force on a grid."""

import numpy as np
import pytest
from scipy import special, stats

from laev_lite.synthesis import cpm
from laev_lite.synthesis.priors import Beta, Gamma, HalfNormal, Normal, Uniform

LOG_ODDS = np.linspace(-7, 5, 601)[:, None]


def assert_matches(posterior, name, mean, sd):
    assert posterior.mean[name] == pytest.approx(mean, abs=0.07 * sd)
    assert posterior.sd[name] == pytest.approx(sd, rel=0.06)


def moments(grid, weights):
    mean = np.average(grid, weights=weights)
    return mean, np.average((grid - mean) ** 2, weights=weights) ** 0.5


def test_proportions_rates_and_weights_are_conjugate():
    posterior = cpm.synthesise(
        {"p": Beta(2, 3), "none": Beta(1, 1), "half": Beta(1, 1), "rate": Gamma(2, 10)},
        [
            cpm.Proportion(7, 40, of="p"),
            cpm.Proportion(40, 40, of="p", weight=0),
            cpm.Proportion(0, 20, of="none"),
            cpm.Proportion(10, 40, of="half", weight=0.5),
            cpm.Rate(9, 150.5, of="rate"),
            cpm.Rate(6, 100, of=lambda rate: 2 * rate, weight=0.5),
        ],
    )
    exact = {
        "p": stats.beta(9, 36),
        "none": stats.beta(1, 21),
        "half": stats.beta(6, 16),
        "rate": stats.gamma(14, scale=1 / 260.5),
    }
    for name, distribution in exact.items():
        assert_matches(posterior, name, distribution.mean(), distribution.std())
    assert posterior.diagnostics["ess"].min() >= 4000
    assert posterior.diagnostics["rhat"].max() <= 1.01


@pytest.mark.parametrize(
    ("study", "treated_risk", "reach"),
    [
        (cpm.Prospective((4, 40), (11, 42)), lambda p, x: special.expit(special.logit(p) + x), 5),
        (cpm.Prospective((4, 40), (11, 42), measure="RR"), lambda p, x: p * np.exp(x), 5),
        (cpm.Prospective((4, 40), (11, 42), measure="RD"), lambda p, x: p + x, 1),
        (
            cpm.Prospective((4, 40), (11, 42), measure="HR"),
            lambda p, x: 1 - (1 - p) ** np.exp(x),
            5,
        ),
        (cpm.CaseControl((4, 40), (11, 42)), lambda p, x: special.expit(special.logit(p) + x), 5),
    ],
    ids=["OR", "RR", "RD", "HR", "case-control"],
)
def test_two_groups_with_their_own_baseline(study, treated_risk, reach):
    effect, control = np.linspace(-reach, reach, 401), special.expit(LOG_ODDS)
    joint = stats.binom.pmf(4, 40, treated_risk(control, effect)) * stats.binom.pmf(11, 42, control)
    joint *= stats.norm.pdf(LOG_ODDS, 0, 10) * stats.norm.pdf(effect, 0, 100)
    posterior = cpm.synthesise({"effect": Normal(0, 100)}, [study])
    assert_matches(posterior, "effect", *moments(effect, np.nansum(joint, axis=0)))


def test_a_cross_sectional_study_is_a_multinomial():
    # These priors make the four cells Dirichlet(1, 1, 1, 1).
    posterior = cpm.synthesise(
        {
            "share": Beta(2, 2),
            "p1": Beta(1, 1),
            "p0": Beta(1, 1),
            "exposed_cases": lambda share, p1: share * p1,
            "unexposed_cases": lambda share, p0: (1 - share) * p0,
        },
        [cpm.CrossSectional((12, 30), (9, 70), of=("p1", "p0"), exposed_share="share")],
    )
    cells = stats.dirichlet([13, 19, 10, 62])
    assert_matches(posterior, "exposed_cases", cells.mean()[0], cells.var()[0] ** 0.5)
    assert_matches(posterior, "unexposed_cases", cells.mean()[2], cells.var()[2] ** 0.5)


def test_a_named_baseline_is_shared_with_other_evidence():
    posterior = cpm.synthesise(
        {"risk": Beta(1, 1), "log_rr": float(np.log(0.5))},
        [
            cpm.Prospective((0, 1), (20, 50), of="log_rr", measure="RR", baseline="risk"),
            cpm.Proportion(30, 100, of="risk"),
        ],
    )
    risk = np.linspace(0, 1, 1001)
    assert_matches(posterior, "risk", *moments(risk, risk**50 * (1 - risk) ** 100 * (1 - risk / 2)))


def test_dirichlet_shares():
    posterior = cpm.synthesise(
        {("a", "b", "c"): cpm.Dirichlet(1, 2, 3)},
        [cpm.Proportion(5, 30, of="a"), cpm.Proportion(15, 25, of=lambda b, c: b / (b + c))],
    )
    shares = stats.dirichlet([6, 17, 13])
    for name, mean, variance in zip("abc", shares.mean(), shares.var(), strict=True):
        assert_matches(posterior, name, mean, variance**0.5)
    assert list(posterior.draws) == ["a", "b", "c"]
    np.testing.assert_allclose(posterior.draws.sum(axis=1), 1)


def test_random_study_effects_on_counts_against_quadrature():
    counts = [(0, 25), (12, 60), (90, 300), (20, 45)]
    centre, tau = np.linspace(-5, 3, 161), np.linspace(0.01, 3, 150)[:, None]
    joint = stats.norm.pdf(centre, 0, 2) * stats.halfnorm.pdf(tau, scale=0.7)
    noise = np.linspace(-5, 5, 201)
    risks = special.expit(centre[:, None] + tau[..., None] * noise)
    for events, n in counts:
        joint = joint * ((risks**events * (1 - risks) ** (n - events)) @ stats.norm.pdf(noise))
    posterior = cpm.synthesise(
        {"centre": Normal(0, 2), "tau": HalfNormal(0.7), "p": lambda centre: special.expit(centre)},
        [cpm.Proportion(*pair, of="p", between_study_sd="tau") for pair in counts],
    )
    assert_matches(posterior, "centre", *moments(centre, joint.sum(axis=0)))
    assert_matches(posterior, "tau", *moments(tau.ravel(), joint.sum(axis=1)))


def test_an_uncertain_bias_is_integrated_over():
    bias = cpm.OutcomeError(sensitivity=Uniform(0.6, 0.9))
    posterior = cpm.synthesise({"p": Beta(1, 1)}, [cpm.Proportion(60, 200, bias=bias, name="A")])
    risk, sensitivity = np.linspace(0, 1, 501), np.linspace(0.6, 0.9, 301)[:, None]
    joint = stats.binom.pmf(60, 200, risk * sensitivity)
    assert_matches(posterior, "p", *moments(risk, joint.sum(axis=0)))
    name = "A: sensitivity of OutcomeError"
    assert_matches(posterior, name, *moments(sensitivity.ravel(), joint.sum(axis=1)))
