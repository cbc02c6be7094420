"""Biases: what a study does to the truth. These two suit any piece of evidence.

Every setting is a number (fixed), a prior (uncertain, and this study's own), or the name or a
function of parameters (shared between studies, and informed by them).
"""

from dataclasses import dataclass
from typing import Any, ClassVar

from .expected import Expected
from .quantities import FINITE, NOT_NEGATIVE, Limits, Quantity, Scope, check_quantity


@dataclass(frozen=True)
class Bias:
    """`limits` lists a bias's settings; `designs` the evidence it has a formula for (None: all)."""

    limits: ClassVar[dict[str, Limits]]
    designs: ClassVar[tuple[str, ...] | None] = None

    def __post_init__(self) -> None:
        for name, limits in self.limits.items():
            check_quantity(getattr(self, name), f"The {name} of {type(self).__name__}", limits)

    def settings(self, scope: Scope) -> list[Any]:
        return [
            scope.value(getattr(self, name), f"{name} of {type(self).__name__}", limits)
            for name, limits in self.limits.items()
        ]

    def distort(self, expected: Any, scope: Scope) -> Expected:
        raise NotImplementedError


@dataclass(frozen=True)
class AdditiveBias(Bias):
    """The study estimates the truth plus a normal bias with this mean and SD.

    It is on the scale of the estimate or measure; for a single proportion that is the log odds,
    and for a rate the log.
    """

    mean: Quantity = 0.0
    sd: Quantity = 0.0
    limits = {"mean": FINITE, "sd": NOT_NEGATIVE}

    def distort(self, expected: Expected, scope: Scope) -> Expected:
        mean, sd = self.settings(scope)
        return expected.shifted(mean, sd, scope, "AdditiveBias")


@dataclass(frozen=True)
class ProportionalBias(Bias):
    """The study estimates `factor` times the true effect, or a single proportion or rate."""

    factor: Quantity = 1.0
    limits = {"factor": NOT_NEGATIVE}

    def distort(self, expected: Expected, scope: Scope) -> Expected:
        return expected.scaled(*self.settings(scope))
