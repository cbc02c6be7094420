"""The `laev-lite` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import __version__
from ..core.errors import InputError
from .contents import ChangedLessonError
from .copying import FIRST_LESSON, copy_course, course_around
from .serving import serve_lessons, serve_pages

_COURSE_FOLDER = "laev-lite-course"
_OWN_COPY = f"the copy that you are in, or else {_COURSE_FOLDER}"
_ACTIONS = {
    "course": ("copy the course to a folder and open it in JupyterLab (default)", _OWN_COPY),
    "copy": ("only copy the course", _OWN_COPY),
    "live": ("open the course as live pages with no code", None),
    "html": ("build the offline pages, with the manual and the tutor's kit", "site"),
    "page": ("open the analysis form as a page with no code", None),
}
# Jupyter's other options each take a value, so the word after one of them is not our folder.
_FLAGS = "--no-browser", "--allow-root", "--debug", "--expose-app-in-browser", "--help", "--version"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "laev-lite",
        description="From flawed evidence to a treatment recommendation.",
        epilog="Copying never overwrites a file. course, live and page pass other options, "
        "such as --port 8900 or --no-browser, on to Jupyter.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=__version__)
    parser.set_defaults(action="course", folder=None)
    actions = parser.add_subparsers(dest="action")
    for name, (purpose, folder) in _ACTIONS.items():
        action = actions.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        if folder:
            action.add_argument("folder", nargs="?", type=Path, help=f"default: {folder}")
    return parser


def _with_values_joined(arguments: Sequence[str]) -> list[str]:
    """Turn `--port 8900` into `--port=8900`."""
    joined: list[str] = []
    for word in arguments:
        last = joined[-1] if joined else ""
        wants_value = last.startswith("--") and "=" not in last and last not in _FLAGS
        if wants_value and not word.startswith("-"):
            joined[-1] = f"{last}={word}"
        else:
            joined.append(word)
    return joined


def _copy(folder: Path) -> Path:
    """Copy the course, and say where it is. Gives its first lesson, from within the folder."""
    copy = copy_course(folder)
    if copy.folder == folder:
        print(f"The course is in {folder.resolve()}.", end=" ")
    else:
        print(f"Your earlier notebooks are untouched, in {(folder / 'notebooks').resolve()}.")
        print(f"The new lessons are in {(copy.folder / 'notebooks').resolve()}.", end=" ")
    print(f"Files added: {copy.added}.", flush=True)
    return copy.folder.relative_to(folder) / FIRST_LESSON


def _run(action: str, folder: Path | None, jupyter_options: list[str]) -> int:
    if action in ("live", "page"):
        return serve_pages(jupyter_options, form_first=action == "page")
    if action == "html":
        from .static_site import build_site

        contents, aside = build_site(folder or Path("site"))
        if aside:
            print(f"Files that are not part of the course were moved to {aside}.")
        print(f"Open {contents}")
        return 0
    folder = folder or course_around(Path.cwd()) or Path(_COURSE_FOLDER)
    first_lesson = _copy(folder)
    return 0 if action == "copy" else serve_lessons(folder, first_lesson, jupyter_options)


def main(arguments: Sequence[str] | None = None) -> int:
    """Do what the command line asks, and give the exit status."""
    parser = _parser()
    words = _with_values_joined(sys.argv[1:] if arguments is None else arguments)
    given, others = parser.parse_known_args(words)
    if others and given.action in ("copy", "html"):
        parser.error(f"unrecognised arguments: {' '.join(others)}")
    try:
        return _run(given.action, given.folder, others)
    except (InputError, ChangedLessonError, OSError) as error:
        parser.exit(1, f"laev-lite: {error}\n")
