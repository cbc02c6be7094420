"""Effects with a bias added, made without copying more of their draws than a rule looks at."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..core.effects import Effects, with_known_values
from ..core.joint import SampledJoint
from ..core.scales import Floats


class _ShiftedJoint(SampledJoint):
    """Its draws are made when first asked for, which a rule that goes by risks may never do."""

    unshifted: SampledJoint
    shift: Floats

    def __init__(self, unshifted: SampledJoint, shift: Floats) -> None:
        self.unshifted, self.shift = unshifted, shift
        object.__setattr__(self, "effective_draws", unshifted.effective_draws)

    @cached_property
    def draws(self) -> Floats:
        return self.unshifted.draws + self.shift[:, None]

    def select(self, rows: Sequence[int]) -> SampledJoint:
        return _ShiftedJoint(self.unshifted.select(rows), self.shift[list(rows)])


def shifted(effects: Effects, shift: Floats) -> Effects:
    """Add to each treatment's draws, on the model's scale."""
    joint, reference = effects.model.sampled, effects.row(effects.reference)
    moved = replace(effects, model=_ShiftedJoint(joint, shift))
    rows = [reference, *np.flatnonzero(shift != shift[reference])]
    if effects.natural is effects.model or 2 * len(rows) >= len(shift):
        return moved
    # Only the risks of the few treatments that move against the reference are made again.
    names = tuple(effects.treatments[row] for row in rows)
    few = replace(effects, treatments=names, model=moved.model.select(rows))
    values = effects.absolute_values.draws.copy()
    values[rows] = few.absolute_values.draws
    return with_known_values(moved, replace(joint, draws=values))
