"""GRADE's chances on draws, against a count of every draw of every pair."""

import numpy as np
import pandas as pd
import pytest
from scipy import special

import laev_lite as ll

LINKS = {
    ll.RiskRatio(1.3): (np.log, np.log(1.3)),
    ll.OddsRatio(1.3): (special.logit, np.log(1.3)),
    ll.RiskDifference(0.04): (np.positive, 0.04),
    ll.HazardRatio(1.3): (lambda risk: np.log(-np.log1p(-risk)), np.log(1.3)),
    ll.ProbitDifference(0.15): (special.ndtri, 0.15),
}


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("hurdle", LINKS, ids=str)
@pytest.mark.parametrize("cut_off", [0.4, 0.8, 0.975])
def test_categories_follow_the_chances_of_all_the_pairs(sign, hurdle, cut_off):
    means = sign * np.array([0, -0.3, 0.3, 0.6, 0.9, 1.5, 2.4])
    log_odds = np.random.default_rng(4).normal(means, [0, *6 * [0.15]], (30_000, 7))
    effects = ll.Effects.from_draws(
        pd.DataFrame(log_odds, columns=list("RABCDEF")),
        reference="R",
        higher_is_better=sign > 0,
        measure="OR",
        baseline=0.3,
    )
    link, step = LINKS[hurdle]
    values = sign * link(special.expit(special.logit(0.3) + log_odds))
    chance = (values[:, :, None] - values[:, None, :] > step).mean(axis=0)
    category, members = np.zeros(7), [t for t in range(7) if chance[t, 0] > cut_off]
    while members:
        category[members] += 1
        members = [t for t in members if chance[t, members].max() > cut_off]

    decision = ll.recommend(effects, hurdle, cut_off)
    table = decision.table.loc[list("RABCDEF")]
    assert category.max() > 1
    np.testing.assert_array_equal(table["grade_category"], category)
    np.testing.assert_allclose(table["grade_probability"], chance[:, 0])
    np.testing.assert_allclose(decision.candidates.chance_of_beating(hurdle), chance)
