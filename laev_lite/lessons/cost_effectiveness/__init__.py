"""The models, figures, explorers and exercises of lesson 09."""

from .exercises import by_hand_evpi, by_hand_icer, highest_price
from .explorers import network_bias_explorer, price_explorer, willingness_explorer
from .figures import model_picture
from .models import SMALL_TRIALS, death_risks, programme_costs, shuffled
from .tables import side_by_side

__all__ = [
    "SMALL_TRIALS",
    "by_hand_evpi",
    "by_hand_icer",
    "death_risks",
    "highest_price",
    "model_picture",
    "network_bias_explorer",
    "price_explorer",
    "programme_costs",
    "shuffled",
    "side_by_side",
    "willingness_explorer",
]
