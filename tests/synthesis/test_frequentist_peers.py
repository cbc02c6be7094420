"""Fits against stored runs of netmeta and metafor."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import laev_lite as ll
from laev_lite.evidence.datasets import NETWORKS

PEERS = Path(__file__).parents[1] / "peers"
TOLERANCE = 1e-4


def stored(suffix):
    return {
        path.name.removesuffix(suffix): json.loads(path.read_text(encoding="utf-8"))
        for path in sorted(PEERS.glob(f"*{suffix}"))
    }


NETMETA, METAFOR = stored(".netmeta.json"), stored(".metafor_reml.json")
EXTRAS = stored("_extras.json")["netmeta"]
EXTRA_FITS = [name for name in EXTRAS if name != "netmeta"]


@pytest.fixture
def trials(request, network):
    if network in NETWORKS:
        return ll.load_trials(network)
    return ll.read_trials(request.getfixturevalue("shared") / f"reference/preta/{network}.csv")


def assert_effects_match(fit, reference, expected):
    ours = fit.relative(reference)
    assert {*expected["mean"], reference} == set(ours.index)
    for column in ("mean", "sd"):
        theirs = expected[column]
        assert ours[column][list(theirs)].to_dict() == pytest.approx(theirs, abs=TOLERANCE)


@pytest.mark.parametrize(
    ("network", "model"), [(name, model) for name, runs in NETMETA.items() for model in runs]
)
def test_netmeta(trials, network, model):
    expected, (measure, tau_method) = NETMETA[network][model], model.split()
    fit = ll.frequentist_nma(trials, measure, tau_method=tau_method)
    assert (len(fit.trials.studies), fit.df) == (expected["studies"], expected["df"])
    assert (fit.tau, fit.q) == pytest.approx((expected["tau"], expected["Q"]), abs=TOLERANCE)
    reference = expected["reference"]
    assert_effects_match(fit, reference, expected["random"])
    assert_effects_match(ll.frequentist_nma(trials, measure, False), reference, expected["common"])
    sucra = ll.rank(fit.effects(reference, higher_is_better=True))["sucra"]
    assert sucra.to_dict() == pytest.approx(expected["p_score_higher_is_better"], abs=TOLERANCE)


@pytest.mark.parametrize("network", METAFOR)
def test_metafor_reml(trials, network):
    expected = METAFOR[network]
    fit = ll.frequentist_nma(trials, expected["measure"])
    assert fit.tau == pytest.approx(expected["tau"], abs=TOLERANCE)
    assert_effects_match(fit, expected["reference"], expected)


def extra_fit(name, random_effects=True):
    network, measure = name.split()
    if network == "edges":
        arms = pd.read_csv(PEERS / "made_up_edge_cases.csv")
        trials = ll.read_trials(arms.rename(columns={"n": "exposure"} if measure == "IRR" else {}))
    else:
        trials = ll.load_trials(network)
    return ll.frequentist_nma(trials, measure, random_effects, "DL")


def by_pair(name, model):
    """netmeta's table, with each pair both ways round."""
    table = pd.DataFrame(EXTRAS[name][model]).set_index(["treatment1", "treatment2"]).astype(float)
    signed = ["network", "direct", "indirect", "difference"]
    turned = table.assign(lower=-table["upper"], upper=-table["lower"], **-table[signed])
    return pd.concat([table, turned.swaplevel()])


@pytest.mark.parametrize("name", EXTRA_FITS)
def test_heterogeneity(name):
    fit, expected = extra_fit(name), [EXTRAS[name][key] for key in ("tau", "Q", "I2", "p")]
    assert [fit.tau, fit.q, fit.i_squared, fit.q_p_value] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("model", ["common", "random"])
@pytest.mark.parametrize("name", EXTRA_FITS)
def test_direct_against_indirect_is_netsplit(name, model):
    ours = extra_fit(name, model == "random").direct_and_indirect().drop(columns="difference_se")
    theirs = by_pair(name, model).dropna(subset="difference")
    assert 2 * len(ours) == len(theirs) > 0
    np.testing.assert_allclose(ours, theirs.loc[ours.index, ours.columns], atol=1e-6)


@pytest.mark.parametrize(("name", "shown"), [("smoking OR", np.exp), ("diabetes MD", np.positive)])
def test_league_table(name, shown):
    league = extra_fit(name).league(digits=6)
    for (row, column), expected in by_pair(name, "random").iterrows():
        cell = [float(part.strip("(),")) for part in league.loc[row, column].split()]
        limits = shown(expected[["network", "lower", "upper"]].to_numpy())
        assert cell == pytest.approx(limits, rel=1e-5)
    assert set(np.diag(league)) == {""}


@pytest.mark.parametrize("name", ["smoking OR", "diabetes MD"])
def test_predictive_effects(name):
    fit = extra_fit(name)
    effects = fit.effects(fit.treatments[0], higher_is_better=True, predictive=True)
    assert "predictive" in effects.notes[-1]
    for (first, second), expected in by_pair(name, "random").iterrows():
        gain = effects.gain(first, over=second)
        assert [gain.mean, gain.sd] == pytest.approx(
            expected[["network", "predictive_se"]].tolist(), abs=1e-6
        )
