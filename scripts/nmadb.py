"""Load the 232 published networks of the nmadb collection (Petropoulou et al. 2017) from a folder.

The folder holds index.csv (id, measure, higher_is_better) and networks/ID.csv, with a row an arm.
`data/preta/README.md` says where the data are to be had.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

import laev_lite as ll
from laev_lite.synthesis.frequentist import FrequentistFit

_PLAIN_COLUMNS = ["study", "treatment", "events", "mean", "sd", "n"]


@dataclass(frozen=True)
class Network:
    """Treatments are named by their codes, '1', '2' and so on."""

    id: int
    measure: str
    higher_is_better: bool
    trials: ll.Trials
    defective_rows: int

    def fit_as_published(self) -> FrequentistFit:
        """The model behind the stored rankings: DerSimonian-Laird, with double-zero trials kept."""
        return ll.frequentist_nma(self.trials, self.measure, tau_method="DL", keep_double_zero=True)


def networks(folder: Path) -> Iterator[Network]:
    """Each network in turn, without the few arms with an empty cell, or n or SD not above 0."""
    for row in pd.read_csv(folder / "index.csv").itertuples():
        arms = read_arms(folder, row.id)
        sound = arms.notna().all(axis=1) & (arms.filter(["n", "sd"]) > 0).all(axis=1)
        trials = ll.read_trials(arms[sound])
        yield Network(row.id, row.measure, row.higher_is_better, trials, int((~sound).sum()))


def read_arms(folder: Path, network_id: int) -> pd.DataFrame:
    """One network's plain columns, defects and all."""
    path = folder / "networks" / f"{network_id}.csv"
    arms = pd.read_csv(path, usecols=_PLAIN_COLUMNS.__contains__, dtype={"treatment": str})
    return arms.assign(treatment=arms["treatment"].str.removesuffix(".0"))
