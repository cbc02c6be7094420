"""Each arm's outcome on the model's scale, with a normal approximation to its error."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.errors import InputError, quoted
from ..core.scales import Floats, Measure, measure_named
from ..evidence.trials import Trials

_MEASURES_FOR = {"binary": ("OR", "RR", "RD", "HR"), "rate": ("IRR",), "continuous": ("MD", "SMD")}
_CONTINUITY_CORRECTION = 0.5
# In place of zero, so that every arm has a finite weight.
_NEGLIGIBLE_VARIANCE = 1e-14


@dataclass(frozen=True)
class ArmEstimates:
    """Within a trial, the covariance is diag(variance) + outer(shared_error, shared_error)."""

    value: Floats
    variance: Floats
    shared_error: Floats


def measure_for(trials: Trials, code: str | None) -> Measure:
    """Look up a measure and check that it suits the data. Ready-made contrasts suit any."""
    if not isinstance(trials, Trials):
        raise InputError("Give trials from read_trials(...) or load_trials(...).")
    measure = measure_named(code or trials.measure)
    trials.require_measure(measure)
    suitable = _MEASURES_FOR.get(trials.outcome)
    if suitable and measure.code not in suitable:
        raise InputError(
            f"For {trials.outcome} data, measure must be one of {quoted(suitable)}, not {code!r}."
        )
    return measure


def arms_in_trials_where(trials: Trials, arm_is_marked: np.ndarray) -> np.ndarray:
    """Mark every arm of a trial in which any arm is marked."""
    return (np.bincount(trials.study_index, arm_is_marked) > 0)[trials.study_index]


def has_counts(trials: Trials) -> bool:
    """Whether any trial gives events, as opposed to means or ready-made contrasts."""
    return trials.outcome in ("binary", "rate")


def informative_trials(trials: Trials, measure: Measure) -> Trials:
    """Leave out trials that say nothing about a ratio: their own baseline explains everything."""
    if not has_counts(trials) or not measure.is_ratio:
        return trials
    events = trials.column("events")
    informative = arms_in_trials_where(trials, events > 0) | trials.is_contrast
    reason = "no events in any arm"
    if measure.code in ("OR", "HR"):
        only_events = ~arms_in_trials_where(trials, events != trials.column("n"))
        if only_events.any():
            reason += ", or only events"
        informative &= ~only_events
    if informative.all():
        return trials
    if not informative.any():
        raise InputError(f"Every trial has {reason}, so none compares treatments.")
    return trials.without(trials.arms["study"][~informative].unique(), reason=reason)


def needs_correction(trials: Trials) -> np.ndarray:
    """Mark every arm of a trial in which some arm had no events, or only events."""
    if not has_counts(trials):
        return np.zeros(len(trials.arms), dtype=bool)
    events = trials.column("events")
    full = events == trials.column("n") if trials.outcome == "binary" else False
    return arms_in_trials_where(trials, (events == 0) | full)


def arm_estimates(trials: Trials, measure: Measure) -> ArmEstimates:
    """Estimates by netmeta's conventions, with any bias taken off and its variance added."""
    value, variance, shared_error = np.zeros((3, len(trials.arms)))
    given = trials.is_contrast
    if given.any():
        value[given], variance[given] = (
            trials.column("mean")[given],
            trials.column("se")[given] ** 2,
        )
    if not given.all():
        arms = replace(trials, arms=trials.arms[~given]) if given.any() else trials
        if measure.code == "SMD":
            value[~given], variance[~given], shared_error[~given] = _standardised(arms)
        else:
            value[~given], variance[~given] = _from_arms(arms, measure)
    bias_mean, bias_sd = trials.bias()
    return ArmEstimates(value - bias_mean, variance + bias_sd**2, shared_error)


def _from_arms(trials: Trials, measure: Measure) -> tuple[Floats, Floats]:
    if trials.outcome == "binary":
        return _binary(trials, measure)
    if trials.outcome == "rate":
        events = trials.column("events") + _CONTINUITY_CORRECTION * needs_correction(trials)
        return np.log(events / trials.column("exposure")), 1 / events
    return trials.column("mean"), trials.column("se") ** 2


def _binary(trials: Trials, measure: Measure) -> tuple[Floats, Floats]:
    added = _CONTINUITY_CORRECTION * needs_correction(trials)
    events, n = trials.column("events"), trials.column("n")
    if measure.code == "RR":
        return np.log((events + added) / (n + added)), _log_risk_variance(trials, added)
    total = n + 2 * added
    risk = (events + added) / total
    risk_variance = risk * (1 - risk) / total
    if measure.code == "RD":
        return events / n, risk_variance
    slope = {"OR": risk * (1 - risk), "HR": -(1 - risk) * np.log1p(-risk)}
    value = measure.link.forward(risk)
    if measure.code == "HR" and "time" in trials.arms:
        value = value - np.log(trials.column("time"))
    return value, risk_variance / slope[measure.code] ** 2


def _log_risk_variance(trials: Trials, added: Floats) -> Floats:
    """For a risk ratio netmeta corrects only the events, which leaves a full arm no variance."""
    events, n = trials.column("events"), trials.column("n")
    full = events == n
    # Two such arms in one trial would make their contrast certain, so they keep their own counts.
    among_full = full & (np.bincount(trials.study_index, full) > 1)[trials.study_index]
    variance = 1 / (events + added * ~among_full) - 1 / (n + added)
    return np.maximum(variance, _NEGLIGIBLE_VARIANCE)


def _standardised(trials: Trials) -> tuple[Floats, Floats, Floats]:
    """Cohen's d, on the SD pooled over all of a trial's arms, as netmeta's `pairwise` has it."""
    if "n" not in trials.arms or trials.arms["n"].isna().any():
        raise InputError("The SMD needs every arm's size, in the column n.")
    mean, sd, n = (trials.column(name) for name in ("mean", "sd", "n"))

    def trial_sum(values: Floats) -> Floats:
        return np.bincount(trials.study_index, values).astype(float)[trials.study_index]

    df = trial_sum(n - 1)
    if (df < 2).any():
        raise InputError(
            f"Too few patients for an SMD in {quoted({*trials.arms['study'][df < 2]})}."
        )
    pooled_sd = np.sqrt(trial_sum((n - 1) * sd**2) / df)
    value = (mean - trial_sum(n * mean) / trial_sum(n)) / pooled_sd
    # The pooled SD is itself estimated, and its error moves all of a trial's arms together.
    return value, 1 / n, value / np.sqrt(2 * trial_sum(n))
