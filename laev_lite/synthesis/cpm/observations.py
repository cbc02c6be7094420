"""The three likelihoods. Each holds one observed number and, draw by draw, what was expected."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special


def _count_times_log(count: float, values: Any) -> Any:
    return count * np.log(values) if count else 0.0 * values


@dataclass(frozen=True)
class NormalObservation:
    observed: float
    expected: Any
    variance: Any

    def log_likelihood(self) -> Any:
        return -(self.deviance() + np.log(self.variance)) / 2

    def deviance(self) -> Any:
        return (self.observed - self.expected) ** 2 / self.variance

    def tails(self) -> tuple[Any, Any]:
        """The chances of a lower and of a higher result."""
        z = (self.observed - self.expected) / np.sqrt(self.variance)
        return special.ndtr(z), special.ndtr(-z)


@dataclass(frozen=True)
class BinomialObservation:
    """`observed` and `expected` are proportions. A quality weight discounts the `size`."""

    events: float
    size: float
    expected: Any
    weight: float

    @property
    def observed(self) -> float:
        return self.events / self.size

    def _log_likelihood_at(self, risk: Any) -> Any:
        events, others = self.weight * self.events, self.weight * (self.size - self.events)
        total = _count_times_log(events, risk) + _count_times_log(others, 1 - risk)
        # With both counts above zero, the logs already rule out a risk beyond 0 to 1.
        return total if events and others else np.where((risk >= 0) & (risk <= 1), total, np.nan)

    def log_likelihood(self) -> Any:
        return self._log_likelihood_at(self.expected)

    def deviance(self) -> Any:
        return 2 * (self._log_likelihood_at(self.observed) - self.log_likelihood())

    def tails(self) -> tuple[Any, Any]:
        """Mid-p tails: the observed count itself goes half to each side."""
        events, others = self.weight * self.events, self.weight * (self.size - self.events)
        risk = np.clip(self.expected, 0, 1)
        more = special.betainc(events + 1, others, risk) if others else 0.0 * risk
        fewer = special.betainc(others + 1, events, 1 - risk) if events else 0.0 * risk
        return _mid_tails(fewer, more)


@dataclass(frozen=True)
class PoissonObservation:
    """`observed` and `expected` are rates. A quality weight discounts the `exposure`."""

    events: float
    exposure: float
    expected: Any
    weight: float

    @property
    def observed(self) -> float:
        return self.events / self.exposure

    def _log_likelihood_at(self, rate: Any) -> Any:
        return self.weight * (_count_times_log(self.events, rate) - rate * self.exposure)

    def log_likelihood(self) -> Any:
        return self._log_likelihood_at(self.expected)

    def deviance(self) -> Any:
        return 2 * (self._log_likelihood_at(self.observed) - self.log_likelihood())

    def tails(self) -> tuple[Any, Any]:
        """Mid-p tails: the observed count itself goes half to each side."""
        events, mean = self.weight * self.events, self.weight * self.exposure * self.expected
        fewer = special.gammaincc(events, mean) if events else np.zeros_like(mean)
        return _mid_tails(fewer, special.gammainc(events + 1, mean))


def _mid_tails(fewer: Any, more: Any) -> tuple[Any, Any]:
    half_same = np.maximum(1 - fewer - more, 0) / 2
    return fewer + half_same, more + half_same


Observation = NormalObservation | BinomialObservation | PoissonObservation
