"""The model, figures, explorers and exercises of lesson 02."""

from .bias_catalogue import bias_explorer
from .conflict import chain_explorer, under_each_prior
from .exercises import a_better_drug, an_imperfect_register, no_benefit_seen, peace_restored
from .figures import before_and_after, chain_diagram

__all__ = [
    "a_better_drug",
    "an_imperfect_register",
    "before_and_after",
    "bias_explorer",
    "chain_diagram",
    "chain_explorer",
    "no_benefit_seen",
    "peace_restored",
    "under_each_prior",
]
