"""Exercises that check a learner's answer, and recognise the usual mistakes."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from html import escape
from numbers import Real
from typing import Any

from ..display.style import GREEN, GREY, ORANGE

Answer = float | bool | str | Collection[str]


@dataclass(frozen=True)
class Feedback:
    """`correct` is None until the exercise is answered."""

    correct: bool | None
    message: str

    def __repr__(self) -> str:
        opening = {True: "Correct.", False: "Not yet.", None: "Not answered yet."}[self.correct]
        return f"{opening} {self.message}"

    def _repr_html_(self) -> str:
        colour = {True: GREEN, False: ORANGE, None: GREY}[self.correct]
        return (
            f'<p style="border-left:4px solid {colour};padding:4px 10px">{escape(repr(self))}</p>'
        )


@dataclass(frozen=True)
class Exercise:
    """A question's answer, with what to say about it.

    answer: a number, True or False, a word, or a set of names in any order. Give a function that
        works it out, if that is slow.
    why: said after a correct answer.
    hint: said after a wrong answer that is not among the `mistakes`.
    mistakes: the usual wrong answers, each with its reply.
    tolerance: how far a number may be out, as a share of the answer.
    """

    answer: Answer | Callable[[], Answer]
    why: str
    hint: str
    mistakes: Sequence[tuple[Answer | Callable[[], Answer], str]] = ()
    tolerance: float = 0.01

    def check(self, given: Any) -> Feedback:
        if given is None or given is ...:
            return Feedback(None, "Put your answer in place of None, and run the cell again.")
        if self._matches(given, self.answer):
            return Feedback(True, self.why)
        replies = (reply for mistake, reply in self.mistakes if self._matches(given, mistake))
        return Feedback(False, next(replies, f"Hint: {self.hint}"))

    def _matches(self, given: Any, expected: Answer | Callable[[], Answer]) -> bool:
        expected = expected() if callable(expected) else expected
        if isinstance(expected, Real) and not isinstance(expected, bool):
            try:
                return math.isclose(float(given), expected, rel_tol=self.tolerance, abs_tol=1e-9)
            except (TypeError, ValueError):
                return False
        return _words(given) == _words(expected)


def _words(answer: Any) -> set[str]:
    """An answer without its order, letter case or spacing. 'A, B' is the same as ['B', 'A']."""
    several = isinstance(answer, Collection) and not isinstance(answer, str)
    text = ",".join(map(str, answer)) if several else str(answer)
    words = (word.strip().casefold() for word in text.split(","))
    return {{"yes": "true", "no": "false"}.get(word, word) for word in words if word}
