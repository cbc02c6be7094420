"""Check a table that has the plain column names, and make `Trials` of it."""

import numpy as np
import pandas as pd

from ..errors import InputError, quoted
from ..joint_input import MAX_TREATMENTS
from .contrasts import arms_from_contrasts
from .trials import Outcome, Trials

MAX_ROWS = 50_000

# Outcome, columns needed, columns used if present. The first layout that fits is taken.
LAYOUTS: list[tuple[Outcome, list[str], list[str]]] = [
    ("contrast", ["treatment1", "treatment2", "effect", "se"], ["se_baseline_arm", "n1", "n2"]),
    ("rate", ["treatment", "events", "exposure"], []),
    ("binary", ["treatment", "events", "n"], ["time"]),
    ("continuous", ["treatment", "mean", "sd", "n"], []),
    ("continuous", ["treatment", "mean", "se"], ["n"]),
]
_LABELS = {"study", "treatment", "treatment1", "treatment2"}
_SIGNED = {"mean", "effect"}


def trials_from_columns(table: pd.DataFrame) -> Trials:
    """`table`'s index gives the row numbers for messages."""
    if not 0 < len(table) <= MAX_ROWS:
        raise InputError(f"The table has {len(table):,} rows; it needs 1 to {MAX_ROWS:,}.")
    for outcome, needed, optional in LAYOUTS:
        if {"study", *needed} <= set(table.columns):
            checked = {name: _checked(table[name], True) for name in ["study", *needed]}
            checked |= {name: _checked(table[name], False) for name in optional if name in table}
            return _assemble(pd.DataFrame(checked), outcome)
    layouts = "; or ".join(", ".join(needed) for _, needed, _ in LAYOUTS)
    raise InputError(f"Found the columns {quoted(table.columns)}. Needed: study, with {layouts}.")


def _refuse(column: pd.Series, bad: pd.Series, problem: str) -> None:
    if bad.any():
        row = bad.idxmax()
        raise InputError(f"Row {row}, column '{column.name}': {problem.format(column[row])}.")


def _checked(column: pd.Series, needed: bool) -> pd.Series:
    text = column.astype(str).str.strip()
    empty = column.isna() | (text == "")
    _refuse(column, empty & needed, "the cell is empty")
    if column.name in _LABELS:
        return text
    values = pd.to_numeric(column.mask(empty), errors="coerce").astype(float)
    _refuse(column, ~empty & ~np.isfinite(values), "'{}' is not a number")
    if column.name == "events":
        _refuse(column, values < 0, "{} is negative")
    elif column.name not in _SIGNED:
        _refuse(column, values <= 0, "{} must be above 0; if it was not reported, remove the row")
    return values


def _assemble(table: pd.DataFrame, outcome: Outcome) -> Trials:
    if outcome == "binary":
        above = table["events"] > table["n"]
        _refuse(table["events"], above, "{:g} events is above n; is it a percentage, or swapped")
    elif outcome == "contrast":
        table = arms_from_contrasts(table)
    elif "sd" in table:
        table["se"] = table["sd"] / np.sqrt(table["n"])
    elif outcome == "continuous" and "n" in table:
        table["sd"] = table["se"] * np.sqrt(table["n"])
    if table["treatment"].nunique() > MAX_TREATMENTS:
        raise InputError(f"The network has more than the limit of {MAX_TREATMENTS} treatments.")
    single = ~table["study"].duplicated(keep=False)
    if single.all():
        raise InputError("No trial has two arms. The arms of a trial must share a study name.")
    notes = [f"Left out, having one arm only: {quoted(table['study'][single])}."] * bool(
        single.any()
    )
    table = table[~single]
    together = np.argsort(pd.factorize(table["study"])[0], kind="stable")
    return Trials(table.iloc[together].reset_index(drop=True), outcome, tuple(notes))
