"""Metropolis steps in bulk, for a density that one fitted proposal matches closely.

An independent proposal does not depend on where a walker is. So those of many steps can be drawn
and evaluated in one call, and the draws kept can be far enough apart to be nearly independent.
"""

import math
from collections.abc import Iterator
from copy import copy

import numpy as np

from ...scales import Floats
from .convergence import CHAINS, FIRST_SWEEPS
from .funnels import OnPoints
from .metropolis import Walkers, resampled, share_in_play
from .proposals import Proposals, accepts

_TRIAL_POINTS = 1_024
_MOST_TRIALS = 3
_LEAST_SHARE_IN_PLAY = 0.25
_HIGHEST_WEIGHT = 25.0
_SHARE_LEFT_BEHIND = 0.04
_POINTS_AT_ONCE = 6_000


def leaping_sweeps(
    walkers: Walkers, report: OnPoints, effective_draws: float
) -> Iterator[Floats] | None:
    """Sweeps that go on from annealed `walkers`; or None, if no proposal matches closely enough.

    A point's weight is its density over the proposal's, and about the number of steps for which
    it holds a walker. It must be low at every point of the posterior that has been found.
    """
    generator = walkers.generator
    proposals = copy(walkers.proposals)
    for trial in range(_MOST_TRIALS):
        points, log_proposal = proposals.draw(_TRIAL_POINTS)
        heights = walkers.heights_at(points)
        log_weights = heights - log_proposal
        weights = np.exp(log_weights - log_weights.max())
        if not share_in_play(weights) > _LEAST_SHARE_IN_PLAY:
            return None
        chosen = resampled(weights, generator)
        log_limit = log_weights.max() + math.log(_HIGHEST_WEIGHT * weights.mean())
        if trial and log_weights.max() < log_limit:
            witnesses, their_heights = _witnesses(
                walkers, proposals, points[:, chosen], heights[chosen]
            )
            if (their_heights - proposals.log_density(witnesses)).max() > log_limit:
                return None
            start = generator.choice(chosen, _walkers_for(effective_draws), replace=False)
            steps = _steps_between_draws(weights[chosen], generator.permutation(weights))
            return _sweeps(walkers, proposals, points[:, start], log_weights[start], steps, report)
        proposals.refit(points[:, chosen], worth=1)
    return None


def _witnesses(
    walkers: Walkers, proposals: Proposals, points: Floats, heights: Floats
) -> tuple[Floats, Floats]:
    """Posterior points found without the proposal: by annealing, and by sliding into the tails."""
    slid = proposals.slide(points, walkers.generator.random(len(heights)))
    new_heights = walkers.heights_at(slid)
    kept = accepts(new_heights - heights, walkers.generator)
    return np.hstack([walkers.points, slid[:, kept]]), np.r_[walkers.heights, new_heights[kept]]


def _walkers_for(effective_draws: float) -> int:
    """Enough for the first diagnosis to pass: the lowest of several ESSs is below the count."""
    return CHAINS * int(np.clip(1.35 * effective_draws / FIRST_SWEEPS / CHAINS, 8, 128))


def _steps_between_draws(weights_held: Floats, weights_offered: Floats) -> int:
    refused = 1 - np.minimum(weights_offered / weights_held, 1).mean()
    return math.ceil(math.log(_SHARE_LEFT_BEHIND) / math.log(max(refused, _SHARE_LEFT_BEHIND)))


def _sweeps(
    walkers: Walkers,
    proposals: Proposals,
    points: Floats,
    log_weights: Floats,
    steps: int,
    report: OnPoints,
) -> Iterator[Floats]:
    count = len(log_weights)
    sweeps = max(1, _POINTS_AT_ONCE // (steps * count))
    while True:
        offered, log_proposal = proposals.draw(sweeps * steps * count)
        pool = np.hstack([points, offered])
        pool_weights = np.r_[log_weights, walkers.heights_at(offered) - log_proposal]
        # The Metropolis rule, with its random part added to each offer beforehand.
        offers = pool_weights + walkers.generator.standard_exponential(len(pool_weights))
        places = np.arange(len(offers)).reshape(-1, count)
        for step, offer in enumerate(offers.reshape(-1, count)[1:]):
            np.copyto(places[step + 1], places[step], where=offer <= pool_weights[places[step]])
        points, log_weights = pool[:, places[-1]], pool_weights[places[-1]]
        yield from np.split(report(pool[:, places[steps::steps].ravel()]), sweeps, axis=1)
