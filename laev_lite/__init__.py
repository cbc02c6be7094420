"""From flawed evidence to a treatment recommendation.

evidence -> synthesis -> Effects -> decision -> display

The public names are listed in `__init__.pyi`. Each loads on first use, so a script that draws
nothing never waits for matplotlib or ipywidgets.
"""

import lazy_loader

__version__ = "0.3.1"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
