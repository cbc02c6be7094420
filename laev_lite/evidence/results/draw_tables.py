"""Any table of draws, from text, a workbook or a DataFrame, as named columns of numbers."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from ...core.errors import InputError
from ...core.scales import Floats
from ..files.cells import (
    Cell,
    Located,
    as_cell,
    is_missing,
    label,
    looks_numeric,
    starts_as_figure,
)
from ..files.echo import Echo, rows_named
from ..files.long_file import LongFile
from ..files.long_text import LongText, too_wide
from ..files.numbers import LARGEST, NumberReader
from ..files.sheets import MAX_ROWS_ABOVE_HEADER, Row, require_one, sheets_in, split
from ..files.source import Upload
from ..layouts.headers import key_of

# The rows of draws that show what each column holds.
_TOP_ROWS = 30
_FOOT_BYTES = 3_000
_SUMMARY = re.compile(
    r"(?:grand )?(?:total|sum|mean|average|median|sd|se|min|max|variance|[\d.]+ ?%)s?[.:]?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class DrawTable:
    """`top` has the first rows. `parse` gives them all, in blocks, numbered as in the source.

    A block has a column for each of `names`, or at least for those that `parse` is asked for.
    """

    name: str
    names: list[str]
    top: list[Row]
    most_rows: int
    parse: Callable[[list[int]], Iterable[pd.DataFrame]]
    reader: NumberReader
    is_coda: bool = False

    def blocks(self, columns: list[int]) -> Iterator[pd.DataFrame]:
        """The cells, less empty rows, notes and summaries."""
        return (self._only_draws(cells, columns) for cells in self.parse(columns))

    def _only_draws(self, cells: pd.DataFrame, columns: list[int]) -> pd.DataFrame:
        # Every such row shows itself in the first wanted column, or by a word in the very first.
        first = cells[columns[0]]
        suspect = first.isna().to_numpy() | _is_word(first)
        if 0 in cells and cells[0].dtype.kind not in "iuf":
            names = [cell for cell in cells[0].unique() if _SUMMARY.fullmatch(str(cell).strip())]
            suspect |= cells[0].isin(names).to_numpy()
        if suspect.any():
            cells = cells.drop(self._not_draws(cells[suspect]))
        for column in cells.columns[cells.columns >= len(self.names)]:
            spilt = cells[column]
            for number in spilt.index[spilt.notna().to_numpy()]:
                if as_cell(spilt[number]) != "":
                    raise too_wide(self.name, number, cells.loc[number].last_valid_index() + 1)
        return cells

    def _not_draws(self, cells: pd.DataFrame) -> list[int]:
        notes, summaries, empty = [], [], []
        for number, *values in cells.itertuples():
            row = [label(as_cell(value)) for value in values]
            if not any(row):
                empty.append(number)
            elif _SUMMARY.fullmatch(row[0]):
                summaries.append(number)
            elif not any(starts_as_figure(c) or (is_missing(c) and key_of(c)) for c in row):
                notes.append(number)
        echo = self.reader.echo
        echo.skip(notes, of=self.name)
        if summaries:
            echo.leave_out(f"{rows_named(summaries)} of {self.name}", "a summary of the draws")
        return [*notes, *summaries, *empty]

    def numbers(self, cells: pd.DataFrame, columns: list[int]) -> Floats:
        """A row for each of these columns of a block, in which every cell must be a number."""
        chosen = cells[columns]
        if all(dtype.kind in "iuf" for dtype in chosen.dtypes):
            values = chosen.to_numpy(dtype=float).T
            if values.min(initial=0) > -LARGEST and values.max(initial=0) < LARGEST:
                return values
        return np.array([self._with_care(cells[column], self.names[column]) for column in columns])

    def _with_care(self, cells: pd.Series, name: str) -> Floats:
        if cells.dtype.kind in "iuf":
            values = cells.to_numpy(dtype=float, copy=True)
        else:
            values = np.array([cell if isinstance(cell, float) else np.nan for cell in cells])
        unread = ~(np.abs(values) < LARGEST)
        for at, (number, cell) in zip(np.flatnonzero(unread), cells[unread].items(), strict=True):
            place = Located(as_cell(cell), number, name)
            if is_missing(place.cell):
                raise place.error(f"the draw is missing from {self.name}")
            values[at] = self.reader.read(place)
        return values


def _is_word(cells: pd.Series) -> np.ndarray | bool:
    if cells.dtype.kind in "iuf":
        return False
    return np.array([isinstance(cell, str) and not looks_numeric(cell) for cell in cells], bool)


def table_of_cells(
    name: str, names: list[str], cells: pd.DataFrame, decimal: str | None, echo: Echo
) -> DrawTable:
    """`cells` are already in memory, under the numbers of their rows and columns."""
    top = [Row(n, [*map(as_cell, values)]) for n, *values in cells.head(_TOP_ROWS).itertuples()]
    reader = _reader_for(top, "", decimal, echo)
    return DrawTable(name, names, top, len(cells), lambda _: [cells], reader)


def table_of_frame(frame: pd.DataFrame, decimal: str | None, echo: Echo) -> DrawTable:
    names = [label(as_cell(name)) for name in frame.columns]
    if _is_word(frame.index.to_series().head(1)) is not False:
        frame, names = frame.reset_index(allow_duplicates=True), [""] * frame.index.nlevels + names
    cells = frame.set_axis(range(1, len(frame) + 1)).set_axis(range(len(names)), axis="columns")
    return table_of_cells("the DataFrame", names, cells, decimal, echo)


def table_of_workbook(
    upload: Upload, tab: str | None, decimal: str | None, echo: Echo
) -> DrawTable:
    sheets = sheets_in(upload, tab, echo)
    filled = [
        s
        for s in sheets
        if sum(_is_figures(row.cells) for row in s.rows[: 2 * MAX_ROWS_ABOVE_HEADER]) > 1
    ]
    require_one(filled, "rows of numbers")
    if not filled:
        raise InputError(f"There are no rows of draws in {upload.name}.")
    (sheet,) = filled
    header = _header_of(sheet.name, sheet.rows, echo)
    rows = sheet.below(header)
    width = max(len(row.cells) for row in sheet.rows)
    names = [label(header[column]) for column in range(width)]
    values = [[row[column] for column in range(width)] for row in rows]
    cells = pd.DataFrame(values, [row.number for row in rows], range(width))
    return table_of_cells(sheet.name, names, cells, decimal, echo)


def table_of_text(file: LongFile, decimal: str | None, echo: Echo) -> DrawTable:
    separator, rows = _first_rows(file)
    header = _header_of(file.name, rows, echo)
    names = [label(cell) for cell in header.cells]
    top = [row for row in rows if row.number > header.number]
    # R and pandas may number the rows, with no name above the numbers.
    for first in (0, 1):
        if top and all(row[0] == str(n) and row[len(names)] for n, row in enumerate(top, first)):
            names.insert(0, "")
    reader = _reader_for(top, separator, decimal, echo)
    # A note at the foot may have more separators in it than the header has.
    foot = file.read(file.size - _FOOT_BYTES).decode(errors="ignore").split("\n")
    width = max(
        len(names), *(len(row.cells) for row in top), *(n.count(separator) + 1 for n in foot)
    )
    text = LongText(file, separator, "".join(reader.marks), width, header.number)
    return DrawTable(file.name, names, top, file.lines, lambda _: text.blocks(), reader)


def _first_rows(file: LongFile) -> tuple[str, list[Row]]:
    """The separator, and enough rows to hold any titles, the header and some draws."""
    start: list[bytes] = []
    filled = 0
    with file.open() as opened:
        for line in opened:
            start.append(line)
            filled += not line.isspace()
            if filled == MAX_ROWS_ABOVE_HEADER + _TOP_ROWS:
                break
    separator, lines = split(file.name, Upload(file.name, b"".join(start)).text())
    rest = (Row(number, [*map(as_cell, cells)]) for number, cells in lines if any(cells))
    rows = list(islice(rest, _TOP_ROWS))
    if rows and not _is_figures(rows[len(rows) // 2].cells):
        rows += rest
    return separator, rows


def _reader_for(top: list[Row], separator: str, decimal: str | None, echo: Echo) -> NumberReader:
    cells = (cell for row in top for cell in filter(looks_numeric, row.cells))
    return NumberReader.for_cells(cells, separator, decimal, echo)


def _filled(cells: list[Cell]) -> int:
    return len(cells) - cells.count("")


def _is_figures(cells: list[Cell]) -> bool:
    return 2 * sum(map(looks_numeric, cells)) >= max(1, _filled(cells))


def _header_of(name: str, rows: list[Row], echo: Echo) -> Row:
    """The row of names above the first row of figures. Names may be codes: 1, 2, 3."""
    top = rows[: MAX_ROWS_ABOVE_HEADER + 1]
    first = next((n for n, row in enumerate(top) if _is_figures(row.cells)), None)
    if first is None:
        raise InputError(f"There are no rows of draws in {name}.")
    # A first draw with footnote marks on its figures is no row of units.
    while first > 1 and any(
        re.match(r"[-+−]?\d+[.,]\d+\W*$", label(c)) for c in top[first - 1].cells
    ):
        first -= 1
    header = _names_above(rows[max(first - 2, 0) : first], rows[first])
    if header is None:
        raise InputError(
            f"In {name}, row {rows[first].number} has no name above each of its columns."
        )
    above = [row.number for row in top if row.number < header.number]
    echo.skip(above, "above the header", of=name)
    return header


def _names_above(above: list[Row], first: Row) -> Row | None:
    figures = [label(cell) for cell in first.cells if cell != ""]
    for row in reversed(above):
        # A row of units repeats itself, and a title is too short.
        names = {cell for cell in row.cells if not is_missing(cell) or cell == "NA"}
        if len(names) >= len(figures) - 1 and (
            len(names) > 1 or _filled(row.cells) == 1 == len(figures)
        ):
            return row
    if all(map(str.isdecimal, figures)) and len(set(figures)) == len(figures):
        return first
    return above[-1] if above and _filled(above[-1].cells) >= len(figures) - 1 else None
