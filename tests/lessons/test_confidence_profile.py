"""The claims in lesson 01, against the published example and Bayes' formula on a grid."""

import itertools
import math
import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import special

import laev_lite as ll
from laev_lite.lessons import confidence_profile as lesson
from laev_lite.lessons.confidence_profile.example import deaths_avoided, posterior_with
from tests.lessons.driving import at_each_end, readout

TRUTH = np.linspace(-3, 3, 12001)
RATIO, DEATHS, WEIGHT = "Odds ratio (95% interval)", "Deaths avoided per 1,000", "Registry's weight"


def on_a_grid(*curves):
    """The mean and SD of a product of normal curves, each given by its centre and precision."""
    log_product = -sum(precision * (TRUTH - centre) ** 2 for centre, precision in curves) / 2
    weights = special.softmax(log_product)
    mean = weights @ TRUTH
    return mean, math.sqrt(weights @ (TRUTH - mean) ** 2)


def avoided(log_odds_ratio, risk=0.2):
    odds = risk / (1 - risk) * np.exp(log_odds_ratio)
    return 1000 * (risk - odds / (1 + odds))


def numbers(text):
    return [float(each) for each in re.findall(r"-?\d+\.?\d*", text.replace("1,000", ""))]


@pytest.fixture(scope="module")
def evidence():
    return lesson.evidence_explorer()


@pytest.fixture(scope="module")
def bias_map():
    return lesson.bias_map_explorer()


def test_the_worked_example(evidence):
    assert np.exp([-0.3, -0.5]).round(2).tolist() == [0.74, 0.61]
    assert (-0.1 + 0.15 * special.ndtri([0.025, 0.975])).round(2).tolist() == [-0.39, 0.19]
    posterior = posterior_with()
    trial, registry = posterior.items
    assert (round(registry.value, 2), round(registry.se, 3)) == (-0.40, 0.180)
    precisions = np.array([trial.se, registry.se, posterior.sd]) ** -2
    assert precisions.round(2).tolist() == [44.44, 30.77, 75.21]
    assert (round(posterior.mean, 3), round(posterior.sd, 3)) == (-0.341, 0.115)

    table, consistency = readout(evidence)
    assert table[RATIO].tolist() == ["0.645 (0.548 to 0.759)", "0.711 (0.567 to 0.891)"]
    assert [numbers(cell)[0] for cell in table[DEATHS]] == [61, 49]
    assert table[WEIGHT].tolist() == ["69%", "41%"]
    assert consistency.endswith("0.4 SEs apart. No conflict shows.")


def test_deaths_avoided_at_the_mean_and_on_average():
    posterior = posterior_with()
    assert round(0.2 - deaths_avoided(posterior.mean) / 1000, 3) == 0.151
    nodes, weights = np.polynomial.hermite_e.hermegauss(20)
    average = np.average(avoided(posterior.mean + posterior.sd * nodes), weights=weights)
    assert [deaths_avoided(posterior.mean), average] == pytest.approx([49.05, 48.46], abs=0.005)


def test_evidence_explorer_at_each_end(evidence):
    for v, (table, consistency) in at_each_end(evidence):
        others = (v["trial"], v["trial_se"] ** -2), (v["prior_mean"], v["prior_precision"])
        adjusted = v["registry"] - v["bias_mean"], 1 / (v["registry_se"] ** 2 + v["bias_sd"] ** 2)
        registries = (v["registry"], v["registry_se"] ** -2), adjusted
        for (_, row), registry in zip(table.iterrows(), registries, strict=True):
            mean, sd = on_a_grid(registry, *others)
            logs = mean + sd * np.array([0, -1.959964, 1.959964])
            deaths = avoided(logs, v["baseline"])[[0, 2, 1]]
            assert numbers(row[RATIO]) == pytest.approx(np.exp(logs), abs=0.00051)
            assert numbers(row[DEATHS]) == pytest.approx(deaths, abs=0.51)
            assert numbers(row[WEIGHT]) == pytest.approx([100 * registry[1] * sd**2], abs=0.51)
            chance = 100 * special.ndtr(-mean / sd)
            assert numbers(row["Chance of benefit"]) == pytest.approx([chance], abs=0.101)
        apart = abs(v["trial"] - adjusted[0]) / math.sqrt(v["trial_se"] ** 2 + 1 / adjusted[1])
        assert numbers(consistency)[0] == pytest.approx(apart, abs=0.051)
        assert ("They conflict" in consistency) == (apart > 1.96)


@pytest.mark.parametrize(
    ("preset", "values", "column", "expected"),
    [
        ("No bias", {"bias_mean": -0.3}, WEIGHT, 69),
        ("No bias", {"bias_sd": 0.5}, WEIGHT, 8),
        ("Sceptical prior", {}, DEATHS, 22),
        ("Sceptical prior", {}, WEIGHT, 18),
        ("Reset", {"baseline": 0.1}, DEATHS, 27),
        ("Reset", {"baseline": 0.1}, RATIO, 0.711),
        ("Huge registry", {}, WEIGHT, 50),
        ("Huge registry", {"bias_sd": 0.05}, WEIGHT, 90),
    ],
)
def test_evidence_things_to_try(evidence, preset, values, column, expected):
    table, _ = readout(evidence, preset, **values)
    assert numbers(table.loc["Adjusted", column])[0] == expected


def test_a_conflict_does_not_widen_the_posterior(evidence):
    table, consistency = readout(evidence, "Conflict")
    _, lower, upper = numbers(table.loc["Adjusted", RATIO])
    assert upper / lower == pytest.approx(0.891 / 0.567, abs=0.005)
    assert math.exp(-0.7) < lower < upper < math.exp(0.2)
    assert "They conflict" in consistency


def test_no_corner_of_the_sliders_pushes_an_interval_out_of_sight(evidence):
    axes = evidence.make_backdrop(Figure())
    for effect, prior_precision, bias_sd, registry_se in itertools.product(
        (-1, 1), (0, 200), (0, 0.5), (0.01, 0.25)
    ):
        centre = 0.2 if effect > 0 else -0.8
        evidence.draw(
            axes,
            **{"trial": centre, "registry": centre, "bias_mean": -0.3 * effect, "baseline": 0.3},
            **{"prior_mean": 0.5 * effect, "prior_precision": prior_precision, "trial_se": 0.25},
            **{"bias_sd": bias_sd, "registry_se": registry_se},
        )
    deaths = np.concatenate([line.get_ydata() for line in axes[2].lines])
    assert axes[2].get_ylim()[0] < deaths.min() and deaths.max() < axes[2].get_ylim()[1]


@pytest.mark.parametrize(("bias_sd", "weight"), [(0, 1), (0.05, 0.9), (0.15, 0.5), (0.3, 0.2)])
def test_the_ceiling_on_a_huge_registry(bias_sd, weight):
    huge = posterior_with(bias_sd=bias_sd, registry_se=0.1 / math.sqrt(1000))
    assert round(huge.items[1].weight, 2) == weight


def test_bias_map_at_each_end(bias_map):
    for v, (sentence,) in at_each_end(bias_map):
        registry = -0.5 - v["bias_mean"], 1 / (0.1**2 + v["bias_sd"] ** 2)
        mean, sd = on_a_grid((-0.3, 0.15**-2), registry)
        target = np.interp(-v["needed"], -avoided(TRUTH), TRUTH)
        chance = special.ndtr((target - mean) / sd)
        deaths, needed, percentage = numbers(sentence)
        assert (deaths, needed) == (round(avoided(mean)), v["needed"])
        assert percentage == pytest.approx(100 * chance, abs=0.101)
        assert ("not sure" in sentence) == (chance < v["certainty"])


@pytest.mark.parametrize(
    ("values", "sure"),
    [
        ({}, True),
        ({"bias_mean": -0.25}, True),
        ({"bias_mean": -0.26}, False),
        ({"bias_sd": 0.41}, True),
        ({"bias_sd": 0.42}, False),
        ({"needed": 29}, True),
        ({"needed": 30}, False),
    ],
)
def test_the_shaded_area_and_the_verdict_tip_together(bias_map, values, sure):
    assert ("not sure" not in readout(bias_map, **values)[0]) == sure

    def star_is_shaded(axes):
        bias_map.draw(axes, **bias_map.values)
        return axes[0].patches[-1].get_path().contains_point(axes[0].lines[-1].get_xydata()[0])

    assert bias_map.backdrop.with_marks(star_is_shaded)[1] != sure


def test_the_report(bias_map):
    assert round(numbers(readout(bias_map)[0])[2]) == 97
    assert round(avoided(-0.3)) == 44


def test_passive_smoking():
    studies = ll.load_table("passive_smoking")
    recalled = (studies["design"] == "case-control").to_numpy()
    assert (len(studies), recalled.sum()) == (37, 33)
    logs = np.log(studies[["or", "or.lb", "or.ub"]].to_numpy())
    y, se = logs[:, 0], (logs[:, 2] - logs[:, 1]) / 3.919928

    w = se**-2
    q = w @ (y - np.average(y, weights=w)) ** 2
    dersimonian_laird = math.sqrt((q - 36) / (w.sum() - w @ w / w.sum()))
    assert round(dersimonian_laird, 2) == 0.13

    def least_squares(bias_mean, bias_covariance):
        weights = np.linalg.inv(np.diag(se**2 + 0.13**2) + bias_covariance).sum(axis=0)
        mean = np.average(y - bias_mean * recalled, weights=weights)
        return mean, weights.sum() ** -0.5, weights[recalled].sum() / weights.sum()

    mean, sd, weight = least_squares(0, 0)
    assert np.exp(mean + sd * np.array([0, -1.96, 1.96])).round(2).tolist() == [1.24, 1.13, 1.36]
    assert round(weight, 2) == 0.84
    assert least_squares(0.1, 0.15**2 * np.diag(recalled))[1] < 1.15 * sd

    mean, sd, weight = least_squares(0.1, 0.15**2 * np.outer(recalled, recalled))
    assert (round(weight, 2), round(special.ndtr(mean / sd), 2)) == (0.36, 0.98)
    each = np.array([ll.Estimate(*pair, between_study_sd=0.13) for pair in zip(y, se, strict=True)])
    pooled = ll.combine(each[recalled])
    once = ll.Estimate(pooled.mean, pooled.sd, bias=ll.AdditiveBias(0.1, 0.15))
    shared = ll.combine([*each[~recalled], once])
    assert [shared.mean, shared.sd] == pytest.approx([mean, sd])


@pytest.mark.parametrize(
    ("exercise", "right", "wrong", "reply"),
    [
        (lesson.adjusted_se, 0.2, 0.28, "variances"),
        (lesson.largest_weight, 0.69, 1, "not doubt about the bias"),
        (lesson.lower_risk, 14, 14.44, "risk ratio"),
    ],
)
def test_exercises(exercise, right, wrong, reply):
    assert exercise.check(right).correct
    assert reply in exercise.check(wrong).message
