"""The economics on made-up draws, against the formulas transcribed directly into NumPy and pandas.

    python -m benchmarks.economics

Each pair is checked to give the same figures.
"""

from functools import partial

import numpy as np
import pandas as pd

import laev_lite as ll
from benchmarks.measure import seconds

THRESHOLDS = np.linspace(0, 50_000, 101)
CYCLES, DISCOUNT = 60, 0.035


def curves(generator, draws, treatments):
    cost = generator.normal(np.linspace(0, 9_000, treatments), 900, (draws, treatments))
    health = generator.normal(np.linspace(0, 0.5, treatments) ** 0.8, 0.15, (draws, treatments))

    def ours():
        analysis = ll.economics.cost_effectiveness(
            pd.DataFrame(cost), pd.DataFrame(health), reference="0"
        )
        return np.c_[analysis.acceptability(THRESHOLDS), analysis.choices(THRESHOLDS)["evpi"]]

    def at(threshold):
        net_benefit = threshold * health - cost
        wins = np.bincount(net_benefit.argmax(axis=1), minlength=treatments) / draws
        return *wins, net_benefit.max(axis=1).mean() - net_benefit.mean(axis=0).max()

    return ours, lambda: np.array([at(threshold) for threshold in THRESHOLDS])


def long_table(generator, draws, treatments):
    labels = [range(draws), [f"T{k}" for k in range(treatments)]]
    index = pd.MultiIndex.from_product(labels, names=["draw", "treatment"])
    table = pd.DataFrame(generator.random((len(index), 2)), index, ["cost", "health"]).reset_index()

    def transcription():
        return table.pivot(index="draw", columns="treatment")["cost"][labels[1]].to_numpy().T

    return lambda: ll.economics.from_long_table(table, reference="T0").cost_draws, transcription


def cohort(generator, draws, states):
    """A disease that moves one stage at a time, and can kill at any stage."""
    worse, death = generator.beta(2, 20, (2, states - 1, draws))
    worse[-1] = 0
    cost, utility = generator.gamma(9, 100, (states, draws)), generator.beta(7, 3, (states, draws))
    cost[-1] = utility[-1] = 0
    names = [*map(str, range(states - 1)), "Dead"]

    def ours():
        moves = {names[k]: {names[k + 1]: worse[k], "Dead": death[k]} for k in range(states - 1)}
        result = ll.economics.markov_cohort(
            moves | {"Dead": {}},
            start="0",
            cycles=CYCLES,
            utility=dict(zip(names, utility, strict=True)),
            cost=dict(zip(names, cost, strict=True)),
            discount=DISCOUNT,
        )
        return np.array([result.cost, result.qalys])

    def transcription():
        matrix, alive = np.zeros((draws, states, states)), np.arange(states - 1)
        matrix[:, alive, alive + 1] = worse.T
        matrix[:, alive, -1] += death.T
        matrix += np.eye(states) * (1 - matrix.sum(axis=2, keepdims=True))
        shares, occupied = np.tile(np.eye(states)[0], (draws, 1)), np.zeros((draws, states))
        for time in range(CYCLES + 1):
            occupied += shares * (0.5 if time in (0, CYCLES) else 1) / (1 + DISCOUNT) ** time
            shares = np.einsum("di,dij->dj", shares, matrix)
        return np.array([(occupied * cost.T).sum(axis=1), (occupied * utility.T).sum(axis=1)])

    return ours, transcription


JOBS = {
    "Acceptability and EVPI at 101 thresholds": (curves, "treatments", (5_000, 4), (100_000, 25)),
    "`from_long_table`": (long_table, "treatments", (5_000, 4), (100_000, 25)),
    f"`markov_cohort`, {CYCLES} cycles": (cohort, "states", (5_000, 4), (100_000, 12)),
}

if __name__ == "__main__":
    print("| Job | Size | Ours (ms) | Transcription (ms) | Speed-up |\n|---|---|--:|--:|--:|")
    for title, (job, unit, *sizes) in JOBS.items():
        for draws, count in sizes:
            ours, transcription = job(np.random.default_rng(1), draws, count)
            assert np.allclose(ours(), transcription())
            mine, theirs = map(partial(seconds, repeats=5), (ours, transcription))
            print(
                f"| {title} | {draws:,} draws, {count} {unit} | {1000 * mine:,.0f} "
                f"| {1000 * theirs:,.0f} | {theirs / mine:.1f}x |"
            )
