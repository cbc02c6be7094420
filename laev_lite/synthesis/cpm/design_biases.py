"""Biases with a mechanism. Each acts on the risks in a study's groups, not on a summary of them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .biases import Bias
from .expected import Expected, ExpectedEstimate, ExpectedGroups
from .quantities import NOT_NEGATIVE, POSITIVE, PROBABILITY, Quantity, Scope


@dataclass(frozen=True)
class Crossover(Bias):
    """These shares of the treated and control arms had the other arm's treatment, and its risk.

    Those who cross are assumed to be like those who stay. A published estimate shrinks by
    1 - treated - control, which is exact for a difference and approximate for a log ratio.
    """

    treated: Quantity = 0.0
    control: Quantity = 0.0
    limits = {"treated": PROBABILITY, "control": PROBABILITY}
    designs = ("Prospective", "Estimate")

    def distort(self, expected: Expected, scope: Scope) -> Expected:
        stopped, started = self.settings(scope)
        if isinstance(expected, ExpectedEstimate):
            return expected.scaled(1 - stopped - started)
        return replace(
            expected,
            treated=(1 - stopped) * expected.treated + stopped * expected.control,
            control=(1 - started) * expected.control + started * expected.treated,
        )


@dataclass(frozen=True)
class DifferentTechnology(Bias):
    """The technology studied changes the risk by `strength` times as much as the one assessed.

    A published estimate is multiplied by `strength`.
    """

    strength: Quantity = 1.0
    limits = {"strength": NOT_NEGATIVE}
    designs = ("Prospective", "CrossSectional", "Estimate")

    def distort(self, expected: Expected, scope: Scope) -> Expected:
        (strength,) = self.settings(scope)
        if isinstance(expected, ExpectedEstimate):
            return expected.scaled(strength)
        risk = (1 - strength) * expected.control + strength * expected.treated
        return replace(expected, treated=risk)


@dataclass(frozen=True)
class OutcomeError(Bias):
    """The outcome was recorded with this sensitivity and specificity, the same in each group."""

    sensitivity: Quantity = 1.0
    specificity: Quantity = 1.0
    limits = {"sensitivity": PROBABILITY, "specificity": PROBABILITY}
    designs = ("Prospective", "CrossSectional", "Proportion")

    def distort(self, expected: ExpectedGroups, scope: Scope) -> Expected:
        sensitivity, specificity = self.settings(scope)
        return expected.in_each_group(lambda p: sensitivity * p + (1 - specificity) * (1 - p))


@dataclass(frozen=True)
class ExposureError(OutcomeError):
    """The same error in what a case-control study measures, which is exposure."""

    designs = ("CaseControl",)  # type: ignore[assignment]


@dataclass(frozen=True)
class PatientSelection(Bias):
    """A patient who will have the outcome is this many times as likely to enter the group as one
    who will not. `treated` also serves a single group, the exposed, or the cases.

    In a case-control study, read "is exposed" for "will have the outcome".
    """

    treated: Quantity = 1.0
    control: Quantity = 1.0
    limits = {"treated": POSITIVE, "control": POSITIVE}
    designs = ("Prospective", "CaseControl", "CrossSectional", "Proportion")

    def distort(self, expected: ExpectedGroups, scope: Scope) -> Expected:
        def selected(risk: Any, ratio: Any) -> Any:
            return None if risk is None else ratio * risk / (ratio * risk + (1 - risk))

        treated, control = self.settings(scope)
        return replace(
            expected,
            treated=selected(expected.treated, treated),
            control=selected(expected.control, control),
        )


@dataclass(frozen=True)
class FollowUp(Bias):
    """The study followed patients for `ratio` times the period of interest.

    The hazard is assumed constant, and the counts must be of events, not of survivors.
    """

    ratio: Quantity = 1.0
    limits = {"ratio": POSITIVE}
    designs = ("Prospective", "Proportion")

    def distort(self, expected: ExpectedGroups, scope: Scope) -> Expected:
        (ratio,) = self.settings(scope)
        return expected.in_each_group(lambda risk: -np.expm1(ratio * np.log1p(-risk)))
