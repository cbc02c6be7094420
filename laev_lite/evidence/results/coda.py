"""CODA output of WinBUGS, OpenBUGS and JAGS: an index, and a file of values for each chain."""

import io
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ...core.errors import InputError, quoted
from ...core.joint import SHORTEST_BLOCK
from ...core.scales import Floats
from ...core.text import natural_order
from ..files.echo import Echo
from ..files.long_file import LongFile
from ..files.numbers import LARGEST, NumberReader
from ..files.source import Upload
from .draw_tables import DrawTable

# R writes line 100000 as 1e+05.
_LINE_NUMBER = r"(\d{1,12}|\d(?:\.\d{1,12})?[eE]\+?0?\d)"
_INDEX_LINE = re.compile(rf"(\S.{{0,200}}?)[ ,;]++{_LINE_NUMBER}[ ,;]++{_LINE_NUMBER}[ ,;]*+")
_CHAIN_LINE = re.compile(r"\d+\s+([-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan?|-?inf)", re.I | re.A)
_INDEX_FILE = re.compile(r"(.*?)(?:index(.*)\.txt|\.ind)", re.IGNORECASE)
_START_BYTES = 600


@dataclass(frozen=True)
class Node:
    """`first` and `last` count the lines of a chain's file from 1."""

    name: str
    first: int
    last: int


def tables_of(files: list[LongFile], echo: Echo) -> list[DrawTable]:
    """A table for each chain, or none if the files are not CODA's."""
    kept = _without_run_wide([file.name for file in files])
    files = [file for file in files if file.name in kept]
    indexes = [file for file in files if is_index(file)]
    others = [file for file in files if not is_chain(file)]
    if not indexes and len(others) == len(files):
        return []
    if len(others) == 1 < len(files):
        indexes = indexes or others  # a damaged index, for `_read_index` to explain
    if len(indexes) != 1 or len(files) < 2:
        raise InputError(
            "CODA output needs one index file and a file a chain, but was given "
            f"{', '.join(file.name for file in files)}. Give them all together."
        )
    index = _read_index(indexes[0])
    names, length = [node.name for node in index], max(node.last - node.first + 1 for node in index)
    reader = NumberReader.for_cells((), "", ".", echo)
    return [
        DrawTable(file.name, names, [], length, partial(_read_chain, file, index), reader, True)
        for file in files
        if file is not indexes[0]
    ]


def _without_run_wide(names: list[str]) -> list[str]:
    """JAGS puts what belongs to no one chain, such as pD, in an index 0 and a chain 0."""
    stems = [name.removesuffix("index0.txt") for name in names if name.endswith("index0.txt")]
    extra = {f"{stem}{part}0.txt" for stem in stems for part in ("index", "chain")}
    return [name for name in names if name not in extra] or names


def _start(file: LongFile | Upload) -> str:
    """The first few ASCII characters, whatever the encoding."""
    start = (
        file.read(0, _START_BYTES) if isinstance(file, LongFile) else file.content[:_START_BYTES]
    )
    return start.decode("ascii", errors="ignore").replace("\0", "").replace("\r", "\n")


def _first_line(start: str) -> str:
    return " ".join(start.replace('"', "").lstrip().partition("\n")[0].split())


def is_index(file: LongFile | Upload) -> bool:
    """Whether a file begins as a CODA index does: a node's name, then its first and last line."""
    match = _INDEX_LINE.fullmatch(_first_line(_start(file)))
    return bool(match and re.fullmatch(r"[A-Za-z][\w.]*(\[[\d, ]+\])?", match[1]))


def is_chain(file: LongFile | Upload) -> bool:
    """Whether a file begins with an iteration and a value, rather than with two codes."""
    line = _first_line(_start(file))
    return bool(re.fullmatch(r"\d+([ ;]+-?\d*,|[ ,;]+-?\d*\.?)\d+([eE][-+]?\d+)?", line)) and not (
        re.fullmatch("1[ ,;]+2|2[ ,;]+3", line)
    )


def files_of_run(path: Path) -> list[Path]:
    """The index and chains of the run that a file, or a folder, belongs to; else nothing."""
    folder = path if path.is_dir() else path.parent
    files = _without_run_wide([file.name for file in folder.iterdir()])
    runs = []
    for name in files:
        if index := _INDEX_FILE.fullmatch(name):
            stem, ending = re.escape(index[1]), re.escape(index[2] or "")
            chain = rf"{stem}(?:[-_ ]?chain)?[-_ ]?\d*{ending}\.(?:txt|out)"
            run = [name, *natural_order(n for n in files if re.fullmatch(chain, n, re.IGNORECASE))]
            if len(run) > 1 and (path == folder or path.name.lower() in map(str.lower, run)):
                runs.append(run)
    if len(runs) > 1:
        raise InputError(
            f"Found several CODA runs: {quoted(sorted(run[0] for run in runs))}. "
            "Choose one index and its chains."
        )
    return [folder / name for run in runs for name in run]


def _read_index(file: LongFile) -> list[Node]:
    nodes: list[Node] = []
    for number, line in enumerate(file.text().split("\n"), start=1):
        if not line.strip():
            continue
        match = _INDEX_LINE.fullmatch(_first_line(line))
        if not match or not 1 <= float(match[2]) <= float(match[3]):
            raise InputError(
                f"{file.name}, row {number}: expected a node, then its first and last line, "
                f"but found '{line.strip():.60}'."
            )
        nodes.append(Node(match[1], round(float(match[2])), round(float(match[3]))))
    ordered = sorted(nodes, key=lambda node: node.first)
    for earlier, later in zip(ordered, ordered[1:], strict=False):
        if later.first <= earlier.last:
            raise InputError(
                f"{file.name} gives '{earlier.name}' and '{later.name}' the same lines."
            )
    return nodes


def _read_chain(file: LongFile, index: list[Node], columns: list[int]) -> list[pd.DataFrame]:
    wanted = [index[column] for column in columns]
    iterations, values = _two_columns(file, expected=max(node.last for node in index))
    spans = [slice(node.first - 1, node.last) for node in wanted]
    for node, span in zip(wanted, spans, strict=True):
        if not np.array_equal(iterations[span], iterations[spans[0]]):
            raise InputError(
                f"{file.name}: '{wanted[0].name}' and '{node.name}' were not saved at the same "
                "iterations, so their draws cannot be paired."
            )
        if not (finite := np.abs(values[span]) < LARGEST).all():
            raise InputError(
                f"{file.name}, row {span.start + finite.argmin() + 1}: "
                f"the draw of '{node.name}' is not a finite number."
            )
    draws = {column: values[span] for column, span in zip(columns, spans, strict=True)}
    table = pd.DataFrame(draws, copy=False)
    return [table[start : start + SHORTEST_BLOCK] for start in range(0, len(table), SHORTEST_BLOCK)]


def _two_columns(file: LongFile, expected: int) -> Floats:
    """The iterations and the values."""
    # A spreadsheet may have saved the file again, with its own separator and decimal mark.
    comma = " " if re.match(r"\d+,", _first_line(_start(file))) else "."

    def parse(piece: bytes, _is_first: bool) -> Floats:
        for theirs, ours in {",": comma, ";": " ", "\xa0": " ", '"': ""}.items():
            if theirs.encode()[:1] in piece:  # far quicker than the search that `replace` makes
                piece = piece.replace(theirs.encode(), ours.encode())
        table = pd.read_csv(
            io.BytesIO(piece), sep=r"\s+", header=None, dtype=float, low_memory=False
        )
        return table.to_numpy()[1:].T

    columns, found = np.empty((2, file.lines)), 0
    try:
        # pandas takes the number of columns from a first row, so each piece is given one.
        for piece in file.in_pieces(parse, first_row=b"0.5 0.5\n"):
            start, found = found, found + piece.shape[1]
            columns[:, start:found] = piece
    except InputError:
        raise
    except ValueError:
        raise _not_a_chain(file.name, file.text()) from None
    if found != expected:
        raise InputError(
            f"{file.name} has {found:,} values, but the index describes {expected:,}. "
            "It is cut short, or from another run."
        )
    return columns


def _not_a_chain(name: str, text: str) -> InputError:
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if line.strip() and not _CHAIN_LINE.fullmatch(line.strip()[:200]):
            return InputError(
                f"{name}, row {number}: expected an iteration and a value, "
                f"but found '{' '.join(line.split()):.60}'."
            )
    return InputError(f"{name} is not a CODA chain: each row needs an iteration and a value.")
