"""Metropolis-Hastings for any log density on the real line, with proposals that it learns."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ...errors import InputError
from ...scales import Floats
from .convergence import (
    EFFECTIVE_DRAWS,
    ConvergenceError,
    Samples,
    check_request,
    run_until_converged,
)
from .mixture import Mixture, fit_mixture

OnPoints = Callable[[Floats], Floats]

WALKERS = 512
_MOST_STAGES = 400
_MOST_ROUNDS = 7
_MOST_POINTS_FITTED = 8_000


class Proposals:
    """Independent draws from a mixture, and local steps within it, in the share that pays."""

    def __init__(self, points: Floats, generator: np.random.Generator) -> None:
        self.mixture: Mixture = fit_mixture(points)
        self.generator = generator
        self.stride, self.share_afresh = 0.7, 0.5

    def refit(self, points: Floats, worth: float) -> None:
        """`worth` is roughly how many independent points these are."""
        parts = np.clip(worth / (len(points) ** 2 / 2 + 8 * len(points) + 100), 1, 6)
        every = -(-points.shape[1] // _MOST_POINTS_FITTED)
        self.mixture = fit_mixture(np.ascontiguousarray(points[:, ::every]), int(parts))

    def propose(self, points: Floats) -> tuple[Floats, Floats]:
        """New points, and the Hastings correction."""
        choice, jitter = self.generator.random((2, points.shape[1]))
        self._afresh = choice < self.share_afresh
        stride = np.minimum(self.stride * (0.4 + 1.2 * jitter), 1.0)
        return self.mixture.propose(points, stride, self._afresh, self.generator)

    def tune(self, accepted: np.ndarray) -> None:
        """Learn from the fate of the last proposals. For warm-up only."""
        afresh, local = (
            (accepted[kind].sum() + 0.3) / (kind.sum() + 1)
            for kind in (self._afresh, ~self._afresh)
        )
        self.stride = min(1.5, self.stride * np.exp(local - 0.3))
        self.share_afresh += (np.clip(3 * afresh, 0.1, 0.8) - self.share_afresh) / 2


def accepts(log_ratio: Floats, generator: np.random.Generator) -> np.ndarray:
    """The Metropolis rule. A ratio that is not a number is a rejection."""
    return log_ratio > -generator.standard_exponential(log_ratio.shape)


class Walkers:
    """A population of points, a column each, moving over one log density."""

    def __init__(self, log_density: OnPoints, start: Floats, generator: np.random.Generator):
        self._log_density, self.generator = log_density, generator
        heights = self.heights_at(start)
        possible = np.flatnonzero(heights > -np.inf)
        if not len(possible):
            raise InputError("The model gives zero probability at every starting point.")
        chosen = np.resize(possible, min(WALKERS, start.shape[1]))
        self.points, self.heights = start[:, chosen], heights[chosen]
        self.proposals = Proposals(start, generator)
        self._origin = self.proposals.mixture

    def heights_at(self, points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            heights = self._log_density(points)
        return np.where(np.isfinite(heights), heights, -np.inf)

    def step(self, power: float = 1.0) -> np.ndarray:
        """One Metropolis step. Below 1, `power` blends the density with that of the start."""
        moved, log_ratio = self.proposals.propose(self.points)
        heights = self.heights_at(moved)
        log_ratio += power * (heights - self.heights)
        if power < 1:
            origin = self._origin.locate
            log_ratio += (1 - power) * (origin(moved)[0] - origin(self.points)[0])
        accepted = accepts(log_ratio, self.generator)
        self.points = np.where(accepted, moved, self.points)
        self.heights = np.where(accepted, heights, self.heights)
        return accepted

    def anneal(self) -> None:
        """Bring the walkers from the start to the target by sequential Monte Carlo."""
        power, count = 0.0, len(self.heights)
        for _ in range(_MOST_STAGES):
            gains = self.heights - self._origin.locate(self.points)[0]
            rise, weights = _largest_safe_rise(gains, 1 - power)
            power = 1.0 if rise == 1 - power else power + rise
            places = (self.generator.random() + np.arange(count)) / count
            chosen = np.searchsorted(weights.cumsum()[:-1] / weights.sum(), places)
            self.points, self.heights = self.points[:, chosen], self.heights[chosen]
            self.proposals.refit(self.points, worth=0)
            self._wander(power, memory=0.5, most_steps=10 + len(self.points))
            if power == 1:
                return
        raise ConvergenceError("The sampler could not find the posterior. Try narrower priors.")

    def learn(self) -> None:
        """Refit the proposals to the walkers' own paths, for as long as that speeds them up."""
        fewest = np.inf
        for _ in range(_MOST_ROUNDS):
            path = self._wander(1.0, memory=0.25, most_steps=200)
            steps = len(path)
            path += self._wander(1.0, memory=0.25, most_steps=200)
            self.proposals.refit(np.hstack(path), worth=3 * len(self.heights))
            if steps <= 3 or steps > 0.85 * fewest:
                break
            fewest = steps
        self._wander(1.0, memory=0.25, most_steps=200)

    def _wander(self, power: float, memory: float, most_steps: int) -> list[Floats]:
        """Step and tune until no coordinate correlates with where it began by over `memory`."""
        began, path = _standardised(self.points), []
        for _ in range(most_steps):
            self.proposals.tune(self.step(power))
            path.append(self.points)
            if (began * _standardised(self.points)).mean(axis=1).max() < memory:
                break
        return path


def _standardised(points: Floats) -> Floats:
    centred = points - points.mean(axis=1, keepdims=True)
    return centred / (np.sqrt((centred**2).mean(axis=1, keepdims=True)) + 1e-300)


def _largest_safe_rise(gains: Floats, rise: float) -> tuple[float, Floats]:
    """Shrink a rise in the power until the weights keep a good share of the walkers in play."""
    gains = gains - gains.max()
    # Start near the answer: at first the gains can span hundreds of orders of magnitude.
    rise = min(rise, 8 / max(-float(np.median(gains)), 1e-300))
    while True:
        weights = np.exp(rise * gains)
        if weights.sum() ** 2 >= 0.35 * len(gains) * (weights @ weights):
            return rise, weights
        rise *= 0.75


def sample(
    log_density: OnPoints,
    start: Floats,
    *,
    names: Sequence[str] | None = None,
    report: OnPoints | None = None,
    seed: int | None = 1,
    effective_draws: float = EFFECTIVE_DRAWS,
) -> Samples:
    """Draw from a density until the diagnostics pass, or raise `ConvergenceError`.

    log_density: takes a (parameters, points) array of real numbers and gives one value a point.
        NaN or minus infinity marks an impossible point.
    start: a (parameters, points) array spread wider than the posterior, such as 512 or more draws
        from the prior; or one point, about which the search starts with an SD of 1.
    report: maps points to the (quantities, points) to keep and diagnose. By default, themselves.
    names: a label for each reported quantity.
    """
    generator = check_request(effective_draws, seed)
    start = np.asarray(start, dtype=float).reshape(len(start), -1)
    if start.shape[1] < WALKERS:
        spread = start.std(axis=1, keepdims=True)
        noise = generator.standard_normal((len(start), WALKERS))
        start = start.mean(axis=1, keepdims=True) + np.where(spread > 0, spread, 1.0) * noise
    walkers = Walkers(log_density, start, generator)
    walkers.anneal()
    walkers.learn()
    reported = report or np.asarray

    def sweeps() -> Iterator[Floats]:
        while True:
            walkers.step()
            yield np.asarray(reported(walkers.points), dtype=float)

    labels = names or [f"x{row}" for row in range(len(reported(walkers.points)))]
    return run_until_converged(sweeps(), labels, effective_draws)
