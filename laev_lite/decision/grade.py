"""The GRADE category rule, for a minimally contextualised framework, as the LaEV paper reads it."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..core.errors import InputError, finite_number
from ..core.scales import Integers
from .candidates import REFERENCE, Candidates
from .close_calls import STANDARD_ERRORS
from .mcid import Difference

READING = (
    "The GRADE category rule is applied as the LaEV paper reads it: without certainty ratings, and "
    "moving up a treatment that beats at least one other in its category (other tools require it "
    "to beat all)."
)


def categories(beats: np.ndarray) -> Integers:
    """Each candidate's category. `beats[i, j]` says that i clearly beats j."""
    category = np.zeros(beats.shape[:-1], dtype=np.intp)
    moving_up = beats[..., REFERENCE]
    while moving_up.any():
        category += moving_up
        members = moving_up
        moving_up = members & (beats & members[..., None, :]).any(axis=-1)
        # Below a cut-off of a half, each member can beat another, and would climb for ever.
        moving_up &= (moving_up != members).any(axis=-1, keepdims=True)
    return category


def top_category(beats: np.ndarray) -> np.ndarray:
    """Mark the top category or, if no treatment reaches Category 1, the reference."""
    category = categories(beats)
    top = category.max(axis=-1, keepdims=True)
    return np.where(top > 0, category == top, np.arange(category.shape[-1]) == REFERENCE)


@dataclass(frozen=True)
class GradeRule:
    """One treatment clearly beats another if its chance of clearing `hurdle` is above `cut_off`."""

    hurdle: Difference
    cut_off: float
    name: ClassVar[str] = "GRADE"

    def __post_init__(self) -> None:
        if not 0 < finite_number(self.cut_off, "grade_probability") < 1:
            raise InputError(
                f"grade_probability must lie between 0 and 1, but is {self.cut_off:g}."
            )

    def recommends(self, candidates: Candidates) -> np.ndarray:
        return top_category(candidates.clearly_beats(self.hurdle, self.cut_off))

    # Its ties need no settling, as a category holds any number of treatments.
    settled = recommends

    def verdicts(self, candidates: Candidates) -> dict[str, "GradeVerdict"]:
        """Each candidate's verdict with its working."""
        lenient, strict = self._within_error(candidates)
        chance = candidates.deciding_chances(self.hurdle, lenient)
        beats = chance > self.cut_off
        category, recommended = categories(beats), top_category(beats)
        by_chance = [top_category(chance > cut_off) for cut_off in (lenient, strict)]
        borderline = (np.array(by_chance) != recommended).any(axis=0)
        last_step = beats & (category >= category[:, None] - 1) & (category[:, None] > 1)
        return {
            name: GradeVerdict(
                float(chance[place, REFERENCE]),
                int(category[place]),
                tuple(candidates.named(last_step[place])),
                bool(recommended[place]),
                bool(borderline[place]),
            )
            for place, name in enumerate(candidates.names)
        }

    def _within_error(self, candidates: Candidates) -> tuple[float, float]:
        """The cut-off moved either way by the simulation error of a chance of that size."""
        effects = candidates.effects
        on_model_scale = self.hurdle.link_as_hurdle(effects) == effects.measure.link
        draws = (effects.model if on_model_scale else effects.natural).effective_draws
        error = STANDARD_ERRORS * math.sqrt(self.cut_off * (1 - self.cut_off) / draws)
        return max(0, self.cut_off - error), self.cut_off + error


@dataclass(frozen=True)
class GradeVerdict:
    """The GRADE category rule's view of one treatment.

    Attributes
    ----------
    probability
        Its chance of beating the reference by more than the hurdle.
    category, promoted_over
        Where it ends and, from Category 2 up, the treatments that it beat to get there.
    recommended, borderline
        The verdict, and whether simulation error could reverse it.
    """

    probability: float
    category: int
    promoted_over: tuple[str, ...]
    recommended: bool
    borderline: bool
