"""The files of one MCMC run, whichever program wrote them, as tables and then as chains."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from ...core.errors import InputError, quoted
from ...core.joint_input import require_few_enough
from ...core.scales import Floats
from ...core.text import counted, natural_order
from ..files.echo import Echo
from ..files.long_file import LongFile, open_long
from ..files.source import MEGABYTE, Source, Upload, path_of, require_within
from . import coda
from .draw_tables import DrawTable, table_of_frame, table_of_text, table_of_workbook
from .long_draws import widened

MAX_RUN_BYTES = 1_000 * MEGABYTE
MAX_CHAINS = 100

Sources: TypeAlias = Source | Sequence[Source]


def open_run(
    source: Sources, sheet: str | None, decimal: str | None, echo: Echo
) -> list[DrawTable]:
    sources = list(source) if isinstance(source, list | tuple) else _with_companions(source)
    if not 0 < len(sources) <= MAX_CHAINS + 1:
        raise InputError(f"Give 1 to {MAX_CHAINS} chains, not {len(sources)}.")
    require_within(sum(map(_size, sources)), MAX_RUN_BYTES, "the files of draws")
    frames = [item for item in sources if isinstance(item, pd.DataFrame)]
    files = [open_long(s, MAX_RUN_BYTES, echo) for s in sources if not isinstance(s, pd.DataFrame)]
    texts = [file for file in files if isinstance(file, LongFile)]
    if len(texts) == len(sources) and (chains := coda.tables_of(texts, echo)):
        return chains
    tables = [
        table_of_workbook(file, sheet, decimal, echo)
        if isinstance(file, Upload)
        else table_of_text(file, decimal, echo)
        for file in files
    ]
    tables += [table_of_frame(frame, decimal, echo) for frame in frames]
    return [widened(table) for table in tables]


def draws_of(tables: list[DrawTable], wanted: list[str], echo: Echo) -> tuple[Floats, list[int]]:
    """A row of zeros and a row for each wanted column, with the lengths of the chains in them."""
    for table in tables:
        if absent := [name for name in wanted if name not in table.names]:
            raise InputError(f"{table.name} has no column {quoted(absent)}.")
    most = sum(table.most_rows for table in tables)
    require_few_enough(most * len(wanted), "The run")
    draws = np.empty((len(wanted) + 1, most))
    draws[0] = 0
    lengths: list[int] = []
    for table in tables:
        columns = [table.names.index(name) for name in wanted]
        lengths += _read_into(draws[1:, sum(lengths) :], table, columns, echo)
    return draws[:, : sum(lengths)], lengths


def _read_into(draws: Floats, table: DrawTable, columns: list[int], echo: Echo) -> list[int]:
    """Fill the start of `draws` with one table's chains, end to end, and give their lengths."""
    keys = [name.lower().strip("._") for name in table.names]
    marks: dict[str, list[Floats]] = {"chain": [], "divergent": []}
    end = 0
    for cells in table.blocks(columns):
        start, end = end, end + len(cells)
        draws[:, start:end] = table.numbers(cells, columns)
        for key, found in marks.items():
            if key in keys and keys.index(key) in cells:
                found.extend(table.numbers(cells, [keys.index(key)]))
    if divergent := sum(map(np.count_nonzero, marks["divergent"])):
        echo.cautions.append(
            f"Stan reported {counted(divergent, 'divergent transition')} in {table.name}, "
            "so the draws may miss part of the posterior."
        )
    chain, chains = pd.factorize(np.concatenate([[], *marks["chain"]]))
    if not 1 < len(chains) <= MAX_CHAINS:
        return [end]
    if (np.diff(chain) < 0).any():
        draws[:, :end] = draws[:, np.argsort(chain, kind="stable")]
    return np.bincount(chain).tolist()


def _size(source: object) -> int:
    if path := path_of(source):
        with suppress(OSError, ValueError):  # which `load` reports
            return path.stat().st_size
    return len(source.content) if isinstance(source, Upload) else 0


def _with_companions(source: Source) -> Sequence[Source]:
    """A path to a folder, or to one file of a CODA run, stands for all the run's files."""
    path = path_of(source)
    with suppress(OSError):  # which `load` reports
        if path is not None and path.exists():
            return coda.files_of_run(path) or (_numbered_tables(path) if path.is_dir() else [path])
    return [source]


def _numbered_tables(folder: Path) -> list[Path]:
    """The chains of one run have names that differ in one number, as CmdStan's do."""
    names = natural_order(
        file.name
        for file in folder.iterdir()
        if file.suffix.lower() == ".csv" and not re.search("-(diagnostic|profile)-", file.name)
    )
    pieces = [re.split(r"(\d+)", name.lower()) for name in names]
    differing = [n for n, same in enumerate(zip(*pieces, strict=False)) if len(set(same)) > 1]
    if len(set(map(len, pieces))) != 1 or len(differing) > 1 or any(n % 2 == 0 for n in differing):
        raise InputError(
            f"The folder '{folder}' holds neither one CODA run nor one set of numbered CSV files. "
            "Choose the files themselves."
        )
    return [folder / name for name in names]
