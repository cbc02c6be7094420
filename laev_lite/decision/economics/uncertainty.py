"""What draws of net benefit say about the chance, and the cost, of choosing wrongly."""

import pandas as pd

from ...errors import InputError, finite_number
from ...joint import SampledJoint
from ...scales import Floats
from ..ranking import probability_best
from .draws import Draws, checked_table


def acceptability(net_benefit: Draws) -> pd.Series:
    """The share of draws in which each treatment has the highest net benefit. Ties split evenly."""
    table = checked_table(net_benefit, "Net benefit")
    return pd.Series(share_best(table.to_numpy().T), table.columns, name="p_best")


def evpi(net_benefit: Draws, population: float = 1.0) -> float:
    """The expected value of perfect information: E[max] - max E, over a column a treatment.

    population: how many people (discounted) the decision affects.
    """
    return people(population) * expected_regret(
        checked_table(net_benefit, "Net benefit").to_numpy().T
    )


def share_best(net_benefit: Floats) -> Floats:
    require_draws(net_benefit)
    return probability_best(SampledJoint(net_benefit, net_benefit.shape[1]))


def expected_regret(net_benefit: Floats) -> float:
    """Subtracting draw by draw loses no digits, and cannot fall below 0."""
    require_draws(net_benefit)
    chosen = net_benefit[net_benefit.mean(axis=1).argmax()]
    return float((net_benefit.max(axis=0) - chosen).mean())


def require_draws(values: Floats) -> None:
    if values.shape[1] < 2:
        raise InputError("One set of values says nothing about uncertainty. Give many draws.")


def people(population: float) -> float:
    if finite_number(population, "The population") <= 0:
        raise InputError(f"The population must be above 0, not {population:g}.")
    return float(population)
