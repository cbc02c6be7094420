"""`Trials`: a checked network of trials, held as one row an arm."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np
import pandas as pd

from ..core.errors import InputError, finite_number, position_of, quoted
from ..core.scales import UNSPECIFIED, Floats, Measure
from ..core.text import Block, Described, counted
from .files.echo import LeftOut, Reading
from .layouts.effect_scale import ratios_or_logs
from .layouts.layout import Outcome
from .network import Network
from .pooling import pool_arms

_CHOSEN = "the analyst's choice"
_MOST_NAMED = 50


@runtime_checkable
class NormalBias(Protocol):
    @property
    def mean(self) -> float: ...
    @property
    def sd(self) -> float: ...


@dataclass(frozen=True, eq=False, repr=False)
class Trials(Network, Described):
    """Trials of one outcome. Make them with `read_trials` or `load_trials`.

    Attributes
    ----------
    arms : DataFrame
        A row an arm, with each trial's rows together. It has study and treatment, and by outcome:
        events, n and perhaps time (binary); events and exposure (rate); or mean, se and perhaps
        sd and n (continuous). A trial given as contrasts has only mean and se, for pseudo-arms
        whose differences have the given effects and covariance. Where such trials are mixed with
        others, is_contrast marks them. `with_bias` adds bias_mean and bias_sd.
    outcome : {'binary', 'rate', 'continuous', 'contrast'}
        What the arms hold. It is 'contrast' only if every trial gave contrasts.
    notes : tuple of str
        Cautions for every decision, among them all of `left_out`.
    reading : Reading
        How the source was understood.
    left_out : tuple of LeftOut
        The rows and trials that play no part, each with `what` and `reason`.
    covariates : DataFrame
        The source's other columns, a row a trial. Where a trial's arms have different numbers,
        it has their mean, weighted by the arms' sizes if those are known.
    measure : Measure or None
        The measure of the contrasts, if the source names it.
    may_be_ratios : bool
        Whether the contrasts could be ratios that have not been logged.

    Examples
    --------
    >>> import laev_lite as ll
    >>> trials = ll.load_trials("smoking")
    >>> len(trials.studies), trials.outcome
    (24, 'binary')
    """

    outcome: Outcome
    notes: tuple[str, ...] = ()
    reading: Reading | None = None
    left_out: tuple[LeftOut, ...] = ()
    covariates: pd.DataFrame = field(default_factory=pd.DataFrame)
    measure: Measure | None = None
    may_be_ratios: bool = False

    @cached_property
    def is_contrast(self) -> np.ndarray:
        """Marks the pseudo-arms of trials that were given as contrasts."""
        if "is_contrast" in self.arms:
            return self.arms["is_contrast"].to_numpy(dtype=bool)
        return np.full(len(self.arms), self.outcome == "contrast")

    def column(self, name: str) -> Floats:
        """One column of `arms`, as numbers."""
        return self.arms[name].to_numpy(dtype=float)

    def covariate(self, name: str) -> pd.Series:
        """One of the source's other columns, which must have a number for every trial.

        Parameters
        ----------
        name : str
            A column of `covariates`.

        Returns
        -------
        Series
            A number for each of `studies`, in their order.

        Examples
        --------
        >>> import laev_lite as ll
        >>> text = "study,treatment,events,n,age\\nP,A,5,30,40\\nP,B,9,10,60"
        >>> ll.read_trials(text).covariate("age").to_dict()
        {'P': 45.0}
        """
        given = covariate_as_given(self, name)
        values = pd.to_numeric(given, errors="coerce").astype(float)
        if values.isna().any():
            words = given[values.isna()].dropna().unique()
            found = (
                f" It holds {quoted(words, most=4)}; code these as numbers." if len(words) else ""
            )
            raise InputError(
                f"The column '{name}' has no number for {quoted(values.index[values.isna()])}."
                f"{found}"
            )
        return values

    def require_measure(self, measure: Measure) -> None:
        """Refuse a measure that the figures are not, or may not be, right for."""
        if measure.code == "HR" and "time" in self.arms:
            gaps = self.arms[self.arms["time"].isna() & ~self.is_contrast]
            if len(gaps):
                raise InputError(
                    "A hazard ratio needs a number for every arm's follow-up time, and there is "
                    f"none for {quoted(gaps['treatment'] + ' in ' + gaps['study'])}."
                )
        if self.measure not in (None, measure) and measure != UNSPECIFIED:
            raise InputError(f"The contrasts are {self.measure.name}s, not {measure.name}s.")
        if self.may_be_ratios and measure.is_ratio:
            raise ratios_or_logs("Every effect that was read is above 0, so they may be", measure)

    def bias(self) -> tuple[Floats, Floats]:
        """The mean and SD of the bias in each arm: zero unless set by `with_bias`."""
        if "bias_mean" not in self.arms:
            return np.zeros(len(self.arms)), np.zeros(len(self.arms))
        return self.column("bias_mean"), self.column("bias_sd")

    def without(self, *studies: str | Iterable[str], reason: str = _CHOSEN) -> "Trials":
        """Leave some trials out.

        Parameters
        ----------
        *studies : str or list of str
            The trials' names, one by one or in a list.
        reason : str, optional
            Why, for `left_out`, every decision and the report.

        Returns
        -------
        Trials
            The other trials.

        Examples
        --------
        >>> import laev_lite as ll
        >>> print(*ll.load_trials("smoking").without("3", reason="not blinded").left_out)
        Left out 1 trial ('3'): not blinded.
        """
        return self._keeping(~self._arms_of(studies), reason)

    def only(self, *studies: str | Iterable[str], reason: str = _CHOSEN) -> "Trials":
        """Keep some trials, and leave out the rest.

        Parameters
        ----------
        *studies : str or list of str
            The names of the trials to keep, one by one or in a list.
        reason : str, optional
            Why the rest are left out, for `left_out`, every decision and the report.

        Returns
        -------
        Trials
            Just these trials.

        Examples
        --------
        >>> import laev_lite as ll
        >>> ll.load_trials("smoking").only("1", "2").studies
        ('1', '2')
        """
        return self._keeping(self._arms_of(studies), reason)

    def _arms_of(self, studies: Iterable[str | Iterable[str]]) -> np.ndarray:
        lists = map(_as_list, studies)
        chosen = [position_of(study, self.studies, "study") for each in lists for study in each]
        return np.isin(self.study_index, chosen)

    def _keeping(self, kept: np.ndarray, reason: str) -> "Trials":
        if not kept.any():
            raise InputError("No trial is left to analyse.")
        if kept.all():
            return self
        gone = [self.studies[study] for study in np.unique(self.study_index[~kept])]
        entry = LeftOut(f"{counted(len(gone), 'trial')} ({quoted(gone, _MOST_NAMED)})", reason)
        arms, outcome = self.arms[kept], self.outcome
        if "is_contrast" in arms and arms["is_contrast"].nunique() == 1:
            outcome = "contrast" if self.is_contrast[kept].all() else outcome
            arms = arms.drop(columns="is_contrast").dropna(axis="columns", how="all")
        has_contrasts = bool(self.is_contrast[kept].any())
        return replace(
            self,
            arms=arms,
            outcome=outcome,
            notes=(*self.notes, str(entry)),
            left_out=(*self.left_out, entry),
            covariates=self.covariates.drop(gone, errors="ignore"),
            measure=self.measure if has_contrasts else None,
            may_be_ratios=self.may_be_ratios and has_contrasts,
        )

    def pooled(self, names: Mapping[str, Iterable[str]] | None = None) -> "Trials":
        """Put treatments, such as the doses of a drug, under one name.

        Arms of one trial that then share the name become one arm. Counts are added, and means
        and SDs become those of all the patients together. Where the arms' sizes are unknown,
        means are weighted by their precision. A trial left with one arm is left out.

        Parameters
        ----------
        names : mapping, optional
            Each new name, with the treatments that it covers. If not given, names stay as they
            are, and the arms of a trial that already share a name are pooled.

        Returns
        -------
        Trials
            The pooled network, with a note that says what was pooled.

        Examples
        --------
        >>> import laev_lite as ll
        >>> both = {"Counselling": ["Individual counselling", "Group counselling"]}
        >>> ll.load_trials("smoking").pooled(both).treatments
        ('Counselling', 'No contact', 'Self-help')
        """
        if "bias_mean" in self.arms:
            raise InputError("Pool the arms first, and then adjust for bias.")
        if not isinstance(names, Mapping | None):
            raise InputError("Give each new name its treatments, as {'Drug': ['Low', 'High']}.")
        groups = {str(new): [*map(str, _as_list(old))] for new, old in (names or {}).items()}
        arms = pool_arms(self, groups)
        notes = [f"Pooled {quoted(members)} as '{new}'." for new, members in groups.items()]
        notes = notes or ["The arms of a trial that had the same treatment were pooled."]
        network = replace(self, arms=arms, notes=(*self.notes, *notes))
        has_two_arms = np.bincount(network.study_index)[network.study_index] > 1
        return network._keeping(has_two_arms, "pooling left one arm")

    def with_bias(
        self, bias: NormalBias, *, studies: Iterable[str], against: str | Iterable[str]
    ) -> "Trials":
        """Say that these trials each add a normal bias to their effects against a control.

        Parameters
        ----------
        bias : AdditiveBias
            On the model's scale. It is independent between trials, and shared by a trial's
            comparisons with its control.
        studies : list of str
            The trials that have the bias.
        against : str or list of str
            The control. Of several, a trial uses the first that it has.

        Returns
        -------
        Trials
            The same trials, which any fit will adjust.

        Examples
        --------
        >>> import laev_lite as ll
        >>> bias = ll.AdditiveBias(0.2, 0.1)
        >>> ll.load_trials("smoking").with_bias(bias, studies=["3"], against="No contact").notes
        ("Adjusted for a bias of mean 0.2 and SD 0.1 in 1 trial: '3'.",)
        """
        if not isinstance(bias, NormalBias):
            raise InputError("Give the bias as AdditiveBias(mean, sd).")
        finite_number(bias.mean, "For trials, the bias's mean")
        finite_number(bias.sd, "The bias's SD, which already says how uncertain it is,")
        controls = [position_of(name, self.treatments, "treatment") for name in _as_list(against)]
        mean, sd = (values.copy() for values in self.bias())
        chosen = list(dict.fromkeys(map(str, _as_list(studies))))
        for study in chosen:
            rows = np.flatnonzero(self.study_index == position_of(study, self.studies, "study"))
            found = [rows[self.treatment_index[rows] == control] for control in controls]
            control_arms = next((arms for arms in found if len(arms)), ())
            if len(control_arms) != 1:
                raise InputError(
                    f"Trial '{study}' needs exactly one arm on "
                    f"{quoted(self.treatments[c] for c in controls)} to set the bias against."
                )
            # Adding to every comparison with the control is taking away from the control.
            mean[control_arms] -= bias.mean
            sd[control_arms] = np.hypot(sd[control_arms], bias.sd)
        note = (
            f"Adjusted for a bias of mean {bias.mean:g} and SD {bias.sd:g} in "
            f"{counted(len(chosen), 'trial')}: {quoted(chosen)}."
        )
        arms = self.arms.assign(bias_mean=mean, bias_sd=sd)
        return replace(self, arms=arms, notes=(*self.notes, note))

    def describe(self) -> list[Block]:
        by_treatment = self.arms.groupby("treatment")
        table = by_treatment["study"].nunique().to_frame("trials")
        for total in ("events", "n", "exposure"):
            if total in self.arms:
                table[total] = by_treatment[total].sum().round().astype(int)
        kind = f"{self.outcome} and contrast" if "is_contrast" in self.arms else self.outcome
        return [
            f"{counted(len(self.studies), 'trial')} of {len(self.treatments)} treatments, "
            f"with {len(self.arms):,} arms of {kind} data.",
            table.loc[list(self.treatments)],
            *(self.reading.describe() if self.reading else []),
            *self.notes,
        ]


def covariate_as_given(trials: Trials, name: str) -> pd.Series:
    """Numbers or words, one for each trial."""
    if trials.covariates.columns.empty:
        raise InputError(f"There is no covariate '{name}': the trials have no other columns.")
    position_of(name, list(trials.covariates.columns), "covariate")
    return trials.covariates[str(name)].reindex(trials.studies)


def _as_list(names: str | Iterable[str]) -> list[str]:
    return list(names) if pd.api.types.is_list_like(names) else [str(names)]
