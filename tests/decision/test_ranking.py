import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import laev_lite as ll

MADE_UP = {"A": (1.0, 2.0), "B": (0.8, 0.3), "C": (0.2, 1.0)}


def test_probability_best_matches_quadrature(independent):
    curves = {name: stats.norm(*its) for name, its in MADE_UP.items()}

    def density_of_winning(x, name):
        rivals = [curve.cdf(x) for other, curve in curves.items() if other != name]
        return curves[name].pdf(x) * np.prod(rivals)

    expected = {name: integrate.quad(density_of_winning, -9, 12, (name,))[0] for name in curves}
    found = ll.rank(independent(**MADE_UP).among(MADE_UP))["p_best"]
    assert found.to_dict() == pytest.approx(expected, abs=0.005)


def test_sucra_is_the_area_under_the_cumulative_rank_curve(independent):
    effects = independent(**MADE_UP)
    ranks = ll.rank_probabilities(effects)
    area = ranks.cumsum(axis=1).iloc[:, :-1].mean(axis=1)
    assert ll.rank(effects)["sucra"].to_dict() == pytest.approx(area.to_dict(), abs=0.004)
    assert np.allclose([ranks.sum(), ranks.sum(axis=1)], 1)


def test_ties_split_evenly():
    draws = pd.DataFrame({"A": [2, 1], "B": [2, 0], "C": [1, 0]})
    effects = ll.Effects.from_draws(draws, reference="Ref", higher_is_better=True)
    ranks = ll.rank_probabilities(effects)
    assert ranks.loc["B"].tolist() == pytest.approx([1 / 4, 1 / 4 + 1 / 6, 1 / 6, 1 / 6])
    table = ll.rank(effects)
    assert table["p_best"].to_dict() == {"A": 0.75, "B": 0.25, "C": 0, "Ref": 0}
    assert table.loc["B", "sucra"] == pytest.approx((2.5 / 3 + 1 / 3) / 2)


def test_for_a_harm_gains_are_reductions(independent):
    table = ll.rank(independent(False, Helps=(-2, 0.1), Harms=(1, 0.1)))
    assert table["ev"].to_dict() == {"Helps": 2, "Ref": 0, "Harms": -1}
    assert table["p_best"].tolist() == [1, 0, 0]


def test_a_fit_in_place_of_effects_is_refused():
    with pytest.raises(ll.InputError, match=r"fit\.effects"):
        ll.rank(ll.frequentist_nma(ll.load_trials("smoking"), "OR"))
