import os

from hypothesis import settings

# Set before NumPy and matplotlib load: test workers already use every core, and have no screen.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("MPLBACKEND", "agg")
# On a slow machine a progress bar would appear in a notebook's output.
os.environ.setdefault("TQDM_DISABLE", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_collectstart(collector):
    # HTML outputs embed pictures, which vary with fonts. Their numbers are also in text/plain.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
