"""A long table of numbers, parsed by pandas in blocks."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from ...core.errors import InputError
from .long_file import LongFile


def too_wide(name: str, row: object, cells: object) -> InputError:
    return InputError(f"{name}, row {row}: there are {cells} cells, more than the header has.")


@dataclass(frozen=True)
class LongText:
    """`file` has at most `width` cells in a row. `marks` may be its decimal mark."""

    file: LongFile
    separator: str
    marks: str
    width: int
    header_row: int

    @property
    def _decimal(self) -> str | None:
        """None if the mark is still open, so that each cell stays text, to be read with care."""
        return self.marks if len(self.marks) == 1 and self.marks != self.separator else None

    def blocks(self) -> Iterator[pd.DataFrame]:
        """The rows under the header, numbered as in the source."""
        # pandas would cut short a first row that is too wide, so each block gets one that is not.
        # Its fractions also spare pandas an attempt at whole numbers.
        fractions = [f"0{self._decimal or '.'}5"] * self.width
        first_row = self.separator.join(fractions).encode() + b"\n"
        last_row = self.header_row
        try:
            for block in self.file.in_pieces(self._parsed, first_row):
                block.index += last_row
                last_row += len(block)
                yield block
        except pd.errors.ParserError as error:
            raise self._explained(error, last_row) from error

    def _parsed(self, piece: bytes, is_first: bool) -> pd.DataFrame:
        block = pd.read_csv(
            io.BytesIO(piece),
            sep=r"\s+" if self.separator == " " else self.separator,
            names=range(self.width),
            skiprows=range(1, self.header_row + 1) if is_first else None,
            decimal=self._decimal or ".",
            dtype=None if self._decimal else object,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        )
        return block.iloc[1:]

    def _explained(self, error: Exception, last_row: int) -> InputError:
        if where := re.search(r"line (\d+), saw (\d+)", str(error)):
            above = 0 if last_row == self.header_row else last_row
            return too_wide(self.file.name, above + int(where[1]) - 1, where[2])
        return InputError(f"Cannot split {self.file.name} into cells; is a quote left open?")
