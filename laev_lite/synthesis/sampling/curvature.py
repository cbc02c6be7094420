"""A normal curve fitted to a density's slope and curvature.

In many dimensions this takes far fewer evaluations than a covariance estimated from draws.
"""

import numpy as np

from .funnels import OnPoints
from .mixture import Mixture

_ROUNDS = 3


def fit_by_curvature(log_density: OnPoints, start: Mixture) -> Mixture | None:
    """Newton's method from a mixture of one part. None if the density is not a single hill.

    Differences are taken a whole SD apart, to suit the body of the density and not just its peak.
    """
    (mean,), (root,) = start.means, start.roots
    axes = np.eye(len(mean))
    first, second = np.triu_indices(len(mean), 1)
    shifts = np.hstack([axes, axes[:, first] + axes[:, second]])
    for _ in range(_ROUNDS):
        heights = log_density(mean + root @ np.hstack([shifts, -shifts, 0 * mean]))
        if not np.isfinite(heights).all():
            return None
        above, below = np.split(heights[:-1], 2)
        own, paired = np.split(2 * heights[-1] - above - below, [len(mean)])
        curvature = np.diag(own)
        curvature[first, second] = curvature[second, first] = (
            paired - own[first] - own[second]
        ) / 2
        steepness, directions = np.linalg.eigh(curvature)
        if steepness.min() <= 0:
            return None
        to_whitened = directions / np.sqrt(steepness)
        slope = (above - below)[: len(mean), None] / 2
        mean = mean + root @ to_whitened @ to_whitened.T @ slope
        root = np.linalg.cholesky(root @ to_whitened @ (root @ to_whitened).T)
    return Mixture(np.ones(1), mean[None], root[None])
