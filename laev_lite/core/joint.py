"""The joint distribution of all treatments: normal, or sampled.

Treatments are positions here; `Effects` gives them names. Only differences carry meaning.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from .contrast import NormalContrast, SampledContrast
from .scales import IDENTITY, Floats, Integers, Link

SIMULATED_DRAWS = 100_000
_NUMBERS_IN_CACHE = 100_000
# NumPy copies shorter rows through a buffer, which doubles the cost of comparing them.
SHORTEST_BLOCK = 8192
_FOR_A_ROUGH_ORDER = 100
_ALL = slice(None)


def count_in_rows(marks: np.ndarray) -> np.ndarray:
    # Counting packed bits is several times quicker than summing booleans.
    return np.bitwise_count(np.packbits(marks, axis=1)).sum(axis=1, dtype=np.uint32)


def _pairwise_sd(cov: Floats) -> Floats:
    variance = np.diag(cov)
    return np.sqrt(np.maximum(variance[:, None] + variance - 2 * cov, 0))


@dataclass(frozen=True)
class Margin:
    """A step on a link's scale, between values that are outcomes times `sign`."""

    step: float
    link: Link = IDENTITY
    sign: int = 1

    def ahead_of(self, values: Floats) -> Floats:
        """What a rival must exceed, to beat these values by more than the step."""
        if self.link == IDENTITY:
            return values + self.step
        with np.errstate(divide="ignore", over="ignore"):
            linked = self.link.forward(self.sign * values)
            return self.sign * self.link.inverse(linked + self.sign * self.step)


@dataclass(frozen=True, eq=False)
class SampledJoint:
    """`draws` has a row a treatment and a column a draw."""

    draws: Floats
    effective_draws: float

    def __neg__(self) -> "SampledJoint":
        return SampledJoint(-self.draws, self.effective_draws)

    @property
    def sampled(self) -> "SampledJoint":
        return self

    def select(self, rows: Sequence[int]) -> "SampledJoint":
        if list(rows) == list(range(len(self.draws))):
            return self
        return SampledJoint(self.draws[list(rows)], self.effective_draws)

    @cached_property
    def mean(self) -> Floats:
        # einsum adds up in half the time that `mean` takes.
        return np.einsum("td->t", self.draws) / self.draws.shape[1]

    @cached_property
    def pairwise_sd(self) -> Floats:
        centred = (block - self.mean[:, None] for block in self.blocks())
        return _pairwise_sd(sum(each @ each.T for each in centred) / (self.draws.shape[1] - 1))

    @cached_property
    def _answers(self) -> dict[tuple[object, ...], Floats]:
        """What has been worked out already. Each rule and check asks much the same."""
        return {}

    def gaps(self, leader: int, rows: Integers) -> "SampledGaps":
        """One treatment minus each of several."""
        return SampledGaps(self, int(leader), rows)

    def excess(self, leader: int, sign: int, margin: float) -> Floats:
        """E[max(0, sign * (the leader - each treatment) - margin)]."""
        if (question := (leader, sign, margin)) not in self._answers:
            total, further = np.zeros(len(self.draws)), np.maximum if sign > 0 else np.minimum
            for block in self.blocks():
                # max(a, b) - b is max(0, a - b) exactly, and NumPy is quicker at it.
                beyond = further(block[leader] - sign * margin, block)
                beyond -= block
                total += beyond.sum(axis=1)
            self._answers[question] = np.abs(total) / self.draws.shape[1]
        return self._answers[question]

    def contrast(self, first: int, second: int) -> SampledContrast:
        return SampledContrast(self.draws[first] - self.draws[second], self.effective_draws)

    def deviations(self) -> Iterator[SampledContrast]:
        """Each treatment minus the average of all."""
        average = self.draws.mean(axis=0)
        return (SampledContrast(row - average, self.effective_draws) for row in self.draws)

    def blocks(self) -> Iterator[Floats]:
        """The draws in slices that fit the processor's cache, so pairwise work stays there."""
        treatments, total = self.draws.shape
        width = max(SHORTEST_BLOCK, _NUMBERS_IN_CACHE // treatments)
        return (self.draws[:, start : start + width] for start in range(0, total, width))

    def groups_of_rows(self) -> Iterator[slice]:
        """As many whole treatments at a time as fit that cache, or one."""
        treatments, total = self.draws.shape
        height = max(1, _NUMBERS_IN_CACHE // total)
        return (slice(start, start + height) for start in range(0, treatments, height))

    def exceedance(
        self, margin: Margin, rows: Integers | slice = _ALL, at_least: float = 0.0
    ) -> Floats:
        """Pr(the row's treatment beats the column's by more than the margin), among `rows`.

        A chance below `at_least` may be left as NaN, which saves counting all its draws.
        """
        chosen = np.arange(len(self.draws))[rows]
        known = self._answers.setdefault((margin,), np.full((len(self.draws),) * 2, np.nan))
        pairs = np.ix_(chosen, chosen)
        if np.isnan(known[pairs]).any():
            # Any order gives the same counts, but the pairs to be counted longest should be first.
            best_first = chosen[np.argsort(-self.draws[chosen, :_FOR_A_ROUGH_ORDER].sum(axis=1))]
            known[np.ix_(best_first, best_first)] = self._count_wins(margin, best_first, at_least)
        return known[pairs]

    def _count_wins(self, margin: Margin, rows: Integers, at_least: float) -> Floats:
        """A pair is open until it would miss `at_least` even if it won in every draw left."""
        total = left = self.draws.shape[1]
        wins, is_open = np.zeros((len(rows),) * 2), np.ones((len(rows),) * 2, dtype=bool)
        for whole in self.blocks():
            block, ends = whole[rows], len(rows) - is_open[::-1].argmax(axis=0)
            for column in np.flatnonzero(is_open.any(axis=0)):
                rivals, bar = slice(ends[column]), margin.ahead_of(block[column])
                wins[rivals, column] += count_in_rows(block[rivals] > bar)
            left -= block.shape[1]
            is_open = (wins + left) / total >= at_least
        return np.where(is_open, wins / total, np.nan)


@dataclass(frozen=True, eq=False)
class SampledGaps:
    """The `leader` minus each of `rows`, times `sign`."""

    joint: SampledJoint
    leader: int
    rows: Integers
    sign: int = 1

    def __neg__(self) -> "SampledGaps":
        return SampledGaps(self.joint, self.leader, self.rows, -self.sign)

    @cached_property
    def mean(self) -> Floats:
        return self.sign * (self.joint.mean[self.leader] - self.joint.mean[self.rows]) + 0.0

    @property
    def sd(self) -> Floats:
        return self.joint.pairwise_sd[self.leader, self.rows]

    def excess(self, margin: float = 0.0) -> Floats:
        return self.joint.excess(self.leader, self.sign, margin)[self.rows]


@dataclass(frozen=True, eq=False)
class NormalJoint:
    """A multivariate normal distribution. The covariance may be singular."""

    mean: Floats
    cov: Floats
    seed: int = 1
    effective_draws = math.inf

    def __neg__(self) -> "NormalJoint":
        return NormalJoint(-self.mean, self.cov, self.seed)

    def select(self, rows: Sequence[int]) -> "NormalJoint":
        if list(rows) == list(range(len(self.mean))):
            return self
        return NormalJoint(self.mean[list(rows)], self.cov[np.ix_(rows, rows)], self.seed)

    @cached_property
    def pairwise_sd(self) -> Floats:
        return _pairwise_sd(self.cov)

    @cached_property
    def _centred(self) -> tuple[Floats, Floats]:
        centring = np.eye(len(self.mean)) - 1 / len(self.mean)
        return self.mean - self.mean.mean(), centring @ self.cov @ centring

    def contrast(self, first: int, second: int) -> NormalContrast:
        mean = self.mean[first] - self.mean[second]
        return NormalContrast(float(mean), float(self.pairwise_sd[first, second]))

    def deviations(self) -> Iterator[NormalContrast]:
        """Each treatment minus the average of all."""
        mean, cov = self._centred
        sd = np.sqrt(np.maximum(np.diag(cov), 0))
        return map(NormalContrast, mean.tolist(), sd.tolist())

    def gaps(self, leader: Any, rows: Integers) -> NormalContrast:
        """One treatment minus each of several. A stack of means may have a leader for each."""
        leader = np.broadcast_to(leader, self.mean.shape[:-1])[..., None]
        ahead = np.take_along_axis(self.mean, leader, axis=-1)
        return NormalContrast(ahead - self.mean[..., rows], self.pairwise_sd[leader, rows])

    def exceedance(self, margin: Margin, rows: Integers | slice = _ALL) -> Floats:
        """As for draws, but the margin must be on this distribution's own scale."""
        assert margin.link == IDENTITY
        mean, sd = self.mean[..., rows], self.pairwise_sd[rows][:, rows]
        lead = mean[..., :, None] - mean[..., None, :]
        # A certain tie is no win.
        chance = NormalContrast(lead, sd).probability(margin.step)
        return np.where(sd == 0, lead > margin.step, chance)

    @cached_property
    def sampled(self) -> SampledJoint:
        """Seeded draws, for questions with no closed form."""
        mean, cov = self._centred
        variances, axes = np.linalg.eigh(cov)
        variances[variances < 1e-13 * variances.max()] = 0
        root = (axes * np.sqrt(variances)) @ axes.T
        # Noise goes to treatments in order of merit, so labels and row order change no draw.
        merit = np.lexsort((np.diag(cov), self.mean))
        noise, whitening = _noise(len(mean), self.seed)
        half, draws = noise.shape[1], np.empty((len(mean), SIMULATED_DRAWS))
        np.matmul(root[:, merit] @ whitening, noise, out=draws[:, :half])
        # Mirrored pairs make the means exact and halve the work.
        np.negative(draws[:, :half], out=draws[:, half:])
        draws += mean[:, None]
        # Treatments that cannot differ must tie exactly, whatever the rounding.
        same = (self.pairwise_sd == 0) & (self.mean[:, None] == self.mean)
        for row, twin in enumerate(same.argmax(axis=1)):
            if twin != row:
                draws[row] = draws[twin]
        return SampledJoint(draws, half)


@lru_cache(1)
def _noise(rows: int, seed: int) -> tuple[Floats, Floats]:
    """Normal noise, and the matrix that undoes its own covariance to make that of draws exact."""
    noise = np.random.default_rng(seed).standard_normal((rows, SIMULATED_DRAWS // 2))
    return noise, np.linalg.inv(np.linalg.cholesky(noise @ noise.T / noise.shape[1]))


Joint = NormalJoint | SampledJoint
