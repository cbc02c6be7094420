"""One trial-level covariate, whose slope every treatment shares against a control (TSD 3)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..core.errors import InputError, finite_number, position_of, quoted
from ..core.scales import IDENTITY, Floats, Measure
from ..core.text import natural_order
from ..evidence.trials import Trials, covariate_as_given
from .arm_estimates import arm_estimates, arms_in_trials_where, has_counts

BASELINE_RISK = "baseline risk"


@dataclass(frozen=True)
class Covariate:
    """What a meta-regression adjusts for.

    Attributes
    ----------
    name : str
        A column of the trials, or 'baseline risk'.
    control : str
        The slope changes each treatment's effect against this one, and no other comparison.
    levels : tuple of str
        A two-level column's words, which count as 0 and 1. Empty for a number.
    baseline_measure : Measure or None
        For baseline risk, the measure whose link turns a risk into the covariate.
    centre, lowest, highest : float
        The mean and range of the covariate over the trials that have the control.
    """

    name: str
    control: str
    levels: tuple[str, ...] = ()
    baseline_measure: Measure | None = None
    centre: float = 0.0
    lowest: float = 0.0
    highest: float = 0.0

    @property
    def slope_meaning(self) -> str:
        """What the slope is, in words."""
        change = f"The change in each effect against {self.control}"
        if self.levels:
            return f"{change} when {self.name} is '{self.levels[1]}' instead of '{self.levels[0]}'"
        if self.baseline_measure:
            link = self.baseline_measure.link.name
            return f"{change} for each unit of the {link} of the {self.name}"
        return f"{change} for each unit of {self.name}"

    @property
    def typical(self) -> float | str:
        """A value at which to show effects: the first level, or the trials' mean."""
        return self.levels[0] if self.levels else self._in_own_units(self.centre)

    def _in_own_units(self, value: float) -> float:
        link = self.baseline_measure.link if self.baseline_measure else IDENTITY
        return float(link.inverse(value))

    @property
    def _range(self) -> str:
        lowest, highest = (self._in_own_units(end) for end in (self.lowest, self.highest))
        return f"{_shown(lowest)} to {_shown(highest)}"

    def from_centre(self, at: float | str | None) -> float:
        """How far a value, in the covariate's own units, is from the centre on the model's."""
        if at is None:
            choice = quoted(self.levels) if self.levels else f"the trials run from {self._range}"
            raise InputError(
                f"The effects depend on {self.name}. Say at what value, with at= ({choice})."
            )
        if self.levels:
            return position_of(at, self.levels, f"level of {self.name}") - self.centre
        value = finite_number(at, f"at, the value of {self.name},")
        if self.baseline_measure is None:
            return value - self.centre
        if value <= 0 or (value >= 1 and self.baseline_measure.quantity == "risk"):
            raise InputError(f"at must be a {self.baseline_measure.quantity}, not {value:g}.")
        return float(self.baseline_measure.link.forward(value)) - self.centre

    def where(self, at: float | str) -> str:
        """A sentence that says at what value effects are given."""
        value = f"'{at}'" if self.levels else _shown(float(at))
        sentence = f"Effects against {self.control} are those where {self.name} is {value}."
        if self.lowest - self.centre <= self.from_centre(at) <= self.highest - self.centre:
            return sentence
        return f"{sentence} That is beyond the trials, which run from {self._range}."

    def require_same_baseline(self, reference: str, baseline: object, at: object) -> None:
        """Effects at one baseline risk must not be added to another."""
        if self.baseline_measure is None or reference != self.control:
            return
        if isinstance(baseline, float) and isinstance(at, float) and not np.isclose(baseline, at):
            raise InputError(
                f"The effects are those at a baseline risk of {at:g}, but baseline is "
                f"{baseline:g}. Give the same value as baseline= and at=."
            )

    def is_treated(self, treatments: Sequence[str]) -> Floats:
        """1 for each treatment but the control."""
        return np.array([name != self.control for name in treatments], dtype=float)

    def of_arms(self, trials: Trials) -> Floats:
        """What the slope multiplies in each arm: zero on the control, and in trials without it."""
        on_control = (trials.arms["treatment"] == self.control).to_numpy()
        treated = arms_in_trials_where(trials, on_control) & ~on_control
        values = self._of_trials(trials, np.unique(trials.study_index[treated]))
        return np.where(treated, values[trials.study_index] - self.centre, 0.0)

    def _of_trials(self, trials: Trials, needed: np.ndarray) -> Floats:
        """A value a trial. Only those at the positions `needed` must have one."""
        if self.baseline_measure:
            return _observed_baselines(trials, self.control, self.baseline_measure)
        given = _column(trials, self.name)
        if self.levels:
            values = given.map({level: code for code, level in enumerate(self.levels)})
        else:
            values = pd.to_numeric(given, errors="coerce")
        numbers = values.to_numpy(dtype=float, na_value=np.nan)
        if unknown := [trials.studies[row] for row in needed if not np.isfinite(numbers[row])]:
            raise InputError(f"The column '{self.name}' has no value for {quoted(unknown)}.")
        return numbers

    def is_identified(self, trials: Trials) -> bool:
        """Whether no change in the treatments' own effects could pass for a slope."""
        first, second = trials.arm_pairs
        treatments = np.eye(len(trials.treatments))[trials.treatment_index]
        scaled = self.of_arms(trials) / ((self.highest - self.lowest) or 1)
        design = np.column_stack([treatments, scaled])
        unknowns = len(trials.treatments) - len(trials.groups) + 1
        return bool(np.linalg.matrix_rank(design[first] - design[second], rtol=1e-9) == unknowns)

    def require_identified(self, trials: Trials) -> None:
        """Refuse a slope that the trials cannot estimate."""
        if not self.is_identified(trials):
            raise InputError(
                f"These trials cannot tell the effect of {self.name} from those of the treatments. "
                f"That needs a treatment compared with '{self.control}', directly or through "
                f"others, at more than one value of {self.name}."
            )


def covariate_of(
    trials: Trials, measure: Measure, name: str | None, control: str | None
) -> Covariate | None:
    """Check the `covariate` and `control` of a fit, and find the covariate's levels and range."""
    if name is None and control is None:
        return None
    if name is None or control is None:
        raise InputError(
            "Give both covariate= and control=, the treatment (such as placebo) against which "
            "the covariate changes the effects."
        )
    row = position_of(control, trials.treatments, "control")
    covariate = Covariate(str(name), trials.treatments[row])
    controlled = np.unique(trials.study_index[trials.treatment_index == row])
    if name == BASELINE_RISK and name not in trials.covariates:
        covariate = replace(covariate, baseline_measure=measure)
    else:
        levels = _levels(_column(trials, covariate.name).iloc[controlled])
        covariate = replace(covariate, levels=levels)
    values = covariate._of_trials(trials, controlled)[controlled]
    return replace(
        covariate,
        centre=float(values.mean()),
        lowest=float(values.min()),
        highest=float(values.max()),
    )


def _shown(value: float) -> str:
    """Without a thousands separator, as the value may be a year."""
    return np.format_float_positional(float(f"{value:.4g}"), trim="-")


def _column(trials: Trials, name: str) -> pd.Series:
    column = covariate_as_given(trials, name)
    return column.map(str, na_action="ignore") if column.dtype == bool else column


def _levels(column: pd.Series) -> tuple[str, ...]:
    """The two words of a column of text, or none for numbers."""
    given = column.dropna()
    is_number = pd.to_numeric(given, errors="coerce").notna()
    if is_number.all():
        return ()
    if is_number.any():
        raise InputError(
            f"The column '{column.name}' mixes numbers with words: see "
            f"{quoted(given.index[~is_number])}, with {quoted(given[~is_number].unique())}."
        )
    # Low risk of bias comes first, so that the slope is the bias.
    levels = sorted(natural_order(given.unique()), key=lambda word: word[:3].lower() != "low")
    if len(levels) != 2 or levels[0].casefold() == levels[1].casefold():
        raise InputError(
            f"A covariate of words needs two levels among the trials with the control, but "
            f"'{column.name}' has {quoted(levels)}. Recode it, for example as low and not low."
        )
    return tuple(levels)


def _observed_baselines(trials: Trials, control: str, measure: Measure) -> Floats:
    """Each trial's control arm, on the model's scale. The fit uses the true values instead."""
    on_control = (trials.arms["treatment"] == control).to_numpy()
    if not has_counts(trials) or trials.is_contrast[on_control].any():
        raise InputError(f"Baseline risk needs the events on '{control}' in every trial of it.")
    if "bias_mean" in trials.arms or (measure.code == "HR" and "time" in trials.arms):
        raise InputError("Baseline risk cannot be combined with a bias, or with follow-up times.")
    studies = trials.arms["study"][on_control]
    if len(repeated := studies[studies.duplicated()]):
        raise InputError(
            f"Baseline risk needs one arm on '{control}', but {quoted(repeated)} has more. "
            "Join them with trials.pooled()."
        )
    values = np.full(len(trials.studies), np.nan)
    values[trials.study_index[on_control]] = arm_estimates(trials, measure).value[on_control]
    return values
