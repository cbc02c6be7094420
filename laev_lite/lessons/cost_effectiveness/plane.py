"""The drug on the cost-effectiveness plane."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.text import Block
from ...display import style
from ...display.controls import slider
from ...display.explorer import Explorer
from ..curves import DASHED, area_key, line_key, shade
from .drug import NEW, PRICE, USUAL, WILLINGNESS_TO_PAY, best_estimate, per_death_avoided, pounds

_MOST_QALYS = 0.5
_DRUG: dict[str, Any] = {"color": style.BLUE, "marker": "o", "markersize": 8, "linestyle": ""}
_USUAL_CARE: dict[str, Any] = _DRUG | {"color": style.INK, "marker": "s"}


def price_explorer() -> Explorer:
    """The drug against the line of willingness to pay, as its price and its effect move."""

    def backdrop(figure: Figure) -> Axes:
        ax = figure.subplots()
        reach = np.array([0, _MOST_QALYS])
        ax.plot(reach, WILLINGNESS_TO_PAY * reach, **DASHED)
        shade(ax, reach, WILLINGNESS_TO_PAY * reach, style.GREEN, alpha=0.15)
        ax.plot(0, 0, clip_on=False, zorder=4, **_USUAL_CARE)
        ax.set(xlim=(0, _MOST_QALYS), ylim=(0, 9000))
        ax.set(xlabel="Extra QALYs for each patient", ylabel="Extra cost for each patient")
        ax.yaxis.set_major_formatter("£{x:,.0f}")
        keys = {
            USUAL: line_key(**_USUAL_CARE),
            NEW: line_key(**_DRUG),
            f"{pounds(WILLINGNESS_TO_PAY)} per QALY": line_key(**DASHED),
            "Worth the money": area_key(style.GREEN, alpha=0.15),
        }
        style.legend_below(figure, keys)
        return ax

    def draw(ax: Axes, price: float, avoided: float) -> list[Block]:
        care, qalys = (avoided / 1000 * each for each in per_death_avoided())
        # Rounded as they are shown, so that the ICER can be checked on a calculator.
        cost, qalys = round(price + care), round(qalys, 4)
        ax.plot(qalys, cost, **_DRUG)
        verdict = "is" if cost <= WILLINGNESS_TO_PAY * qalys else "is not"
        return [
            f"The drug adds {qalys:.4f} QALYs and {pounds(cost)}, so its ICER is "
            f"{pounds(round(cost / qalys, -1))} per QALY. It {verdict} worth the money."
        ]

    return Explorer(
        backdrop,
        draw,
        {
            "price": slider("Price of the drug (£)", PRICE, 0, 7500, 250),
            "avoided": slider("Deaths avoided per 1,000", best_estimate(), 10, 80, 1),
        },
        presets={"Only 40 deaths avoided": {"avoided": 40}},
        alt="Extra cost against extra QALYs. At a price of £5,000 the drug lies just below the "
        "line for £20,000 per QALY, in the region that is worth the money.",
        size=(6.2, 3.7),
    )
