"""Fit each of the 232 nmadb networks with the default settings.

python -m scripts.validation.all_networks NMADB_FOLDER
"""

import sys
import time
from pathlib import Path

import pandas as pd

import laev_lite as ll
from scripts.nmadb import Network, networks


def fitted_measure(network: Network) -> str:
    """Binary networks that were published as risk ratios or differences are fitted as odds."""
    return "OR" if network.trials.outcome == "binary" else network.measure


def outcome_of(network: Network) -> dict[str, object]:
    started = time.process_time()
    try:
        fit = ll.bayesian_nma(network.trials, fitted_measure(network))
    except (ll.InputError, ll.ConvergenceError) as error:
        return {"id": network.id, "refused": f"{type(error).__name__}: {error}"}
    return {
        "id": network.id,
        "refused": None,
        "seconds": round(time.process_time() - started, 2),
        "ess": int(fit.diagnostics["ess"].min()),
        "rhat": round(fit.diagnostics["rhat"].max(), 4),
        "tau_from_prior": "tau" in fit.prior_bounded,
        "effects_from_prior": len(set(fit.prior_bounded) - {"tau"}),
    }


def main(folder: Path) -> None:
    rows = []
    for network in networks(folder):
        rows.append(outcome_of(network))
        print(*rows[-1].values(), flush=True)
    table = pd.DataFrame(rows)
    fitted = table[table["refused"].isna()]
    print(f"\nFitted {len(fitted)} of {len(table)}.")
    print(f"Lowest ESS {fitted['ess'].min():.0f}; highest R-hat {fitted['rhat'].max()}.")
    print(f"The prior bounds tau in {fitted['tau_from_prior'].sum()}", end=", ")
    print(f"and an effect in {(fitted['effects_from_prior'] > 0).sum()}.")
    print("CPU seconds:", fitted["seconds"].quantile([0.5, 0.9, 1]).to_dict())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
