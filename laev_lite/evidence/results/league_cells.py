"""Find a league table in a sheet, and the estimate and interval in each of its cells."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from ...errors import InputError, quoted
from ...joint_input import treatment_names
from ..echo import Echo, rows_named
from ..files.cells import Cell, Located, is_missing, label
from ..files.numbers import NumberReader
from ..files.sheets import Row, Sheet
from ..labels import spelling_key

_NUMBER = (
    r"[-+]? ?(?:\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:,\d{3})+(?!\d)|\d*[.,]\d+|\d+)(?:e[-+]?\d+)?"
)
_MARKS = r"[*†‡§¶#a-z ]*"
_ENTRY = re.compile(
    rf"\** ?({_NUMBER}){_MARKS}[(\[] ?(?:95% ?cr?i[:,]? ?)?"
    rf"({_NUMBER}) ?(?:to|[,;:-]| ) ?({_NUMBER}) ?[)\]]{_MARKS}"
)
_TYPESET = str.maketrans("−–—‐·", "----.")


@dataclass(frozen=True)
class Entry:
    """The estimate, lower and upper limit as printed, and half a unit of each one's last digit."""

    place: Located
    figures: list[float]
    rounding: list[float]


@dataclass(frozen=True)
class League:
    """`entries` are by the positions of a cell's row and column among the treatments."""

    name: str
    treatments: tuple[str, ...]
    entries: dict[tuple[int, int], Entry]
    title: str


def _parts(cell: Cell) -> tuple[str, ...] | None:
    if not isinstance(cell, str) or len(cell) > 120 or not ("(" in cell or "[" in cell):
        return None
    # Superscripts mark footnotes, and would otherwise become digits.
    text = unicodedata.normalize("NFKC", re.sub("[⁰¹²³⁴-⁹]", "", cell)).translate(_TYPESET)
    match = _ENTRY.fullmatch(text.lower())
    return tuple(part.replace(" ", "") for part in match.groups()) if match else None


def find_league(sheets: list[Sheet], decimal: str | None, echo: Echo) -> League:
    found = [s for s in sheets if any(_parts(cell) for row in s.rows for cell in row.cells)]
    if len(found) > 1:
        tabs = quoted(sheet.tab for sheet in found)
        raise InputError(f"The sheets {tabs} all hold league tables. Choose one with sheet=.")
    if not found:
        raise InputError(
            "No cell holds an estimate with its interval, such as 0.75 (0.60, 0.94). In CSV, "
            "such a cell needs quotes around it; pasted text needs tabs between cells."
        )
    (sheet,) = found
    rows, columns, names, title = _with_headers(sheet) or _with_diagonal(sheet)
    if others := [row.number for row in sheet.rows if row.number > rows[-1].number]:
        echo.say(f"Not read, being below the table: {rows_named(others)}.")
    inside = {(row.number, column) for row in rows for column in columns}
    for row in sheet.rows:
        for column, cell in enumerate(row.cells):
            if (row.number, column) not in inside and _parts(cell):
                raise InputError(
                    f"Row {row.number}: '{cell}' is outside the table of {quoted(names)}. Each "
                    "treatment needs its name, on the diagonal or above and beside the table."
                )
    places = {
        (first, second): Located(row[column], row.number, names[second])
        for first, row in enumerate(rows)
        for second, column in enumerate(columns)
        if first != second and not is_missing(row[column])
    }
    parts = {pair: _parts(place.cell) for pair, place in places.items()}
    figures = (figure for three in parts.values() for figure in three or ())
    reader = NumberReader.for_cells(figures, sheet.separator, decimal, echo)
    entries = {pair: _entry(place, parts[pair], reader) for pair, place in places.items()}
    return League(sheet.name, treatment_names(names, "The league table"), entries, title)


def _entry(place: Located, parts: tuple[str, ...] | None, reader: NumberReader) -> Entry:
    if parts is None:
        raise place.error(f"'{place.cell!s:.60}' is not an estimate with its interval")
    places = [Located(part, place.row, place.column) for part in parts]
    figures = [reader.read(part) for part in places]
    last_digits = [int(Decimal(reader.digits(part)).as_tuple().exponent) for part in places]
    return Entry(place, figures, [10.0 ** min(digit, 100) / 2 for digit in last_digits])


Frame = tuple[list[Row], list[int], list[str], str]


def _with_headers(sheet: Sheet) -> Frame | None:
    """Names above the columns and beside the rows, matched by label."""
    first = next(n for n, row in enumerate(sheet.rows) if any(map(_parts, row.cells)))
    for start in range(max(first - 2, 0), first):
        header, below = sheet.rows[start], sheet.rows[start + 1 :]
        keys = {spelling_key(label(cell)): c for c, cell in enumerate(header.cells) if cell != ""}
        for side in range(min(map(len, (header.cells, below[0].cells)))):
            named = [(row, keys.get(spelling_key(label(row[side])), side)) for row in below[:600]]
            named = [(row, column) for row, column in named if column != side]
            if len(named) > 1 and named[0][0] is below[0] and not _parts(below[0][side]):
                diagonal = [label(row[column]) for row, column in named]
                names = [label(row[side]) for row, _ in named]
                # R labels the rows and columns V1, V2 or 1, 2, and keeps the names on the diagonal.
                if _are_names(diagonal):
                    names = diagonal
                return [r for r, _ in named], [c for _, c in named], names, label(header[side])
    return None


def _are_names(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and not any(c == "" or _parts(c) for c in cells)


def _with_diagonal(sheet: Sheet) -> Frame:
    """Names on the diagonal, as journals print them: the longest run of such cells."""
    runs: dict[int, list[int]] = {}
    has_entries = [n for n, row in enumerate(sheet.rows) if any(map(_parts, row.cells))]
    for n in range(max(has_entries[0] - 1, 0), min(has_entries[-1] + 2, len(sheet.rows))):
        for column, cell in enumerate(sheet.rows[n].cells):
            if (not is_missing(cell) or cell == "NA") and not _parts(cell):
                runs.setdefault(column - n, []).append(n)

    def entries_inside(offset: int) -> int:
        run = runs[offset]
        whole = len(run) > 1 and run[-1] - run[0] + 1 == len(run) and len(run) >= len(has_entries)
        cells = (sheet.rows[n][m + offset] for n in run for m in run) if whole else ()
        return sum(bool(_parts(cell)) for cell in cells)

    offset = max(runs, key=entries_inside, default=None)
    if offset is None or not entries_inside(offset):
        raise InputError(
            f"Cannot find the treatments' names in {sheet.name}. Put them on the diagonal of a "
            "square table, or both above its columns and beside its rows."
        )
    rows, columns = [sheet.rows[n] for n in runs[offset]], [n + offset for n in runs[offset]]
    return rows, columns, [label(row[c]) for row, c in zip(rows, columns, strict=True)], ""
