"""The joint posterior of a Confidence Profile model, and the questions that it answers."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...core.baseline import Baseline
from ...core.contrast import Contrast, NormalContrast, SampledContrast, summarise
from ...core.effects import Effects
from ...core.errors import InputError
from ...core.scales import Floats
from ...core.text import Block, Described, counted, sentences
from ..sampling.convergence import EFFECTIVE_DRAWS
from .closed_form import is_linear
from .consistency import Consistency, check_consistency, deviances, with_decimals_by_row
from .evidence import Evidence
from .fitting import Fit, fit
from .prediction import Prediction, predict
from .quantities import Quantity, Scope, check_quantity
from .tables import biases_table, priors_table, studies_table


@dataclass(frozen=True, eq=False, repr=False)
class Posterior(Described):
    """What is known, jointly, about every parameter. `synthesise` makes it.

    Attributes
    ----------
    draws : DataFrame
        A row a draw; a column for each parameter and each uncertain bias setting.
    notes : tuple of str
        Cautions about parameters that rest on their priors.

    Examples
    --------
    >>> import laev_lite as ll
    >>> posterior = ll.cpm.synthesise({"x": ll.priors.Normal(0, 99)}, [ll.Estimate(1, 0.5)])
    >>> posterior.summary.loc["x"].round(2).to_dict()
    {'mean': 1.0, 'sd': 0.5, 'lower': 0.02, 'upper': 1.98}
    """

    draws: pd.DataFrame
    notes: tuple[str, ...]
    _fit: Fit

    @property
    def is_exact(self) -> bool:
        """True if the model was solved in closed form."""
        return self._fit.diagnostics is None

    @property
    def diagnostics(self) -> pd.DataFrame:
        """ess, ess_tail and rhat for all that was sampled. It has no rows after a closed form."""
        table = self._fit.diagnostics
        return pd.DataFrame(columns=["ess", "ess_tail", "rhat"]) if table is None else table

    @property
    def effective_draws(self) -> float:
        """The lowest effective sample size of any parameter."""
        return self._fit.effective_draws

    def evaluate(self, quantity: Quantity, owner: str = "The quantity") -> Floats:
        """Draws of a parameter, or of any function of parameters.

        Parameters
        ----------
        quantity : name or function
            A function's arguments are parameters' names.
        owner : str
            What to call the quantity in an error message.

        Returns
        -------
        array
            A value for each row of `draws`.

        Examples
        --------
        >>> import laev_lite as ll
        >>> posterior = ll.cpm.synthesise({"x": ll.priors.Normal(0, 99)}, [ll.Estimate(1, 0.5)])
        >>> round(posterior.evaluate(lambda x: 10 * x).mean())
        10
        """
        check_quantity(quantity, owner)
        columns = {name: column.to_numpy() for name, column in self.draws.items()}
        return np.broadcast_to(Scope(owner, columns).value(quantity, "value"), len(self.draws))

    def probability(self, condition: Callable[..., Any]) -> float:
        """The probability that a statement about the parameters is true.

        Parameters
        ----------
        condition : function
            Such as `lambda log_or: log_or < 0`.

        Returns
        -------
        float
            The share of draws for which it holds.

        Examples
        --------
        >>> import laev_lite as ll
        >>> posterior = ll.cpm.synthesise({"x": ll.priors.Normal(0, 99)}, [ll.Estimate(1, 0.5)])
        >>> round(posterior.probability(lambda x: x > 1), 1)
        0.5
        """
        holds = self.evaluate(condition, "The condition")
        if not np.isin(holds, (0, 1)).all():
            raise InputError("The condition must be true or false, such as lambda a, b: a > b.")
        return float(holds.mean())

    def _are_normal(self, values: Floats) -> np.ndarray:
        if not self.is_exact:
            return np.zeros(len(values), dtype=bool)
        return is_linear(values, self._fit.points)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Each parameter's marginal: mean, sd, and the 95% credible interval's lower and upper."""
        values = np.ascontiguousarray(self.draws.to_numpy().T)
        marginals: list[Contrast] = []
        for row, normal in zip(values, self._are_normal(values), strict=True):
            drawn = SampledContrast(row, self.effective_draws)
            marginals.append(NormalContrast(drawn.mean, drawn.sd) if normal else drawn)
        return summarise(marginals, list(self.draws)).rename_axis("parameter")

    @property
    def mean(self) -> pd.Series:
        """Each parameter's posterior mean."""
        return self.draws.mean()

    @property
    def sd(self) -> pd.Series:
        """Each parameter's posterior SD."""
        return self.draws.std()

    @property
    def cov(self) -> pd.DataFrame:
        """The parameters' covariance matrix."""
        return self.draws.cov()

    @property
    def correlation(self) -> pd.DataFrame:
        """The parameters' correlation matrix."""
        return self.draws.corr()

    @cached_property
    def deviance(self) -> pd.DataFrame:
        """Each item's posterior mean residual deviance, beside its number of data points."""
        return deviances(self._fit)

    def consistency(
        self, items: Iterable[str] | None = None, effective_draws: float = EFFECTIVE_DRAWS
    ) -> Consistency:
        """Predict each item from all the others, to find those in conflict.

        Parameters
        ----------
        items : str or list of str, optional
            The names of the items to check; all by default.
        effective_draws : float
            The effective sample size of the fits behind the predictions.

        Returns
        -------
        Consistency
            A `table` of deviances and p-values, and the items `flagged`.

        Examples
        --------
        >>> import laev_lite as ll
        >>> posterior = ll.cpm.synthesise({"x": ll.priors.Normal(0, 99)}, [ll.Estimate(1, 0.5)])
        >>> posterior.consistency().flagged
        []
        """
        return check_consistency(self._fit, items, effective_draws)

    def predict(self, item: Evidence, effective_draws: float = EFFECTIVE_DRAWS) -> Prediction:
        """How well a new item agrees with this posterior. The item is checked, and not added.

        Parameters
        ----------
        item : Evidence
            The new study.
        effective_draws : float
            The effective sample size of any refit that the item needs.

        Returns
        -------
        Prediction
            What was `observed`, the median `predicted`, and a two-sided `p_value`.

        Examples
        --------
        >>> import laev_lite as ll
        >>> posterior = ll.cpm.synthesise({"x": ll.priors.Normal(0, 99)}, [ll.Estimate(1, 0.5)])
        >>> round(posterior.predict(ll.Estimate(2.4, 0.5)).p_value, 2)
        0.05
        """
        model, name = self._fit.model.with_left_out(item)
        if model.kept[name]:
            return predict(fit(model, effective_draws, self._fit.seed), name, effective_draws)
        with np.errstate(all="ignore"):
            model.observe(name, self._fit.draws(strict=True))
        return predict(replace(self._fit, model=model), name, effective_draws)

    def effects(
        self,
        treatments: Mapping[str, Quantity],
        *,
        reference: str,
        higher_is_better: bool | None = None,
        measure: str | None = None,
        baseline: Baseline | None = None,
        decision_set: Iterable[str] | None = None,
        notes: str | Iterable[str] = (),
    ) -> Effects:
        """Hand the posterior to the decision rules.

        Parameters
        ----------
        treatments : dict
            Each treatment's effect or outcome, as a name or a function of parameters.
        reference : str
            The standard treatment. If it is not among them, it is 0.
        higher_is_better : bool
            True for a benefit, False for a harm. It must be given.
        measure : str, optional
            The effects' scale, such as 'OR' for log odds ratios.
        baseline : number, distribution or draws, optional
            The outcome on the reference.
        decision_set : list of str, optional
            The treatments that may be recommended; all by default.
        notes : str or list of str
            Cautions to repeat in every decision, after the posterior's own.

        Returns
        -------
        Effects
            With this posterior as its `source`.

        Examples
        --------
        >>> import laev_lite as ll
        >>> posterior = ll.cpm.synthesise({"x": ll.priors.Normal(0, 99)}, [ll.Estimate(1, 0.5)])
        >>> effects = posterior.effects({"New": "x"}, reference="Old", higher_is_better=True)
        >>> ll.recommend(effects, mcid=0.2).laev
        ['New']
        """
        if not isinstance(treatments, Mapping):
            raise InputError("Give the treatments as a dict, such as {'New drug': 'log_or'}.")
        frame = pd.DataFrame(
            {name: self.evaluate(what, f"Treatment '{name}'") for name, what in treatments.items()}
        )
        options: dict[str, Any] = {
            "reference": reference,
            "higher_is_better": higher_is_better,
            "measure": measure,
            "notes": (*self.notes, *sentences(notes)),
        }
        effects = Effects.from_draws(frame, effective_draws=self.effective_draws, **options)
        if self._are_normal(frame.to_numpy().T).all():
            frame = frame.rename(columns=str).reindex(columns=effects.treatments, fill_value=0.0)
            effects = Effects.normal(frame.mean(), frame.cov(), **options)
        if decision_set is not None:
            effects = effects.among(decision_set)
        return replace(effects.with_baseline(baseline), source=self)

    def tables(self) -> dict[str, pd.DataFrame]:
        """The model and its fit, for a report.

        Returns
        -------
        dict of DataFrame
            'studies' has each item's design, data and deviance; 'biases' a row for each setting of
            each bias; 'priors' each parameter's prior beside its posterior.

        Examples
        --------
        >>> import laev_lite as ll
        >>> posterior = ll.cpm.synthesise({"x": ll.priors.Normal(0, 99)}, [ll.Estimate(1, 0.5)])
        >>> posterior.tables()["priors"].loc["x", "prior"]
        'Normal(mean=0, sd=99)'
        """
        model = self._fit.model
        return {
            "studies": studies_table(model.items).join(self.deviance),
            "biases": biases_table(model.items),
            "priors": priors_table(model.definitions).join(self.summary),
        }

    def describe(self) -> list[Block]:
        route = "in closed form"
        if not self.is_exact:
            # Rounded down, since the last digits differ between machines and mean nothing.
            fewest = math.floor(self.effective_draws / 100) * 100
            route = f"by sampling (at least {fewest:,} effective draws, R-hat below 1.01)"
        items = counted(len(self._fit.model.items), "item")
        return [
            f"Joint posterior from {items} of evidence, {route}. 95% credible intervals:",
            with_decimals_by_row(self.summary),
            *self.notes,
        ]
