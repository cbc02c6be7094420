"""The claims in lesson 04, against the LaEV paper, quadrature and metafor."""

import itertools
import json
import math
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import integrate, special

import laev_lite as ll
from laev_lite.lessons import loss_adjusted_expected_value as lesson
from laev_lite.lessons.loss_adjusted_expected_value.stage_one import sd_at_which
from tests.lessons.driving import at_each_end, readout

USUAL = "Usual care"


def loss(mean, sd):
    """E[max(0, -X)] by quadrature, with no use of the closed form."""
    if sd == 0:
        return max(0, -mean)
    top = np.clip(-mean / sd, -9, 9)
    area, _ = integrate.quad(lambda z: -(mean + sd * z) * math.exp(-z * z / 2), -9, top)
    return area / math.sqrt(2 * math.pi)


def numbers(sentence):
    return [float(each) for each in re.findall(r"-?\d+\.\d+", sentence)]


def shown(expected):
    return pytest.approx(expected, abs=0.00501)


@pytest.fixture(scope="module")
def explorers():
    return {
        name: getattr(lesson, f"{name}_explorer")()
        for name in ("stage_one", "stage_two", "both_stages")
    }


def test_the_case_to_do_in_your_head():
    draws = {"Y": np.tile([-3, 1, 2, 4], 500)}
    effects = ll.Effects.from_draws(pd.DataFrame(draws), reference=USUAL, higher_is_better=True)
    assert ll.rank(effects).loc["Y", ["ev", "laev"]].tolist() == [1, 0.25]
    assert np.maximum(0, draws["Y"]).mean() == 1.75


def test_the_shaded_area_is_the_expected_loss(explorers):
    explorer = explorers["stage_one"]

    def shaded_area(axes):
        explorer.draw(axes, mean=1, sd=2)
        x, y = axes[1].collections[0].get_paths()[0].vertices.T
        return abs(np.trapezoid(y, x))

    _, area = explorer.backdrop.with_marks(shaded_area)
    assert area == pytest.approx(loss(1, 2), abs=5e-4)
    assert (round(area, 2), round(special.ndtr(-1 / 2), 2)) == (0.40, 0.31)


def test_illustration_1():
    half, none = sd_at_which(0.5, mean=1), sd_at_which(0, mean=1)
    assert (round(half, 1), round(none, 1)) == (2.3, 3.6)
    assert [loss(1, half), loss(1, none)] == pytest.approx([0.5, 1])
    assert round(1 / special.ndtri(0.975), 2) == 0.51
    assert round(1 - loss(1, 1), 2) == 0.92


def test_stage_one_at_each_end(explorers):
    for values, (sums, chance) in at_each_end(explorers["stage_one"]):
        mean, sd = values["mean"], values["sd"]
        assert numbers(sums) == shown([mean, loss(mean, sd), mean - loss(mean, sd)])
        assert ("passes" in sums) == (mean / sd >= 0.27603)
        assert numbers(chance) == [round(100 * special.ndtr(mean / sd), 1)]


def test_stage_one_things_to_try(explorers):
    explorer = explorers["stage_one"]
    assert numbers(readout(explorer, "Uncertain but safe")[0])[1] == 0.01
    assert numbers(readout(explorer, "Uncertain but safe", mean=0.5)[0])[1] == 0.38
    small, large = readout(explorer, mean=0.5, sd=1), readout(explorer, mean=2, sd=4)
    assert small[1] == large[1]
    assert numbers(large[0])[1] == shown(4 * loss(0.5, 1))
    assert "only just passes" in readout(explorer, "Paper: SD 3.6")[0]


def test_stage_two_at_each_end(explorers):
    for values, (sums, verdicts) in at_each_end(explorers["stage_two"]):
        a, b, mcid, gap = values["sd_a"], values["sd_b"], values["mcid"], 4 - values["mean_b"]
        sd = math.sqrt(a**2 + b**2 - 2 * values["correlation"] * a * b)
        penalty = loss(mcid - gap, sd)
        assert numbers(sums) == shown([sd, gap, penalty, gap + penalty, mcid])
        ev, laev = ("A and B" if each <= mcid else "A" for each in (gap, gap + penalty))
        assert verdicts == f"EV recommends {ev}. LaEV recommends {laev}."


@pytest.mark.parametrize(
    ("preset", "values", "ev", "laev"),
    [
        ("Reset", {"correlation": 0.65}, "A and B", "A"),
        ("Reset", {"correlation": 0.7}, "A and B", "A and B"),
        ("Compared head to head", {}, "A and B", "A and B"),
        ("B precise, A uncertain", {}, "A and B", "A"),
        ("Reset", {"mcid": 0.65}, "A", "A"),
        ("Reset", {"mcid": 0.7}, "A and B", "A"),
        ("Reset", {"mcid": 1.15}, "A and B", "A"),
        ("Reset", {"mcid": 1.2}, "A and B", "A and B"),
    ],
)
def test_stage_two_things_to_try(explorers, preset, values, ev, laev):
    verdicts = readout(explorers["stage_two"], preset, **values)[1]
    assert verdicts == f"EV recommends {ev}. LaEV recommends {laev}."


def test_both_stages_at_each_end(explorers):
    for values, (_, table) in at_each_end(explorers["both_stages"]):
        mean, sd = ([values[f"{kind}_{name}"] for name in "abc"] + [0] for kind in ("mean", "sd"))
        laev = [m - loss(m, s) for m, s in zip(mean, sd, strict=True)]
        best = np.argmax(laev)
        gaps = mean[best] - np.array(mean)
        gap_sds = np.hypot(sd, sd[best]) * (np.arange(4) != best)
        laev_gaps = [g + loss(values["mcid"] - g, s) for g, s in zip(gaps, gap_sds, strict=True)]
        expected = np.array([mean, max(mean) - np.array(mean), laev, laev_gaps])
        assert table.astype(float).to_numpy() == shown(expected)


@pytest.mark.parametrize(
    ("preset", "values", "ev", "laev"),
    [
        ("Reset", {}, "A", "B and C"),
        ("Reset", {"sd_a": 9.1}, "A", "B and C"),
        ("Reset", {"sd_a": 9.0}, "A", "B, C and A"),
        ("Reset", {"sd_a": 8.3}, "A", "B, A and C"),
        ("Reset", {"sd_a": 8.2}, "A", "A"),
        ("The usual case", {}, "A, B and C", "A and B"),
        ("Nothing is convincing", {}, "A and B", USUAL),
    ],
)
def test_both_stages_things_to_try(explorers, preset, values, ev, laev):
    sentence = readout(explorers["both_stages"], preset, **values)[0]
    assert re.findall(r"recommends (.*?) \(", sentence) == [ev, laev]


def test_illustration_2(explorers):
    table = readout(explorers["both_stages"], "Paper: Illustration 2")[1]
    assert table.loc["LaEV", ["C", "B", "A"]].tolist() == ["2.99", "1.99", "1.00"]


@pytest.mark.parametrize(
    ("name", "held"),
    [
        ("stage_one", {}),
        ("stage_two", {"mcid": 0}),
        ("both_stages", {"mean_c": 0, "sd_c": 3, "mcid": 0}),
    ],
)
def test_no_corner_of_the_sliders_pushes_a_marker_out_of_sight(explorers, name, held):
    explorer = explorers[name]
    axes = explorer.make_backdrop(Figure())
    ends = {key: (it.min, it.max) for key, it in explorer.controls.items() if key not in held}
    for corner in itertools.product(*ends.values()):
        explorer.draw(axes, **held, **dict(zip(ends, corner, strict=True)))
    for ax in axes:
        points = np.vstack([[ax.viewLim.p0], *(m.get_xydata() for m in ax.lines if is_marker(m))])
        assert all(ax.viewLim.contains(*point) for point in points)


def is_marker(line):
    return line.get_marker() != "None"


def test_mcids_as_thresholds():
    means, sds = {"Placebo": 0, "Best": 0.317}, {"Placebo": 0, "Best": 0}
    effects = ll.Effects.independent(
        means, sds, reference="Placebo", higher_is_better=True, measure="RD", baseline=0.1
    )
    odds = 0.417 / 0.583 / 1.5
    assert round(ll.RiskRatio(1.5).threshold(effects, "Best"), 3) == 0.139
    assert ll.OddsRatio(1.5).threshold(effects, "Best") == pytest.approx(0.417 - odds / (1 + odds))
    assert odds / (1 + odds) == pytest.approx(0.417 / (0.417 + 0.583 * 1.5))


@pytest.mark.parametrize(("sd", "laev"), [(0.5, ["New", USUAL]), (1.8, ["New"]), (3.0, [USUAL])])
def test_the_reference_as_a_candidate(sd, laev):
    effects = ll.Effects.independent(
        {USUAL: 0, "New": 0.6}, {USUAL: 0, "New": sd}, reference=USUAL, higher_is_better=True
    )
    decision = ll.recommend(effects, mcid=1)
    assert (decision.ev, decision.laev) == (["New", USUAL], laev)


def test_the_diabetes_network(peers):
    trials = ll.load_trials("diabetes")
    fit = ll.frequentist_nma(trials, measure="MD")
    effects = fit.effects(reference="placebo", higher_is_better=False)
    table = ll.recommend(effects, mcid=0.3).table.drop("placebo")
    assert (len(trials.studies), len(table)) == (26, 9)
    assert (table["laev"] > 0).all() and (table["loss"] < 0.01).all()

    metafor = json.loads((peers / "diabetes.metafor_reml.json").read_text(encoding="utf-8"))
    gap = metafor["mean"]["miglitol"] - metafor["mean"]["rosiglitazone"]
    laev_gap = gap + loss(0.3 - gap, fit.relative("rosiglitazone").loc["miglitol", "sd"])
    assert (round(gap, 2), round(laev_gap, 2)) == (0.28, 0.38)
    assert table.loc["miglitol", ["ev_gap", "laev_gap"]].tolist() == shown([gap, laev_gap])


@pytest.mark.parametrize("sd", [0.01, 1, 50])
def test_the_0_276_rule_at_any_scale(sd):
    assert 0.2755 * sd < loss(0.2755 * sd, sd) and loss(0.2765 * sd, sd) < 0.2765 * sd
    assert round(special.ndtr(0.276), 2) == 0.61


def test_a_hundred_gambles():
    assert loss(1, 4) > 1
    assert round(special.ndtr(100 / math.sqrt(100 * 4**2)), 2) == 0.99


@pytest.mark.parametrize(
    ("exercise", "right", "wrong", "reply"),
    [
        (lesson.loss_by_hand, 1, -0.5, "all five"),
        (lesson.largest_sd, 18.1, 2.55, "95% interval"),
        (lesson.threshold_for_a_harm, 0.02, 0.016, "for a benefit"),
    ],
)
def test_exercises(exercise, right, wrong, reply):
    assert exercise.check(right).correct
    assert reply in exercise.check(wrong).message
