"""The exercises of lesson 04."""

from ..exercise import Exercise
from .stage_one import sd_at_which

# Five equally likely gains: -4, -1, 2, 5 and 8.
_EV, _LOSS = (-4 - 1 + 2 + 5 + 8) / 5, (4 + 1) / 5

loss_by_hand = Exercise(
    answer=_EV - _LOSS,
    why="EV is 2 and the expected loss is 1, so uncertainty costs half of the expected gain.",
    hint="Average the gains. Then average the losses, counting each benefit as a loss of 0.",
    mistakes=[
        (_EV, "That is the EV. Now take off the expected loss."),
        (_EV + _LOSS, "That adds the expected loss. At Stage 1 it is taken off."),
        (_EV - (4 + 1) / 2, "Average the losses over all five cases, not just the two bad ones."),
        (_EV - 2 / 5, "That takes off the chance of harm. The size of each harm counts too."),
    ],
)

largest_sd = Exercise(
    answer=lambda: sd_at_which(0, mean=5),
    why="Five times the gain can bear five times the SD: only their ratio decides Stage 1.",
    hint="Stage 1 is passed while mean / SD is at least 0.276.",
    mistakes=[
        (lambda: sd_at_which(0, mean=1), "That is the limit for a gain of 1 point, not 5."),
        (lambda: sd_at_which(2.5, mean=5), "There LaEV is half of EV, so it still passes."),
        (5 * 0.276, "Divide the mean by 0.276; do not multiply."),
        (5 / 1.96, "There the 95% interval reaches zero. LaEV asks for much less than that."),
    ],
)

_RISK, _RATIO = 0.08, 1.25

threshold_for_a_harm = Exercise(
    answer=_RISK * (_RATIO - 1),
    why="A treatment may have a risk of up to 10%: 20 more strokes per 1,000 than the best.",
    hint="Find the highest risk that is still acceptable, then take off the best treatment's.",
    mistakes=[
        (_RISK * (1 - 1 / _RATIO), "That is the formula for a benefit. Here, worse is higher."),
        (_RISK * _RATIO, "That is the highest acceptable risk. T is its distance from the best."),
        (_RATIO - 1, "That is a relative increase. T is a difference in risk."),
        (100 * _RISK * (_RATIO - 1), "Right, in percentage points. Give it as a proportion."),
        (1000 * _RISK * (_RATIO - 1), "Right, per 1,000. Give it as a proportion."),
    ],
)
