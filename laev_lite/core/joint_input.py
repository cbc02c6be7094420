"""Checks on the means, covariances and draws that users hand to `Effects`."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd

from .errors import InputError, finite_number, is_misspelling, quoted
from .joint import SHORTEST_BLOCK, Joint, NormalJoint, SampledJoint
from .scales import Floats

MAX_TREATMENTS = 500
MAX_DRAWN_NUMBERS = 200_000_000

ByTreatment: TypeAlias = Mapping[str, float] | pd.Series


def treatment_names(labels: Iterable[object], what: str) -> tuple[str, ...]:
    names = pd.Index([str(label) for label in labels])
    if names.has_duplicates:
        raise InputError(f"{what} names {quoted(names[names.duplicated()])} more than once.")
    if len(names) > MAX_TREATMENTS:
        raise InputError(f"{what} has {len(names):,} treatments; the limit is {MAX_TREATMENTS}.")
    return tuple(names)


def _by_treatment(values: ByTreatment, what: str) -> dict[str, float]:
    if not isinstance(values, Mapping | pd.Series):
        raise InputError(f"{what} must be a dict or a Series, with a name for each treatment.")
    names = treatment_names(values.keys(), what)
    return {
        name: finite_number(value, f"The {what} of '{name}'")
        for name, (_, value) in zip(names, values.items(), strict=True)
    }


def _require_same(names: Iterable[str], others: Iterable[str], what: str) -> None:
    if odd := sorted(set(names) ^ set(others)):
        raise InputError(f"mean and {what} must name the same treatments; check {quoted(odd)}.")


def independent_joint(mean: ByTreatment, sd: ByTreatment) -> tuple[tuple[str, ...], NormalJoint]:
    means, sds = _by_treatment(mean, "mean"), _by_treatment(sd, "sd")
    _require_same(means, sds, "sd")
    if negative := [name for name, value in sds.items() if value < 0]:
        raise InputError(f"The sd of {quoted(negative)} is negative.")
    variances = [sds[name] ** 2 for name in means]
    return tuple(means), NormalJoint(np.array([*means.values()]), np.diag(variances))


def normal_joint(mean: ByTreatment, cov: pd.DataFrame) -> tuple[tuple[str, ...], NormalJoint]:
    means = _by_treatment(mean, "mean")
    names = list(means)
    if not isinstance(cov, pd.DataFrame):
        raise InputError("The covariance must be a DataFrame with treatments as rows and columns.")
    rows = treatment_names(cov.index, "The covariance")
    columns = treatment_names(cov.columns, "The covariance")
    _require_same(names, rows, "the covariance's rows")
    _require_same(names, columns, "the covariance's columns")
    ordered = cov.set_axis(rows).set_axis(columns, axis=1).loc[names, names]
    matrix = ordered.apply(pd.to_numeric, errors="coerce").to_numpy(dtype=float)
    _check_covariance(matrix, names)
    return tuple(names), NormalJoint(np.array([*means.values()]), (matrix + matrix.T) / 2)


def _check_covariance(matrix: Floats, names: list[str]) -> None:
    def refuse(cells: np.ndarray, problem: str) -> None:
        for row, column in np.argwhere(cells)[:1]:
            raise InputError(
                f"The covariance {problem} at row '{names[row]}', column '{names[column]}'."
            )

    refuse(~np.isfinite(matrix), "has no finite number")
    refuse(np.diag(np.diag(matrix) < 0), "has a negative variance")
    # Judged as correlations, so one very uncertain treatment hides no fault elsewhere.
    sd = np.sqrt(np.diag(matrix))
    refuse(np.abs(matrix) > np.outer(sd, sd) * (1 + 1e-6), "implies a correlation beyond 1")
    sd[sd == 0] = 1
    correlation = matrix / np.outer(sd, sd)
    refuse(np.abs(correlation - correlation.T) > 1e-6, "is not symmetric")
    if np.linalg.eigvalsh(correlation).min(initial=0) < -1e-6:
        raise InputError(
            "The covariance is not positive semi-definite: it gives some comparison a negative "
            "variance. If it was rounded, supply more digits."
        )


def sampled_joint(
    frame: pd.DataFrame, reference: str, effective_draws: float | None
) -> tuple[tuple[str, ...], SampledJoint]:
    if not isinstance(frame, pd.DataFrame) or len(frame) < 2:
        raise InputError("The draws must be a DataFrame: a column a treatment, two rows or more.")
    require_few_enough(frame.size, "The table of draws")
    given = treatment_names(frame.columns, "The table of draws")
    names = given if reference in given else (reference, *given)
    draws = np.zeros((len(names), len(frame)))
    rows = draws[len(names) - len(given) :]
    is_numeric = all(dtype.kind in "iuf" for dtype in frame.dtypes)
    numbers = frame if is_numeric else frame.apply(pd.to_numeric, errors="coerce")
    # In blocks, which need no second copy of the draws and transpose within the cache.
    for start in range(0, len(frame), SHORTEST_BLOCK):
        block = slice(start, start + SHORTEST_BLOCK)
        rows[:, block] = numbers.iloc[block].to_numpy(dtype=float, na_value=np.nan).T
    for row, name, (_, column) in zip(rows, given, frame.items(), strict=True):
        if not np.isfinite(row).all():
            first = int(np.isfinite(row).argmin())
            raise InputError(
                f"Draws, row {first + 1}, column '{name}': {column.iloc[first]} is not a finite "
                "number (NaN and infinite draws cannot be used)."
            )
        # A mistyped reference would otherwise join the comparison as an extra treatment.
        if reference not in given and (is_misspelling(reference, name) or not row.any()):
            raise InputError(
                f"Unknown reference '{reference}': column '{name}' looks like the reference. "
                "If it is not, add the reference as a column of zeros."
            )
    return names, SampledJoint(draws, effective_draws_or(effective_draws, len(frame)))


def require_few_enough(numbers: int, what: str) -> None:
    if numbers > MAX_DRAWN_NUMBERS:
        raise InputError(
            f"{what} holds {numbers:,} numbers; the limit is {MAX_DRAWN_NUMBERS:,}. Thin them."
        )


def effective_draws_or(given: float | None, default: float) -> float:
    if given is not None and finite_number(given, "effective_draws") <= 0:
        raise InputError(f"effective_draws must be above 0, not {given}.")
    return default if given is None else given


def require_risk_differences(names: tuple[str, ...], joint: Joint) -> None:
    for row, name in enumerate(names):
        if abs(difference := joint.contrast(row, 0).mean) > 1:
            raise InputError(
                f"The risk difference of '{name}' against '{names[0]}' is {difference:.3g}, "
                "which is impossible. Write 5% as 0.05."
            )
