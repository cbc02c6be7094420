"""Lesson 01's posterior, carried through lesson 09's model of the drug."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import special

from ...core.scales import Floats
from ...core.text import Block, Shown
from ...decision.two_stage import EV, LAEV
from ...display import style
from ...display.controls import slider, switch
from ...display.explorer import Explorer
from ...display.picture import Picture, picture
from ...economics import CostEffectiveness, cost_effectiveness
from ...synthesis.cpm.combine import Combined
from ..confidence_profile.example import deaths_avoided, posterior_with
from ..cost_effectiveness.drug import (
    NEW,
    PRICE,
    USUAL,
    WILLINGNESS_TO_PAY,
    per_death_avoided,
    pounds,
)
from ..curves import area_key, density_axis, line_key, point_out, shade
from ..losses import HATCHED, LOSS, MARKER, draw_penalty, marker_keys

# Evenly spaced quantiles: with one uncertain parameter they leave almost no simulation error.
_NORMAL_DRAWS = special.ndtri((np.arange(10_000) + 0.5) / 10_000)


def drug_analysis(belief: Combined, price: float = PRICE) -> CostEffectiveness:
    """The drug's extra cost and health, in each draw of its log odds ratio."""
    avoided = deaths_avoided(belief.mean + belief.sd * _NORMAL_DRAWS) / 1000
    care, qalys = per_death_avoided()
    return cost_effectiveness(
        {USUAL: 0, NEW: price + care * avoided}, {USUAL: 0, NEW: qalys * avoided}, reference=USUAL
    )


def _figures(analysis: CostEffectiveness) -> dict[str, str]:
    gain = analysis.effects(WILLINGNESS_TO_PAY).gain(NEW)
    return {
        "EV": pounds(gain.mean),
        "Acceptability": f"{gain.probability():.0%}",
        "EVPI": pounds(analysis.evpi(WILLINGNESS_TO_PAY)),
    }


def _curve(belief: Combined, price: float) -> tuple[Floats, Floats]:
    """The density of the drug's net benefit, by a change of variable. Its peak is 1."""
    z = np.linspace(3.7, -3.7, 301)
    care, qalys = per_death_avoided()
    avoided = deaths_avoided(belief.mean + belief.sd * z) / 1000
    benefit = avoided * (WILLINGNESS_TO_PAY * qalys - care) - price
    density = np.exp(-(z**2) / 2) / np.gradient(benefit)
    return benefit, density / density.max()


def _label_curve(ax: Axes) -> None:
    ax.axvline(0, color=style.GREY, linewidth=1)
    ax.set(xlim=(-7000, 7000), xlabel="The drug's net benefit for each patient, over usual care")
    ax.xaxis.set_major_formatter(lambda amount, _: pounds(amount))
    density_axis(ax, 1.08)


def _draw_curve(ax: Axes, belief: Combined, price: float) -> None:
    benefit, density = _curve(belief, price)
    ax.plot(benefit, density, color=style.INK, linewidth=1.3)
    losses = np.linspace(min(benefit[0], 0), 0, 80)
    shade(ax, losses, np.interp(losses, benefit, density), LOSS, **HATCHED)


def net_benefit_curve() -> Picture:
    """Our belief about the drug's net benefit."""
    ax, belief = style.new_axes(6.5, 2.8), posterior_with()
    _label_curve(ax)
    _draw_curve(ax, belief, PRICE)
    gain = drug_analysis(belief).effects(WILLINGNESS_TO_PAY).gain(NEW)
    chance = gain.probability()
    ax.plot(gain.mean, 0, clip_on=False, zorder=4, **MARKER["EV"])
    point_out(ax, f"EV: {pounds(gain.mean)}", (gain.mean, 0), (3800, 0.25))
    point_out(ax, f"Usual care is better:\n{1 - chance:.0%} of draws", (-1000, 0.35), (-6300, 0.7))
    point_out(ax, f"The drug is better:\n{chance:.0%} of draws", (1300, 0.35), (3300, 0.7))
    return picture(
        ax,
        alt="A bell-shaped curve of net benefit, from about −£4,000 to £4,000. The 43% of it that "
        "lies below zero is hatched. The EV is marked at £217.",
    )


def two_readings() -> Shown:
    """The drug's figures with and without the allowance for the registry's bias."""
    beliefs = {"Allowing for bias": posterior_with(), "At face value": posterior_with(0, 0)}
    rows = {reading: _figures(drug_analysis(belief)) for reading, belief in beliefs.items()}
    return Shown(pd.DataFrame(rows).T)


def price_explorer() -> Explorer:
    """Both rules' verdicts on the drug, as its price moves."""

    def backdrop(figure: Figure) -> Axes:
        ax = figure.subplots()
        _label_curve(ax)
        ax.set_ylim(bottom=-0.14)
        keys = {
            "Expected loss": line_key(color=LOSS),
            "Chance that usual care is better": area_key(LOSS, **HATCHED),
        }
        style.legend_below(figure, {**marker_keys(), **keys})
        return ax

    def draw(ax: Axes, price: float, face_value: bool) -> list[Block]:
        belief = posterior_with(0, 0) if face_value else posterior_with()
        _draw_curve(ax, belief, price)
        analysis = drug_analysis(belief, price)
        gain = analysis.effects(WILLINGNESS_TO_PAY).gain(NEW)
        scores = {rule.name: float(rule.value(gain)) for rule in (EV, LAEV)}
        draw_penalty(ax, -0.07, scores["EV"], scores["LaEV"])
        verdicts = [f"{rule} {'accepts' if x >= 0 else 'rejects'}" for rule, x in scores.items()]
        cautious = {"Expected loss": scores["EV"] - scores["LaEV"], "LaEV": scores["LaEV"]}
        row = _figures(analysis) | {name: pounds(amount) for name, amount in cautious.items()}
        table = pd.DataFrame([row], [NEW])
        return [f"{' and '.join(verdicts)} the drug.", table]

    return Explorer(
        backdrop,
        draw,
        {
            "price": slider("Price of the drug (£)", PRICE, 4000, 6000, 50),
            "face_value": switch("Take the registry at face value"),
        },
        presets={"10% off": {"price": 4500}, "Face value": {"face_value": True}},
        alt="The curve of the drug's net benefit. At a price of £5,000 its EV is just above zero, "
        "and its LaEV just below.",
        size=(6.5, 3),
    )
