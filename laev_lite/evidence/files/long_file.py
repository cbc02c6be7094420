"""A file of draws as plain text, read a piece at a time so that it need not be held whole."""

import hashlib
import io
import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TypeVar

import numpy as np

from ...core.errors import InputError
from .cells import SPREADSHEET_ERROR
from .echo import Echo
from .source import File, Upload, load, path_of

Parsed = TypeVar("Parsed")

# Small enough to reuse memory, and for a note to slow the reading of little else.
_PIECE_BYTES = 4_000_000
# A glance through the file takes parts that fit the processor's cache.
_PART_BYTES = 400_000
# pandas parses without Python's lock. More threads than this would wait for those that hold it.
_THREADS = min(os.cpu_count() or 1, 4)
# Just under the 32 MiB up to which Linux's allocator adapts to the blocks that it sees freed.
_MEMORY_TO_KEEP = 32_000_000
_COMMENT = re.compile(rf"\n(?!{SPREADSHEET_ERROR})#.*".encode())


@dataclass(frozen=True)
class LongFile:
    """UTF-8 with no comments. `where` is the file's path if it is so already, or else the text."""

    name: str
    where: Path | bytes
    size: int
    lines: int
    echo: Echo

    def open(self) -> BinaryIO:
        return self.where.open("rb") if isinstance(self.where, Path) else io.BytesIO(self.where)

    def read(self, start: int = 0, count: int = -1) -> bytes:
        with self.open() as file:
            file.seek(max(start, 0))
            return file.read(count)

    def text(self) -> str:
        return Upload(self.name, b"".join(self._pieces(b""))).text()

    def in_pieces(
        self, parse: Callable[[bytes, bool], Parsed], first_row: bytes = b""
    ) -> Iterator[Parsed]:
        """Each piece under `first_row`, through `parse(piece, is_first)`, several at a time."""
        # Freeing this keeps the parser's memory from one piece to the next, which saves a fifth.
        np.empty(_MEMORY_TO_KEEP, np.uint8)
        with ThreadPoolExecutor(_THREADS) as pool:
            pieces = enumerate(self._pieces(first_row))
            jobs = (pool.submit(parse, piece, number == 0) for number, piece in pieces)
            ahead = deque(islice(jobs, _THREADS))
            while ahead:
                ahead.extend(islice(jobs, 1))
                yield ahead.popleft().result()

    def _pieces(self, first_row: bytes) -> Iterator[bytes]:
        """A piece ends at the end of a line, and not inside quotes."""
        digest = hashlib.sha256()
        with self.open() as file:
            while most := file.read(_PIECE_BYTES):
                piece = b"".join([first_row, most, file.readline()])
                if b'"' in piece and piece.count(b'"') % 2:
                    piece += file.read()
                if file.tell() > self.size:
                    raise InputError(
                        f"{self.name} is still being written. Read it once it is done."
                    )
                if isinstance(self.where, Path):
                    digest.update(memoryview(piece)[len(first_row) :])
                yield piece
        if isinstance(self.where, Path):
            self.echo.record(self.name, digest.hexdigest())


def open_long(source: File, limit: int, echo: Echo) -> LongFile | Upload:
    """Text as a `LongFile`, and a workbook as it is."""
    # `load` reports a file that cannot be read.
    with suppress(OSError, ValueError):
        if (path := path_of(source)) and _PIECE_BYTES < path.stat().st_size <= limit:
            with path.open("rb") as file:
                if lines := _lines_if_plain(file):
                    return LongFile(path.name, path, file.tell(), lines, echo)
    upload = load(source, limit, echo)
    if upload.is_workbook:
        return upload
    content = upload.content
    if not (lines := _lines_if_plain(io.BytesIO(content))):
        content = _without_comments(upload, echo)
        lines = 1 + _line_ends(content)
    return LongFile(upload.name, content, len(content), lines, echo)


def _lines_if_plain(file: BinaryIO) -> int | None:
    """The number of lines, if they are ASCII with no comments, as in most long files."""
    ends = 0
    while part := file.read(_PART_BYTES):
        if not part.isascii() or b"\0" in part or b"#" in part:
            return None
        ends += _line_ends(part)
    return 1 + ends if ends else None


def _line_ends(content: bytes) -> int:
    """In a quarter of the time of bytes.count."""
    return int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")))


def _without_comments(upload: Upload, echo: Echo) -> bytes:
    """As UTF-8, with lines that start with # and CmdStan's warm-up blanked, so rows keep count."""
    content = upload.text().replace("\0", "?").encode()
    before, mark, after = content.partition(b"\n# Adaptation terminated")
    if mark:
        before, warm_up = re.subn(rb"\n[-\d].*", b"\n", before)
        if warm_up:
            echo.say(f"Not read, being the warm-up: {warm_up:,} draws of {upload.name}.")
            content = before + mark + after
    elif re.search(rb"^# +save_warmup ?= ?(1|true)", content, re.MULTILINE):
        raise InputError(f"{upload.name} includes warm-up draws, and does not mark where they end.")
    return _COMMENT.sub(b"\n", b"\n" + content)[1:]
