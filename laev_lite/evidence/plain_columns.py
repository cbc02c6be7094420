"""Check records, now under the plain column names, and make the table of arms from them."""

import math
from collections import Counter

import pandas as pd

from ..errors import InputError, quoted
from ..joint_input import MAX_TREATMENTS
from .contrasts import arms_from_contrasts
from .echo import Echo, rows_named
from .files.cells import is_missing, label
from .labels import Names, named, names_by_code, usual_spellings
from .layouts.rearranging import by_study, trial_named
from .layouts.records import Record
from .trials import Outcome

_SIGNED = {"mean", "effect"}


def settle_labels(records: list[Record], treatments: Names | None, echo: Echo) -> None:
    """Give each trial and treatment one spelling, and each code its name."""
    cells = [(record, key) for record in records for key in record.labels if key != "study"]
    typed = [record.labels[key] for record, key in cells]
    # Among names, 'NA' is a name. Among codes, it is a gap.
    coded = all(name.isdigit() or is_missing(name) or name[0] == "#" for name in set(typed))
    for (record, key), name in zip(cells, typed, strict=True):
        if name in ("", "#N/A", "#REF!", "#VALUE!", "#NAME?") or (coded and not name.isdigit()):
            raise record.places[key].error(
                f"'{name}' is no treatment" if name else "the cell is empty"
            )
    studies = usual_spellings((record.labels["study"] for record in records), echo)
    spellings = usual_spellings(typed, echo)
    names = [spellings[name] for name in typed]
    if len(set(names)) > MAX_TREATMENTS:
        raise InputError(f"The network has more than the limit of {MAX_TREATMENTS} treatments.")
    seen: dict[tuple[int | str, str], str] = {}
    for (record, key), name in zip(cells, typed, strict=True):
        other = seen.setdefault((record.labels["study"], spellings[name]), name)
        if other != name and "treatment" in record.labels and "." not in name + other:
            raise record.places[key].error(
                f"'{name}' and '{other}' are in one trial and differ only in case or spacing. "
                "Spell them alike if they are one treatment, and more distinctly if not"
            )
    if treatments is not None:
        names = named(names, names_by_code(treatments))
    for (record, key), name in zip(cells, names, strict=True):
        record.labels[key] = name
    for record in records:
        record.labels["study"] = studies[record.labels["study"]]


def complete_records(
    records: list[Record], needed: list[str], drop_incomplete: bool, echo: Echo
) -> list[Record]:
    """Refuse impossible figures, and missing ones unless the user has chosen to leave them out."""
    kept, dropped = [], []
    for record in records:
        spread_given = "sd" in needed and not record.lacks("se")
        gaps = [n for n in needed if record.lacks(n) and not (spread_given and n in ("sd", "n"))]
        if gaps and drop_incomplete:
            dropped.append(record)
        elif gaps:
            place = record.places[gaps[0]]
            found = f"'{place.cell}' is not a number" if place.cell else "the cell is empty"
            raise place.error(f"{found}. Fill it in, or leave it out with drop_incomplete=True")
        else:
            _check_figures(record)
            kept.append(record)
    if not kept:
        raise InputError(f"No row has all of {quoted(needed)}.")
    if dropped:
        echo.cautions.append(
            f"Left out for missing figures: arms of {quoted(by_study(dropped))}, "
            f"in {rows_named(record.row for record in dropped)}."
        )
    _check_whole_counts(kept, echo)
    return kept


def _check_figures(record: Record) -> None:
    for name, value in record.numbers.items():
        if name == "events" and value < 0:
            raise record.places[name].error(f"{value:g} is negative")
        if name != "events" and name not in _SIGNED and value <= 1e-100:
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


def arms_table(records: list[Record], outcome: Outcome, echo: Echo) -> pd.DataFrame:
    """A row an arm, with each trial's arms together."""
    trials = by_study(records)
    if outcome == "contrast":
        return arms_from_contrasts(trials.values())
    single = [arms[0] for arms in trials.values() if len(arms) == 1]
    if len(single) == len(trials):
        raise InputError("No trial has two arms. The arms of a trial must share a study name.")
    if single:
        echo.cautions.append(
            f"Left out, having one arm only: {quoted(by_study(single))} "
            f"({rows_named(arm.row for arm in single)})."
        )
    for arms in trials.values():
        _check_repeats(arms, echo)
    rows = [
        arm.labels | (_with_both_spreads(arm) if outcome == "continuous" else arm.numbers)
        for arms in trials.values()
        for arm in arms
        if len(arms) > 1
    ]
    return pd.DataFrame(rows)


def _check_repeats(arms: list[Record], echo: Echo) -> None:
    counts = Counter(arm.labels["treatment"] for arm in arms)
    if len(counts) == len(arms):
        return
    if len(counts) > 1 and min(counts.values()) > 1:
        echo.cautions.append(
            f"{trial_named(arms)} lists every treatment more than once. It is analysed as one "
            "trial: check that it is not two trials, outcomes or time points."
        )
    elif len({(arm.labels["treatment"], *arm.numbers.values()) for arm in arms}) < len(arms):
        echo.cautions.append(f"{trial_named(arms)} has identical arms, and all are counted.")
    else:
        repeated = quoted(name for name, count in counts.items() if count > 1)
        echo.say(f"{trial_named(arms)} has more than one arm on {repeated}; they stay apart.")


def _with_both_spreads(arm: Record) -> dict[str, float]:
    numbers = arm.numbers
    if not arm.lacks("sd") and not arm.lacks("n"):
        return numbers | {"se": numbers["sd"] / math.sqrt(numbers["n"])}
    return numbers | ({"sd": numbers["se"] * math.sqrt(numbers["n"])} if "n" in numbers else {})
