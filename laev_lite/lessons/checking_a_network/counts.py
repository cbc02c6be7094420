"""A model that uses the counts as they are: why it is needed, and what it finds."""

from functools import cache

import numpy as np
from scipy import special

from ...display import style
from ...display.picture import Picture, picture
from ...synthesis.bayesian.fit import BayesianFit
from ...synthesis.bayesian.nma import bayesian_nma
from ...synthesis.frequentist import frequentist_nma
from ..committee import REFERENCE
from ..curves import line_key, normal_density
from ..smoking import (
    ACTIVE,
    GROUP,
    HOLLOW,
    SOLID,
    draw_ratios,
    ratio_rows,
    smoking_trials,
    trial_estimate,
    write_ratios,
)

_ZERO_TRIALS = ("5", "19")
# Trial 19: the size of each arm, and its quitters, all of whom had group counselling.
_ARM, _QUITTERS = 20, 9
# Enough to settle the ends of an interval to within about 1%.
_EFFECTIVE_DRAWS = 20_000


@cache
def _bayesian_fit(*left_out: str) -> BayesianFit:
    trials = smoking_trials().without(*left_out)
    return bayesian_nma(trials, "OR", effective_draws=_EFFECTIVE_DRAWS)


def a_zero_count() -> Picture:
    """Trial 19's likelihood, from its counts and from the bell curve that stands in for them."""
    log_ratios = np.linspace(np.log(0.3), np.log(3000), 200)
    corrected = trial_estimate("19", GROUP, REFERENCE)
    bell = normal_density(log_ratios, corrected.mean, corrected.sd)
    # Given nine quitters in all, the chance that every one is in the counselling arm.
    counselled = np.arange(_QUITTERS + 1)
    ways = special.comb(_ARM, counselled) * special.comb(_ARM, _QUITTERS - counselled)
    exact = special.softmax(np.log(ways) + np.outer(log_ratios, counselled), axis=1)[:, -1]

    ax = style.new_axes(7, 3.1)
    (from_counts,) = ax.plot(np.exp(log_ratios), exact, color=style.BLUE, linewidth=2)
    (bell_curve,) = ax.plot(np.exp(log_ratios), bell / bell.max(), "--", color=style.INK)
    ax.axvline(2, color=style.GREY, linewidth=1)
    ax.text(1.9, 0.9, "an odds\nratio of 2", ha="right", va="center")
    peak = np.exp(corrected.mean)
    ax.vlines(peak, 0, 1, color=style.GREY, linewidth=1)
    ax.text(1.1 * peak, 0.1, f"the bell peaks at {peak:.0f}")
    ax.set(xlim=(0.3, 3000), ylim=(0, 1.05), xlabel="True odds ratio in trial 19")
    ax.set_ylabel("Likelihood (best = 1)")
    style.ratio_axis(ax)
    style.legend_below(ax.figure, {"From the counts": from_counts, "The bell curve": bell_curve})
    return picture(
        ax,
        alt="The likelihood from the counts is almost nothing at an odds ratio of 2, and then "
        "rises without ever falling. The bell curve is well above it at 2, peaks at 34 and falls.",
    )


def two_fits() -> Picture:
    """The frequentist and Bayesian fits, with and without the trials that have a zero."""
    axes = style.new_axes(7.5, 3, ncols=2)
    cases = {"All 24 trials": (), "Without trials 5 and 19": _ZERO_TRIALS}
    for ax, (title, left_out) in zip(axes, cases.items(), strict=True):
        names = [name if ax is axes[0] else "" for name in ACTIVE]
        ratio_rows(ax, names, (0.6, 11), "Odds ratio against no contact")
        ax.set_xticks([1, 2, 3, 5])
        ax.set_title(title)
        bayesian = _bayesian_fit(*left_out)
        frequentist = frequentist_nma(bayesian.trials, "OR")
        for fit, look, offset in (frequentist, HOLLOW, -0.17), (bayesian, SOLID, 0.17):
            table = fit.relative(REFERENCE).loc[ACTIVE]
            draw_ratios(ax, table, look, offset)
            write_ratios(ax, table, look, offset, decimals=1)
    keys = {"Frequentist, with bell curves": HOLLOW, "Bayesian, with the counts": SOLID}
    style.legend_below(axes[0].figure, {name: line_key(**look) for name, look in keys.items()})
    return picture(
        axes,
        alt="With all 24 trials, each Bayesian estimate is higher than the frequentist one, most "
        "of all for group counselling. Without trials 5 and 19, the two fits nearly agree.",
    )
