"""`Effects`: what is known, jointly, about every treatment. Syntheses make it; rules use it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from . import joint_input
from .absolute import at_baseline, through_link
from .baseline import Baseline, BaselineModel, baseline_draws
from .contrast import Contrast, SampledContrast, summarise
from .errors import InputError, position_of
from .joint import Joint, SampledJoint
from .joint_input import ByTreatment
from .scales import (
    IDENTITY,
    NET_RISK,
    NET_VALUE,
    UNSPECIFIED,
    Floats,
    Integers,
    Link,
    Measure,
    measure_named,
)
from .shuffling import own_order
from .text import Block, Described, listed, number, sentences, with_same_decimals

_PER_THOUSAND = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Effects(Described):
    """What is known, jointly, about every treatment, with the reference, direction and scale.

    Make one with `fit.effects(...)`, a reader of results, `Effects.independent`,
    `Effects.normal` or `Effects.from_draws`.

    Attributes
    ----------
    treatments, reference, higher_is_better, measure, decision_set, notes
        As given to the constructor.
    model
        The joint distribution on the model's scale, turned so that higher is better.
    baseline : array or None
        Draws of the outcome on the reference.
    left_out : tuple of str
        Sentences on the trials, rows and treatments that the analysis left out.
    sizes : DataFrame or None
        From a fit: the number of trials, and perhaps people, behind each treatment.
    joint_options : dict
        From a fit: which of its effects these are, so that a check can ask a refit for the same.
    means_exist : bool
        From a fit: it is frequentist or has the default priors, so every expected value exists.
    follows_baseline : bool
        From a fit with baseline risk as its covariate: the effects change with the baseline.
    source : object or None
        The Confidence Profile or cost-effectiveness analysis that they came from, for the report.

    Examples
    --------
    >>> import laev_lite as ll
    >>> fit = ll.frequentist_nma(ll.load_trials("smoking"), "OR")
    >>> fit.effects("No contact", higher_is_better=True, baseline=0.07).scale
    'risk difference'
    """

    treatments: tuple[str, ...]
    model: Joint
    reference: str
    higher_is_better: bool
    measure: Measure
    decision_set: tuple[str, ...]
    baseline: Floats | None = None
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    sizes: pd.DataFrame | None = None
    joint_options: Mapping[str, Any] = field(default_factory=dict)
    means_exist: bool = False
    follows_baseline: bool = False
    source: object | None = None

    @classmethod
    def from_joint(
        cls,
        treatments: tuple[str, ...],
        joint: Joint,
        *,
        reference: str | None = None,
        higher_is_better: bool | None = None,
        measure: str | Measure | None = None,
        baseline: Baseline | None = None,
        decision_set: Iterable[str] | None = None,
        notes: Iterable[str] = (),
        left_out: Iterable[object] = (),
        sizes: pd.DataFrame | None = None,
        joint_options: Mapping[str, Any] | None = None,
        means_exist: bool = False,
        follows_baseline: bool = False,
    ) -> "Effects":
        """What fits, readers and the other constructors call. `joint` has the outcome's sign."""
        if not isinstance(higher_is_better, bool | np.bool_):
            raise InputError(
                "State the direction: higher_is_better=True for a benefit such as cure, "
                "or False for a harm such as death."
            )
        if len(treatments) < 2:
            raise InputError("Effects need at least two treatments, the reference included.")
        effects = cls(
            treatments,
            joint if higher_is_better else -joint,
            treatments[position_of(reference, treatments, "reference")],
            bool(higher_is_better),
            measure_named(measure),
            decision_set=treatments,
            notes=sentences(notes),
            left_out=sentences(left_out),
            sizes=sizes,
            joint_options=joint_options or {},
            means_exist=means_exist,
            follows_baseline=follows_baseline,
        )
        if effects.measure.code == "RD":
            joint_input.require_risk_differences(treatments, joint)
        chosen = effects if decision_set is None else effects.among(decision_set)
        return chosen.with_baseline(baseline)

    @classmethod
    def independent(
        cls,
        mean: ByTreatment,
        sd: ByTreatment,
        *,
        reference: str | None = None,
        higher_is_better: bool | None = None,
        measure: str | Measure | None = None,
        baseline: Baseline | None = None,
        decision_set: Iterable[str] | None = None,
        notes: Iterable[str] = (),
    ) -> "Effects":
        """Make uncorrelated normal effects, for teaching.

        Parameters
        ----------
        mean, sd : dict or Series
            Each treatment's effect and its SD, the reference included.
        reference : str
            The standard treatment that the others must beat.
        higher_is_better : bool
            True for a benefit, False for a harm. There is no default.
        measure : str, optional
            'OR', 'RR', 'HR' or 'IRR' for the logs of that ratio; or 'RD', 'MD', 'SMD' or 'probit'.
        baseline : float, distribution or draws, optional
            The risk, rate or mean on the reference.
        decision_set : list of str, optional
            The treatments that may be ranked and recommended; all by default.
        notes : str or list of str
            Cautions to repeat in every decision.

        Returns
        -------
        Effects

        Examples
        --------
        >>> import laev_lite as ll
        >>> effects = ll.Effects.independent(
        ...     {"Ref": 0, "A": 3}, {"Ref": 0, "A": 1.5}, reference="Ref", higher_is_better=True
        ... )
        >>> effects.gain("A").sd
        1.5
        """
        return cls.from_joint(
            *joint_input.independent_joint(mean, sd),
            reference=reference,
            higher_is_better=higher_is_better,
            measure=measure,
            baseline=baseline,
            decision_set=decision_set,
            notes=notes,
        )

    @classmethod
    def normal(
        cls,
        mean: ByTreatment,
        cov: pd.DataFrame,
        *,
        reference: str | None = None,
        higher_is_better: bool | None = None,
        measure: str | Measure | None = None,
        baseline: Baseline | None = None,
        decision_set: Iterable[str] | None = None,
        notes: Iterable[str] = (),
    ) -> "Effects":
        """Make normal effects from their means and covariance.

        Parameters
        ----------
        mean : dict or Series
            Each treatment's effect, the reference included.
        cov : DataFrame
            Their covariance, matched to the means by label.
        reference : str
            The standard treatment that the others must beat.
        higher_is_better : bool
            True for a benefit, False for a harm. There is no default.
        measure : str, optional
            'OR', 'RR', 'HR' or 'IRR' for the logs of that ratio; or 'RD', 'MD', 'SMD' or 'probit'.
        baseline : float, distribution or draws, optional
            The risk, rate or mean on the reference.
        decision_set : list of str, optional
            The treatments that may be ranked and recommended; all by default.
        notes : str or list of str
            Cautions to repeat in every decision.

        Returns
        -------
        Effects

        Examples
        --------
        >>> import laev_lite as ll
        >>> import pandas as pd
        >>> names = ["Ref", "A", "B"]
        >>> cov = pd.DataFrame([[0, 0, 0], [0, 1, 0.5], [0, 0.5, 1]], names, names)
        >>> mean = {"Ref": 0, "A": 3, "B": 2}
        >>> ll.Effects.normal(mean, cov, reference="Ref", higher_is_better=True).gain("A", "B").sd
        1.0
        """
        return cls.from_joint(
            *joint_input.normal_joint(mean, cov),
            reference=reference,
            higher_is_better=higher_is_better,
            measure=measure,
            baseline=baseline,
            decision_set=decision_set,
            notes=notes,
        )

    @classmethod
    def from_draws(
        cls,
        frame: pd.DataFrame,
        *,
        reference: str | None = None,
        higher_is_better: bool | None = None,
        measure: str | Measure | None = None,
        baseline: Baseline | None = None,
        decision_set: Iterable[str] | None = None,
        notes: Iterable[str] = (),
        effective_draws: float | None = None,
    ) -> "Effects":
        """Make sampled effects from a table of draws.

        Parameters
        ----------
        frame : DataFrame
            A row a draw and a column a treatment. A reference with no column is 0.
        reference : str
            The standard treatment that the others must beat.
        higher_is_better : bool
            True for a benefit, False for a harm. There is no default.
        measure : str, optional
            'OR', 'RR', 'HR' or 'IRR' for the logs of that ratio; or 'RD', 'MD', 'SMD' or 'probit'.
        baseline : float, distribution or draws, optional
            The risk, rate or mean on the reference.
        decision_set : list of str, optional
            The treatments that may be ranked and recommended; all by default.
        notes : str or list of str
            Cautions to repeat in every decision.
        effective_draws : float, optional
            What correlated draws are worth in independent ones. It sets the simulation error.

        Returns
        -------
        Effects

        Examples
        --------
        >>> import laev_lite as ll
        >>> import pandas as pd
        >>> draws = pd.DataFrame({"A": [4, 4, 0, 4], "B": [-2, 6, 2, 2]})
        >>> ll.Effects.from_draws(draws, reference="Ref", higher_is_better=True).gain("A").mean
        3.0
        """
        if reference is None:
            raise InputError("Name the reference treatment with reference=.")
        return cls.from_joint(
            *joint_input.sampled_joint(frame, str(reference), effective_draws),
            reference=reference,
            higher_is_better=higher_is_better,
            measure=measure,
            baseline=baseline,
            decision_set=decision_set,
            notes=notes,
        )

    def among(self, treatments: Iterable[str]) -> "Effects":
        """Choose the decision set: the treatments that may be ranked and recommended.

        Parameters
        ----------
        treatments : list of str
            The others still supply evidence.

        Returns
        -------
        Effects

        Examples
        --------
        >>> import laev_lite as ll
        >>> fit = ll.frequentist_nma(ll.load_trials("smoking"), "OR")
        >>> effects = fit.effects("No contact", higher_is_better=True, baseline=0.07)
        >>> effects.among(["Self-help"]).decision_set
        ('Self-help',)
        """
        names = [treatments] if isinstance(treatments, str) else treatments
        rows = sorted({self.row(name) for name in names})
        if not rows:
            raise InputError("The decision set is empty.")
        chosen = replace(self, decision_set=tuple(self.treatments[row] for row in rows))
        if "absolute_values" in vars(self):
            return with_known_values(chosen, self.absolute_values)
        return chosen

    def with_baseline(self, baseline: Baseline | None, seed: int = 1) -> "Effects":
        """Give the same effects at another baseline.

        Parameters
        ----------
        baseline : float, distribution, draws or None
            The risk, rate or mean on the reference. None leaves gains on the model's scale.
        seed : int
            For drawing from a distribution.

        Returns
        -------
        Effects

        Examples
        --------
        >>> import laev_lite as ll
        >>> fit = ll.frequentist_nma(ll.load_trials("smoking"), "OR")
        >>> effects = fit.effects("No contact", higher_is_better=True, baseline=0.07)
        >>> round(1000 * effects.with_baseline(0.15).gain("Group counselling").mean)
        152
        """
        if baseline is None:
            return replace(self, baseline=None)
        if self.measure == UNSPECIFIED:
            raise InputError(
                "A baseline needs the scale of the effects. Give measure=, such as 'OR' for log "
                "odds ratios or 'MD' for mean differences."
            )
        if self.measure.code == "SMD" or self.measure in (NET_RISK, NET_VALUE):
            raise InputError(f"A {self.measure.name} has no units to add to a baseline.")
        if isinstance(baseline, float) and self._is_tied_to_baseline(other_than=baseline):
            raise InputError(
                "These effects change with the baseline risk. For another, ask the fit, as in "
                f"fit.effects(..., baseline={baseline:g}, at={baseline:g})."
            )
        notes = self.notes
        if isinstance(baseline, BaselineModel):
            baseline.require_match(self.reference, self.measure)
            notes = tuple(dict.fromkeys((*notes, *baseline.notes)))
        draws = baseline_draws(baseline, self.measure, self.model.sampled.draws.shape[1], seed)
        return replace(self, baseline=draws, notes=notes)

    def _is_tied_to_baseline(self, other_than: float) -> bool:
        if not self.follows_baseline or self.baseline is None:
            return False
        at = self.joint_options["at"]
        return bool(np.allclose(self.baseline, at) and not np.isclose(other_than, at))

    def row(self, treatment: str) -> int:
        return position_of(treatment, self.treatments, "treatment")

    @property
    def sign(self) -> int:
        """Multiply an outcome by this to get a value, for which higher is better, or back."""
        return 1 if self.higher_is_better else -1

    @property
    def link(self) -> Link:
        """The link from risks to the scale that gains are on."""
        return self.measure.link if self.baseline is None else IDENTITY

    @property
    def scale(self) -> str:
        """The units of gains, in words."""
        if self.baseline is None or self.measure.quantity == "mean":
            return self.measure.model_scale
        return f"{self.measure.quantity} difference"

    @property
    def per(self) -> int:
        """What gains are multiplied by for display: 1,000 for risks, and otherwise 1."""
        return _PER_THOUSAND if self.scale.endswith("risk difference") else 1

    @property
    def unit(self) -> str:
        """What follows a gain that has been multiplied by `per`."""
        return f" per {self.per:,}" if self.per > 1 else ""

    def amount(self, gain: float) -> str:
        """A gain, gap or risk in words, such as '52.7 per 1,000'."""
        return number(self.per * gain, trim=True) + self.unit

    @cached_property
    def draw_order(self) -> Integers:
        """An order for exporting the draws, unrelated to that of any other analysis."""
        draws = self.model.sampled.draws
        return own_order(draws if self.baseline is None else np.vstack([draws, self.baseline]))

    @cached_property
    def ranked(self) -> Joint:
        """The decision set on the model's scale."""
        return self.model.select([self.row(name) for name in self.decision_set])

    @cached_property
    def natural(self) -> Joint:
        """Values on the scale of decisions: signed risks given a baseline, else the model's."""
        if self.baseline is None or self.measure.quantity == "mean":
            return self.model
        return self.absolute_values

    @cached_property
    def absolute_values(self) -> SampledJoint:
        """Draws of the risk, rate or mean on each treatment, negated for a harm."""
        if self.baseline is None:
            raise InputError("Absolute effects need a baseline: the outcome on the reference.")
        model, reference = self.model.sampled, self.row(self.reference)
        return at_baseline(
            model, self.treatments, reference, self.baseline, self.measure, self.sign
        )

    def gain(self, treatment: str, over: str | None = None) -> Contrast:
        """Say how much better one treatment is than another.

        Parameters
        ----------
        treatment : str
        over : str, optional
            The other treatment; by default, the reference.

        Returns
        -------
        Contrast
            With `.mean`, `.sd`, `.interval()`, `.probability(margin)` and `.excess(margin)`.

        Examples
        --------
        >>> import laev_lite as ll
        >>> fit = ll.frequentist_nma(ll.load_trials("smoking"), "OR")
        >>> effects = fit.effects("No contact", higher_is_better=True, baseline=0.07)
        >>> round(effects.gain("Group counselling", over="Self-help").probability(), 2)
        0.88
        """
        other = self.reference if over is None else over
        return self.natural.contrast(self.row(treatment), self.row(other))

    def expected_outcome(self, treatment: str) -> float:
        """The mean risk, rate or outcome on a treatment. Needs a baseline."""
        return self.sign * float(self.absolute_values.mean[self.row(treatment)])

    def on_link(self, link: Link) -> Joint:
        """The treatments' values on a link's scale, where a ratio of that kind is a fixed step."""
        if link == self.measure.link:
            return self.model
        if link == self.link:
            return self.natural
        return through_link(self.absolute_values, link, self.sign)

    def relative(self, reference: str | None = None) -> pd.DataFrame:
        """Tabulate each treatment minus the reference, on the model's scale.

        Parameters
        ----------
        reference : str, optional
            Another treatment to compare with.

        Returns
        -------
        DataFrame
            By treatment: mean, sd, lower and upper, in the outcome's own sign.

        Examples
        --------
        >>> import laev_lite as ll
        >>> fit = ll.frequentist_nma(ll.load_trials("smoking"), "OR")
        >>> effects = fit.effects("No contact", higher_is_better=True, baseline=0.07)
        >>> print(effects.relative()["mean"].round(2)["Group counselling"])
        0.87
        """
        base = self.row(self.reference if reference is None else reference)
        pairs = ((row, base)[:: self.sign] for row in range(len(self.treatments)))
        return summarise((self.model.contrast(*pair) for pair in pairs), self.treatments)

    def absolute(self) -> pd.DataFrame:
        """Tabulate the risk, rate or mean outcome on each treatment. It needs a baseline.

        Returns
        -------
        DataFrame
            By treatment: mean, sd, lower and upper.

        Examples
        --------
        >>> import laev_lite as ll
        >>> fit = ll.frequentist_nma(ll.load_trials("smoking"), "OR")
        >>> effects = fit.effects("No contact", higher_is_better=True, baseline=0.07)
        >>> print(effects.absolute()["mean"].round(3)["Group counselling"])
        0.158
        """
        values = self.absolute_values
        outcomes = (
            SampledContrast(self.sign * row, values.effective_draws) for row in values.draws
        )
        return summarise(outcomes, self.treatments)

    @property
    def direction(self) -> str:
        return f"{'Higher' if self.higher_is_better else 'Lower'} outcomes are better."

    def explain_scale(self) -> str:
        """A sentence on what gains mean, for any output made from these effects."""
        shown = f" (shown{self.unit})" if self.unit else ""
        sentence = (
            f"{self.direction} Gains over {self.reference} are on the {self.scale} scale{shown}"
        )
        if self.baseline is None:
            return sentence + ("." if self.link == IDENTITY else ", as no baseline was given.")
        kind = "a" if np.ptp(self.baseline) == 0 else "an uncertain"
        level = self.amount(float(self.baseline.mean()))
        return f"{sentence}, at {kind} baseline {self.measure.quantity} of {level}."

    @property
    def omissions(self) -> list[str]:
        """Sentences on the trials, rows and treatments that were left out."""
        kept = {self.reference, *self.decision_set}
        outside = [name for name in self.treatments if name not in kept]
        if not outside:
            return list(self.left_out)
        return [*self.left_out, f"Outside the decision set: {listed(outside, most=12)}."]

    @property
    def cautions(self) -> list[str]:
        """`omissions` and `notes`, each once."""
        return list(dict.fromkeys((*self.omissions, *self.notes)))

    def describe(self) -> list[Block]:
        return [
            self.explain_scale(),
            f"Each treatment minus {self.reference} ({self.measure.model_scale}, 95% interval):",
            with_same_decimals(self.relative()),
            *self.cautions,
        ]


def with_known_values(effects: Effects, absolute_values: SampledJoint) -> Effects:
    """Give new effects their `absolute_values`, which are slow to work out from many draws."""
    vars(effects)["absolute_values"] = absolute_values
    return effects


def require_effects(effects: object) -> None:
    if not isinstance(effects, Effects):
        raise InputError(
            f"Give Effects, not {type(effects).__name__}. From a fit, make them with "
            "fit.effects(reference=..., higher_is_better=...)."
        )
