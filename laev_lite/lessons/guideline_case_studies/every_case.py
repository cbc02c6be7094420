"""All nine cases: a table of their lists' lengths, and a look inside each."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.text import Block, Shown
from ...display.controls import choice
from ...display.explorer import Explorer
from . import four_lists
from .cases import CASES, MCID_SIZES, borderline_lists, comparison_of, effects_of, stored

# More rows would not fit on a phone, and the lists of EV and LaEV seldom reach them.
_MOST_ROWS = 10


def settings_table() -> Shown:
    """What each case decides, with our choices."""
    trials = stored("fits").set_index("case")["trials"]
    rows = {
        case.title: {
            "Trials": trials[name],
            "Outcome": case.outcome,
            "Reference": four_lists.plain(case.reference),
            "Baseline": "" if case.baseline is None else f"{case.baseline:.0%}",
            "MCID": f"{case.mcids[1]:g} ({'risk ratio' if case.baseline else case.unit})",
        }
        for name, case in CASES.items()
    }
    return Shown(pd.DataFrame(rows).T)


def list_lengths() -> Shown:
    """How many treatments each rule recommends in each case."""
    rows = {}
    for name, case in CASES.items():
        lists, doubtful = comparison_of(name).lists, borderline_lists(name)
        rows[case.title] = {"Options": str(len(effects_of(name).decision_set))}
        for label, chosen in lists.items():
            misses_leader = "*" if lists["EV"][0] not in chosen else ""
            borderline = "?" if label in doubtful else ""
            rows[case.title][label] = f"{len(chosen) or 'none'}{misses_leader}{borderline}"
    return Shown(
        "How many treatments each rule recommends:",
        pd.DataFrame(rows).T,
        "None: no treatment reaches Category 1. A star: EV's leader is left out. A "
        "question mark: the list is borderline.",
    )


def _rows(network: str) -> tuple[str, ...]:
    return comparison_of(network).decision.treatments[:_MOST_ROWS]


def _backdrop(figure: Figure, network: str) -> Sequence[Axes]:
    """One scale for every MCID, so that the threshold is seen to move."""
    case, effects, names = CASES[network], effects_of(network), _rows(network)
    axes = figure.subplots(**four_lists.GRID)
    figure.suptitle(case.title, weight="bold")
    widest = effects.per * case.mcid("larger").threshold(effects, names[0])
    four_lists.label_lists(axes, names, case.unit, 1.3 * widest)
    return axes


def _draw(axes: Sequence[Axes], network: str, size: str) -> list[Block]:
    comparison, names = comparison_of(network, size), _rows(network)
    four_lists.draw_lists(axes, comparison, names)
    decision = comparison.decision
    opening = f"The MCID is {decision.mcid.in_words(decision.effects)}."
    if len(names) < len(decision.treatments):
        opening += f" The picture shows the top {len(names)} of {len(decision.treatments)}, by EV."
    return [
        f"{opening} {four_lists.lengths_in_words(comparison)}",
        *four_lists.borderline_in_words(borderline_lists(network, size)),
    ]


def case_explorer() -> Explorer:
    """Any case, at our MCID or at a smaller or larger one."""
    networks = {case.title: name for name, case in CASES.items()}
    return Explorer(
        _backdrop,
        _draw,
        {
            "network": choice("Network", networks, "social_anxiety_classes"),
            "size": choice("MCID", {size.capitalize(): size for size in MCID_SIZES}, "ours"),
        },
        presets={
            "Antidepressants": {"network": "antidepressants"},
            "Stroke": {"network": "stroke"},
        },
        alt="Stage 2 and each rule's list for the chosen network. For the social anxiety classes, "
        "EV and LaEV take an unbroken run from the top, and GRADE with the MCID skips some.",
        size=(7.4, 4.4),
    )
