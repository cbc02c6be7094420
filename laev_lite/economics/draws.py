"""Tables of draws: out of `Effects` into a model, and from a user into the economics."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..core.effects import Effects, require_effects
from ..core.errors import InputError, finite_number
from ..core.joint import NormalJoint
from ..core.joint_input import MAX_DRAWN_NUMBERS, require_few_enough, treatment_names
from ..core.scales import Floats, Integers

Draws: TypeAlias = pd.DataFrame | pd.Series | Mapping[str, ArrayLike]

# The key in a table's `attrs` that marks draws from a fit, and holds their effective number.
FIT_ESS = "effective_draws_of_fit"


def as_frame(values: Floats, treatments: tuple[str, ...]) -> pd.DataFrame:
    """A row a draw and a column a treatment, from an array that is the other way round."""
    frame = pd.DataFrame(values.T, columns=pd.Index(treatments, name="treatment"), copy=False)
    return frame.rename_axis("draw")


def relative_draws(effects: Effects, draws: int | None = None) -> pd.DataFrame:
    """Joint draws of each treatment minus the reference, on the model's scale.

    Parameters
    ----------
    effects : Effects
        From a fit, or imported.
    draws : int, optional
        Thin or repeat the draws to this number, to match a model's other inputs. By default normal
        effects give 100,000, and sampled effects their own number.

    Returns
    -------
    DataFrame
        A row a draw and a column a treatment, with their correlation kept.

    Examples
    --------
    >>> import laev_lite as ll
    >>> effects = ll.Effects.independent(
    ...     {"Old": 0, "New": 0.5}, {"Old": 0, "New": 0.2},
    ...     reference="Old", higher_is_better=True, measure="OR", baseline=0.2,
    ... )
    >>> print(ll.economics.relative_draws(effects)["New"].mean().round(2))
    0.5
    """
    require_effects(effects)
    values = effects.model.sampled.draws
    relative = effects.sign * (values - values[effects.row(effects.reference)]) + 0.0
    return _exported(relative, effects, draws)


def outcome_draws(effects: Effects, draws: int | None = None) -> pd.DataFrame:
    """Joint draws of the risk, rate or mean outcome on each treatment.

    Parameters
    ----------
    effects : Effects
        They need a baseline.
    draws : int, optional
        Thin or repeat the draws to this number, to match a model's other inputs. By default normal
        effects give 100,000, and sampled effects their own number.

    Returns
    -------
    DataFrame
        A row a draw and a column a treatment, with their correlation kept.

    Examples
    --------
    >>> import laev_lite as ll
    >>> effects = ll.Effects.independent(
    ...     {"Old": 0, "New": 0.5}, {"Old": 0, "New": 0.2},
    ...     reference="Old", higher_is_better=True, measure="OR", baseline=0.2,
    ... )
    >>> ll.economics.outcome_draws(effects).mean().round(2).to_dict()
    {'Old': 0.2, 'New': 0.29}
    """
    require_effects(effects)
    return _exported(effects.sign * effects.absolute_values.draws, effects, draws)


def _exported(values: Floats, effects: Effects, draws: int | None) -> pd.DataFrame:
    normal, fitted = isinstance(effects.model, NormalJoint), effects.sizes is not None
    # Other draws keep their order, as they may be paired with more from the same model.
    if normal or (fitted and effects.baseline is not None):
        values = values[:, effects.draw_order]
    if draws is not None:
        most = MAX_DRAWN_NUMBERS // len(values)
        if not 1 <= finite_number(draws, "draws") <= most or draws != int(draws):
            raise InputError(f"draws must be a whole number from 1 to {most:,}, not {draws}.")
        values = values[:, evenly_spaced(values.shape[1], int(draws))]
    frame = as_frame(values, effects.treatments)
    if normal or fitted:
        frame.attrs[FIT_ESS] = effects.model.sampled.effective_draws
    return frame


def evenly_spaced(available: int, wanted: int) -> Integers:
    """Positions that thin or repeat draws to another number."""
    return np.arange(wanted) * available // wanted


def checked_table(table: Draws, what: str) -> pd.DataFrame:
    """Finite numbers, a column a treatment. A single number stands for every draw."""
    frame = _frame_of(table, what)
    names = treatment_names(frame.columns, what)
    if len(names) < 2 or frame.empty:
        raise InputError(
            f"{what} needs values for two treatments or more. If they are increments, "
            "add the comparator as 0."
        )
    require_few_enough(frame.size, what)
    values = np.empty(frame.shape[::-1])
    for row, name, (_, column) in zip(values, names, frame.items(), strict=True):
        row[:] = as_numbers(column)
        if not np.isfinite(row).all():
            first = int(np.isfinite(row).argmin())
            raise InputError(
                f"{what}, row {first + 1}, column '{name}': {column.iloc[first]} is not a "
                "finite number."
            )
    return as_frame(values, names).set_axis(frame.index)


def as_numbers(column: pd.Series) -> Floats:
    """NaN where a cell is not a number."""
    if column.dtype == float:
        return column.to_numpy()
    return pd.to_numeric(column, errors="coerce").to_numpy(dtype=float, na_value=np.nan)


def _frame_of(table: Draws, what: str) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table
    if not isinstance(table, Mapping | pd.Series):
        raise InputError(f"{what} must be a DataFrame or a dict, with a name for each treatment.")
    treatment_names(table.keys(), what)
    columns = {
        name: np.ravel(values)[0] if np.size(values) == 1 else values
        for name, values in table.items()
    }
    fixed = all(np.ndim(values) == 0 for values in columns.values())
    try:
        return pd.DataFrame(columns, index=[0] if fixed else None)
    except ValueError as error:
        shapes = ", ".join(f"'{name}' {np.shape(values)}" for name, values in columns.items())
        raise InputError(
            f"{what} needs a number or equally many draws for each treatment, but has {shapes}."
        ) from error
