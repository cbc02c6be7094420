"""recommend and rank on made-up draws, against the formulas transcribed directly into NumPy.

python -m benchmarks.decision
"""

from functools import partial

import numpy as np
import pandas as pd

import laev_lite as ll
from benchmarks.measure import peak_megabytes, seconds

MCID, CUT_OFF = 0.5, 0.975


def transcription(draws):
    """`draws` has a column a treatment, the reference first. Gives the same results as ours."""
    size = draws.shape[1]
    gain = draws - draws[:, [0]]
    ev = gain.mean(axis=0)
    laev = ev - np.maximum(0, -gain).mean(axis=0)
    by_ev = (ev >= 0) & ((gain[:, [ev.argmax()]] - gain).mean(axis=0) <= MCID)
    gap = gain[:, [laev.argmax()]] - gain
    by_laev = (laev >= 0) & (gap.mean(axis=0) + np.maximum(0, gap - MCID).mean(axis=0) <= MCID)

    beats = np.array([(gain[:, [k]] - gain > MCID).mean(axis=0) for k in range(size)]) > CUT_OFF
    top = beats[:, 0]
    while (promoted := top & beats[:, top].any(axis=1)).any():
        top = promoted

    ranks = (-draws).argsort(axis=1).argsort(axis=1)
    metrics = {
        "ev": ev,
        "laev": laev,
        "p_best": (ranks == 0).mean(axis=0),
        "sucra": 1 - ranks.mean(axis=0) / (size - 1),
        "preta": (draws > draws.mean(axis=1, keepdims=True)).mean(axis=0),
    }
    return [set(np.flatnonzero(chosen)) for chosen in (by_ev, by_laev, top)], pd.DataFrame(metrics)


def ours(frame):
    effects = ll.Effects.from_draws(frame, reference="0", higher_is_better=True)
    decision = ll.recommend(effects, MCID, CUT_OFF)
    chosen = [set(map(int, names)) for names in decision.recommended.values()]
    return chosen, ll.rank(effects).rename(index=int).sort_index(), decision.table


if __name__ == "__main__":
    print("| Draws × treatments | Ours (s) | NumPy (s) | Speed-up | Our peak memory / draws |")
    print("|---|---|---|---|---|")
    generator = np.random.default_rng(1)
    for count, size in (600_000, 41), (60_000, 41), (600_000, 4), (150_000, 17):
        centre, spread = generator.normal(1.5, 0.7, size), generator.uniform(0.1, 0.6, size)
        draws = generator.normal(centre, spread, (count, size))
        draws[:, 0] = 0
        frame = pd.DataFrame(draws)
        (expected, metrics), (chosen, table, _) = transcription(draws), ours(frame)
        assert chosen == expected
        assert np.allclose(table, metrics)
        mine, theirs = seconds(partial(ours, frame)), seconds(partial(transcription, draws))
        memory = 1e6 * peak_megabytes(partial(ours, frame)) / draws.nbytes
        print(
            f"| {count:,} × {size} | {mine:.3f} | {theirs:.3f} | {theirs / mine:.1f}x "
            f"| {memory:.2f} |"
        )
