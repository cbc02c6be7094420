"""Read a network of trials from a file or a DataFrame."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from .plain_columns import trials_from_columns
from .trials import Trials


def read_trials(
    source: str | Path | pd.DataFrame, columns: Mapping[str, str] | None = None
) -> Trials:
    """Read trials in the plain columns. `columns` maps a plain name to the one in the source."""
    if isinstance(source, pd.DataFrame):
        table = source.set_axis(range(1, len(source) + 1))
    else:
        table = pd.read_csv(source, dtype=str, keep_default_na=False)
        table.index += 2
    renamed = {theirs: plain for plain, theirs in (columns or {}).items()}
    return trials_from_columns(table.rename(columns=renamed))
