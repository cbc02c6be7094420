"""The figures, explorers and exercises of lesson 01."""

from .bias_map import bias_map_explorer
from .exercises import adjusted_se, largest_weight, lower_risk
from .figures import at_face_value, averaging_over_bias, compare_odds_ratios, weight_against_size
from .four_steps import evidence_explorer

__all__ = [
    "adjusted_se",
    "at_face_value",
    "averaging_over_bias",
    "bias_map_explorer",
    "compare_odds_ratios",
    "evidence_explorer",
    "largest_weight",
    "lower_risk",
    "weight_against_size",
]
