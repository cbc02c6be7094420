"""The figures, explorers and exercises of lesson 03."""

from .exercises import an_indirect_se, never_compared, the_worst_conflict
from .figures import consistency_checks, side_by_side
from .heterogeneity import tau_explorer
from .leaving_out import leave_one_out_explorer

__all__ = [
    "an_indirect_se",
    "consistency_checks",
    "leave_one_out_explorer",
    "never_compared",
    "side_by_side",
    "tau_explorer",
    "the_worst_conflict",
]
