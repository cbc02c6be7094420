"""The general sampler on its hardest kind of shape, a narrow parabolic ridge, over ten seeds.

python -m scripts.validation.curved_ridge
"""

import numpy as np

from laev_lite.scales import Floats
from laev_lite.synthesis.sampling import sample

WIDTH = 0.3


def log_density(points: Floats) -> Floats:
    """x is standard normal and y is x² plus noise; four more parameters are correlated normals."""
    x, y, others = points[0], points[1], points[2:].cumsum(axis=0)
    return -(x**2 + ((y - x**2) / WIDTH) ** 2 + (others**2).sum(axis=0)) / 2


if __name__ == "__main__":
    start = np.random.default_rng(0).normal(0, 5, (6, 512))
    sds = np.array([sample(log_density, start, seed=seed).draws[1].std() for seed in range(10)])
    ratios = sds / np.sqrt(2 + WIDTH**2)
    print(f"SD of y over its true value: mean {ratios.mean():.3f}, lowest {ratios.min():.3f}")
