"""Whatever the layout, one record for each arm or contrast, which remembers where it came from."""

import math
from dataclasses import dataclass

from ..echo import Echo
from ..files.cells import Located, is_missing, label, looks_numeric
from ..files.numbers import NumberReader
from ..files.sheets import Row
from .layout import Layout

_COUNTS = {"events", "n", "n1", "n2", "exposure"}


@dataclass(slots=True)
class Record:
    """`labels` are the study and treatments. A number that was not given is NaN."""

    row: int
    labels: dict[str, str]
    numbers: dict[str, float]
    places: dict[str, Located]

    def lacks(self, name: str) -> bool:
        return math.isnan(self.numbers.get(name, math.nan))


def records_of(
    layout: Layout, rows: list[tuple[str, Row]], decimal: str | None, echo: Echo
) -> list[Record]:
    slots = _without_unusable_time(layout, [row for _, row in rows], echo)
    numeric = [c for c in layout.columns(labels=False) if any(c in s.values() for s in slots)]
    cells = (row[column] for _, row in rows for column in numeric)
    reader = NumberReader.for_cells(cells, layout.sheet.separator, decimal, echo)
    names = [layout.name(column) for column in range(len(layout.header.cells))]
    records = []
    for study, row in rows:
        arms = [
            {name: Located(row[column], row.number, names[column]) for name, column in slot.items()}
            for slot in slots
        ]
        for places in _arms_in_use(layout, row, arms, reader) if layout.shape == "wide" else arms:
            record = Record(row.number, {"study": study}, {}, places)
            for name, place in places.items():
                if name.startswith("treatment"):
                    record.labels[name] = label(place.cell)
                else:
                    record.numbers[name] = reader.read(place, name in _COUNTS)
            records.append(record)
    return records


def _without_unusable_time(layout: Layout, rows: list[Row], echo: Echo) -> list[dict[str, int]]:
    """Follow-up is optional, and a column of that name may hold words such as '12 weeks'."""
    column = layout.slots[0].get("time")
    if column is None:
        return layout.slots
    times = [row[column] for row in rows]
    if 2 * sum(map(looks_numeric, times)) > len(times) and not any(map(is_missing, times)):
        return layout.slots
    echo.say(f"'{layout.name(column)}' is not used as follow-up: not every row has a number.")
    return [{name: c for name, c in slot.items() if name != "time"} for slot in layout.slots]


def _arms_in_use(
    layout: Layout, row: Row, arms: list[dict[str, Located]], reader: NumberReader
) -> list[dict[str, Located]]:
    def has(arm: dict[str, Located], names: list[str]) -> bool:
        return any(name in arm and not is_missing(arm[name].cell) for name in names)

    if layout.arm_count is None:
        used = [arm for arm in arms if has(arm, ["treatment", *layout.needed])]
        # A baseline arm has no figures, so only its place shows that it is there.
        is_baseline = layout.outcome == "contrast" and not (used and used[0] is arms[0])
        return [arms[0], *used] if is_baseline or not used else used
    stated = Located(row[layout.arm_count], row.number, layout.name(layout.arm_count))
    count = reader.read(stated)
    if count not in range(1, len(arms) + 1):
        raise stated.error(f"'{label(stated.cell)}' is not a number of arms from 1 to {len(arms)}")
    # Past na[], BUGS files pad t and n with anything, but never the outcome.
    for arm in arms[int(count) :]:
        if has(arm, layout.needed[:1]):
            extra = arm[layout.needed[0]].column
            raise stated.error(f"it says {count:g} arms, but '{extra}' has data too")
    return arms[: int(count)]
