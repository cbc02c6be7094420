"""The claims in lesson 07's prose, and the numbers that its explorers show."""

import re

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from scipy import optimize, special

import laev_lite as ll
from laev_lite.display.plots.classifier import plot_preta
from laev_lite.lessons import preta as lesson
from laev_lite.lessons.preta.figures import ODDS_RATIO_LIMITS

DRUGS = ll.load_table("preta/antidepressants_estimates").set_index("treatment")
D = DRUGS.pop("log_odds_ratio").sort_values(ascending=False)


def centred(mean, cov):
    """b and its standard error, from Var(x - mean) = Var(x) - 2 Cov(x, mean) + Var(mean)."""
    cov = np.asarray(cov)
    return mean - np.mean(mean), np.sqrt(np.diag(cov) - 2 * cov.mean(axis=1) + cov.mean())


def drug_preta(names, margin=0):
    b, se = centred(D[names], DRUGS.loc[names, names])
    return special.ndtr((b - margin) / se)


def intervals(reference):
    variance = pd.Series(np.diag(DRUGS), DRUGS.index)
    half = 1.959964 * np.sqrt(variance + variance[reference] - 2 * DRUGS[reference])
    return ((D - D[reference] + side * half).drop(reference) for side in (-1, 1))


def numbers_in(sentence):
    return [float(each) for each in re.findall(r"\d+(?:\.\d+)?", sentence)]


def test_the_trial_counts(shared):
    arms = pd.read_csv(shared / "reference/preta/antidepressants.csv")
    trials = arms.groupby("treatment")["study"].nunique()
    assert (len(arms), trials["Fluoxetine"], trials["Vortioxetine"]) == (361, 64, 1)
    assert (trials.idxmax(), trials.idxmin()) == ("Fluoxetine", "Vortioxetine")


def test_the_forest_plots():
    lower, upper = intervals("Vortioxetine")
    assert lower.max() < upper.min()
    assert D.index[[0, -1]].tolist() == ["Vortioxetine", "Reboxetine"]
    widest = max(np.abs(list(intervals(name))).max() for name in D.index)
    assert ODDS_RATIO_LIMITS[0] < np.exp(-widest) and np.exp(widest) < ODDS_RATIO_LIMITS[1]


def test_the_four_groups_by_maximum_likelihood():
    groups = lesson.four_groups()
    design = np.column_stack([np.ones(4), np.vstack([-np.ones(3), np.eye(3)])])

    def score(beta):
        return design.T @ (groups["events"] - groups["n"] * special.expit(design @ beta))

    intercept, *effects = optimize.fsolve(score, np.zeros(4))
    assert (groups["events"] / groups["n"]).tolist() == [0.2, 0.3, 0.5, 0.6]
    assert np.round([intercept, -sum(effects)], 2).tolist() == [-0.46, -0.93]
    assert round(effects[2] - effects[1], 1) == 0.4


def test_the_papers_design_matrices():
    _, arms, _, contrasts = lesson.design_matrices().describe()
    assert arms.to_numpy()[:2].tolist() == [[0, 0, -1, -1], [1, 0, 1, 0]]
    assert contrasts.to_numpy()[:, :2].tolist() == [[1, 0], [0, 1], [-1, 1], [1, 0], [0, 1]]
    assert contrasts.to_numpy()[:, 2:].tolist() == [[2, 1], [1, 2], [-1, 1], [2, 1], [1, 2]]


@pytest.mark.parametrize("tau", [0, 0.4])
def test_both_design_matrices_give_the_centred_fit_and_its_variance(tau):
    arms, differences = lesson.four_studies()
    _, by_arm, _, by_contrast = lesson.design_matrices().describe()
    variance = np.diag(arms["variance"] + tau**2 / 2)
    baselines = pd.get_dummies(arms["study"], dtype=float)
    fit = ll.frequentist_nma(ll.read_trials(arms), "OR", tau=tau)
    expected = ll.against_average(fit.effects("A", True))[["mean", "sd"]]
    all_three = np.array([[-1, -1], [1, 0], [0, 1]])
    for design, rows in (
        (np.hstack([baselines, by_arm.iloc[:, 2:]]), np.eye(len(arms))),
        (by_contrast.to_numpy()[:, 2:], differences),
    ):
        weighted = design.T @ np.linalg.inv(rows @ variance @ rows.T)
        cov = np.linalg.inv(weighted @ design)
        b = all_three @ (cov @ weighted @ rows @ arms["log_odds"])[-2:]
        se = np.sqrt(np.diag(all_three @ cov[-2:, -2:] @ all_three.T))
        np.testing.assert_allclose(np.column_stack([b, se]), expected)


def test_the_antidepressants():
    drugs = lesson.published_effects("antidepressants")
    table = ll.against_average(drugs, average_risk=0.59)
    assert round(ll.load_table("preta/examples")["average_risk"][0], 2) == 0.59
    best = table.loc["Escitalopram"]
    assert best[["mean", "sd"]].round(3).tolist() == [0.165, 0.084]
    assert best[["z", "preta"]].round(2).tolist() == [1.96, 0.97]
    assert np.exp(best[["mean", "lower", "upper"]]).round(2).tolist() == [1.18, 1.00, 1.39]
    assert best.filter(like="absolute").round(2).tolist() == [0.63, 0.59, 0.67]
    assert table["absolute"][["Fluoxetine", "Reboxetine"]].round(2).tolist() == [0.56, 0.52]
    assert table["z"].abs().nsmallest(2).index.tolist() == ["Duloxetine", "Milnacipran"]
    assert -table["mean"]["Nefazodone"] > table["mean"]["Duloxetine"] > 0
    shown = lesson.ranking_table(drugs).describe()[0]
    assert shown.loc["Escitalopram"].tolist() == ["0.97 (1)", "0.83 (2)", "0.08 (3)"]
    assert shown.loc["Vortioxetine"].tolist() == ["0.93 (2)", "0.90 (1)", "0.64 (1)"]
    assert shown.loc["Nefazodone", ["PreTA", "Pr(best)"]].tolist() == ["0.33 (12)", "0.02 (5)"]


def test_mirena_is_slightly_worse_and_much_less_certain():
    table = ll.against_average(lesson.published_effects("menstrual_bleeding"))
    mirena, second = table.loc["Mirena"], table.loc["Second Generation"]
    assert 0 < mirena["mean"] - second["mean"] < 0.05
    assert mirena["sd"] > 2 * second["sd"]


def test_agreement():
    networks = ll.load_table("preta/agreement")
    assert (len(networks), (~networks["same_first_sucra"]).sum()) == (232, 39)
    assert lesson.agreement_table().iloc[0].tolist() == ["0.95", "0.80"]
    taus = networks[["kendall_sucra", "kendall_p_best"]]
    assert (taus == 1).sum().tolist() == [111, 47]
    assert (taus["kendall_sucra"] < 0.6).sum() == 2  # as in the paper
    assert taus["kendall_sucra"].min() == 0.4
    uneven = networks["se_ratio"] > networks["se_ratio"].median()
    means = networks.filter(like="kendall").groupby(uneven).mean()
    assert (means.loc[True] < means.loc[False]).all()


def test_the_reference_moves_intervals_but_not_preta():
    explorer, counts = lesson.reference_explorer(), {}
    for reference in ("Agomelatine", "Fluoxetine", "Reboxetine", "Vortioxetine"):
        forest, preta = explorer.set(reference=reference).picture.readout
        lower, upper = intervals(reference)
        counts[reference] = ((lower > 0) | (upper < 0)).sum()
        span = round(np.exp((upper - lower).median()), 1)
        assert numbers_in(forest) == [counts[reference], 17, 1, span]
        assert numbers_in(preta) == [0.975, 0.008]
    assert (counts["Fluoxetine"], counts["Vortioxetine"]) == (5, 2)


@pytest.fixture(scope="module")
def four_treatments():
    return lesson.preta_explorer()


def scores(explorer, button="Reset", **values):
    """Each cell of the readout's table as [score, rank]."""
    explorer.buttons[button].click()
    return explorer.set(**values).picture.readout[0].map(numbers_in).sort_index()


def test_preta_and_sucra_with_each_slider_at_both_ends(four_treatments):
    for name, control in four_treatments.controls.items():
        for end in (control.min, control.max):
            shown = scores(four_treatments, **{name: end}).map(lambda cell: cell[0])
            values = four_treatments.values | {"mean_A": 0, "sd_A": 0.1}
            mean, sd = (
                np.array([values[f"{kind}_{k}"] for k in "ABCD"]) for kind in ("mean", "sd")
            )
            b, se = centred(mean, np.diag(sd**2))
            beats = special.ndtr((mean[:, None] - mean) / np.hypot(sd[:, None], sd))
            assert shown["PreTA"].tolist() == pytest.approx(special.ndtr(b / se), abs=0.00501)
            assert shown["SUCRA"].tolist() == pytest.approx((beats.sum(1) - 0.5) / 3, abs=0.00501)
            if values["margin"]:
                expected = special.ndtr((b - values["margin"]) / se).round(2).tolist()
                assert numbers_in(four_treatments.picture.readout[1]) == expected


@pytest.mark.parametrize(
    ("values", "name", "preta"),
    [
        ({"sd_D": 0.5}, "D", 0.86),
        ({}, "B", 0.01),
        ({"sd_B": 0.5}, "B", 0.30),
        ({}, "C", 0.88),
        ({"mean_D": 1}, "C", 0.61),
    ],
)
def test_things_to_try(four_treatments, values, name, preta):
    assert scores(four_treatments, **values).loc[name, "PreTA"][0] == preta


@pytest.mark.parametrize(
    ("preset", "by_preta", "by_sucra"),
    [("Like the antidepressants", "CDBA", "DCBA"), ("Like menstrual bleeding", "DCBA", "DBCA")],
)
def test_each_preset_swaps_a_pair(four_treatments, preset, by_preta, by_sucra):
    places = scores(four_treatments, preset).map(lambda cell: cell[1])
    orders = ["".join(places[metric].sort_values().index) for metric in ("PreTA", "SUCRA")]
    assert orders == [by_preta, by_sucra]


def test_the_decision_set_moves_the_average():
    explorer, escitalopram = lesson.decision_set_explorer(), {}
    for kept, margin in [(3, 1), (6, 1), (18, 1), (18, 1.2), (18, 1.5)]:
        readout = " ".join(explorer.set(kept=kept, margin=margin).picture.readout)
        preta = drug_preta(D.index[:kept], np.log(margin))
        average = np.exp(D[:kept].mean() - D["Fluoxetine"])
        expected = np.round([kept, average, *preta[["Escitalopram", "Vortioxetine"]]], 2)
        assert numbers_in(readout) == expected.tolist()
        assert f"highest for {'escitalopram' if (kept, margin) == (18, 1) else 'vort'}" in readout
        escitalopram[kept, margin] = expected[2]
    assert [escitalopram[case] for case in [(18, 1), (6, 1), (18, 1.2)]] == [0.97, 0.49, 0.42]


@pytest.mark.parametrize(
    ("exercise", "answer", "mistake"),
    [(lesson.by_hand, 0.93, 0.0668), (lesson.formulary, 0.80, 0.38), (lesson.with_margin, 0.43, 1)],
)
def test_answers_to_two_decimals_pass_and_mistakes_get_their_reply(exercise, answer, mistake):
    assert exercise.check(answer).correct
    reply = exercise.check(mistake)
    assert reply.correct is False and "Hint" not in reply.message


def test_the_classifier_draws_each_preta_from_even_chances():
    ax = plot_preta(lesson.published_effects("antidepressants"), margin=ll.OddsRatio(1.2))
    pyplot.close(ax.figure)
    expected = drug_preta(D.index, np.log(1.2)).sort_values(ascending=False)
    assert [label.get_text() for label in ax.get_yticklabels()] == list(expected.index)
    bars = np.array(ax.collections[0].get_segments())[:, :, 0]
    np.testing.assert_allclose(bars, np.column_stack([np.full(18, 0.5), expected]))
    assert "odds ratio 1.2" in ax.get_xlabel()
