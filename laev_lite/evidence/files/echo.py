"""What a reader understood and what it left out, for the user to check and a report to quote."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from ...core.text import Block, Described


@dataclass(frozen=True)
class LeftOut:
    """Figures that play no part in a result, and why. As text, it is a whole sentence."""

    what: str
    reason: str

    def __str__(self) -> str:
        return f"Left out {self.what}: {self.reason}."


@dataclass(frozen=True, repr=False)
class Reading(Described):
    """How a source was understood.

    Attributes
    ----------
    sentences : tuple of str
        The echo: the columns used, which way contrasts run, and the rows that held only text.
    sha256 : mapping
        The hash of each file or pasted text, by name.
    left_out : tuple of LeftOut
        Whatever held figures and was not used, each with `what` and `reason`.
    columns : mapping
        For trials, the source's column for each plain name.
    """

    sentences: tuple[str, ...]
    sha256: Mapping[str, str]
    left_out: tuple[LeftOut, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)

    def describe(self) -> list[Block]:
        return [" ".join(self.sentences)]


@dataclass
class Echo:
    """Filled in while reading. Only `cautions` are repeated in every decision."""

    sentences: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    sha256: dict[str, str] = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)

    def say(self, sentence: str) -> None:
        if sentence not in self.sentences:
            self.sentences.append(sentence)

    def record(self, name: str, sha256: str) -> None:
        """Different files may share a name, and one file may be read twice."""
        while self.sha256.get(name, sha256) != sha256:
            name += " (another)"
        self.sha256[name] = sha256

    def leave_out(self, what: str, reason: str) -> None:
        self.left_out.append(LeftOut(what, reason))
        self.cautions.append(str(self.left_out[-1]))

    def leave_out_rows(self, rows: Collection[int], reason: str) -> None:
        if rows:
            self.leave_out(rows_named(sorted(rows)), reason)

    def skip(self, rows: Collection[int], being: str = "text with no data", of: str = "") -> None:
        """Account for rows that hold no figures. `of` names the file, where a run has several."""
        if rows:
            where = f" in {of}" if of else ""
            self.say(f"Not read{where}, being {being}: {rows_named(sorted(rows))}.")

    def reading(self) -> Reading:
        return Reading(tuple(self.sentences), dict(self.sha256), tuple(self.left_out))


def rows_named(numbers: Iterable[int], most: int = 12) -> str:
    """'row 3', or 'rows 3, 4, 9'."""
    rows = list(dict.fromkeys(numbers))
    rest = f" and {len(rows) - most:,} more" if len(rows) > most else ""
    return f"{'rows' if len(rows) > 1 else 'row'} {', '.join(map(str, rows[:most]))}{rest}"
