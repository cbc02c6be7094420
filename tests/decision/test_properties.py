"""What must hold for any effects at all."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import laev_lite as ll

seeds = st.integers(0, 10_000)
mcids = st.floats(0.05, 3)


def made_up(seed):
    generator = np.random.default_rng(seed)
    names = list("RABCDE")[: generator.integers(2, 7)]
    root = generator.normal(size=(len(names),) * 2) * generator.uniform(0.05, 0.8, (len(names), 1))
    mean = pd.Series(generator.normal(0, 2, len(names)), names)
    return mean, pd.DataFrame(root @ root.T, names, names)


def normal(mean, cov, reference="R", higher_is_better=True, **options):
    return ll.Effects.normal(
        mean, cov, reference=reference, higher_is_better=higher_is_better, **options
    )


def draws_of(mean, cov, size):
    draws = np.random.default_rng(1).multivariate_normal(mean, cov, size)
    return pd.DataFrame(draws, columns=mean.index)


def sampled(draws, higher_is_better=True):
    return ll.Effects.from_draws(draws, reference="R", higher_is_better=higher_is_better)


@given(seeds, mcids)
def test_normal_and_sampled_effects_agree(seed, mcid):
    mean, cov = made_up(seed)
    exact, drawn = normal(mean, cov), sampled(draws_of(mean, cov, 40_000))
    gaps = (ll.rank(exact, mcid) - ll.rank(drawn, mcid)).abs()
    # Five standard errors, where LaEV's is at most twice that of the mean gain.
    allowed = 5 * 2 * exact.relative()["sd"] / np.sqrt(40_000)
    assert gaps[["ev", "laev"]].le(allowed + 1e-12, axis=0).all(axis=None)
    assert gaps.drop(columns=["ev", "laev"]).max(axis=None) < 0.015
    first, second = ll.recommend(exact, mcid), ll.recommend(drawn, mcid)
    for rule, verdicts in second.verdicts.items():
        for name, verdict in verdicts.items():
            agree = verdict.recommended == first.verdicts[rule][name].recommended
            assert agree or verdict.borderline


@given(seeds, mcids, st.randoms(use_true_random=False), st.sampled_from([None, 0.2]))
def test_order_and_labels_change_no_verdict(seed, mcid, random, baseline):
    mean, cov = made_up(seed)
    order = random.sample(list(mean.index), len(mean))
    new = dict(zip(order, "zyxwvu", strict=False))
    options = {"measure": "OR", "baseline": baseline}
    before = ll.recommend(normal(mean, cov, **options), ll.LogOddsRatio(mcid))
    renamed = normal(
        mean[order].rename(new), cov.rename(new).rename(columns=new), new["R"], **options
    )
    after = ll.recommend(renamed, ll.LogOddsRatio(mcid))
    assert after.recommended == {
        rule: [new[name] for name in names] for rule, names in before.recommended.items()
    }


@given(seeds, mcids, st.sampled_from([1e-9, 1e-3, 1e3, 1e9]))
def test_units_change_no_verdict(seed, mcid, unit):
    mean, cov = made_up(seed)
    rescaled = ll.recommend(normal(mean * unit, cov * unit**2), mcid * unit)
    assert rescaled.recommended == ll.recommend(normal(mean, cov), mcid).recommended


@given(seeds, mcids)
def test_negating_data_and_direction_together_changes_nothing(seed, mcid):
    mean, cov = made_up(seed)
    draws = draws_of(mean, cov, 500)
    for benefit, harm in [
        (normal(mean, cov), normal(-mean, cov, higher_is_better=False)),
        (sampled(draws), sampled(-draws, higher_is_better=False)),
    ]:
        pd.testing.assert_frame_equal(
            ll.recommend(benefit, mcid).table, ll.recommend(harm, mcid).table
        )


@given(seeds, mcids)
def test_laev_never_exceeds_ev_and_every_rule_recommends_something(seed, mcid):
    mean, cov = made_up(seed)
    for effects in normal(mean, cov), sampled(draws_of(mean, cov, 200)):
        decision = ll.recommend(effects, mcid)
        assert (decision.table["laev"] <= decision.table["ev"]).all()
        assert all(decision.recommended.values())
        if decision.ev[0] == decision.laev[0]:
            assert set(decision.laev) <= set(decision.ev)


@given(seeds)
def test_preta_ignores_the_reference_and_the_baseline(seed):
    mean, cov = made_up(seed)
    moved = normal(mean, cov, reference="A", measure="OR", baseline=0.3)
    difference = ll.rank(moved)["preta"] - ll.rank(normal(mean, cov))["preta"]
    assert difference.abs().max() < 1e-12
