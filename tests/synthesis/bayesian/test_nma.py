import pickle

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import laev_lite as ll
from laev_lite.synthesis.bayesian import sampled_model
from laev_lite.synthesis.priors import HalfNormal, LogNormal, Normal, Uniform

SMOKING, DIABETES = ll.load_trials("smoking"), ll.load_trials("diabetes")
CLASSES = {
    "No contact": "None",
    "Self-help": "Self-help",
    "Individual counselling": "Counselling",
    "Group counselling": "Counselling",
}


@pytest.fixture(scope="module")
def fit():
    return ll.bayesian_nma(SMOKING, "OR")


def assert_same_effects(fit, other, reference):
    ours, theirs = (
        fit.relative(reference).drop(reference),
        other.relative(reference).drop(reference),
    )
    assert ((ours["mean"] - theirs["mean"]).abs() < 0.06 * theirs["sd"]).all()
    assert ours["sd"].tolist() == pytest.approx(theirs["sd"].tolist(), rel=0.05)


def test_the_fit_shows_its_priors_and_diagnostics(fit):
    assert "effects Normal(mean=0, sd=3); tau HalfNormal(sd=0.5)" in repr(fit)
    assert "Converged" in fit._repr_html_()
    assert list(fit.diagnostics.index) == ["Group counselling", "No contact", "Self-help", "tau"]
    assert repr(pickle.loads(pickle.dumps(fit))) == repr(fit)


def test_smoking_fits_as_in_tsd_4():
    fit = ll.bayesian_nma(SMOKING, "OR", priors="tsd")
    check = fit.unrelated_mean_effects()
    assert (fit.residual_deviance, fit.p_d, fit.dic) == pytest.approx((54, 45, 99), abs=1)
    assert (check.residual_deviance, check.dic) == pytest.approx((53.4, 99.5), abs=1)
    assert fit.data_points == len(check.deviances()) == 50
    assert len(check.comparisons()) == 6
    assert "no sign of inconsistency" in repr(check)


def test_a_made_up_conflict_is_detected():
    rows = [(i, a, b, 1.0, 0.1) for i, (a, b) in enumerate(["BA", "CB", "AC"])]
    table = pd.DataFrame(rows, columns=["study", "treatment1", "treatment2", "effect", "se"])
    fit = ll.bayesian_nma(ll.read_trials(table), "MD", False, priors="tsd")
    check = fit.unrelated_mean_effects()
    assert check.comparisons()["mean"].abs().tolist() == pytest.approx([1, 1, 1], abs=0.01)
    # Consistency puts all three at zero, ten SEs from their data, and has two parameters.
    assert check.models()["residual_deviance"].tolist() == pytest.approx([302, 3], abs=0.3)
    assert "suggests inconsistency" in repr(check)


def test_a_seed_repeats_and_more_draws_can_be_asked_for(fit):
    assert ll.bayesian_nma(SMOKING, "OR").draws.equals(fit.draws)
    longer = ll.bayesian_nma(DIABETES, "MD", False, seed=None, effective_draws=20_000)
    assert longer.diagnostics["ess"].min() >= 20_000


def test_predictive_effects_add_the_variance_between_trials(fit):
    mean, new = (fit.relative("No contact", p)["sd"].drop("No contact") for p in (False, True))
    expected = np.sqrt(mean**2 + np.mean(fit.tau_draws**2))
    assert new.tolist() == pytest.approx(expected.tolist(), rel=0.04)


@pytest.mark.parametrize("factor", [1000, 1e-6])
def test_units_change_nothing(factor):
    arms = DIABETES.arms[["study", "treatment", "mean", "se"]]
    scaled = arms.assign(mean=arms["mean"] * factor, se=arms["se"] * factor)
    fits = [ll.bayesian_nma(ll.read_trials(table), "MD") for table in (arms, scaled)]
    assert np.allclose(np.sort(fits[1].draws / factor, 0), np.sort(fits[0].draws, 0), atol=1e-5)
    assert fits[1].dic == pytest.approx(fits[0].dic, abs=1e-3)


def test_by_default_each_treatment_is_normal_against_the_average_of_the_others():
    # Made up: SEs so large that only the prior is left.
    rows = [(i, name, "A", -0.1, 1e3) for i, name in enumerate("BCD")]
    table = pd.DataFrame(rows, columns=["study", "treatment1", "treatment2", "effect", "se"])
    for measure, sd in ("OR", 3), ("SMD", 3), ("IRR", 2):
        draws = ll.bayesian_nma(ll.read_trials(table), measure, False).draws
        against_others = draws - (draws.sum(axis=1).to_numpy()[:, None] - draws) / 3
        assert against_others.std().tolist() == pytest.approx([sd] * 4, rel=0.04)


def test_normal_data_at_a_known_tau_give_least_squares():
    biased = DIABETES.with_bias(Normal(-0.3, 0.4), studies=DIABETES.studies[:1], against="placebo")
    for measure in ("MD", "SMD"):
        fit = ll.bayesian_nma(biased, measure, priors="tsd", tau_prior=Uniform(0.299, 0.301))
        assert_same_effects(fit, ll.frequentist_nma(biased, measure, tau=0.3), "placebo")


def test_a_bias_in_large_counts_acts_as_in_least_squares():
    arms = SMOKING.arms.assign(events=3000 + 200 * SMOKING.treatment_index, n=10_000)
    trials = ll.read_trials(arms)
    chosen = arms["study"][arms["treatment"] == "No contact"]
    biased = trials.with_bias(Normal(0.4, 0.3), studies=chosen, against="No contact")
    fit = ll.bayesian_nma(biased, "OR", False)
    assert_same_effects(fit, ll.frequentist_nma(biased, "OR", False), "No contact")
    assert "Adjusted for a bias" in repr(fit.effects("No contact", True))


@pytest.mark.parametrize("prior", [Uniform(0.1, 2), HalfNormal(0.5), LogNormal(-1.28, 0.87)])
def test_one_trial_leaves_tau_at_its_prior_and_says_so(prior):
    fit = ll.bayesian_nma(DIABETES.without(*DIABETES.studies[1:]), "MD", tau_prior=prior)
    points = prior.quantile(np.array([0.05, 0.5, 0.95]))
    assert np.mean(fit.tau_draws[:, None] < points, 0) == pytest.approx(
        [0.05, 0.5, 0.95], abs=0.025
    )
    assert f"its prior, {prior}." in repr(fit)


def test_a_class_with_no_spread_is_one_treatment():
    fit = ll.bayesian_nma(SMOKING, "OR", classes=CLASSES, class_sd_prior=HalfNormal(1e-3))
    lumped = SMOKING.arms.assign(treatment=SMOKING.arms["treatment"].map(CLASSES))
    by_class = fit.by_class()
    assert by_class.treatments == ("Counselling", "None", "Self-help")
    assert_same_effects(by_class, ll.bayesian_nma(ll.read_trials(lumped), "OR"), "None")
    decision = ll.recommend(by_class.effects("None", True), mcid=0.1)
    assert decision.ev == ["Counselling"]
    assert "class means" in repr(decision)
    assert "Each class minus Counselling" in repr(by_class)


def test_listed_classes_share_an_sd():
    classes = dict(zip(DIABETES.treatments, "aabbccdefg", strict=True))
    fit = ll.bayesian_nma(
        DIABETES, "MD", False, classes=classes, class_sd=[["a", "c"]], effective_draws=100
    )
    assert list(fit.diagnostics.index[-2:]) == ["class SD: a, c", "class SD: b"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"measure": "RR"}, "needs measure='OR' or 'HR'"),
        ({"measure": None}, "needs measure='OR' or 'HR'"),
        ({"tau_prior": Normal(0, 1)}, "never negative"),
        ({"tau_prior": 0.5}, "never negative"),
        ({"tau_prior": Uniform(0, 1e9)}, "narrower prior"),
        ({"tau_prior": HalfNormal(1), "random_effects": False}, "needs random_effects"),
        ({"effect_prior": Uniform(0, 1)}, "must be ll.priors.Normal"),
        ({"effect_prior": Normal(0, 1e9)}, "SD of effect_prior"),
        ({"reference": "Nothing"}, "Unknown reference"),
        ({"classes": {"No contact": "None"}}, "no class for 'Group counselling'"),
        ({"classes": {"Counselling": ["Group counselling"]}}, "one class for a treatment"),
        ({"classes": CLASSES, "class_sd": [["Drugs"]]}, "Unknown class 'Drugs'"),
        ({"classes": CLASSES, "class_sd": "shared"}, "class_sd must be"),
        ({"class_sd": "separate"}, "need classes="),
        ({"priors": "flat"}, "Unknown priors 'flat'"),
        ({"tau_prior": ll.priors.rhodes()}, "does not suit a log odds ratio"),
        ({"random_effects": "fixed"}, "True or False, not 'fixed'"),
        ({"slope_prior": Normal(0, 1)}, "needs covariate="),
        ({"effective_draws": 10**6}, "600,000"),
    ],
)
def test_bad_options_are_refused_with_the_cause(options, cause):
    with pytest.raises(ll.InputError, match=cause):
        ll.bayesian_nma(SMOKING, **({"measure": "OR"} | options))


def test_disconnected_and_oversized_networks_are_refused():
    def chain(pairs):
        rows = [(i, name, 5, 50) for i, pair in enumerate(pairs) for name in pair]
        return ll.read_trials(pd.DataFrame(rows, columns=["study", "treatment", "events", "n"]))

    with pytest.raises(ll.InputError, match="disconnected"):
        ll.bayesian_nma(chain(["AB", "CD"]), "OR")
    with pytest.raises(ll.InputError, match="limited to 200"):
        ll.bayesian_nma(chain([("A", f"T{i}") for i in range(200)]), "OR")


def test_a_fit_takes_one_thread_and_gives_the_others_back(monkeypatch):
    def threads():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    def watched(*arguments):
        during.update(threads())
        return sampler(*arguments)

    during, sampler = set(), sampled_model.normal_posterior
    monkeypatch.setattr(sampled_model, "normal_posterior", watched)
    with threadpool_limits(2, "blas"):
        if threads() != {2}:
            pytest.skip("This NumPy's threads cannot be set.")
        ll.bayesian_nma(DIABETES, "MD")
        assert (during, threads()) == ({1}, {2})
