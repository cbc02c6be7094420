"""The exercises of lesson 02."""

from ..exercise import Exercise
from . import chain

an_imperfect_register = Exercise(
    answer=(0.12 - 0.05) / (0.80 - 0.05),
    why="False alarms among the many without the disease outnumber the cases that were missed.",
    hint="Recorded = 0.80 x true + 0.05 x (1 - true). Solve for true, or use cpm.OutcomeError.",
    mistakes=[
        (0.12, "That is the recorded share, at face value."),
        (0.15, "That allows for the missed cases, but not for the false alarms."),
        (0.14, "That applies the error again. The 12% already includes it."),
        (0.07 / 0.0075, "That is a percentage. Give a proportion, between 0 and 1."),
    ],
    tolerance=0.04,
)

a_better_drug = Exercise(
    answer=1000 * (0.80 - 0.20) * (0.93 - 0.80),
    why="No trial of its effect on survival was needed, as long as it works by reperfusion alone.",
    hint="Multiply the extra reperfusion by the extra survival that reperfusion brings.",
    mistakes=[
        (104, "That forgets the 20% who reperfuse on placebo."),
        (904, "That is all who survive. Take off those who survive on placebo."),
        (19.5, "That is the gain over the first drug. Compare with placebo."),
        (0.078, "That is the gain per patient. Multiply by 1,000."),
    ],
    tolerance=0.04,
)

no_benefit_seen = Exercise(
    answer=lambda: chain.fit_chain(chain.PLACEBO_SURVIVORS).mean["lives"],
    why="The interval excludes zero, although the only trial of survival found nothing. "
    "The check fails here, so this figure should not reach a committee as it stands.",
    hint="In the chain explorer, press Reset and move the slider to its left end.",
    mistakes=[
        (0, "That is the trial alone. The indirect evidence pulls the result up."),
        (58, "That is the indirect evidence alone. The trial pulls the result down."),
    ],
    tolerance=0.06,
)

peace_restored = Exercise(
    answer=False,
    why="The studies differ as much as ever. The model now expects them to, and pays for that "
    "with a far wider interval.",
    hint="Answer True or False.",
    mistakes=[(True, "Did any count change? Look at what the prior did to the p-value.")],
)
