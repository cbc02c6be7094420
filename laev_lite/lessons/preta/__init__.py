"""The examples, figures, explorers and exercises of lesson 07."""

from .coding import design_matrices, four_groups, four_studies
from .examples import agreement_table, published_effects, ranking_table
from .exercises import by_hand, formulary, with_margin
from .explorers import decision_set_explorer, preta_explorer, reference_explorer
from .figures import agreement_histogram, classifier, networks, three_forests, with_absolute_risks

__all__ = [
    "agreement_histogram",
    "agreement_table",
    "by_hand",
    "classifier",
    "decision_set_explorer",
    "design_matrices",
    "formulary",
    "four_groups",
    "four_studies",
    "networks",
    "preta_explorer",
    "published_effects",
    "ranking_table",
    "reference_explorer",
    "three_forests",
    "with_absolute_risks",
    "with_margin",
]
