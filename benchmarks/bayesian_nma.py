"""Bayesian network meta-analysis against JAGS with glm: effective samples per CPU second.

    python -m benchmarks.bayesian_nma [JAGS_SECONDS_EACH]

Needs Rscript with rjags on PATH, and takes about four CPU minutes. Two further networks are read
from LAEV_REFERENCE_DATA if it is set. Both sides fit the same random-effects model and are scored
on the worst parameter, tau included, by one bulk ESS. Set-up is included and imports are left
out. Our time is the median of three default fits, diagnostics included; JAGS's has no diagnostics.
"""

import os
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import laev_lite as ll
from laev_lite.synthesis.sampling.convergence import diagnose
from scripts.validation.jags import run_jags

SHIPPED = ["smoking", "stroke", "diabetes", "primary_care_depression", "copd_mortality"]
READ_IN_PLACE = ["preta/antidepressants", "preta/menstrual_bleeding"]


def networks() -> Iterator[tuple[str, ll.Trials]]:
    yield from ((name, ll.load_trials(name)) for name in SHIPPED)
    if folder := os.environ.get("LAEV_REFERENCE_DATA"):
        for name in READ_IN_PLACE:
            yield Path(name).name, ll.read_trials(Path(folder) / "reference" / f"{name}.csv")


def main(jags_seconds: float) -> None:
    ll.bayesian_nma(ll.load_trials("smoking"), "OR", effective_draws=100)
    print(
        "| Network | Our CPU s | Our ESS/s | JAGS CPU s | JAGS ESS/s | Ratio |\n" + "|---" * 6 + "|"
    )
    ratios = []
    for name, trials in networks():
        runs = []
        for seed in (1, 2, 3):
            started = time.process_time()
            fit = ll.bayesian_nma(trials, "OR" if trials.outcome == "binary" else "MD", seed=seed)
            seconds = time.process_time() - started
            runs.append((fit.diagnostics["ess"].min() / seconds, seconds))
        ours, seconds = sorted(runs)[1]
        jags = run_jags(fit, jags_seconds)
        theirs = diagnose(jags.chains, fit.diagnostics.index)["ess"].min() / jags.cpu_seconds
        ratios.append(ours / theirs)
        print(
            f"| {name} | {seconds:.2f} | {ours:,.0f} | {jags.cpu_seconds:.0f} | {theirs:,.0f} "
            f"| {ratios[-1]:.1f}x |",
            flush=True,
        )
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.0f}x; lowest {min(ratios):.1f}x.")


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 20)
