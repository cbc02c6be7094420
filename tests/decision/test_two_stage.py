"""The EV and LaEV rules, against the LaEV paper and derivations by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, optimize, stats

import laev_lite as ll


def test_illustration_1_where_laev_halves_and_vanishes(independent):
    def laev(sd):
        return ll.recommend(independent(A=(1, sd)), 1).table.loc["A", "laev"]

    assert optimize.brentq(lambda sd: laev(sd) - 0.5, 1, 5) == pytest.approx(2.2919, abs=5e-5)
    assert optimize.brentq(laev, 1, 5) == pytest.approx(3.6228, abs=5e-5)


def test_illustration_2(independent):
    table = ll.rank(independent(C=(3, 1.5), B=(2, 1), A=(1, 1e-6)), mcid=0).drop("Ref")
    assert table["laev"].tolist() == pytest.approx([2.9873, 1.9915, 1.0], abs=5e-5)
    assert table["p_exceeds"].tolist() == pytest.approx([0.977, 0.977, 1], abs=5e-4)


@pytest.mark.parametrize(("z", "passes"), [(0.27602, False), (0.27604, True)])
def test_each_stage_is_passed_from_0_27603_standard_deviations(independent, z, passes):
    first = independent(A=(2 * z, 2))
    assert ("A" in ll.recommend(first, 10).laev) == passes
    assert first.gain("A").probability() == pytest.approx(0.6087, abs=1e-4)
    second = independent(Best=(50, 0), A=(49, 2))
    assert ("A" in ll.recommend(second, 1 + 2 * z).laev) == passes


def test_laev_recommends_more_than_ev_when_their_best_treatments_differ(independent):
    decision = ll.recommend(independent(A=(3, 10), B=(1, 0.1), C=(0.9, 0.1)), 0.5)
    assert (decision.ev, decision.laev) == (["A"], ["B", "C"])
    assert "EV's best treatment, A" in decision.explain_threshold()


@pytest.mark.parametrize("correlation", [-0.5, 0.0, 0.9])
def test_stage_2_loss_is_the_integral_over_the_correlated_gap(correlation):
    names = ["Ref", "A", "B"]
    cov = [[0, 0, 0], [0, 1, 2 * correlation], [0, 2 * correlation, 4]]
    effects = ll.Effects.normal(
        pd.Series([0, 6, 5.5], names),
        pd.DataFrame(cov, names, names).iloc[::-1],
        reference="Ref",
        higher_is_better=True,
    )
    gap = stats.norm(0.5, np.sqrt(5 - 4 * correlation))
    loss, _ = integrate.quad(lambda x: (x - 1) * gap.pdf(x), 1, np.inf)
    row = ll.recommend(effects, 1).table.loc["B"]
    assert (row["gap_loss"], row["laev_gap"]) == pytest.approx((loss, 0.5 + loss))


def test_draws_by_hand():
    draws = pd.DataFrame({"A": [4, 4, 0, 4], "B": [-2, 6, 2, 2]})
    effects = ll.Effects.from_draws(draws, reference="Ref", higher_is_better=True)
    decision = ll.recommend(effects, 2)
    row = decision.table.loc["B"]
    # A - B is 6, -2, -2, 2: only the first draw passes the threshold, by 4.
    assert row[["ev", "loss", "laev", "ev_gap", "gap_loss"]].tolist() == [2, 0.5, 1.5, 1, 1]
    assert decision.laev == ["A", "B"]


def test_the_reference_is_recommended_when_close_and_is_best_when_unbeaten(independent):
    assert ll.recommend(independent(A=(0.5, 0.01)), 1).laev == ["A", "Ref"]
    assert ll.recommend(independent(A=(1.5, 0.01)), 1).laev == ["A"]
    unbeaten = ll.recommend(independent(A=(-0.1, 0.01)), 1)
    assert unbeaten.ev == unbeaten.laev == ["Ref"]


def test_a_gap_equal_to_the_mcid_passes_despite_rounding(independent):
    assert ll.recommend(independent(A=(0.4, 0), B=(0.1, 0)), 0.3).ev == ["A", "B"]


def test_identical_treatments_get_the_same_verdict(independent):
    assert ll.recommend(independent(A=(3, 1), B=(3, 1)), 0.1).laev == ["A", "B"]


def test_only_the_decision_set_competes(independent):
    effects = independent(A=(9, 0.1), B=(0.5, 0.1), C=(-1, 0.1))
    assert ll.recommend(effects.among(["B", "C"]), 1).recommended["EV"] == ["B"]
    assert ll.recommend(effects.among(["B", "Ref"]), 1).ev == ["B", "Ref"]
    assert ll.recommend(effects.among(["C"]), 1).ev == ["Ref"]


def test_a_verdict_within_simulation_error_is_marked():
    noise = np.random.default_rng(1).standard_normal(400)
    draws = pd.DataFrame({"A": 9.0, "Close": 8.01 + noise - noise.mean(), "Far": 3 + noise})
    decision = ll.recommend(ll.Effects.from_draws(draws, reference="Ref", higher_is_better=True), 1)
    assert decision.table["borderline"].to_dict() == {"A": "", "Close": "EV", "Far": "", "Ref": ""}
    assert "simulation error" in decision.table.loc["Close", "ev_reason"]
    assert "Close (EV)" in repr(decision)


def test_a_near_tie_for_best_makes_the_loser_borderline():
    noise = np.random.default_rng(1).standard_normal((400, 2))
    draws = pd.DataFrame(noise - noise.mean(axis=0) + [9, 8.99], columns=["A", "B"])
    effects = ll.Effects.from_draws(draws, reference="Ref", higher_is_better=True)
    decision = ll.recommend(effects, 0.2)
    assert decision.laev == ["A"]
    assert decision.table.loc[["A", "B"], "borderline"].tolist() == ["LaEV", "LaEV"]


def test_reasons_name_the_stage_and_the_cause(independent):
    effects = independent(A=(5, 0), B=(4.5, 0), C=(4.5, 3), D=(2, 0), E=(1, 9), F=(-1, 0))
    reasons = ll.recommend(effects, 1).reasons["LaEV"]
    assert reasons["A"] == "Recommended: it has the highest LaEV."
    assert reasons["B"].startswith("Recommended: it trails A by 0.500")
    assert reasons["C"].startswith("Fails Stage 2: too uncertain")
    assert reasons["D"].startswith("Fails Stage 2: it trails A by 5.00")
    assert reasons["E"].startswith("Fails Stage 1: too uncertain")
    assert reasons["F"] == "Fails Stage 1: expected to be worse than Ref, by 1.00."


@pytest.mark.parametrize("events", [12, 13, 14, 15])
def test_a_tie_with_the_reference_passes_whatever_the_rounding(events):
    arms = {
        "study": "S",
        "treatment": list("PAB"),
        "events": [events, events, events + 2],
        "n": 100,
    }
    effects = ll.frequentist_nma(ll.read_trials(pd.DataFrame(arms)), "OR").effects("P", True)
    assert set(ll.recommend(effects, 0.5).ev) == set("PAB")
