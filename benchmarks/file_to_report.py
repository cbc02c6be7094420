"""Time and memory from a file to a saved report and workbook, as the input grows tenfold.

    python -m benchmarks.file_to_report

Times are CPU seconds for one run, after a warm-up, with every robustness check. Memory is the peak
that Python and NumPy allocate, from a second run. The network is the largest of the 232 published
ones if LAEV_REFERENCE_DATA names their folder, and otherwise a made-up one of the same shape. Its
tenfold copy redraws each arm's events. The draws are made up.
"""

import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd

import laev_lite as ll
from benchmarks.measure import peak_megabytes

LARGEST, TRIALS, TREATMENTS_IN_TRIALS = "480695", 145, 5
TREATMENTS, CHAINS = 41, 2

Analyse = Callable[[], tuple[ll.Decision, object]]


def largest_network() -> tuple[str, pd.DataFrame]:
    if folder := os.environ.get("LAEV_REFERENCE_DATA"):
        table = pd.read_csv(Path(folder) / "reference" / "nmadb" / "networks" / f"{LARGEST}.csv")
        return "real", table[["study", "treatment", "events", "n"]]
    random = np.random.default_rng(1)
    treatments = np.argsort(random.random((TRIALS, TREATMENTS_IN_TRIALS)))[:, :2].ravel() + 1
    events = random.binomial(60, 0.65 + 0.04 * treatments)
    arms = {"study": np.arange(2 * TRIALS) // 2, "treatment": treatments, "events": events, "n": 60}
    return "made-up", pd.DataFrame(arms)


def write_trials(path: Path, arms: pd.DataFrame, copies: int) -> Analyse:
    random = np.random.default_rng(2)
    redrawn = (
        arms.assign(
            study=arms["study"].astype(str) + f" copy {copy}",
            events=random.binomial(arms["n"], arms["events"] / arms["n"]),
        )
        for copy in range(1, copies)
    )
    pd.concat([arms, *redrawn]).to_csv(path, index=False)

    def analyse() -> tuple[ll.Decision, object]:
        fit = ll.frequentist_nma(ll.read_trials(path), "OR")
        return ll.recommend(fit.effects("1", True, 0.65), ll.RiskRatio(1.05)), fit

    return analyse


def write_draws(folder: Path, draws: int) -> Callable[..., tuple[ll.Decision, object]]:
    """A CODA run whose effects are spread out and correlated, as in a large network."""
    folder.mkdir()
    random, length = np.random.default_rng(3), draws // CHAINS
    means, sds = np.linspace(0.2, 1.9, TREATMENTS - 1), random.uniform(0.1, 0.4, TREATMENTS - 1)
    index = (f"d[{k + 2}] {k * length + 1} {(k + 1) * length}\n" for k in range(TREATMENTS - 1))
    (folder / "CODAindex.txt").write_text("".join(index), "utf-8")
    for chain in range(1, CHAINS + 1):
        shared = random.normal(0, 0.1, length)
        with (folder / f"CODAchain{chain}.txt").open("w", encoding="utf-8") as file:
            for mean, sd in zip(means, sds, strict=True):
                values = enumerate((shared + random.normal(mean, sd, length)).tolist(), start=1)
                file.writelines(f"{iteration} {value:.4g}\n" for iteration, value in values)
    names = [f"Treatment {k + 1}" for k in range(TREATMENTS)]

    def analyse(measure: str, baseline: float | None, mcid: float) -> tuple[ll.Decision, object]:
        results = ll.read_draws(
            folder, "d", names, reference=names[0], higher_is_better=True, measure=measure
        )
        size = ll.RiskRatio(mcid) if baseline else mcid
        return ll.recommend(results.with_baseline(baseline), size), None

    return analyse


def file_to_report(analyse: Analyse, folder: Path) -> dict[str, float]:
    """The CPU seconds of each part of the job."""
    marks = [time.process_time()]
    robust = ll.robustness(*analyse())
    marks.append(time.process_time())
    robust.leave_one_out  # noqa: B018
    marks.append(time.process_time())
    report = ll.report(robust)
    report.save(folder / "report.html")
    report.save(folder / "report.xlsx")
    marks.append(time.process_time())
    parts = dict(zip(["read and decide", "leave one out", "the rest"], np.diff(marks), strict=True))
    return parts | {"in all": marks[-1] - marks[0]}


def compare(label: str, sizes: tuple[int, int], jobs: list[Analyse], folder: Path) -> None:
    rows = []
    for size, job in zip(sizes, jobs, strict=True):
        run = partial(file_to_report, job, folder)
        rows.append([*run().values(), peak_megabytes(run)])
        *times, memory = rows[-1]
        print(f"| {size:,} {label} | {' | '.join(f'{t:.1f}' for t in times)} | {memory:,.0f} |")
    ratios = (
        f"{big / small:.1f}x" if small > 0.01 else "" for small, big in zip(*rows, strict=True)
    )
    print(f"| *10x the input* | {' | '.join(ratios)} |", flush=True)


def main(folder: Path) -> None:
    matplotlib.use("agg")
    kind, arms = largest_network()
    networks = [write_trials(folder / f"{copies}.csv", arms, copies) for copies in (1, 10)]
    file_to_report(networks[0], folder)
    print("| Input | Read and decide (s) | Leave one out (s) | The rest (s) | In all (s) | MB |")
    print("|---|--:|--:|--:|--:|--:|")
    compare(f"trials ({kind}), with a baseline", (TRIALS, 10 * TRIALS), networks, folder)
    sizes = 60_000, 600_000
    runs = [write_draws(folder / str(size), size) for size in sizes]
    for label, settings in ("SMD", ("SMD", None, 0.5)), ("OR and baseline", ("OR", 0.2, 1.25)):
        jobs: list[Analyse] = [partial(run, *settings) for run in runs]
        compare(f"draws of {TREATMENTS} treatments, {label}", sizes, jobs, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
