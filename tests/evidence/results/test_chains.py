"""An AR(1) chain with autocorrelation r is worth n (1 - r) / (1 + r) independent draws."""

import numpy as np
import pandas as pd
import pytest
from scipy import signal

import laev_lite as ll
from laev_lite.evidence.results.chains import worth


def autoregressive(r, size, seed=1):
    return signal.lfilter([1], [1, -r], np.random.default_rng(seed).standard_normal(size))


@pytest.mark.parametrize(("r", "size"), [(0, 4_000), (0.5, 8_000), (0.9, 60_000), (0.99, 600_000)])
def test_effective_draws_match_the_theory(r, size):
    effective, r_hat = worth(np.array([np.zeros(size), autoregressive(r, size)]), [size // 2] * 2)
    assert effective == pytest.approx(size * (1 - r) / (1 + r), rel=0.15)
    assert r_hat < 1.01


def test_a_slow_gap_between_neighbours_is_not_hidden_by_shared_noise():
    size = 60_000
    shared = 100 * autoregressive(0, size, seed=2)
    frame = pd.DataFrame({"A": shared + 50, "B": shared + 50 + autoregressive(0.9, size)})
    effects = ll.read_draws(frame, reference="Placebo", higher_is_better=True)
    assert effects.model.effective_draws == pytest.approx(size / 19, rel=0.15)
    assert not effects.notes


def test_chains_that_disagree_are_worth_little_and_get_a_caution():
    chains = [pd.DataFrame({"A": autoregressive(0, 1000, seed) + seed}) for seed in (1, 3)]
    effects = ll.read_draws(chains, reference="Placebo", higher_is_better=True)
    assert effects.model.effective_draws < 10
    assert "not converged" in effects.notes[0]
