"""Normal noise on a group's risk or rate, drawn in a form that is easy to sample."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..priors import Normal
from .quantities import Scope

STANDARD_NOISE = Normal(0, 1)
"""The prior of unknowns that only serve the computation. They are sampled but not reported."""

_FURTHEST_PULL = 30.0


@dataclass(frozen=True)
class StandIn:
    """A rough normal summary of a group's data, on the scale of its link.

    Noise with an unknown SD makes a funnel that samplers cross slowly. So the noise is written as
    its approximate posterior, given this summary, times a standard normal unknown. That is only a
    change of variable: with its Jacobian the posterior is exact, however rough the summary.
    """

    level: float
    precision: float

    def draw_noise(self, scope: Scope, role: str, level: Any, sd: Any) -> Any:
        standard = scope.value(STANDARD_NOISE, role)
        if self.precision == 0:
            return sd * standard
        unexplained = 1 / (1 + sd**2 * self.precision)
        gap = np.clip(self.level - level, -_FURTHEST_PULL, _FURTHEST_PULL)
        z = sd * self.precision * unexplained * gap + np.sqrt(unexplained) * standard
        scope.log_weight = scope.log_weight + (standard**2 - z**2 + np.log(unexplained)) / 2
        return sd * z
