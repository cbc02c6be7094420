"""Check records, now under the plain column names, and make the table of arms from them."""

import math
from collections import Counter

import pandas as pd

from ...core.errors import InputError, quoted
from ...core.text import counted
from ..files.cells import label
from ..files.echo import Echo, rows_named
from .contrasts import as_pairs, pseudo_arms
from .layout import Outcome
from .records import Record, by_study, trial_named

MAX_ARMS = 100

_SIGNED = {"mean", "effect", "se_error"}
_SMALLEST = 1e-100
# The names that a caution gives, before it only counts the rest.
_FEW = 5


def arms_table(
    records: list[Record], drop_incomplete: bool, echo: Echo
) -> tuple[pd.DataFrame, Outcome]:
    """A row an arm, with each trial's arms together; and what the arms hold."""
    records = [record for trial in by_study(records).values() for record in _once(trial, echo)]
    trials = list(by_study(_complete(records, drop_incomplete, echo)).values())
    single = [t[0] for t in trials if len(t) == 1 and t[0].form.outcome != "contrast"]
    if len(single) == len(trials):
        raise InputError("No trial has two arms. The arms of a trial must share a study name.")
    if single:
        what = f"{quoted(by_study(single))} ({rows_named(arm.row for arm in single)})"
        echo.leave_out(what, "a trial with one arm only compares nothing")
    trials = [t for t in trials if len(t) > 1 or t[0].form.outcome == "contrast"]
    arms = pd.DataFrame([arm for trial in trials for arm in _arms_of(trial)])
    _caution_of_repeats(trials, echo)
    if "time" in arms and _has_no_follow_up(trials):
        arms = arms.drop(columns="time")
    outcomes = {trial[0].form.outcome for trial in trials}
    if len(outcomes) > 1:
        given = [t[0].labels["study"] for t in trials if t[0].form.outcome == "contrast"]
        arms["is_contrast"] = arms["study"].isin(given)
        outcomes.remove("contrast")
    return arms, outcomes.pop()


def _once(trial: list[Record], echo: Echo) -> list[Record]:
    """One trial's records, as one for each arm or for each pair of arms."""
    form = trial[0].form
    if any(record.form is not form for record in trial):
        raise InputError(
            f"{trial_named(trial)} has both arms and contrasts. Give one or the other."
        )
    if form.outcome == "contrast":
        return as_pairs(trial)
    if form.shape == "wide" and trial[0].row != trial[-1].row:
        echo.say("Rows that share a study are its comparisons; each arm is counted once.")
        return _distinct_arms(trial)
    return trial


def _distinct_arms(arms: list[Record]) -> list[Record]:
    distinct: dict[tuple, Record] = {}
    rows: dict[int, set[tuple]] = {}
    for arm in arms:
        key = (arm.labels["treatment"], *map(str, arm.numbers.values()))
        distinct.setdefault(key, arm)
        rows.setdefault(arm.row, set()).add(key)
    pairs = {frozenset(keys) for keys in rows.values()}
    every_pair = len(pairs) == math.comb(len(distinct), 2)
    shared_arm = bool(set.intersection(*rows.values()))
    if len(pairs) < len(rows) or {*map(len, pairs)} != {2} or not (every_pair or shared_arm):
        raise InputError(
            f"{trial_named(arms)}: its rows are not the comparisons of one trial. Give an arm the "
            "same figures wherever it appears, each pair once, and each trial its own name."
        )
    return list(distinct.values())


def _complete(records: list[Record], drop_incomplete: bool, echo: Echo) -> list[Record]:
    """Refuse impossible figures, and missing ones unless the user has chosen to leave them out."""
    kept, dropped = [], []
    for record in records:
        needed = record.form.needed
        if "se" in record.places and not ("sd" in needed and record.lacks("se")):
            needed = (needed[0], "se")
        gaps = [name for name in needed if record.lacks(name)]
        if gaps and drop_incomplete:
            dropped.append(record)
        elif gaps:
            place = record.places[gaps[0]]
            found = f"'{place.cell}' is not a number" if place.cell else "the cell is empty"
            readings = {"leave out the arms that lack figures": True}
            raise place.doubt(f"{found}. Fill it in if you can", "drop_incomplete", readings)
        else:
            _check_figures(record)
            kept.append(record)
    if not kept:
        raise InputError(f"No row has all of {quoted(records[0].form.needed)}.")
    if dropped:
        what = f"arms of {quoted(by_study(dropped))} ({rows_named(arm.row for arm in dropped)})"
        echo.leave_out(what, "figures are missing")
    _check_whole_counts([record for record in kept if "events" in record.numbers] or kept, echo)
    return kept


def _check_figures(record: Record) -> None:
    for name, value in record.numbers.items():
        if name == "events" and value < 0:
            raise record.places[name].error(f"{value:g} is negative")
        if name != "events" and name not in _SIGNED and value <= _SMALLEST:
            raise record.places[name].error(
                f"{value:g} must be above 0; was it rounded, or does it stand for 'not reported'"
            )
    events, n = record.numbers.get("events", 0), record.numbers.get("n", math.inf)
    if events > n:
        raise record.places["events"].error(
            f"{events:g} events is above the {n:g} in '{record.places['n'].column}'; "
            "it may be a percentage, or the columns may be swapped"
        )


def _check_whole_counts(records: list[Record], echo: Echo) -> None:
    """Imputed and cluster-adjusted counts have fractions, but so do percentages."""
    events, sizes = (
        [record for record in records if record.numbers.get(name, 0) % 1 > 0]
        for name in ("events", "n")
    )
    if 2 * len(events) > len(records) and not sizes:
        place = events[0].places["events"]
        raise place.error(
            f"{label(place.cell)} is not a whole number, nor is most of the column. "
            "Give counts, not percentages or proportions"
        )
    if rows := sorted(record.row for record in events + sizes):
        echo.cautions.append(f"Counts that are not whole numbers were used in {rows_named(rows)}.")


def _arms_of(trial: list[Record]) -> list[dict[str, str | float]]:
    outcome = trial[0].form.outcome
    if len(trial) > (math.comb(MAX_ARMS, 2) if outcome == "contrast" else MAX_ARMS):
        raise InputError(
            f"{trial_named(trial)} has more than the limit of {MAX_ARMS} arms. "
            "Check which column names the trials."
        )
    if outcome != "contrast":
        _require_no_copy(trial)
        return [{**arm.labels, **_with_both_spreads(arm)} for arm in trial]
    study = trial[0].labels["study"]
    return [
        {"study": study, "treatment": treatment, "mean": mean, "se": math.sqrt(variance)}
        for treatment, mean, variance in pseudo_arms(trial)
    ]


def _has_no_follow_up(trials: list[list[Record]]) -> bool:
    """A column with no numbers can be done without, if each trial's arms have the same words."""
    return all(
        all(arm.lacks("time") for arm in trial)
        and len({arm.places["time"].cell for arm in trial if "time" in arm.places} - {""}) <= 1
        for trial in trials
    )


def _require_no_copy(arms: list[Record]) -> None:
    copies = Counter((arm.labels["treatment"], *arm.numbers.values()) for arm in arms)
    if min(copies.values()) > 1 and len({treatment for treatment, *_ in copies}) > 1:
        raise InputError(
            f"{trial_named(arms)} has every row more than once. Remove the copy or, if these are "
            "two trials, give them different names."
        )


def _caution_of_repeats(trials: list[list[Record]], echo: Echo) -> None:
    repeats: dict[str, list[str]] = {}
    for trial in trials:
        counts = Counter(row.labels.get("treatment") for row in trial)
        for row in trial:
            name = row.labels.get("treatment") or row.labels["treatment1"]
            if counts[name] > 1 or name == row.labels.get("treatment2"):
                repeats.setdefault(row.labels["study"], []).append(name)
    if repeats:
        names = dict.fromkeys(name for each in repeats.values() for name in each)
        echo.cautions.append(
            f"In {counted(len(repeats), 'trial')} ({quoted(repeats, _FEW)}) there is more than one "
            f"arm on {quoted(names, _FEW)}. The arms stay apart: check that no row is a copy, and "
            "that no such trial is really two trials, outcomes or time points."
        )


def _with_both_spreads(arm: Record) -> dict[str, float]:
    numbers = arm.numbers
    if arm.form.outcome != "continuous":
        return numbers
    if not arm.lacks("sd") and not arm.lacks("n"):
        return numbers | {"se": numbers["sd"] / math.sqrt(numbers["n"])}
    return numbers | ({"sd": numbers["se"] * math.sqrt(numbers["n"])} if "n" in numbers else {})
