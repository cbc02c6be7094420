"""Find every explorer in the course, so that tests and benchmarks miss none."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable

from laev_lite import lessons
from laev_lite.display.explorer import Explorer


def explorer_makers() -> dict[str, Callable[[], Explorer]]:
    """Each public function of the lessons whose name ends in _explorer, by its dotted name."""
    found = pkgutil.walk_packages(lessons.__path__, f"{lessons.__name__}.")
    return {
        f"{module.__name__.removeprefix(lessons.__name__ + '.')}.{name}": function
        for module in (importlib.import_module(each.name) for each in found)
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if name.endswith("_explorer") and name[0] != "_" and function.__module__ == module.__name__
    }
