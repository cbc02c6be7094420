"""How much the network leans on any one trial."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.text import Block, listed
from ...display import style
from ...display.controls import slider
from ...display.explorer import Explorer
from ...synthesis.frequentist import frequentist_nma
from ..committee import REFERENCE
from ..curves import DASHED, line_key
from ..smoking import GROUP, INDIVIDUAL, SOLID, as_ratios, smoking_fit, smoking_trials

_SHOWN = [INDIVIDUAL, GROUP]
_WHOLE = {"color": style.INK, "linewidth": 0.8}
_OTHER = {"color": style.GREY, "marker": "o", "markersize": 3, "linewidth": 1}
_REACHES_ONE = {"color": style.VERMILION, "marker": "^", "markersize": 7, "linestyle": ""}
_CHOSEN = SOLID | {"markersize": 8, "linewidth": 3}


def leave_one_out_explorer() -> Explorer:
    """The smoking network without each trial in turn, with tau estimated afresh."""
    trials, whole = smoking_trials(), smoking_fit()
    refits = {int(study): frequentist_nma(trials.without(study), "OR") for study in trials.studies}
    before = whole.relative(REFERENCE).loc[_SHOWN]
    after = {study: fit.relative(REFERENCE).loc[_SHOWN] for study, fit in refits.items()}

    def draw_refit(axes: Sequence[Axes], study: int, look: dict) -> None:
        ratios = np.exp(after[study][["lower", "mean", "upper"]].to_numpy())
        for ax, interval in zip(axes, ratios, strict=True):
            ax.plot([study] * 3, interval, markevery=[1], **look)

    def backdrop(figure: Figure) -> Sequence[Axes]:
        axes = figure.subplots(nrows=2, sharex=True)
        for ax, name, mean in zip(axes, _SHOWN, before["mean"], strict=True):
            ax.set(title=f"{name} against no contact", ylabel="Odds ratio")
            ax.set(yscale="log", ylim=(0.7, 8), xticks=sorted(refits))
            ax.set_yticks([1, 2, 4, 8], ["1", "2", "4", "8"])
            ax.minorticks_off()
            ax.axhline(1, **DASHED)
            ax.axhline(np.exp(mean), **_WHOLE)
            unsure = [study for study in refits if after[study]["lower"][name] < 0]
            ax.plot(unsure, [0.82] * len(unsure), **_REACHES_ONE)
        for study in refits:
            draw_refit(axes, study, _OTHER)
        axes[1].set_xlabel("Trial left out")
        keys = {"The trial you chose": _CHOSEN, "With all 24 trials": _WHOLE, "No effect": DASHED}
        keys["Interval includes 1"] = _REACHES_ONE
        style.legend_below(figure, {name: line_key(**look) for name, look in keys.items()})
        return axes

    def draw(axes: Sequence[Axes], study: int) -> list[Block]:
        study = int(study)
        draw_refit(axes, study, _CHOSEN)
        arms = trials.only(str(study)).arms[["treatment", "events", "n"]].to_numpy()
        quitters = [f"{events:.0f} of {n:,.0f} with {name.lower()}" for name, events, n in arms]
        table = {
            "All 24 trials": as_ratios(before),
            f"Without trial {study}": as_ratios(after[study]),
        }
        return [
            f"In trial {study}, the quitters were {listed(quitters)}. "
            f"Without it, tau goes from {whole.tau:.2f} to {refits[study].tau:.2f}.",
            pd.DataFrame(table),
        ]

    return Explorer(
        backdrop,
        draw,
        {"study": slider("Trial to leave out", 1, 1, len(refits), 1, whole=True)},
        presets={f"Trial {study}": {"study": study} for study in (2, 19)},
        alt="The odds ratios of individual and of group counselling, with their intervals, as each "
        "of the 24 trials is left out in turn. The chosen trial is drawn in bold.",
        size=(7, 4.2),
    )
