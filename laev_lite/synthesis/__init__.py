"""Methods that combine evidence: network meta-analysis and the Confidence Profile Method."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submodules=["cpm", "priors"])
