"""Labels and numbers as text, and results that show themselves in Jupyter."""

import math
import re
from collections.abc import Iterable, Sequence
from html import escape

import pandas as pd

Block = str | pd.DataFrame


def natural_order(labels: Iterable[str]) -> list[str]:
    """Sort labels as people do: 'Dose 2' before 'Dose 10', whatever the letter case."""

    def key(label: str) -> tuple[list[str | int], str]:
        parts = re.split(r"([0-9]{1,18})", label.casefold())
        return [int(part) if index % 2 else part for index, part in enumerate(parts)], label

    return sorted(labels, key=key)


def number(value: float, digits: int = 3) -> str:
    """Round to significant digits, without an exponent at everyday sizes."""
    if value == 0 or not math.isfinite(value):
        return f"{value + 0.0:g}"
    magnitude = math.floor(math.log10(abs(value)))
    if magnitude < -6:
        return f"{value:.{digits - 1}e}"
    return f"{value:,.{max(0, digits - 1 - magnitude)}f}"


def numbers_apart(first: float, second: float) -> tuple[str, str]:
    """Round two numbers for a sentence that compares them, keeping digits until they differ."""
    digits = next((n for n in range(3, 8) if number(first, n) != number(second, n)), 3)
    return number(first, digits), number(second, digits)


def listed(names: Sequence[str], most: int | None = None) -> str:
    """'A', 'A and B', 'A, B and C', or past `most` names 'A, B and 3 others'."""
    if most is not None and len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(count: int, noun: str) -> str:
    """'1 trial', '24 trials'."""
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def _column_as_text(column: pd.Series) -> pd.Series:
    if pd.api.types.is_bool_dtype(column):
        return column.map({True: "yes", False: "no"})
    if not pd.api.types.is_float_dtype(column):
        return column
    # Decimals follow the typical entry, so a column lines up and 1e-17 reads as zero.
    sizes = column.abs()
    sizes = sizes[(sizes > 0) & (sizes < math.inf)]
    typical = sizes.quantile(0.75) if len(sizes) else 1.0
    decimals = min(8, max(0, 2 - math.floor(math.log10(typical))))
    return column.map(lambda value: "" if pd.isna(value) else f"{value:z,.{decimals}f}")


def _table_as_text(table: pd.DataFrame) -> pd.DataFrame:
    return table.apply(_column_as_text).rename_axis(index=[None] * table.index.nlevels)


def as_plain(blocks: Sequence[Block]) -> str:
    """Paragraphs and tables for a terminal."""
    return "\n".join(
        block if isinstance(block, str) else _table_as_text(block).to_string() for block in blocks
    )


def as_html(blocks: Sequence[Block]) -> str:
    """Paragraphs and tables for a page. Labels stay text: neither markup nor formulas."""
    body = "".join(
        f"<p>{escape(block)}</p>"
        if isinstance(block, str)
        else _table_as_text(block).to_html(border=0)
        for block in blocks
    )
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


class Described:
    """A result that shows the same paragraphs and tables in a terminal and in Jupyter.

    A dataclass that inherits this needs `repr=False`.
    """

    def describe(self) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_plain(self.describe())

    def _repr_html_(self) -> str:
        return as_html(self.describe())
