"""The claims in lesson 02's prose, and its explorers against weighted draws from the priors."""

import re

import numpy as np
import pytest
from scipy import special, stats

from laev_lite.lessons import chains_of_evidence as lesson
from laev_lite.lessons.chains_of_evidence import chain
from laev_lite.lessons.chains_of_evidence.conflict import LARGE_TAU, SMALL_TAU


def numbers(text):
    return [float(x) for x in re.findall(r"-?\d+\.?\d*", text.replace("1,000", ""))]


def weighted_summary(values, weights):
    limits = np.quantile(values, [0.025, 0.975], weights=weights, method="inverted_cdf")
    return [np.average(values, weights=weights), *limits]


def lives_by_importance(survivors):
    """Conjugate draws for the links, widened so that they reach a trial in conflict."""
    rng, log_weight, links = np.random.default_rng(1), 0.0, []
    for events, n in [(130, 200), (40, 200), (372, 400), (320, 400)]:
        links.append(rng.beta(events / 6 + 1, (n - events) / 6 + 1, 400_000))
        log_weight += 5 / 6 * (events * np.log(links[-1]) + (n - events) * np.log1p(-links[-1]))
    drug, placebo = (r * links[2] + (1 - r) * links[3] for r in links[:2])
    for risk, count in [(drug, survivors), (placebo, 1650)]:
        log_weight += count * np.log(risk) + (2000 - count) * np.log1p(-risk)
    return weighted_summary(1000 * (drug - placebo), np.exp(log_weight - log_weight.max()))


@pytest.fixture(scope="module")
def chain_at():
    explorer = lesson.chain_explorer()

    def shown(survivors, tau_scale=0.0):
        verdict, table = explorer.set(survivors=survivors, tau_scale=tau_scale).picture.readout
        return verdict.startswith("Conflict"), *map(numbers, table.iloc[:, 0])

    return shown


@pytest.fixture(scope="module")
def bias_at():
    explorer = lesson.bias_explorer()

    def shown(flaw, size=1.0, doubt=0.0, patients=1000):
        readout = explorer.set(flaw=flaw, size=size, doubt=doubt, patients=patients).picture.readout
        return [numbers(sentence) for sentence in readout[1:]]

    return shown


def test_no_study_alone_excludes_an_odds_ratio_of_one():
    for a, b, c, d in [(30, 170, 40, 160), (45, 105, 114, 186), (33, 267, 105, 595)]:
        assert abs(np.log(a * d / (b * c))) < 1.96 * (1 / a + 1 / b + 1 / c + 1 / d) ** 0.5


@pytest.mark.parametrize(
    ("survivors", "conflict"), [(1650, True), (1770, False), (1830, True), (1900, True)]
)
def test_the_chain_explorer_from_end_to_end(chain_at, survivors, conflict):
    flagged, indirect, trial, together = chain_at(survivors)
    assert flagged == conflict
    assert indirect[0] == pytest.approx(1000 * 0.45 * 0.13, abs=2)
    assert trial[0] == (survivors - 1650) / 2
    assert together == pytest.approx(lives_by_importance(survivors), abs=2.5)
    assert together[2] - together[1] == pytest.approx(31, abs=3)


def test_the_check_passes_just_below_1820(chain_at):
    assert not chain_at(1810)[0]


def test_conflict_drags_survival_if_reperfused_beyond_its_cohort():
    assert stats.beta(373, 29).sf(chain.fit_chain(1880).mean["sR"]) < 0.005


def test_the_prior_for_tau_decides_the_verdict(chain_at):
    none, small, large = (chain_at(1880, scale) for scale in (0.0, SMALL_TAU, LARGE_TAU))
    assert [none[0], small[0], large[0]] == [True, True, False]
    assert large[3][0] == pytest.approx(60, abs=4)
    assert (large[3][2] - large[3][1]) / (none[3][2] - none[3][1]) == pytest.approx(3.2, abs=0.6)
    assert stats.halfnorm.ppf(0.95, scale=[SMALL_TAU, LARGE_TAU]).round(1).tolist() == [0.2, 0.8]


@pytest.mark.parametrize(
    ("survivors", "jags"), [(1770, [56.7, 30.2, 78.2]), (1880, [60.5, 2.9, 101.8])]
)
def test_large_random_effects_against_jags(chain_at, survivors, jags):
    # JAGS 4.3.2, 400,000 draws. The lower tail is long, so a quick run places it only roughly.
    mean, lower, upper = chain_at(survivors, LARGE_TAU)[3]
    assert [mean, upper] == pytest.approx(jags[::2], abs=4)
    assert lower == pytest.approx(jags[1], abs=10)


def test_the_model_report(chain_at):
    assert lives_by_importance(1770) == pytest.approx([58, 43, 74], abs=1)
    assert chain.fit_chain().consistency(effective_draws=500).flagged == []
    for scale in (SMALL_TAU, LARGE_TAU):
        mean, lower, upper = chain_at(1770, scale)[3]
        assert mean == pytest.approx(58, abs=3) and upper - lower > 31


def true_risks_by_hand(flaw):
    treated, control = 0.15, 0.20
    logit, expit = special.logit, special.expit
    return {
        "Crossover": np.linalg.solve([[0.85, 0.15], [0.15, 0.85]], [treated, control]),
        "Outcome error": ((treated - 0.05) / 0.95, (control - 0.05) / 0.95),
        "Patient selection": (expit(logit(treated) - np.log(0.75)), control),
        "Different technology": (control + (treated - control) / 0.7, control),
        "Longer follow-up": (1 - 0.85 ** (1 / 3), 1 - 0.8 ** (1 / 3)),
        "Additive": (expit(logit(treated) + 0.3), control),
        "Proportional": (expit((logit(treated) + logit(control)) / 2), control),
    }[flaw]


@pytest.mark.parametrize("flaw", lesson.bias_catalogue.FLAWS)
def test_each_flaw_at_both_ends_of_its_size(bias_at, flaw):
    face_value, untouched = bias_at(flaw, size=0, patients=5000)
    assert untouched == face_value
    treated, control = true_risks_by_hand(flaw)
    adjusted = bias_at(flaw, patients=5000)[1]
    odds_ratio = np.exp(special.logit(treated) - special.logit(control))
    assert adjusted[0] == pytest.approx(odds_ratio, abs=0.012)
    assert adjusted[3] == pytest.approx(1000 * (control - treated), abs=1.5)


def test_a_small_study_at_face_value(bias_at):
    se = (0.15 * 0.85 / 400 + 0.2 * 0.8 / 400) ** 0.5
    expected = 1000 * (0.05 + 1.96 * se * np.array([0, -1, 1]))
    assert bias_at("Additive", size=0, patients=400)[0][3:] == pytest.approx(expected, abs=5)


def test_doubt_widens_even_a_large_study(bias_at):
    sure, unsure = (bias_at("Additive", doubt=doubt, patients=5000)[1] for doubt in (0, 1))
    rng = np.random.default_rng(1)
    log_or = rng.normal(np.log(0.15 / 0.85 * 4), 0.053, 100_000) + rng.uniform(0, 0.6, 100_000)
    assert unsure[1:3] == pytest.approx(np.exp(np.quantile(log_or, [0.025, 0.975])), abs=0.025)
    assert unsure[2] - unsure[1] > 2.5 * (sure[2] - sure[1])


def test_the_exercises_know_the_usual_mistakes():
    assert "false alarms" in lesson.an_imperfect_register.check(0.15).message
    assert "placebo" in lesson.a_better_drug.check(104).message
    assert lesson.no_benefit_seen.check(lives_by_importance(1650)[0]).correct
    assert lesson.peace_restored.check("yes").correct is False
