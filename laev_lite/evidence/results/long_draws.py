"""Draws with a row for each treatment in each draw, as tidybayes and ggmcmc write them."""

import numpy as np
import pandas as pd

from ...core.errors import InputError, quoted
from ...core.joint_input import MAX_TREATMENTS
from ..files.cells import as_cell, is_missing, label, looks_numeric
from ..files.labels import usual_spellings
from ..layouts.headers import key_of
from .draw_tables import DrawTable, table_of_cells

COUNTERS = {"chain", "iteration", "iter", "draw", "sample", "sim", "x", "row", "index", ""}
_OF_TREATMENTS = {"treatment", "treat", "trt", "intervention"}
_OF_NODES = {"parameter", "variable", "node", "name"}
_OF_SUMMARIES = {"mean", "median", "sd", "se", "naivese", "timeseriesse", "mcerror", "semean"}
_OF_SUMMARIES |= {"25%", "975%"}


def widened(table: DrawTable) -> DrawTable:
    """The table with a column for each node, if it has a row for each. Else the table itself."""
    keys = [key_of(name) for name in table.names]
    top = [row for row in table.top if any(map(looks_numeric, row.cells))]
    if len(_OF_SUMMARIES.intersection(keys)) > 1:
        raise InputError(
            f"{table.name} is a summary, with the columns {quoted(filter(None, table.names))}. "
            "Give the draws themselves, or the estimates with their covariance."
        )
    others = [column for column, key in enumerate(keys) if key not in COUNTERS]
    words = [c for c in others if not any(looks_numeric(r[c]) or is_missing(r[c]) for r in top)]
    labels = [c for c in others if keys[c] in _OF_TREATMENTS | _OF_NODES or table.names[c] == "k"]
    labels = [c for c in labels if c in words or all(label(row[c]).isdigit() for row in top)]
    values = [column for column in others if column not in words and column not in labels]
    if not labels and len(words) == 1 == len(values):
        labels = words
    if not top or not labels or not values:
        return table
    return _pivoted(table, labels, values)


def _pivoted(table: DrawTable, labels: list[int], values: list[int]) -> DrawTable:
    cells = pd.concat(table.blocks(values))
    groups = cells.groupby([_names(table, cells[column]) for column in labels], sort=False).indices
    if len(groups) == 1 and len(values) > 1:  # a remark on every row, not a treatment
        return table
    if len(groups) > MAX_TREATMENTS * len(labels) or min(map(len, groups.values())) < 2:
        raise InputError(f"{table.name} has a row for each name, but not one for each draw.")
    counters = [
        c for c, name in enumerate(table.names) if key_of(name) in COUNTERS - {"", "x", "row"}
    ]
    ids = cells[counters].astype(str).apply(lambda column: pd.to_numeric(column, errors="coerce"))
    # Draws are paired by their chain and iteration, or failing those by their order.
    order = np.lexsort(ids.to_numpy().T[::-1]).argsort() if counters else np.arange(len(cells))
    groups = {key: rows[np.argsort(order[rows])] for key, rows in groups.items()}
    first_key, first = next(iter(groups.items()))
    wide = {table.names[column]: cells[column].to_numpy()[first] for column in counters}
    numbers = dict(zip(values, table.numbers(cells, values), strict=True))
    for key, rows in groups.items():
        if not np.array_equal(ids.to_numpy()[rows], ids.to_numpy()[first], equal_nan=True):
            raise InputError(
                f"In {table.name}, {quoted([first_key, key])} do not have the same draws "
                f"({len(first):,} and {len(rows):,} rows), so they cannot be paired."
            )
        named = dict(zip(labels, key if isinstance(key, tuple) else [key], strict=True))
        wide |= {_node(table, named, column): numbers[column][rows] for column in values}
    frame = pd.DataFrame(dict(enumerate(wide.values())), cells.index[first])
    table.reader.echo.say(f"Each row of {table.name} is one treatment's or node's draw.")
    return table_of_cells(table.name, list(wide), frame, None, table.reader.echo)


def _names(table: DrawTable, cells: pd.Series) -> pd.Series:
    typed = {cell: label(as_cell(cell)) for cell in cells.fillna("").unique()}
    usual = usual_spellings(typed.values(), table.reader.echo)
    return cells.fillna("").map({cell: usual[name] for cell, name in typed.items()})


def _node(table: DrawTable, named: dict[int, str], value: int) -> str:
    """Such as d[Ash], from the columns trt and d, or from trt, variable and value."""
    nodes = [name for c, name in named.items() if key_of(table.names[c]) in _OF_NODES]
    elements = [name for c, name in named.items() if key_of(table.names[c]) not in _OF_NODES]
    if key_of(table.names[value]) != "value":
        return f"{table.names[value]}[{','.join([*nodes, *elements])}]"
    if nodes and elements:
        return f"{nodes[0]}[{','.join(elements)}]"
    return ",".join(nodes or elements)
