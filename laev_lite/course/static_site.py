"""The course, the manual and the tutor's kit as files, which need no Python and no network."""

import shutil
from pathlib import Path

from tqdm import tqdm

from ..core.errors import InputError
from .book.frames import FOLDER, Recording
from .book.pages import CONTENTS, Book
from .copying import SOURCE, holds_course

_MARKER = ".laev-lite-site"


def build_site(folder: Path) -> Path:
    """Write the book into a new folder, or over an earlier build. Gives its contents page."""
    is_site = (folder / _MARKER).exists() and not holds_course(folder)
    if folder.exists() and any(folder.iterdir()) and not is_site:
        raise InputError(f"'{folder}' already holds other files. Name a new or empty folder.")
    recording = Recording()
    book = Book(SOURCE, recording)
    notebooks = tqdm(book.notebooks, "Recording the explorers", unit="lesson", disable=None)
    files = {_MARKER: b""} | {address: book[address] for address in notebooks}
    files |= {address: book[address] for address in book.addresses if address not in files}
    files |= recording.files
    # Only now, so that a build that fails leaves the earlier one whole. Frames are named by their
    # content, and would pile up. Anything else that is not written over may be a tutor's own.
    shutil.rmtree(folder / FOLDER, ignore_errors=True)
    for address, content in files.items():
        (folder / address).parent.mkdir(parents=True, exist_ok=True)
        (folder / address).write_bytes(content)
    return folder / CONTENTS
