"""The Confidence Profile Method: parameters with priors, evidence on any function of them,
biases on the evidence, and one joint posterior.

The public names are listed in `__init__.pyi`, and load on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
