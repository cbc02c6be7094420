"""The figures, explorers and exercises of lesson 04."""

from .both_stages import both_stages_explorer
from .exercises import largest_sd, loss_by_hand, threshold_for_a_harm
from .stage_one import illustration_1, loss_as_an_area, stage_one_explorer
from .stage_two import stage_two_explorer

__all__ = [
    "both_stages_explorer",
    "illustration_1",
    "largest_sd",
    "loss_as_an_area",
    "loss_by_hand",
    "stage_one_explorer",
    "stage_two_explorer",
    "threshold_for_a_harm",
]
