"""The claims in lesson 03, against JAGS, published results and a textbook fit written here."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, optimize, special

import laev_lite as ll
from laev_lite.lessons import network_meta_analysis as lesson

GROUP, INDIVIDUAL, SELF_HELP = ACTIVE = ["Group counselling", "Individual counselling", "Self-help"]
NONE = "No contact"
SMOKING = ll.load_table("smoking")
COPD = ll.load_table("copd_mortality")
SPARSE = COPD[COPD.groupby("study")["events"].transform("sum") < 10]


def contrasts_of(arms, names):
    """Each trial's log odds ratios against its first arm, with their covariance and design."""
    for _, trial in arms.groupby("study"):
        cells = np.array([trial["events"], trial["n"] - trial["events"]], dtype=float)
        if cells[0].any():
            cells += 0.5 * (cells == 0).any()
            minus_first = np.eye(len(trial))[1:] - np.eye(len(trial))[0]
            yield (
                minus_first @ np.log(cells[0] / cells[1]),
                minus_first * (1 / cells).sum(axis=0) @ minus_first.T,
                minus_first @ (trial["treatment"].to_numpy()[:, None] == np.array(names)),
            )


def textbook(arms=SMOKING, tau=None, names=ACTIVE):
    """Generalised least squares: tau (by REML unless given), the means and their covariance."""
    values, within, designs = zip(*contrasts_of(arms, names), strict=True)
    y, x, within = np.concatenate(values), np.vstack(designs), linalg.block_diag(*within)
    between = linalg.block_diag(*((1 + np.eye(len(each))) / 2 for each in values))

    def fit(tau):
        weight = np.linalg.inv(within + tau**2 * between)
        cov = np.linalg.inv(x.T @ weight @ x)
        mean = cov @ x.T @ weight @ y
        misfit = (y - x @ mean) @ weight @ (y - x @ mean)
        return misfit - np.linalg.slogdet(weight)[1] - np.linalg.slogdet(cov)[1], mean, cov

    if tau is None:
        tau = optimize.minimize_scalar(lambda tau: fit(tau)[0], bounds=(0, 2)).x
    return tau, *fit(tau)[1:]


def without(*studies):
    return SMOKING[~SMOKING["study"].isin(studies)]


def intervals(mean, variance):
    return np.exp(mean[:, None] + np.sqrt(variance)[:, None] * [0, -1.959964, 1.959964])


def recommended(mean, cov, mcid=1.5):
    """EV's and LaEV's lists at a baseline of 7%, by Gauss-Hermite quadrature."""
    nodes, weights = special.roots_hermitenorm(30)
    grid = np.array(np.meshgrid(nodes, nodes, nodes)).reshape(3, -1)
    weight = np.prod(np.meshgrid(*[weights / weights.sum()] * 3), axis=0).ravel()
    log_or = np.pad(mean[:, None] + np.linalg.cholesky(cov) @ grid, [(0, 1), (0, 0)])
    risk = special.expit(special.logit(0.07) + log_or)
    threshold, gap = risk[0] @ weight * (1 - 1 / mcid), risk[0] - risk
    gaps = gap @ weight, (gap + np.maximum(gap - threshold, 0)) @ weight
    return [list(np.array([*ACTIVE, NONE])[each <= threshold]) for each in gaps]


def lists_in(sentence):
    found = re.findall(r"recommends ([^.]+)\.", sentence)
    return [each.replace(" and", ",").split(", ") for each in found]


def numbers_in(column):
    return np.array([re.findall(r"\d+\.\d+", cell) for cell in column], dtype=float)


def shown(expected):
    return pytest.approx(expected, abs=0.0051)


@pytest.fixture(scope="module")
def tau_explorer():
    return lesson.tau_explorer()


@pytest.fixture(scope="module")
def leaving_out():
    return lesson.leave_one_out_explorer()


@pytest.fixture(scope="module")
def bayes():
    return ll.bayesian_nma(ll.load_trials("smoking"), "OR", reference=NONE)


def test_the_three_trials_done_by_hand():
    arms = ll.load_trials("smoking").only("11", "3", "6").arms
    assert set(arms.itertuples(index=False, name=None)) == {
        *(("11", NONE, 79, 702), ("11", SELF_HELP, 77, 694)),
        *(("3", NONE, 2, 106), ("3", INDIVIDUAL, 9, 205)),
        *(("6", SELF_HELP, 20, 49), ("6", INDIVIDUAL, 16, 43)),
    }
    assert sorted(round(100 * arms["events"] / arms["n"])) == [2, 4, 11, 11, 37, 41]


def test_the_league_table_and_tau(peers):
    tau, mean, _ = textbook()
    metafor = json.loads((peers / "smoking.metafor_reml.json").read_text(encoding="utf-8"))
    assert tau == pytest.approx(metafor["tau"], abs=1e-4)
    assert [tau, *np.exp([mean[0], mean[1], mean[0] - mean[1]])] == shown([0.67, 2.38, 2.03, 1.17])
    assert 3.6 < np.exp(1.96 * tau) < 4
    netmeta = json.loads((peers / "smoking.netmeta.json").read_text(encoding="utf-8"))["OR DL"]
    assert 1 - netmeta["df"] / netmeta["Q"] == shown(0.89)


@pytest.mark.parametrize(
    ("tau", "mcid"), [(0, 1.5), (0.67, 1.5), (0.82, 1.5), (1.3, 1.5), (0.67, 1), (0.67, 2.5)]
)
def test_what_the_tau_explorer_shows(tau_explorer, tau, mcid):
    sentence, table = tau_explorer.set(tau=tau, mcid=mcid).picture.readout
    _, mean, cov = textbook(tau=tau)
    assert numbers_in(table["mean effect"]) == shown(intervals(mean, np.diag(cov)))
    assert numbers_in(table["in a new trial"]) == shown(intervals(mean, np.diag(cov) + tau**2))
    assert lists_in(sentence) == recommended(mean, cov, mcid)
    weight = 1 / (head_to_head()[1] + tau**2)
    shares = 100 * np.array([weight.max(), weight.min()]) / weight.sum()
    assert numbers_in([sentence])[0] == pytest.approx(shares, abs=0.051)


def head_to_head():
    pairs = SMOKING[SMOKING["treatment"].isin([NONE, INDIVIDUAL])]
    pairs = pairs[pairs.duplicated("study", keep=False)]
    values, variances, _ = zip(*contrasts_of(pairs, [INDIVIDUAL]), strict=True)
    return np.ravel(values), np.ravel(variances)


def test_things_to_try_with_tau():
    (_, common, narrow), (tau, mean, cov), (_, large, wide) = (
        textbook(tau=tau) for tau in (0, None, 1.3)
    )
    own, _ = head_to_head()
    assert len(own) == 15
    assert np.sum(abs(own - common[1]) < 1.96 * np.sqrt(narrow[1, 1])) <= 2
    assert (common < mean).all() and (mean < large).all()
    assert recommended(large, wide)[1] == [GROUP]
    assert (intervals(mean, np.diag(cov))[:2, 1] > 1).all()
    assert (intervals(mean, np.diag(cov) + tau**2)[:, 1] < 1).all()


def test_the_bayesian_fit_is_that_of_technical_support_document_4(bayes):
    group = bayes.relative(NONE).loc[GROUP]
    assert group[["mean", "sd"]].tolist() == pytest.approx([1.10, 0.44], abs=0.03)
    assert group[["lower", "upper"]].tolist() == pytest.approx(np.log([1.3, 7.4]), abs=0.08)
    assert (bayes.residual_deviance, bayes.data_points) == pytest.approx((54, 50), abs=1)


def test_zero_cells_explain_the_shift_and_tau_the_width(bayes):
    assert SMOKING[SMOKING["events"] == 0]["study"].tolist() == [5, 19]
    assert SMOKING[SMOKING["study"] == 19][["events", "n"]].to_numpy().tolist() == [
        [0, 20],
        [9, 20],
    ]
    no_zeros = ll.bayesian_nma(ll.load_trials("smoking").without("5", "19"), "OR")
    picture = lesson.side_by_side({"All": bayes, "Some": no_zeros}, NONE)
    group = numbers_in(picture.readout[0].loc[GROUP])[:, 0]
    assert group[[0, 2]] == shown(np.exp([textbook()[1][0], textbook(without(5, 19))[1][0]]))
    assert np.log(group) == pytest.approx(np.log([2.38, 3.0, 2.0, 2.1]), abs=0.04)
    assert textbook()[0] < no_zeros.tau < bayes.tau

    _, mean, cov = textbook(tau=0.82)
    assert np.exp(mean[0]) == shown(2.5)
    assert np.sqrt(cov[0, 0]) == pytest.approx(0.44, abs=0.015)


def test_rare_events_in_the_whole_network(peers):
    assert (COPD["study"].nunique(), (COPD["events"] == 0).sum()) == (41, 20)
    assert COPD.groupby("study")["events"].sum().nlargest(2).sum() > 2 / 3 * COPD["events"].sum()
    _, mean, cov = textbook(COPD, names=["LABA-ICS", "ICS", "LABA", "TIO-HH", "TIO-SMI"])
    assert intervals(mean, np.diag(cov))[0, 2] == shown(0.94)
    jags = pd.read_csv(peers / "copd_mortality.jags_random.csv", index_col=0)
    assert np.exp(jags.loc["LABA-ICS", "q975"]) == shown(1.02)


def test_rare_events_in_the_sparse_trials():
    names = ["LABA-ICS", "ICS", "LABA", "TIO-HH"]
    assert SPARSE["study"].nunique() == 18
    assert np.exp(textbook(SPARSE, 0, names)[1][0]) == shown(1.05)

    # Deaths are so rare that, given a trial's total, its arms share them as a multinomial.
    draws = np.random.default_rng(1).normal(0, 1.2, (100_000, 4))
    log_weight = (draws**2).sum(axis=1) / (2 * 1.2**2)
    for _, trial in SPARSE.groupby("study"):
        design = trial["treatment"].to_numpy() == np.array(names)[:, None]
        shares = special.log_softmax(draws @ design + np.log(trial["n"].to_numpy()), axis=1)
        log_weight += shares @ trial["events"].to_numpy()
    assert np.exp(special.softmax(log_weight) @ draws[:, 0]) == pytest.approx(1.6, abs=0.06)


def test_a_table_without_covariance_loses_individual_counselling():
    _, mean, cov = textbook()
    gap, threshold = mean[0] - mean[1], np.log(1.3)
    sds = np.sqrt(cov[0, 0] + cov[1, 1] - np.array([2 * cov[0, 1], 0]))
    assert [gap, *sds] == shown([0.16, 0.35, 0.42])
    noise = special.ndtri((np.arange(10_000) + 0.5) / 10_000)
    with_it, without_it = gap + np.maximum(gap + sds[:, None] * noise - threshold, 0).mean(axis=1)
    assert with_it < threshold < without_it


def test_no_conflict_is_found_and_little_could_be(bayes):
    split = ll.frequentist_nma(ll.load_trials("smoking"), "OR").direct_and_indirect()
    assert split["p_value"].min() == shown(0.25)
    assert np.log(3) / split["difference_se"].min() < 1.96
    deviances = bayes.unrelated_mean_effects().deviances()
    assert (deviances["consistency"] - deviances["unrelated"]).abs().max() < 1
    for model in deviances:
        assert set(deviances[model].nlargest(2).index) == {("5", NONE), ("19", NONE)}


@pytest.mark.parametrize(
    ("study", "mcid"), [(1, 1.5), (2, 1.5), (16, 1.5), (24, 1.5), (1, 1), (1, 2.5)]
)
def test_what_leaving_a_trial_out_shows(leaving_out, study, mcid):
    sentence, table = leaving_out.set(study=str(study), mcid=mcid).picture.readout
    tau, mean, cov = textbook(without(study))
    assert numbers_in([sentence])[0] == shown([0.67, tau])
    assert numbers_in(table["without"]) == shown(intervals(mean, np.diag(cov)))
    assert lists_in(sentence) == recommended(mean, cov, mcid)


def test_only_trials_2_and_16_change_the_laev_list():
    tau, mean, cov = textbook()
    assert recommended(mean, cov) == [[GROUP, INDIVIDUAL]] * 2
    refits = {study: textbook(without(study)) for study in range(1, 25)}
    lists = {study: recommended(*fit[1:])[1] for study, fit in refits.items()}
    changed = {study: names for study, names in lists.items() if names != [GROUP, INDIVIDUAL]}
    assert changed == {2: [GROUP], 16: ACTIVE}
    assert {2, 16} <= set(SMOKING[SMOKING["treatment"] == GROUP]["study"])
    assert max(refits, key=lambda study: abs(refits[study][0] - tau)) == 1
    assert refits[1][0] == shown(0.43) and (refits[1][1] < mean).all()
    assert refits[2][0] == pytest.approx(tau, abs=0.01)


def test_the_exercises():
    stroke = ll.load_table("stroke")
    pair = ["Dabigatran 150mg", "Rivaroxaban"]
    assert not stroke[stroke["treatment"].isin(pair)].duplicated("study").any()
    names = [pair[0], *sorted(set(stroke["treatment"]) - set(pair))]
    _, mean, cov = textbook(stroke, names=names)
    ratio, *interval = intervals(mean, np.diag(cov))[0]
    assert interval == shown([0.50, 1.39])
    assert lesson.never_compared.check(ratio).correct
    assert "other way" in lesson.never_compared.check(1 / ratio).message
    assert "variances" in lesson.an_indirect_se.check(0.7).message

    depression = ll.frequentist_nma(ll.load_trials("primary_care_depression"), "OR")
    worst = depression.direct_and_indirect().nsmallest(3, "p_value")
    assert list(worst.index) == [("Low-dose SARI", "TCA"), ("NaSSa", "SSRI"), ("NaSSa", "TCA")]
    assert worst["p_value"].iloc[0] == shown(0.01)
    assert worst["difference"].iloc[0] == shown(worst["difference"].iloc[2])
    assert lesson.the_worst_conflict.check(["tca", "low-dose SARI"]).correct
