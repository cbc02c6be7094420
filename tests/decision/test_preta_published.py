"""PreTA on 232 published networks, and the shipped data against the trials behind them."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import laev_lite as ll
from scripts import nmadb, rebuild_preta_data

# docs/frequentist_validation.md explains each.
ROUNDING = {481163, 481200, 481836, 501206, 501374, 501408}
HEDGES = {481736, 482104, 501231, 501307, 501372}
SEVERAL_FULL_ARMS = {479664, 501368}


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "reference" / "nmadb"


@pytest.fixture(scope="module")
def networks(folder):
    return {network.id: network for network in nmadb.networks(folder)}


@pytest.fixture(scope="module")
def stored(folder):
    table = pd.read_csv(folder / "authors_ranking_metrics.csv", dtype={"treatment": str})
    return {key: rows.set_index("treatment") for key, rows in table.groupby("id")}


@pytest.fixture(scope="module")
def fitted(networks):
    fits = {key: network.fit_as_published() for key, network in networks.items()}
    return {
        key: fit.effects(fit.treatments[0], networks[key].higher_is_better)
        for key, fit in fits.items()
    }


@pytest.fixture(scope="module")
def tables(fitted):
    return {key: ll.against_average(effects) for key, effects in fitted.items()}


def gap(preta, theirs):
    return (preta - theirs["preta"]).abs().max()


def rounded_preta(b, se, sign):
    """The authors' code rounds both to three decimals before dividing."""
    return special.ndtr(sign * b.round(3) / se.round(3))


def test_221_of_232_are_within_0_005(tables, stored):
    assert len(tables) == 232
    misses = {key for key, table in tables.items() if gap(table["preta"], stored[key]) > 0.005}
    assert misses == ROUNDING | HEDGES


def test_rounding_explains_every_difference_in_222(networks, fitted, tables, stored):
    inexact = {
        key
        for key, table in tables.items()
        if gap(rounded_preta(table["mean"], table["sd"], fitted[key].sign), stored[key]) > 1e-9
    }
    smd = {key for key, network in networks.items() if network.measure == "SMD"}
    assert inexact == smd | SEVERAL_FULL_ARMS
    assert len(inexact) == 10 and smd > HEDGES


def hedges_pairs(trial):
    """Hedges' g for each pair of arms, by the approximate formulas."""
    pooled_sd = np.sqrt(np.average(trial["sd"] ** 2, weights=trial["n"] - 1))
    for a, b in combinations(trial.itertuples(), 2):
        n = a.n + b.n
        g = (1 - 3 / (4 * n - 9)) * (a.mean - b.mean) / pooled_sd
        yield a.study, a.treatment, b.treatment, g, np.sqrt(n / a.n / b.n + g**2 / (2 * n - 7.88))


@pytest.mark.parametrize("key", sorted(HEDGES))
def test_hedges_correction_explains_the_smd_networks(key, folder, fitted, stored):
    arms = nmadb.read_arms(folder, key).fillna({"treatment": "5*"})
    rows = [row for _, trial in arms.groupby("study") for row in hedges_pairs(trial)]
    pairs = pd.DataFrame(rows, columns=["study", "treatment1", "treatment2", "effect", "se"])
    fit = ll.frequentist_nma(ll.read_trials(pairs), "SMD", tau_method="DL")
    table = ll.against_average(fit.effects("1", fitted[key].higher_is_better))
    assert gap(rounded_preta(table["mean"], table["sd"], fitted[key].sign), stored[key]) < 0.005


def test_defective_rows_are_refused_by_row(folder, networks):
    defective = {key for key, network in networks.items() if network.defective_rows}
    assert defective == {479585, 479808, 482475, 501307, 501408}
    for key in defective:
        with pytest.raises(ll.InputError, match=r"(?i)rows? \d+"):
            ll.read_trials(nmadb.read_arms(folder, key))


def test_the_papers_kendall_taus_are_those_of_1000_draws(fitted, tables):
    taus = []
    for key, effects in fitted.items():
        joint, runs = effects.model, []
        for seed in range(6):
            draws = np.random.default_rng(seed).multivariate_normal(joint.mean, joint.cov, 1000)
            ranks = draws.argsort().argsort()
            runs.append([ranks.mean(axis=0), (ranks == ranks.max()).mean(axis=0)])
        ours, theirs = (
            np.sign(x[..., None] - x[..., None, :]).reshape(*x.shape[:-1], -1)
            for x in (tables[key]["preta"].to_numpy(), np.array(runs))
        )
        taus.append(theirs @ ours / np.sqrt((theirs**2).sum(axis=-1) * (ours @ ours)))
    quartiles = np.quantile(taus, [0.25, 0.5, 0.75], axis=0)
    paper = [[0.86, 0.61], [0.94, 0.74], [1.00, 0.89]]
    np.testing.assert_allclose(np.median(quartiles, axis=1), paper, atol=0.02)
    medians = quartiles[1]
    np.testing.assert_allclose(
        [medians.min(0), medians.max(0)], [[0.94, 0.73], [0.96, 0.78]], atol=0.02
    )


def test_the_stored_scores_give_the_papers_tau_with_p_best(stored):
    taus = [stats.kendalltau(each["preta"], each["p_best"]).statistic for each in stored.values()]
    assert np.quantile(taus, [0.25, 0.5, 0.75]).round(2).tolist() == [0.61, 0.74, 0.89]


def test_the_shipped_examples_are_up_to_date(shared):
    for name, table in rebuild_preta_data.example_tables(shared / "reference").items():
        shipped = ll.load_table(f"preta/{name}")
        pd.testing.assert_frame_equal(table, shipped, check_dtype=False, rtol=1e-7)


def test_the_shipped_agreement_is_up_to_date(networks):
    shipped = ll.load_table("preta/agreement")
    assert shipped["id"].tolist() == list(networks)
    for row in shipped[::12].to_dict("records"):
        assert rebuild_preta_data.agreement(networks[row["id"]]) == pytest.approx(row)
