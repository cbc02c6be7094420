"""The exercises of lesson 01."""

import math

from ..exercise import Exercise
from .example import deaths_avoided, posterior_with

_SE, _BIAS_SD = 0.12, 0.16

adjusted_se = Exercise(
    answer=math.hypot(_SE, _BIAS_SD),
    why="The study now has about a third of the precision that it claimed.",
    hint="Square the SE and the bias's SD, add them, and take the square root.",
    mistakes=[
        (_SE + _BIAS_SD, "Add the variances, not the SDs: square each first."),
        (_SE**2 + _BIAS_SD**2, "That is the variance. Take its square root."),
        (_SE, "A bias with a mean of 0 moves nothing, but doubt about it still widens the curve."),
    ],
)


def _weight(registry_variance: float, trial_variance: float = 0.15**2) -> float:
    return trial_variance / (trial_variance + registry_variance)


largest_weight = Exercise(
    answer=_weight(0.1**2),
    why="With no sampling error left, the registry is worth one unbiased study with an SE of 0.10.",
    hint="Its SE falls to 0, so its precision is 1 / 0.10². The trial's is 1 / 0.15².",
    mistakes=[
        (1, "Size removes sampling error, but not doubt about the bias."),
        (1 - _weight(0.1**2), "That is the trial's share."),
        (_weight(2 * 0.1**2), "That keeps the registry's SE of 0.10. Let it fall to 0."),
        (0.15 / (0.15 + 0.1), "Weights follow 1 / variance, not 1 / SE."),
        (100 * _weight(0.1**2), "Right, as a percentage. Give it as a proportion."),
    ],
)

lower_risk = Exercise(
    answer=lambda: deaths_avoided(posterior_with().mean, 0.05),
    why="The same odds ratio saves far fewer lives where fewer would have died.",
    hint="Use deaths_avoided from section 4, with the posterior's mean and baseline=0.05.",
    mistakes=[
        (lambda: deaths_avoided(posterior_with().mean), "That is at a baseline of 20%."),
        (lambda: deaths_avoided(posterior_with(0, 0).mean, 0.05), "That is at face value."),
        (
            lambda: 50 * (1 - math.exp(posterior_with().mean)),
            "That treats the odds ratio as a risk ratio. Go through the odds.",
        ),
        (
            lambda: 50 - deaths_avoided(posterior_with().mean, 0.05),
            "That many still die. Take them from the 50 who would have died untreated.",
        ),
    ],
    tolerance=0.02,
)
