import subprocess
import sys

import laev_lite as ll

WITHOUT_DRAWING = """
import importlib, pkgutil, sys
import laev_lite
for layer in "evidence", "synthesis", "decision":
    package = importlib.import_module(f"laev_lite.{layer}")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
    print(layer, sorted({"matplotlib", "ipywidgets", "laev_lite.display"} & set(sys.modules)))
    if layer != "decision":
        assert "laev_lite.decision" not in sys.modules
"""


def test_nothing_left_of_display_loads_matplotlib_or_ipywidgets():
    output = subprocess.check_output([sys.executable, "-c", WITHOUT_DRAWING], text=True)
    assert output.splitlines() == ["evidence []", "synthesis []", "decision []"]


def test_every_public_name_loads_and_is_described():
    assert [name for name in ll.__all__ if not getattr(ll, name).__doc__] == []
