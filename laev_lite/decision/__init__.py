"""Rules and rankings that turn `Effects` into a recommendation."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submodules=["economics"])
