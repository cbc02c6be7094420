"""The figures, explorers and exercises of lesson 05."""

from ..made_up import made_up
from .board import categories_picture
from .cut_off import cut_off_explorer, stroke_effects
from .entry_price import entry_price_explorer
from .exercises import beat_them_all, largest_sd, third_treatment
from .scenarios import first_hurdle_explorer, reference_explorer, scenario_explorer

__all__ = [
    "beat_them_all",
    "categories_picture",
    "cut_off_explorer",
    "entry_price_explorer",
    "first_hurdle_explorer",
    "largest_sd",
    "made_up",
    "reference_explorer",
    "scenario_explorer",
    "stroke_effects",
    "third_treatment",
]
