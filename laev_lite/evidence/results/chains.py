"""How much a set of MCMC draws is worth, and whether its chains agree."""

from itertools import pairwise

import numpy as np

from ...core.errors import InputError
from ...core.scales import Floats
from ..files.echo import Echo

_MOST_BATCHES = 4_000
_FEWEST_DRAWS = 8
_HIGHEST_R_HAT = 1.05
_FEWEST_EFFECTIVE = 400


def require_chains(draws: Floats, lengths: list[int]) -> None:
    if sum(lengths) < 2 or min(lengths) == 0:
        raise InputError("There must be at least two draws, and some in every chain.")
    starts = [chain[:, :1000] for chain in np.split(draws, np.cumsum(lengths)[:-1], axis=1)]
    if len({start.tobytes() for start in starts}) < len(starts) and np.ptp(starts[0], axis=1).any():
        raise InputError(
            "Two chains have the same draws: a file is repeated, or they share a seed."
        )


def effective_draws(draws: Floats, lengths: list[int], echo: Echo) -> float:
    effective, r_hat = worth(draws, lengths)
    echo.say(
        f"They are worth about {effective:,.0f} independent draws (R-hat at most {r_hat:.2f})."
    )
    if r_hat > _HIGHEST_R_HAT:
        echo.cautions.append(
            f"The imported chains have not converged (R-hat reaches {r_hat:.2f}). "
            "Run them for longer, and leave out the burn-in."
        )
    elif effective < _FEWEST_EFFECTIVE:
        echo.cautions.append(
            f"The imported draws are worth only about {effective:,.0f} independent ones, "
            "too few to be sure of the tails."
        )
    return effective


def worth(draws: Floats, lengths: list[int]) -> tuple[float, float]:
    """The lowest effective sample size and highest split R-hat among the contrasts that matter.

    `draws` has a row a treatment, with chains of these lengths end to end. The contrasts are
    those with the first treatment, and those of neighbours in the ranking, on which verdicts turn.
    """
    from arviz_stats.base import array_stats

    total = float(draws.shape[1])
    if min(lengths) < _FEWEST_DRAWS:
        return total, 1.0
    # Means of batches have the same grand mean and its error, and are far fewer. One draw from
    # each batch is enough for the spread.
    batch = -(-min(lengths) // _MOST_BATCHES)
    used = min(lengths) // batch * batch
    chains = [draws[:, end - used : end] for end in np.cumsum(lengths)]
    # einsum adds up short runs several times as fast as `mean` does.
    sums = [np.einsum("tbd->tb", chain.reshape(len(draws), -1, batch)) for chain in chains]
    means = np.stack(sums, axis=1) / batch
    thinned = np.stack([chain[:, ::batch] for chain in chains], axis=1)
    order = np.argsort(means.mean(axis=(1, 2))).tolist()
    pairs = {(0, row) for row in range(1, len(draws))}
    pairs |= {(min(pair), max(pair)) for pair in pairwise(order)}
    sizes, r_hats = [total], [1.0]
    for first, second in pairs:
        contrast = thinned[first] - thinned[second]
        if not (spread := contrast.std()):
            continue
        # In units of their SD, as the library takes very small numbers for a constant.
        batched = (means[first] - means[second]) / spread
        halves = contrast[:, : contrast.shape[1] // 2 * 2].reshape(2 * len(chains), -1) / spread
        with np.errstate(divide="ignore"):
            sizes.append(float(array_stats.ess(batched, method="mean") / batched.var()))
            r_hats.append(float(array_stats.rhat(halves, method="identity")))
    return min(sizes), max(r_hats)
