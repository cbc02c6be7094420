"""A random-effects fit against pimeta.netmeta, from arms in memory to estimates.

    pip install pimeta
    python -m benchmarks.frequentist_nma

The larger networks are read from LAEV_REFERENCE_DATA, and left out without it. pimeta is given its
contrasts ready made. Ours starts from checked arms, with nothing kept from an earlier fit.
"""

import os
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
import pimeta

import laev_lite as ll
from scripts.nmadb import read_arms

ROUNDS, SECONDS_A_ROUND = 5, 0.2
MOST_TREATMENTS = 479603


def networks():
    yield "smoking", ll.load_table("smoking")
    if folder := os.environ.get("LAEV_REFERENCE_DATA"):
        reference = Path(folder) / "reference"
        yield "antidepressants", pd.read_csv(reference / "preta" / "antidepressants.csv")
        yield f"nmadb {MOST_TREATMENTS}", read_arms(reference / "nmadb", MOST_TREATMENTS)


def cpu_seconds(run):
    calls, started = 0, time.process_time()
    while (elapsed := time.process_time() - started) < SECONDS_A_ROUND:
        run()
        calls += 1
    return elapsed / calls


def ours(trials, tau_method):
    return ll.frequentist_nma(replace(trials), "OR", tau_method=tau_method, keep_double_zero=True)


def theirs(pairs, tau_method):
    return pimeta.netmeta(
        pairs.TE, pairs.seTE, pairs.treat1, pairs.treat2, pairs.studlab, "OR", method_tau=tau_method
    )


if __name__ == "__main__":
    print("| Network | Trials | Treatments | tau | Ours (ms) | pimeta (ms) | Times faster |")
    print("|---|---|---|---|---|---|---|")
    for name, arms in networks():
        trials = ll.read_trials(arms)
        plain = {"treat": "treatment", "event": "events", "n": "n", "studlab": "study"}
        columns = {key: arms[column].tolist() for key, column in plain.items()}
        pairs = pimeta.pairwise(**columns, sm="OR", allstudies=True)
        assert abs(ours(trials, "DL").tau - theirs(pairs, "DL").tau) < 1e-6
        for method in ("DL", "REML"):
            runs = partial(ours, trials, method), partial(theirs, pairs, method)
            rounds = [[cpu_seconds(run) for run in runs] for _ in range(ROUNDS)]
            our_ms, their_ms = 1000 * pd.DataFrame(rounds).median()
            print(
                f"| {name} | {len(trials.studies)} | {len(trials.treatments)} | {method} "
                f"| {our_ms:.2f} | {their_ms:.1f} | {their_ms / our_ms:.1f} |"
            )
