"""Any case's two stages, as the MCID, GRADE's cut-off and the baseline move."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...decision.recommendation import recommend
from ...display.controls import choice, slider
from ...display.explorer import Explorer
from ...display.plots import caterpillar
from ...effects import Effects
from ...text import Block, listed
from ..grade_anomalies.scenarios import cut_off_slider
from .cases import CASES, Case, borderline_rules, decision_of, effects_of


def slider_ranges(case: Case) -> dict[str, tuple[float, float]]:
    if case.baseline is None:
        return {"mcid": (0, 1), "baseline": (0, 0)}
    rare = case.baseline < 0.2
    return {"mcid": (1, 2), "baseline": (0.02, 0.2) if rare else (0.2, 0.85)}


def _our_choices(network: str) -> dict[str, float]:
    return {"mcid": CASES[network].mcid, "baseline": CASES[network].baseline or 0}


@lru_cache(8)
def _effects_at(network: str, baseline: float) -> Effects:
    return effects_of(network).with_baseline(baseline or None)


@cache
def _limits(network: str) -> list[tuple[float, float]]:
    """For each stage, an axis that holds every mark wherever the sliders are."""
    case, names = CASES[network], list(decision_of(network).ev_verdicts)
    ranges = slider_ranges(case)
    gains, gaps = [0.0], [0.0]
    for baseline in np.unique(np.linspace(*ranges["baseline"], 4)):
        effects = _effects_at(network, float(baseline))
        best = max(names, key=lambda name: effects.gain(name).mean)
        gaps.append(case.mcid_of(ranges["mcid"][1]).threshold(effects, best))
        for name in names:
            gap = effects.gain(best, over=name)
            gains += effects.gain(name).interval()
            # With no MCID, the LaEV gap is at its largest.
            gaps += [*gap.interval(), gap.mean + gap.excess()]
    return [(min(x) - 0.04 * np.ptp(x), max(x) + 0.04 * np.ptp(x)) for x in (gains, gaps)]


def _backdrop(figure: Figure, network: str) -> Sequence[Axes]:
    names = list(decision_of(network).ev_verdicts)
    figure.set_size_inches(8.3, max(3.3, 1.45 + 0.15 * len(names)))
    axes = figure.subplots(**caterpillar.STAGES_GRID)
    caterpillar.label_stages(axes, effects_of(network), names)
    for ax, limits in zip(axes[:2], _limits(network), strict=True):
        ax.set_xlim(limits)
    return axes


def _draw(
    axes: Sequence[Axes], network: str, mcid: float, cut_off: float, baseline: float
) -> list[Block]:
    effects = _effects_at(network, round(baseline, 2))
    decision = recommend(effects, CASES[network].mcid_of(round(mcid, 2)), cut_off)
    names = list(decision_of(network).ev_verdicts)
    caterpillar.draw_gains(axes, decision, names)
    caterpillar.draw_verdicts(axes, decision, names)
    close = borderline_rules(decision)
    counts = [f"{rule} {len(chosen)}" for rule, chosen in decision.recommended.items()]
    sentence = f"Number recommended: {', '.join(counts)}. {decision.explain_threshold()}"
    doubt = f" Within simulation error of a boundary: {listed(close)}."
    return [sentence + doubt * bool(close)]


def _preset(network: str, **changes: float) -> dict[str, Any]:
    return {"network": network} | _our_choices(network) | changes


def case_explorer() -> Explorer:
    """Choosing a network sets the MCID and the baseline to ours, on that network's scales."""
    controls = {
        "network": choice("Network", {case.title: name for name, case in CASES.items()}),
        "mcid": slider("MCID", CASES["tocolytics"].mcid, 0, 2, 0.05),
        "cut_off": cut_off_slider(),
        "baseline": slider("Baseline risk", _our_choices("tocolytics")["baseline"], 0, 1, 0.01),
    }

    def fit_sliders_to(network: str) -> None:
        case = CASES[network]
        for name, (low, high) in slider_ranges(case).items():
            controls[name].min, controls[name].max = low, high
        controls["mcid"].description = f"MCID ({case.units})"
        controls["baseline"].layout.visibility = "hidden" if case.baseline is None else "visible"

    def change_network(change: dict[str, Any]) -> None:
        # Wide open first: a range that pushed a slider would redraw with half the values stale.
        for name in "mcid", "baseline":
            controls[name].min, controls[name].max = 0, 2
        explorer.set(**_our_choices(change["new"]))
        fit_sliders_to(change["new"])

    fit_sliders_to("tocolytics")
    # Observed before the explorer does, so that it never draws one network with another's values.
    controls["network"].observe(change_network, "value")
    explorer = Explorer(
        _backdrop,
        _draw,
        controls,
        presets={
            "Tocolytics, MCID 1.25": _preset("tocolytics", mcid=1.25),
            "Incontinence": _preset("incontinence"),
            "Anxiety classes, MCID 0.2": _preset("social_anxiety_classes", mcid=0.2),
            "Antidepressants": _preset("antidepressants"),
        },
        alt="Both stages of the decision for each treatment in the chosen network, and a grid that "
        "marks the treatments that EV, LaEV and GRADE recommend.",
    )
    return explorer
