"""Whatever the user hands over, as a name and bytes."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from ...core.errors import InputError
from .echo import Echo

MEGABYTE = 1_000_000
_Bytes = bytes | bytearray | memoryview


@dataclass(frozen=True)
class Upload:
    """A file held in memory, for any reader. Nothing is written to disk.

    Parameters
    ----------
    name : str
        What to call the file in messages. It is never used as a path.
    content : bytes
        The file's content.

    Examples
    --------
    >>> import laev_lite as ll
    >>> file = ll.Upload("mine.csv", b"study,treatment,events,n\\nP,A,5,30\\nP,B,9,30")
    >>> ll.read_trials(file).treatments
    ('A', 'B')
    """

    name: str
    content: bytes = field(repr=False)

    @classmethod
    def pasted(cls, text: str) -> "Upload":
        """Text that is to be read as data, even if it looks like a path.

        Parameters
        ----------
        text : str
            What was pasted.

        Returns
        -------
        Upload

        Examples
        --------
        >>> import laev_lite as ll
        >>> ll.Upload.pasted("mine.csv").content
        b'mine.csv'
        """
        return cls("the pasted text", text.encode("utf-8", errors="replace"))

    @property
    def is_workbook(self) -> bool:
        """Whether the content is packed as an .xlsx workbook is."""
        return self.content.startswith(b"PK\x03\x04")

    def text(self) -> str:
        """The content as UTF-8, UTF-16 or Windows-1252, with plain line ends."""
        from charset_normalizer import from_bytes

        # Tables are not prose, so no sample is scored: the first encoding that is valid wins.
        match = from_bytes(
            self.content,
            steps=1,
            chunk_size=1,
            threshold=10,
            cp_isolation=["utf_8", "utf_16", "cp1252"],
            preemptive_behaviour=False,
        ).best()
        if match is None or self.content.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"CDOo")):
            raise InputError(
                f"Cannot read {self.name}: it is neither text nor an .xlsx workbook without a "
                "password. Save it as .xlsx or as CSV UTF-8."
            )
        text = str(match).removeprefix("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


# A mapping is an item of ipywidgets' FileUpload.value, which has a name and content.
File = str | Path | Upload | Mapping[str, Any]
Source: TypeAlias = File | pd.DataFrame


def path_of(source: object) -> Path | None:
    """The path that `source` names. Text with a line break is data, not a path."""
    if isinstance(source, str) and "\n" not in source and "\r" not in source and source.strip():
        # Windows' "Copy as path" adds quotes.
        source = Path(source.strip().strip('"'))
    if not isinstance(source, Path):
        return None
    try:
        return source.expanduser()
    except RuntimeError:
        return source


def require_within(size: int, limit: int, name: str) -> None:
    if size > limit:
        raise InputError(
            f"The size of {name} is {math.ceil(10 * size / MEGABYTE) / 10:,.1f} MB; "
            f"the limit is {limit // MEGABYTE:,} MB."
        )


def load(source: File, limit: int, echo: Echo) -> Upload:
    """Fetch the bytes, if there are at most `limit`, and record their hash."""
    if path := path_of(source):
        upload = _from_disk(path, limit)
    elif isinstance(source, str):
        upload = Upload.pasted(source)
    elif isinstance(source, Upload) and isinstance(source.content, _Bytes):
        upload = Upload(source.name, bytes(source.content))
    elif isinstance(source, Mapping) and isinstance(source.get("content"), _Bytes):
        upload = Upload(source.get("name", "the upload"), bytes(source["content"]))
    else:
        raise InputError(
            "Give a path, pasted text, a DataFrame or Upload(name, content as bytes), "
            f"not {type(source).__name__}."
        )
    require_within(len(upload.content), limit, upload.name)
    if not upload.content or upload.content.isspace():
        raise InputError(f"There is nothing in {upload.name}: it is empty.")
    echo.record(upload.name, hashlib.sha256(upload.content).hexdigest())
    return upload


def _from_disk(path: Path, limit: int) -> Upload:
    try:
        if not path.is_file():
            problem = "is a folder, not a file" if path.is_dir() else "was not found"
            raise InputError(f"The file '{path!s:.200}' {problem}.")
        require_within(path.stat().st_size, limit, path.name)
        return Upload(path.name, path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot open '{path!s:.200}': {error.strerror}.") from error
