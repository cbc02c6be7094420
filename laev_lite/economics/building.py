"""Three ways into a cost-effectiveness analysis: two tables, one long table, or cohort models."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from ..core.errors import InputError, position_of, quoted
from ..core.joint_input import effective_draws_or
from ..core.scales import Floats, Integers
from ..core.text import sentences
from .analysis import CostEffectiveness
from .draws import FIT_ESS, Draws, as_numbers, checked_table, evenly_spaced
from .markov import Cohort


def cost_effectiveness(
    cost: Draws,
    health: Draws,
    *,
    reference: str | None = None,
    unit: str = "unit of health",
    currency: str = "",
    effective_draws: float | None = None,
    notes: str | Iterable[str] = (),
) -> CostEffectiveness:
    """Compare treatments on paired draws of cost and health.

    Parameters
    ----------
    cost : DataFrame or dict
        A row a draw and a column a treatment. A single number stands for every draw.
    health : DataFrame or dict
        The same for something of which more is better, such as QALYs or strokes avoided.
    reference : str
        The standard treatment. It must be given.
    unit, currency : str
        Labels, such as 'QALY' and '£'.
    effective_draws : float, optional
        Sets the simulation error of correlated draws. By default, that of the fit that they came
        from, or else the number of rows.
    notes : str or list of str
        Cautions to repeat in every decision, such as `effects.notes`.

    Returns
    -------
    CostEffectiveness
        With methods for ICERs, acceptability, the EVPI and a recommendation.

    Examples
    --------
    >>> import laev_lite as ll
    >>> cost, health = {"Old": 0, "New": 100}, {"Old": 0, "New": [0, 0.2, 0.4]}
    >>> analysis = ll.economics.cost_effectiveness(cost, health, reference="Old")
    >>> round(analysis.icers().loc["New", "icer"])
    500
    """
    costs, healths = checked_table(cost, "Cost"), checked_table(health, "Health")
    names = tuple(costs.columns)
    if odd := sorted(set(names) ^ set(healths.columns)):
        raise InputError(f"Cost and health must name the same treatments; check {quoted(odd)}.")
    if reference is None:
        raise InputError("Name the reference treatment with reference=.")
    cautions = list(sentences(notes))
    from_fits = [
        table.attrs[FIT_ESS]
        for table in (cost, health)
        if isinstance(table, pd.DataFrame) and FIT_ESS in table.attrs
    ]
    counts = {len(costs), len(healths)} - {1}
    # A fit chooses its own number of draws, so a table of another length was made apart from it.
    if from_fits and len(counts) == 2:
        cautions.append(
            f"Cost has {len(costs):,} draws and health {len(healths):,}, so they are taken to be "
            "independent, and the fewer are repeated."
        )
        costs, healths = (_repeated(table, max(counts)) for table in (costs, healths))
    healths = _paired_with(
        costs, healths if tuple(healths.columns) == names else healths[list(names)]
    )
    cost_draws, health_draws = map(
        np.ascontiguousarray, np.broadcast_arrays(costs.to_numpy().T, healths.to_numpy().T)
    )
    return CostEffectiveness(
        names,
        cost_draws,
        health_draws,
        names[position_of(reference, names, "reference")],
        str(unit),
        str(currency),
        effective_draws_or(effective_draws, min([*counts, *from_fits], default=1)),
        tuple(cautions),
    )


def _repeated(table: pd.DataFrame, rows: int) -> pd.DataFrame:
    return table.iloc[evenly_spaced(len(table), rows)].reset_index(drop=True)


def _paired_with(costs: pd.DataFrame, healths: pd.DataFrame) -> pd.DataFrame:
    """Rows pair by label, so that sorting one table cannot break the correlation."""
    if 1 in (len(costs), len(healths)) or costs.index.equals(healths.index):
        return healths
    if len(costs) != len(healths):
        raise InputError(
            f"Cost has {len(costs):,} draws, but health has {len(healths):,}. For draws from a "
            "fit, set their number with outcome_draws(effects, draws=...)."
        )
    if costs.index.has_duplicates or not costs.index.isin(healths.index).all():
        raise InputError(
            "Cost and health label their rows differently, so their draws cannot be paired. "
            "If they are in the same order, use .reset_index(drop=True) on both."
        )
    return healths.loc[costs.index]


def from_long_table(
    table: pd.DataFrame,
    *,
    draw: str = "draw",
    treatment: str = "treatment",
    cost: str = "cost",
    health: str = "health",
    reference: str | None = None,
    unit: str = "unit of health",
    currency: str = "",
    effective_draws: float | None = None,
    notes: str | Iterable[str] = (),
) -> CostEffectiveness:
    """Compare treatments from a table with a row for each draw and treatment.

    Parameters
    ----------
    table : DataFrame
        Such as the output of a probabilistic sensitivity analysis.
    draw, treatment, cost, health : str
        The names of its columns.
    reference, unit, currency, effective_draws, notes
        As for `cost_effectiveness`.

    Returns
    -------
    CostEffectiveness
        With methods for ICERs, acceptability, the EVPI and a recommendation.

    Examples
    --------
    >>> import laev_lite as ll
    >>> import pandas as pd
    >>> rows = [(1, "Old", 0, 1.0), (1, "New", 90, 1.1), (2, "Old", 0, 1.2), (2, "New", 110, 1.5)]
    >>> table = pd.DataFrame(rows, columns=["draw", "treatment", "cost", "health"])
    >>> round(ll.economics.from_long_table(table, reference="Old").icers().loc["New", "icer"])
    500
    """
    if not isinstance(table, pd.DataFrame):
        raise InputError("Give a DataFrame, such as pandas.read_csv('psa.csv').")
    headings = [str(heading) for heading in table.columns]
    given = {"draw": draw, "treatment": treatment, "cost": cost, "health": health}
    places = [position_of(name, headings, f"{role} column") for role, name in given.items()]
    # Draws go in the order of their labels, so that sorting the table changes none of them.
    draw_of_row, draws = _labels(table.iloc[:, places[0]], sort=True)
    treatment_of_row, treatments = _labels(table.iloc[:, places[1]])
    cells = treatment_of_row * len(draws) + draw_of_row
    _require_every_pair_once(cells, draws, treatments)
    wide = np.empty((2, len(cells)))
    for values, place in zip(wide, places[2:], strict=True):
        values[cells] = _numbers(table.iloc[:, place])
    costs, healths = (
        pd.DataFrame(values.reshape(len(treatments), -1).T, columns=treatments, copy=False)
        for values in wide
    )
    return cost_effectiveness(
        costs,
        healths,
        reference=reference,
        unit=unit,
        currency=currency,
        effective_draws=effective_draws,
        notes=notes,
    )


def _labels(column: pd.Series, sort: bool = False) -> tuple[Integers, pd.Index]:
    codes, labels = column.factorize(sort=sort)
    _refuse_first(codes < 0, column, "is no label")
    return codes, labels


def _numbers(column: pd.Series) -> Floats:
    values = as_numbers(column)
    _refuse_first(~np.isfinite(values), column, "is not a finite number")
    return values


def _refuse_first(bad: np.ndarray, column: pd.Series, problem: str) -> None:
    if bad.any():
        row = int(bad.argmax())
        raise InputError(f"Row {row + 1}, column '{column.name}': {column.iloc[row]} {problem}.")


def _require_every_pair_once(cells: Integers, draws: pd.Index, treatments: pd.Index) -> None:
    """`cells` number each row's pair of treatment and draw."""
    if not len(cells):
        raise InputError("The table has no rows.")
    if len(cells) == len(draws) * len(treatments) and np.bincount(cells).max() == 1:
        return
    treatment, draw = np.divmod(cells, len(draws))
    if (repeats := pd.Index(cells).duplicated()).any():
        row = int(repeats.argmax())
        raise InputError(
            f"Row {row + 1} repeats draw {draws[draw[row]]} of '{treatments[treatment[row]]}'."
        )
    short = np.bincount(draw).argmin()
    missing = sorted(map(str, treatments.delete(treatment[draw == short])))
    raise InputError(f"Draw {draws[short]} has no row for {quoted(missing)}.")


def from_cohorts(
    cohorts: Mapping[str, Cohort],
    *,
    reference: str | None = None,
    unit: str = "QALY",
    currency: str = "",
    effective_draws: float | None = None,
    notes: str | Iterable[str] = (),
) -> CostEffectiveness:
    """Compare treatments from a cohort model for each.

    Parameters
    ----------
    cohorts : dict
        From each treatment's name to its `markov_cohort`.
    reference, unit, currency, effective_draws, notes
        As for `cost_effectiveness`.

    Returns
    -------
    CostEffectiveness
        With methods for ICERs, acceptability, the EVPI and a recommendation.

    Examples
    --------
    >>> import laev_lite as ll
    >>> def year(utility, cost):
    ...     return ll.economics.markov_cohort(
    ...         {"Alive": {}}, start="Alive", cycles=1, discount=0,
    ...         utility={"Alive": utility}, cost={"Alive": cost},
    ...     )
    >>> cohorts = {"Old": year(0.6, 0), "New": year(0.8, 100)}
    >>> round(ll.economics.from_cohorts(cohorts, reference="Old").icers().loc["New", "icer"])
    500
    """
    if not isinstance(cohorts, Mapping) or not all(isinstance(x, Cohort) for x in cohorts.values()):
        raise InputError("Give a dict with the result of markov_cohort for each treatment.")
    return cost_effectiveness(
        {name: cohort.cost for name, cohort in cohorts.items()},
        {name: cohort.qalys for name, cohort in cohorts.items()},
        reference=reference,
        unit=unit,
        currency=currency,
        effective_draws=effective_draws,
        notes=notes,
    )
