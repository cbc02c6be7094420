"""Stage 1, as the evidence weakens and as the weight on losses changes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import optimize

from ...core.contrast import NormalContrast
from ...core.text import Block
from ...decision.two_stage import LAEV, Rule
from ...display import style
from ...display.controls import slider
from ...display.explorer import Explorer
from ...display.picture import Picture, picture
from ..curves import DASHED, area_key, density_axis, line_key, minus, point_out
from ..losses import HATCHED, LOSS, MARKER, draw_belief, draw_penalty, marker_keys

RIVALS = {
    "Long shot": NormalContrast(2, 6),
    "Promising": NormalContrast(1.5, 2),
    "Sure": NormalContrast(1, 0.3),
}
_LINES: dict[str, dict[str, Any]] = {
    "Long shot": {"color": style.PURPLE, "linestyle": "-."},
    "Promising": {"color": style.ORANGE, "linestyle": "-"},
    "Sure": {"color": style.INK, "linestyle": ":"},
}
_HEAVIEST = 3


def _laev(mean: float, sd: float) -> float:
    return float(LAEV.value(NormalContrast(mean, sd)))


def stage_one_explorer() -> Explorer:
    """A normal gain's expected loss and LaEV, as its SD and mean move."""

    def backdrop(figure: Figure) -> Sequence[Axes]:
        belief, verdict, close_up = axes = figure.subplots(3, height_ratios=[2.6, 0.8, 1.2])
        verdict.sharex(belief)
        belief.tick_params(labelbottom=False)
        style.label_rows(close_up, ["EV", "Expected loss"])
        close_up.set(title="Close up: is the loss within the EV?", xlim=(0, 2.1), xlabel="Points")
        density_axis(belief, 1.08)
        density_axis(verdict, 2)
        belief.set(title="The gain's curve", xlim=(-8, 16))
        verdict.set(title="It passes if the diamond is at zero or above", xlabel="Gain (points)")
        for ax in belief, verdict:
            ax.axvline(0, color=style.GREY, linewidth=1)
        style.legend_below(figure, {"Chance of harm": area_key(LOSS, **HATCHED), **marker_keys()})
        return axes

    def draw(axes: Sequence[Axes], mean: float, sd: float) -> list[Block]:
        laev = _laev(mean, sd)
        draw_belief(axes[0], mean, sd, high=0)
        draw_penalty(axes[1], 1, mean, laev)
        axes[2].hlines([0, 1], 0, [mean, mean - laev], [style.RULE_COLOUR["EV"], LOSS], linewidth=9)
        narrowly = "only just " if abs(laev) < 0.005 else ""
        return [
            minus(f"EV {mean:.2f} − expected loss {mean - laev:.2f} = LaEV {laev:z.2f}."),
            f"It {narrowly}{'passes' if laev >= 0 else 'fails'} Stage 1. "
            f"The chance of benefit is {NormalContrast(mean, sd).probability():.1%}.",
        ]

    return Explorer(
        backdrop,
        draw,
        {
            "sd": slider("SD of the gain", 2, 0.1, 5, 0.1),
            "mean": slider("Mean gain (EV)", 1, 0, 8, 0.1),
        },
        presets={
            "Wide but safe": {"mean": 8, "sd": 3},
            "Narrow but close": {"mean": 0.2, "sd": 0.6},
        },
        alt="The curve of a gain, with its chance of harm hatched. Beneath it are the EV and the "
        "LaEV, which falls further below the EV as the SD grows. Two bars compare the EV "
        "with the expected loss.",
        size=(6.3, 4.7),
    )


def laev_against_sd() -> Picture:
    """Figure 1a of the LaEV paper."""
    ax = style.new_axes(6.5, 3.2)
    sds = np.linspace(0.1, 5, 50)
    ax.axhline(0, color=style.GREY, linewidth=1)
    ax.plot(sds, np.ones_like(sds), color=style.RULE_COLOUR["EV"], linestyle="--")
    ax.plot(sds, [_laev(1, sd) for sd in sds], color=LOSS)
    ax.text(5.06, 1, "EV", color=style.RULE_COLOUR["EV"], va="center")
    ax.text(5.06, _laev(1, 5), "LaEV", color=LOSS, va="center")
    for left, words in (0.5, "Half is gone"), (0, "All is gone"):
        sd = optimize.brentq(lambda sd, left: _laev(1, sd) - left, 1, 5, args=(left,))
        ax.plot(sd, left, **MARKER["LaEV"])
        ax.text(sd + 0.1, left + 0.06, f"{words} at SD {sd:.2f}", fontsize=style.SMALL)
    point_out(ax, "No longer\nsignificant", (1 / 1.96, _laev(1, 1 / 1.96)), (0.2, 0.55))
    ax.text(0.1, -0.15, "Below zero, it fails Stage 1", fontsize=style.SMALL)
    ax.set(xlabel="SD of the gain (points)", ylabel="Points", xlim=(0, 5.5))
    return picture(
        ax,
        alt="As the SD grows from 0.1 to 5, EV stays at 1. LaEV stays near 1 until the SD is "
        "about 1, then falls almost in a straight line: to a half at 2.29 and to zero at 3.62.",
    )


def _scores(weight: float) -> dict[str, float]:
    rule = Rule("Weighted", loss_weight=weight)
    return {name: float(rule.value(gain)) for name, gain in RIVALS.items()}


def weight_explorer() -> Explorer:
    """Three treatments' scores at every weight on losses."""

    def backdrop(figure: Figure) -> Axes:
        ax = figure.subplots()
        ax.axhspan(-2.8, 0, color=style.PALE, linewidth=0)
        ax.text(0.08, -2.6, "Fails Stage 1", fontsize=style.SMALL)
        for name, line in _LINES.items():
            ends = [_scores(weight)[name] for weight in (0, _HEAVIEST)]
            ax.plot([0, _HEAVIEST], ends, linewidth=2, **line)
        ax.set_xticks(range(_HEAVIEST + 1), ["0\nEV rule", "1\nLaEV rule", "2", "3"])
        ax.set(xlabel="Weight on losses", ylabel="Score (points)", ylim=(-2.8, 2.3))
        style.legend_below(
            figure, {name: line_key(linewidth=2, **its) for name, its in _LINES.items()}
        )
        return ax

    def draw(ax: Axes, weight: float) -> list[Block]:
        scores = _scores(weight)
        ax.axvline(weight, **DASHED)
        for name, score in scores.items():
            ax.plot(weight, score, "o", color=_LINES[name]["color"])
        order = sorted(scores, key=lambda name: -scores[name])
        failing = [f"{name} fails Stage 1." for name in order if scores[name] < 0]
        return [
            f"A benefit of 1 point counts as 1, and a harm of 1 point as {1 + weight:g}.",
            minus(f"Scores: {', '.join(f'{name} {scores[name]:z.2f}' for name in order)}."),
            " ".join([f"{order[0]} comes first.", *failing]),
        ]

    return Explorer(
        backdrop,
        draw,
        {"weight": slider("Weight on losses", 1, 0, _HEAVIEST, 0.1)},
        presets={"EV rule": {"weight": 0}, "LaEV rule": {}, "Very cautious": {"weight": 3}},
        alt="Three scores against the weight on losses. Long shot starts highest and falls "
        "steeply, Promising falls gently, and Sure stays level, so each leads in turn.",
        size=(6.3, 3.8),
    )
