"""The exercises of lesson 07."""

from functools import partial

from scipy.special import ndtr

from ...decision.mcid import Mcid, OddsRatio
from ...decision.preta import against_average
from ..exercise import Exercise
from .examples import published_effects

_FORMULARY = ("Citalopram", "Fluoxetine", "Sertraline")

by_hand = Exercise(
    answer=float(ndtr(0.3 / 0.2)),
    why="Fewer relapses are better, so z is +1.5.",
    hint="Divide the effect by its standard error, mind the direction, and use norm.cdf.",
    mistakes=[
        (float(ndtr(-0.3 / 0.2)), "That is the chance of more relapses than average. Turn it."),
        (1.5, "That is z. Turn it into a probability with norm.cdf."),
        (-1.5, "That is z before minding the direction. PreTA is a probability."),
        (float(ndtr(0.3 / 0.2**2)), "Divide by the standard error, not by the variance."),
        (100 * float(ndtr(0.3 / 0.2)), "Give it as a probability, between 0 and 1."),
    ],
)


def _sertraline(among: tuple[str, ...] | None = None) -> float:
    drugs = published_effects("antidepressants")
    return against_average(drugs.among(among or drugs.treatments)).loc["Sertraline", "preta"]


formulary = Exercise(
    answer=partial(_sertraline, _FORMULARY),
    why="Probably below average among all 18, it is probably above it among these three.",
    hint="Give ll.against_average the effects for these drugs only: drugs.among([...]).",
    mistakes=[
        (_sertraline, "That is its PreTA among all 18 drugs. The average must be of the three."),
        (partial(_sertraline, _FORMULARY[1:]), "Citalopram belongs in the set too."),
    ],
)


def _hysterectomy(margin: Mcid) -> float:
    table = against_average(published_effects("menstrual_bleeding"), margin)
    return table.loc["Hysterectomy", "preta"]


with_margin = Exercise(
    answer=partial(_hysterectomy, OddsRatio(0.5)),
    why="All but certain to be better than average, it is less than evens to halve the odds.",
    hint="Use ll.against_average(bleeding, margin=ll.OddsRatio(0.5)).",
    mistakes=[
        (partial(_hysterectomy, 0), "That is PreTA with no margin."),
        (partial(_hysterectomy, 0.5), "A plain 0.5 is a log odds ratio. Use ll.OddsRatio(0.5)."),
    ],
    tolerance=0.02,
)
