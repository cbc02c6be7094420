"""What every Bayesian result shows: its priors, its diagnostics and its fit to the data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from ...core.contrast import SampledContrast, summarise
from ...core.errors import InputError
from ...core.scales import Floats, Measure, measure_named
from ...core.text import Block, Described, number
from ...evidence.trials import Trials
from ..arm_estimates import has_counts, measure_for
from ..priors import Prior
from ..sampling.convergence import check_request
from .count_posterior import count_posterior
from .normal_posterior import normal_posterior
from .posterior import Posterior
from .structure import Structure

MAX_EFFECTS = 200
MAX_ARMS = 10_000


def exact_measure(trials: Trials, code: str | None) -> Measure:
    """Look up a measure, and check that it has an exact likelihood for these trials."""
    is_binary = isinstance(trials, Trials) and trials.outcome == "binary"
    if is_binary and measure_named(code or trials.measure).code not in ("OR", "HR"):
        raise InputError(
            f"A Bayesian fit of binary arms needs measure='OR' or 'HR', not {code!r}. A common "
            "risk ratio or difference can imply risks outside 0 to 1. Fit 'OR', then give a "
            "baseline to decide on risks, with an MCID such as ll.RiskRatio(1.25)."
        )
    return measure_for(trials, code)


def sample_model(
    trials: Trials,
    measure: Measure,
    structure: Structure,
    effective_draws: float,
    seed: int | None,
    by_trial: bool = False,
) -> Posterior:
    """Sample until convergence. With `by_trial`, each trial's log likelihood is drawn too."""
    generator = check_request(effective_draws, seed)
    if len(structure.names) > MAX_EFFECTS or len(trials.arms) > MAX_ARMS:
        raise InputError(
            f"The model has {len(structure.names):,} effects and {len(trials.arms):,} arms; a "
            f"Bayesian fit is limited to {MAX_EFFECTS} and {MAX_ARMS:,}. Use frequentist_nma."
        )
    sampler = count_posterior if has_counts(trials) else normal_posterior
    # The walkers' matrices are small, so further threads only keep other cores busy.
    with threadpool_limits(1, "blas"):
        return sampler(trials, measure, structure, effective_draws, generator, by_trial)


def summarise_draws(draws: Floats, names: Sequence[str]) -> pd.DataFrame:
    """Mean, SD, 95% interval and median, a row a parameter."""
    table = summarise((SampledContrast(row, len(row)) for row in draws), names)
    table.insert(3, "median", np.median(draws, axis=1))
    return table.rename_axis("parameter")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SampledModel(Described):
    """A converged posterior.

    Attributes
    ----------
    priors : dict
        The priors used, by name.
    prior_bounded : tuple of str
        The parameters that the trials do not bound, so that the prior alone does.
    """

    posterior: Posterior
    priors: dict[str, Prior]
    prior_bounded: tuple[str, ...]

    @property
    def diagnostics(self) -> pd.DataFrame:
        """Bulk and tail effective sample sizes and R-hat, a row a parameter."""
        return self.posterior.samples.diagnostics

    def summary(self) -> pd.DataFrame:
        """Every parameter's mean, SD, 95% interval and median, on the model's scale.

        Returns
        -------
        DataFrame
            A row a parameter: mean, sd, lower, median and upper. With a covariate, effects are
            those at its mean.

        Examples
        --------
        >>> import laev_lite as ll
        >>> fit = ll.bayesian_nma(ll.load_trials("diabetes"), "MD")
        >>> round(float(fit.summary().loc["tau", "median"]), 1)
        0.3
        """
        return summarise_draws(self.posterior.samples.draws, self.posterior.structure.reported)

    @property
    def tau_draws(self) -> Floats:
        """Draws of the between-trial SD."""
        return self.posterior.tau

    @property
    def deviance(self) -> pd.DataFrame:
        """Each arm's mean deviance and leverage; each trial's for contrasts and the SMD."""
        return self.posterior.deviance

    @property
    def data_points(self) -> int:
        """The number of arms or contrasts fitted."""
        return int(self.deviance["points"].sum())

    @property
    def residual_deviance(self) -> float:
        """A model that fits has about one for each data point."""
        return float(self.deviance["deviance"].sum())

    @property
    def p_d(self) -> float:
        """The effective number of parameters."""
        return float(self.deviance["leverage"].sum())

    @property
    def dic(self) -> float:
        """The deviance information criterion. Of two models of the same data, lower is better."""
        return self.residual_deviance + self.p_d

    @property
    def priors_in_words(self) -> str:
        """The priors, as a clause."""
        return "; ".join(f"{name} {prior}" for name, prior in self.priors.items())

    def _describe_model(self) -> list[Block]:
        structure, table = self.posterior.structure, self.diagnostics
        names = [name for name, _ in structure.sds]
        sds = summarise_draws(self.posterior.hyper[: len(names)], names)
        spreads = "; ".join(
            f"{name} = {number(row['median'])} ({number(row['lower'])}, {number(row['upper'])})"
            for name, row in sds.iterrows()
        )
        sentence: list[Block] = [f"Median (95% interval): {spreads}."] if spreads else []
        return [
            f"Priors: {self.priors_in_words}.",
            *([sds] if len(sds) > 2 else sentence),
            f"Residual deviance {self.residual_deviance:.1f} on {self.data_points} data points; "
            f"pD = {self.p_d:.1f}; DIC = {self.dic:.1f}.",
            f"Converged: at least {table['ess'].min():,.0f} effective draws of every parameter; "
            f"R-hat at most {table['rhat'].max():.3f}.",
        ]


def side_by_side(models: dict[str, SampledModel]) -> pd.DataFrame:
    """How well each of several models fits the same data."""
    columns = ["residual_deviance", "data_points", "p_d", "dic"]
    rows = [
        {name: getattr(model, name) for name in columns} | {"tau": np.median(model.tau_draws)}
        for model in models.values()
    ]
    return pd.DataFrame(rows, pd.Index(models, name="model"))
