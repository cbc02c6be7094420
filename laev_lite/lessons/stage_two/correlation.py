"""How error that two estimates share cancels from their gap."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.effects import Effects
from ...core.text import Block
from ...decision.recommendation import recommend
from ...display import style
from ...display.controls import slider
from ...display.explorer import Explorer
from ..curves import DASHED, density_axis, line_key
from ..losses import LOSS, both_lists, draw_belief, draw_penalty, marker_keys
from ..made_up import REFERENCE
from .gaps import A, B

_NAMES = [REFERENCE, "A", "B"]
_THRESHOLD = 4
_GAINS = np.array([0, 24])


def _even_normal_cloud(count: int = 300) -> np.ndarray:
    """Standard normal pairs on a sunflower spiral, which is free of a random sample's clumps."""
    steps = np.arange(count)
    radius = np.sqrt(-2 * np.log((steps + 1) / (count + 1)))
    angle = steps * math.pi * (3 - math.sqrt(5))
    return radius * np.array([np.cos(angle), np.sin(angle)])


def _backdrop(figure: Figure) -> Sequence[Axes]:
    axes = figure.subplot_mosaic([["cloud", "gap"], ["cloud", "verdict"]], height_ratios=[3, 1])
    cloud, gap, verdict = axes["cloud"], axes["gap"], axes["verdict"]
    cloud.plot(_GAINS, _GAINS - _THRESHOLD, **DASHED)
    cloud.set(title="Plausible pairs of true gains", xlim=_GAINS, ylim=_GAINS - 3)
    cloud.set(xlabel="A's gain (points)", ylabel="B's gain (points)")
    density_axis(gap, 1.08)
    density_axis(verdict, 2)
    gap.set(title="B's true gap", xlim=(-11, 17))
    verdict.set(title="Close up: B's diamond must be on the left", xlim=(2.8, 5.2), xlabel="Points")
    for ax in gap, verdict:
        ax.axvline(_THRESHOLD, **DASHED)
    keys = marker_keys(" gap")
    beyond = line_key(color=LOSS, marker="x", linestyle="")
    style.legend_below(figure, {"Threshold": line_key(**DASHED), "Gap beyond it": beyond, **keys})
    return cloud, gap, verdict


def _draw(axes: Sequence[Axes], correlation: float, sd_a: float, sd_b: float) -> list[Block]:
    cloud, curve, close_up = axes
    mean = pd.Series([0, A.mean, B.mean], _NAMES)
    unshared = math.sqrt(1 - correlation**2)
    root = np.array([[0, 0], [sd_a, 0], [sd_b * correlation, sd_b * unshared]])
    cov = pd.DataFrame(root @ root.T, _NAMES, _NAMES)
    effects = Effects.normal(mean, cov, reference=REFERENCE, higher_is_better=True)
    decision = recommend(effects, _THRESHOLD)
    verdict, gap = decision.laev_verdicts["B"], effects.gain("A", over="B")

    _, a, b = mean.to_numpy()[:, None] + root @ _even_normal_cloud()
    beyond = a - b > _THRESHOLD
    cloud.plot(a[~beyond], b[~beyond], ".", color=style.GREY, markersize=3)
    cloud.plot(a[beyond], b[beyond], "x", color=LOSS, markersize=3.5, markeredgewidth=0.9)
    draw_belief(curve, gap.mean, gap.sd, low=_THRESHOLD)
    draw_penalty(close_up, 1, verdict.gap, verdict.adjusted_gap)
    return [
        f"The gap has an SD of {gap.sd:.2f}. EV gap {verdict.gap:.2f} + expected loss "
        f"{verdict.gap_loss:.2f} = LaEV gap {verdict.adjusted_gap:.2f}.",
        f"The threshold is {_THRESHOLD}. {both_lists(decision)}",
    ]


def correlation_explorer() -> Explorer:
    """Whether B is close enough to A. The sliders' limits keep A the leader under both rules."""
    return Explorer(
        _backdrop,
        _draw,
        {
            "correlation": slider("Correlation of A and B", 0, 0, 0.95, 0.05),
            "sd_a": slider("SD of A", A.sd, 0.4, 4, 0.2),
            "sd_b": slider("SD of B", B.sd, 0.4, 4, 0.2),
        },
        presets={
            "Half shared": {"correlation": 0.5},
            "Mostly shared": {"correlation": 0.9},
            "B precise, A uncertain": {"sd_a": 4, "sd_b": 0.4},
        },
        alt="A cloud of possible gains on A and B, cut by the threshold, and the curve of the gap "
        "between them. As the correlation rises the cloud lines up with the threshold, the curve "
        "narrows, and B's LaEV gap moves inside the threshold.",
        size=(7.2, 3.7),
    )
