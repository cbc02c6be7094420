import itertools

import numpy as np
import pytest
from scipy import stats

import laev_lite as ll
from laev_lite.decision.validity import NAMED_METRICS


def exceeds(threshold):
    return lambda effects: [effects.gain(k).probability(threshold) for k in effects.decision_set]


@pytest.mark.parametrize(
    ("metric", "failing", "tied"),
    [
        ("laev", 0, 0),
        (exceeds(0.6), 0, 0),
        ("sucra", 12, 4),
        (exceeds(1.3), 12, 4),
        ("preta", 12, 4),
        ("ev", 20, 20),
        ("p_best", 20, 0),
        (exceeds(2.3), 20, 0),
    ],
)
def test_illustration_4(metric, failing, tied):
    """The ties follow from symmetry: the middle column has the grid's average mean."""
    result = ll.check_validity(metric)
    assert list(result.counts.loc["lower SD"]) == [20 - failing, failing - tied, tied, 0]
    assert len(result.failures) == failing
    assert result.valid == (failing == 0)
    assert result.simulated == (metric == "p_best")
    if result.simulated:
        # With SD 1 a treatment is best in about 2 draws in 10,000: too rarely to order them.
        at_sd_1 = result.steps.query("change == 'higher mean' and sd == 1")
        assert set(at_sd_1["outcome"]) == {"unresolved"}


def test_named_metrics_are_the_columns_of_rank():
    effects = ll.Effects.independent(
        {"R": 0, "A": 2, "B": 1}, {"R": 0, "A": 3, "B": 1}, reference="R", higher_is_better=True
    )
    table = ll.rank(effects).loc[list(effects.decision_set)]
    assert {name: list(score(effects)) for name, score in NAMED_METRICS.items()} == table.to_dict(
        "list"
    )


def test_scores_and_steps_of_a_grid_that_can_be_done_by_head():
    result = ll.check_validity(lambda mean, sd: mean * sd, means=[2, 0], sds=[3, 1, 1])
    assert result.scores.to_dict() == {0: {1: 0, 3: 0}, 2: {1: 2, 3: 6}}
    assert result.steps.to_numpy().tolist() == [
        ["higher mean", 2, 1, 0, 1, 2, 0, "right"],
        ["higher mean", 2, 3, 0, 3, 6, 0, "right"],
        ["lower SD", 0, 1, 0, 3, 0, 0, "tied"],
        ["lower SD", 2, 1, 2, 3, 2, 6, "reversed"],
    ]
    assert "fails 2 of the 4 steps" in repr(result)
    assert "mean 0 with SD 1 should beat mean 0 with SD 3, but both score 0" in repr(result)


def test_passing_one_grid_is_no_proof():
    def z(mean, sd):
        return mean / sd

    assert repr(ll.check_validity(z)).startswith("Valid on this grid")
    assert ll.check_validity(z, means=[-2, -1]).counts.loc["lower SD", "reversed"] == 8


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_rounding_is_a_tie_and_a_small_lead_is_not_at_any_scale(scale):
    rounded = ll.check_validity(lambda mean, sd: scale * (mean + sd / 7 - sd / 7 - 1.3))
    assert rounded.counts.loc["lower SD", "tied"] == 20
    assert ll.check_validity(lambda mean, sd: scale * (mean - 1e-8 * sd)).valid


@pytest.mark.parametrize("seed", range(5))
def test_noise_is_neither_a_tie_nor_a_direction(seed):
    rng = np.random.default_rng(seed)
    result = ll.check_validity(lambda mean, sd: mean + rng.normal(0, 0.01))
    assert result.counts.to_numpy().tolist() == [[20, 0, 0, 0], [0, 0, 0, 20]]
    assert not result.valid
    assert repr(result).startswith("Undecided: no step fails, but simulation error hides 20 steps")


def test_noise_from_the_metrics_own_fixed_seed_is_found():
    def simulated_mean(effects):
        table = effects.relative().loc[list(effects.decision_set)]
        draws = np.random.default_rng(1).normal(table["mean"], table["sd"], (500, len(table)))
        return draws.mean(axis=0)

    result = ll.check_validity(simulated_mean, means=[1, 2], sds=[1, 2, 3])
    assert result.counts.to_numpy().tolist() == [[3, 0, 0, 0], [0, 0, 0, 4]]


@pytest.mark.parametrize("form", [dict, lambda scores: list(scores.values())])
def test_scores_by_name_or_in_order(form):
    def chance_of_benefit(effects):
        return form({name: effects.gain(name).probability() for name in effects.decision_set})

    result = ll.check_validity(chance_of_benefit, means=[1, 2], sds=[1, 4])
    assert np.allclose(result.scores, stats.norm.cdf([[1, 2], [0.25, 0.5]]))


def test_an_argument_with_a_default_is_left_alone():
    assert ll.check_validity(lambda mean, sd, penalty=0.5: mean - penalty * sd).valid


@pytest.mark.parametrize(
    ("metric", "grid", "message"),
    [
        ("best", {}, "Unknown metric 'best'. Choose from 'ev'"),
        (0.5, {}, "must be a name"),
        (lambda a, b, c: 0, {}, "must be a name"),
        (lambda mean, sd: None, {}, "score for mean 1.1 with SD 1 must be a finite number"),
        (lambda mean, sd: np.nan, {}, "must be a finite number"),
        (lambda effects: [1, 2], {}, "each of the 25 treatments"),
        (ll.rank, {"means": [1, 2], "sds": [1, 2]}, "each of the 4 treatments"),
        ("ev", {"means": 1}, "means must hold from 2 to 12"),
        ("ev", {"sds": itertools.count()}, "sds must hold from 2 to 12"),
        ("ev", {"sds": [-1, 1]}, "cannot be negative"),
        ("ev", {"means": [1, "2"]}, "Each of means must be a finite number"),
    ],
)
def test_bad_input_names_its_cause(metric, grid, message):
    with pytest.raises(ll.InputError, match=message):
        ll.check_validity(metric, **grid)
