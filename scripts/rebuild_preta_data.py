"""Rebuild data/preta from the trial data, which the kit may not ship.

    python -m scripts.rebuild_preta_data FOLDER

FOLDER holds preta/ and nmadb/, laid out as data/preta/README.md describes.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import laev_lite as ll
from scripts.nmadb import Network, networks

TARGET = Path(__file__).parents[1] / "data" / "preta"
HIGHER_IS_BETTER = {"antidepressants": True, "menstrual_bleeding": False}


def example_tables(folder: Path) -> dict[str, pd.DataFrame]:
    """The paper's two networks, fitted as it did: odds ratios, DerSimonian-Laird."""
    tables, summaries = {}, []
    for name, higher_is_better in HIGHER_IS_BETTER.items():
        trials = ll.read_trials(folder / "preta" / f"{name}.csv")
        fit = ll.frequentist_nma(trials, "OR", tau_method="DL")
        estimates = pd.DataFrame({"treatment": fit.treatments, "log_odds_ratio": fit.mean})
        tables[f"{name}_estimates"] = estimates.join(pd.DataFrame(fit.cov, columns=fit.treatments))
        tables[f"{name}_comparisons"] = trials.comparisons()
        summaries.append(
            {
                "network": name,
                "higher_is_better": higher_is_better,
                "trials": len(fit.trials.studies),
                "tau": fit.tau,
                "q": fit.q,
                "df": fit.df,
                "average_risk": ll.average_risk(trials),
            }
        )
    return tables | {"examples": pd.DataFrame(summaries)}


def agreement(network: Network) -> dict[str, object]:
    """How closely PreTA's order follows those of SUCRA and Pr(best) in one network."""
    fit = network.fit_as_published()
    effects = fit.effects(fit.treatments[0], network.higher_is_better)
    scores, average = ll.rank(effects), ll.against_average(effects)
    # z has PreTA's order, and still separates treatments whose PreTAs round to 1.
    z = effects.sign * average["z"][scores.index]
    row = {"id": network.id, "measure": network.measure, "treatments": len(scores)}
    for metric in ("sucra", "p_best"):
        row[f"kendall_{metric}"] = stats.kendalltau(z, scores[metric]).statistic
        row[f"same_first_{metric}"] = z.idxmax() == scores[metric].idxmax()
    return row | {"se_ratio": np.max(average["sd"]) / np.min(average["sd"])}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    source = parser.parse_args().folder
    agreements = pd.DataFrame(map(agreement, networks(source / "nmadb")))
    for stem, table in (example_tables(source) | {"agreement": agreements}).items():
        table.to_csv(TARGET / f"{stem}.csv", index=False, float_format="%.10g", lineterminator="\n")
