"""Draws in a table with a column a parameter: CmdStan's output, any CSV, a sheet or a DataFrame."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from ...errors import InputError
from ...scales import Floats
from ..echo import Echo, rows_named
from ..files.cells import Located, as_cell, is_missing, label, looks_numeric
from ..files.numbers import NumberReader
from ..files.sheets import MAX_ROWS_ABOVE_HEADER, Row, Sheet, separator_of, sheets_in, split_rows
from ..files.source import Upload

_SAMPLE_ROWS = 200


def _is_figures(cells: list) -> bool:
    return 2 * sum(map(looks_numeric, cells)) >= max(1, len(cells) - cells.count(""))


def _header_of(name: str, rows: list[Row]) -> Row:
    """The row of names above the first row of figures. Names may be codes: 1, 2, 3."""
    for position, row in enumerate(rows[:MAX_ROWS_ABOVE_HEADER]):
        if _is_figures(row.cells):
            codes = [label(cell) for cell in row.cells if cell != ""]
            is_codes = all(map(str.isdecimal, codes)) and len(set(codes)) == len(codes)
            if position == 0 and is_codes:
                return row
            if position > 0:
                return rows[position - 1]
            raise InputError(f"The first row of {name} must name the columns.")
    raise InputError(f"There are no rows of draws in {name}.")


@dataclass(frozen=True)
class DrawTable:
    """Cells that are parsed only when their column is asked for, since samplers save so many."""

    name: str
    names: list[str]
    most_rows: int

    def values(self, columns: list[int], decimal: str | None, echo: Echo) -> Floats:
        """A row for each column."""
        raise NotImplementedError

    def _cell_by_cell(
        self, rows: Iterator[Row], columns: list[int], reader: NumberReader, echo: Echo
    ) -> Floats:
        values, notes = [], []
        for row in rows:
            cells = [row[column] for column in columns]
            is_note = not any(map(looks_numeric, row.cells)) and not any(
                cell != "" and is_missing(cell) for cell in cells
            )
            if is_note:
                notes.append(row.number)
                continue
            for column, cell in zip(columns, cells, strict=True):
                place = Located(cell, row.number, self.names[column])
                if is_missing(cell):
                    raise place.error(f"the draw is missing from {self.name}")
                values.append(reader.read(place))
        if notes:
            echo.say(f"Not read in {self.name}, being text with no draws: {rows_named(notes)}.")
        return np.array(values).reshape(-1, len(columns)).T


@dataclass(frozen=True)
class _FrameTable(DrawTable):
    frame: pd.DataFrame

    def values(self, columns: list[int], decimal: str | None, echo: Echo) -> Floats:
        chosen = self.frame.iloc[:, columns]
        if all(kind.kind in "iuf" for kind in chosen.dtypes):
            values = chosen.to_numpy(dtype=float, na_value=np.nan).T
            for row, column in np.argwhere(~(np.abs(values.T) < 1e100))[:1]:
                place = Located("", int(row) + 1, self.names[columns[column]])
                raise place.error(f"{values[column, row]} is not a finite number")
            return values
        rows = [
            Row(number, [as_cell(value) for value in values])
            for number, values in enumerate(self.frame.itertuples(index=False), start=1)
        ]
        return _SheetTable(self.name, self.names, len(rows), rows).values(columns, decimal, echo)


@dataclass(frozen=True)
class _SheetTable(DrawTable):
    rows: list[Row]

    def values(self, columns: list[int], decimal: str | None, echo: Echo) -> Floats:
        cells = (row[column] for row in self.rows for column in columns)
        reader = NumberReader.for_cells(cells, "", decimal, echo)
        return self._cell_by_cell(iter(self.rows), columns, reader, echo)


@dataclass(frozen=True)
class _TextTable(DrawTable):
    """`body` is the text below the header, which starts at row `first_row`."""

    body: str
    first_row: int
    separator: str

    def _rows(self, body: str, first_row: int) -> Iterator[Row]:
        width = len(self.names)
        for number, values in split_rows(body, self.separator):
            row = Row(number + first_row - 1, [as_cell(value) for value in values])
            if any(row.cells[width:]) and _is_figures(row.cells):
                raise InputError(
                    f"{self.name}, row {row.number}: there are {len(row.cells)} cells, "
                    f"but the header has {width}."
                )
            if any(row.cells):
                yield row

    def values(self, columns: list[int], decimal: str | None, echo: Echo) -> Floats:
        start = self.body[:1_000_000].rpartition("\n")[0] or self.body
        sample = islice(self._rows(start, self.first_row), _SAMPLE_ROWS)
        cells = (row[column] for row in sample for column in columns)
        reader = NumberReader.for_cells(cells, self.separator, decimal, echo)
        if (
            len(reader.marks) == 1
            and (values := self._at_speed(columns, *reader.marks)) is not None
        ):
            return values
        return self._cell_by_cell(self._rows(self.body, self.first_row), columns, reader, echo)

    def _at_speed(self, columns: list[int], decimal: str) -> Floats | None:
        """None unless every row is in order, which leaves `_cell_by_cell` to explain."""
        if "\0" in self.body or decimal == self.separator:
            return None
        parts = []
        try:
            with pd.read_csv(
                io.BytesIO(self.body.encode()),
                sep=r"\s+" if self.separator == " " else self.separator,
                header=None,
                decimal=decimal,
                dtype=dict.fromkeys(columns, float),
                chunksize=max(1, 2_000_000 // len(self.names)),
                low_memory=False,
            ) as chunks:
                for chunk in chunks:
                    if chunk.iloc[:, len(self.names) :].notna().any(axis=None):
                        return None
                    parts.append(chunk.dropna(how="all")[columns].to_numpy().T)
        except (ValueError, KeyError, IndexError):
            return None
        values = np.concatenate(parts, axis=1)
        return values if (np.abs(values) < 1e100).all() else None


def table_of_frame(frame: pd.DataFrame) -> DrawTable:
    return _FrameTable(
        "the DataFrame", [label(as_cell(name)) for name in frame.columns], len(frame), frame
    )


def table_of_file(upload: Upload, tab: str | None, echo: Echo) -> DrawTable:
    if upload.is_workbook:
        sheet = _sheet_of_draws(sheets_in(upload, tab))
        header = _header_of(sheet.name, sheet.rows)
        rows = [row for row in sheet.rows if row.number > header.number]
        return _SheetTable(sheet.name, [label(cell) for cell in header.cells], len(rows), rows)
    text = _without_comments(upload.text(), upload.name, echo)
    separator = separator_of(text)
    start = (
        Row(number, [as_cell(value) for value in values])
        for number, values in split_rows(text[:5_000_000], separator)
    )
    rows = list(islice((row for row in start if any(row.cells)), MAX_ROWS_ABOVE_HEADER))
    header = _header_of(upload.name, rows)
    if above := [row.number for row in rows if row.number < header.number]:
        echo.say(f"Not read in {upload.name}, being above the header: {rows_named(above)}.")
    names = [label(cell) for cell in header.cells]
    below = [row for row in rows if row.number > header.number]
    # R's write.table numbers the rows, with no name above the numbers.
    if below and all(row[0] == str(n) and row[len(names)] for n, row in enumerate(below, start=1)):
        names.insert(0, "")
    body = "".join(text.split("\n", header.number)[header.number :])
    return _TextTable(upload.name, names, body.count("\n") + 1, body, header.number + 1, separator)


def _sheet_of_draws(sheets: list[Sheet]) -> Sheet:
    filled = [s for s in sheets if sum(_is_figures(row.cells) for row in s.rows[:200]) > 1]
    if len(filled) != 1:
        raise InputError(f"{len(filled)} sheets hold rows of numbers. Choose one with sheet=.")
    return filled[0]


def _without_comments(text: str, name: str, echo: Echo) -> str:
    """Blank the lines that start with #, and CmdStan's warm-up, keeping the rows' numbers."""
    before, mark, after = text.partition("\n# Adaptation terminated")
    if mark:
        before, warm_up = re.subn(r"\n[-\d].*", "\n", before)
        if warm_up:
            echo.say(f"Left out {warm_up:,} warm-up draws of {name}.")
        text = before + mark + after
    elif re.search(r"^# +save_warmup ?= ?(1|true)", text[:20_000], re.MULTILINE):
        raise InputError(f"{name} includes warm-up draws, and does not mark where they end.")
    return re.sub(r"\n(?:#|```|sep=).*", "\n", "\n" + text)[1:]
