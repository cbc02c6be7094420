"""How much a set of MCMC draws is worth, and whether its chains agree.

arviz-stats gives the same figures, but takes longer to import than a large file takes to read.
"""

import numpy as np

from ...scales import Floats

_MOST_BATCHES = 2_000
_FEWEST_DRAWS = 8


def worth(draws: Floats, lengths: list[int]) -> tuple[float, float]:
    """The lowest effective sample size and highest split R-hat among the contrasts that matter.

    `draws` has a row a treatment, with chains of these lengths end to end. The contrasts are
    those with the first treatment, and those of neighbours in the ranking, on which verdicts turn.
    """
    total, half = draws.shape[1], min(lengths) // 2
    if 2 * half < _FEWEST_DRAWS:
        return float(total), 1.0
    order = np.argsort(draws.mean(axis=1)).tolist()
    pairs = {(0, row) for row in range(1, len(draws))}
    pairs |= {(min(pair), max(pair)) for pair in zip(order, order[1:], strict=False)}
    # Means of batches have the same grand mean and its error, and are far fewer.
    batch = -(-half // _MOST_BATCHES)
    used = half // batch * batch
    starts = [end - back for end in np.cumsum(lengths) for back in (2 * half, half)]
    sizes, r_hats = [float(total)], [1.0]
    for first, second in pairs:
        halves = np.array(
            [draws[first, s : s + used] - draws[second, s : s + used] for s in starts]
        )
        within = halves.var(axis=1, ddof=1).mean()
        pooled = within * (used - 1) / used + halves.mean(axis=1).var(ddof=1)
        if pooled > 0:
            error = _variance_of_mean(halves.reshape(len(starts), -1, batch).mean(axis=2))
            sizes.append(float(pooled / error) if error > 0 else total)
            r_hats.append(float(np.sqrt(pooled / within)) if within > 0 else np.inf)
    return min(sizes), max(r_hats)


def _variance_of_mean(chains: Floats) -> float:
    """By Geyer's initial monotone sequence, counting any disagreement between chains."""
    length = chains.shape[1]
    means = chains.mean(axis=1, keepdims=True)
    power = np.abs(np.fft.rfft(chains - means, 2 * length)) ** 2
    covariance = np.fft.irfft(power.mean(axis=0))[:length] / length
    covariance += means.var(ddof=1) - covariance[0] / (length - 1)
    covariance[0] = chains.var(axis=1).mean() + means.var(ddof=1)
    sums = covariance[: length // 2 * 2].reshape(-1, 2).sum(axis=1)
    falling = np.minimum.accumulate(np.maximum(sums, 0))
    return float(2 * falling.sum() - covariance[0]) / chains.size
