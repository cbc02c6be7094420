"""The course, the manual and the tutor's kit as files, which need no Python and no network."""

import shutil
import tempfile
from collections.abc import Collection
from pathlib import Path

from tqdm import tqdm

from ..core.errors import InputError
from .book.frames import FOLDER, Recording
from .book.pages import CONTENTS, Book
from .copying import SOURCE, holds_course

_MARKER = ".laev-lite-site"


def build_site(folder: Path) -> tuple[Path, Path | None]:
    """Write the book into a new folder, or over an earlier build.

    Gives its contents page, and the folder of any files that were set aside.
    """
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
    # content, so the old ones are of no use.
    shutil.rmtree(folder / FOLDER, ignore_errors=True)
    aside = _set_strays_aside(folder.resolve(), files)
    for address, content in files.items():
        (folder / address).parent.mkdir(parents=True, exist_ok=True)
        (folder / address).write_bytes(content)
    return folder / CONTENTS, aside


def _set_strays_aside(site: Path, addresses: Collection[str]) -> Path | None:
    """Other files in the book's folders may be private, and may be a tutor's only copy."""
    folders = {address.partition("/")[0] for address in addresses if "/" in address}
    found = (path for name in folders for path in (site / name).rglob("*") if path.is_file())
    strays = {path.relative_to(site) for path in found} - set(map(Path, addresses))
    if not strays:
        return None
    aside = Path(tempfile.mkdtemp(prefix=f"{site.name}-set-aside-", dir=site.parent))
    for stray in strays:
        (aside / stray).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(site / stray, aside / stray)
    return aside
