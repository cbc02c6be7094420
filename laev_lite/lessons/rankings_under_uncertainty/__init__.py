"""The figures, explorers and exercises of lesson 06."""

from ..made_up import made_up
from .counter_examples import (
    reference_explorer,
    size_explorer,
    third_treatment_explorer,
    uncertainty_explorer,
)
from .exercises import highest_threshold, sucra_by_hand, z_score
from .explorers import rankogram_explorer, threshold_explorer
from .grid import arrow_plots, grid_explorer, sd_steps

__all__ = [
    "arrow_plots",
    "grid_explorer",
    "highest_threshold",
    "made_up",
    "rankogram_explorer",
    "reference_explorer",
    "sd_steps",
    "size_explorer",
    "sucra_by_hand",
    "third_treatment_explorer",
    "threshold_explorer",
    "uncertainty_explorer",
    "z_score",
]
