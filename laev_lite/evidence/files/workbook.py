"""The values in an .xlsx workbook, read in memory and within limits."""

import io
import warnings
import zipfile

from ...errors import InputError
from .source import MEGABYTE, Upload, require_within

MAX_UNPACKED_BYTES = 30 * MEGABYTE

Rows = list[tuple[int, tuple[object, ...]]]


def workbook_rows(upload: Upload, max_cells: int, hidden_too: bool) -> dict[str, Rows]:
    """The numbered rows of each sheet. A formula gives the value that was last saved for it."""
    try:
        # zipfile never unpacks more than a member declares, so the declared sizes are a bound.
        with zipfile.ZipFile(io.BytesIO(upload.content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        require_within(unpacked, MAX_UNPACKED_BYTES, f"{upload.name}, once unpacked,")
        with warnings.catch_warnings(action="ignore"):  # of styles, which are not read
            return _rows(upload, max_cells, hidden_too)
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails anywhere in zipfile, XML or openpyxl.
        raise InputError(
            f"Cannot read {upload.name}: it is damaged, or not an .xlsx workbook. "
            "Save it as .xlsx or as CSV UTF-8."
        ) from error


def _rows(upload: Upload, max_cells: int, hidden_too: bool) -> dict[str, Rows]:
    import openpyxl

    book = openpyxl.load_workbook(
        io.BytesIO(upload.content), read_only=True, data_only=True, keep_links=False
    )
    tabs: dict[str, Rows] = {}
    cells = 0
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible" and not hidden_too:
            continue
        # Some programs record a wrong extent, which would cut the table short.
        sheet.reset_dimensions()
        rows = tabs[sheet.title] = []
        for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            cells += len(values) or 1
            if cells > max_cells:
                raise InputError(f"{upload.name} spans more than the limit of {max_cells:,} cells.")
            if values.count(None) < len(values):
                rows.append((number, values))
    return tabs
