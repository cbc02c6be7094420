"""The chain as a diagram, and the joint posterior as a cloud of draws."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ...display.picture import Picture, picture
from ...display.plots.forest import draw_intervals
from ...display.style import BLUE, GREY, INK, PALE, SMALL, label_rows, new_axes, stripe_rows
from ...synthesis.cpm import Posterior
from ..curves import legend_below

_DOTS = 400
WITHOUT_TRIAL: dict[str, Any] = {"color": GREY, "marker": "+", "markersize": 4, "alpha": 0.6}
WITH_TRIAL: dict[str, Any] = {"color": BLUE, "marker": "o", "markersize": 2.5, "alpha": 0.6}


def chain_diagram() -> Picture:
    ax = new_axes(7.5, 2.9)
    ax.set(xlim=(0, 10), ylim=(0, 4))
    ax.set_axis_off()
    study = {"boxstyle": "square,pad=0.45", "facecolor": PALE, "edgecolor": GREY}
    parameter = {"boxstyle": "round,pad=0.45", "facecolor": (BLUE, 0.15), "edgecolor": BLUE}

    def box(x: float, y: float, text: str, style: dict[str, Any]) -> Any:
        return ax.text(x, y, text, ha="center", va="center", fontsize=SMALL, bbox=style)

    def arrow(start: Any, end: Any, line: str) -> None:
        ends = {"patchA": start.get_bbox_patch(), "patchB": end.get_bbox_patch()}
        style = {"arrowstyle": "-|>", "color": INK, "linestyle": line, **ends}
        ax.annotate("", end.get_position(), start.get_position(), arrowprops=style)

    survival = box(6.5, 1.75, "$S$\noverall survival,\non drug and placebo", parameter)
    for y, source, name in [
        (3.0, "Angiography trial", "$r$\nchance of reperfusion,\non drug and placebo"),
        (1.75, "Reperfused cohort", "$s_R$\nsurvival if reperfused"),
        (0.6, "Non-reperfused\ncohort", "$s_N$\nsurvival if not"),
    ]:
        link = box(3.6, y, name, parameter)
        arrow(box(0.95, y, source, study), link, ":")
        arrow(link, survival, "-")
    arrow(box(9.1, 1.75, "Survival trial", study), survival, ":")
    for x, heading in [(0.95, "Indirect evidence"), (3.6, "Parameters"), (6.5, "Their function")]:
        ax.text(x, 3.85, heading, ha="center", va="center", fontsize=SMALL, weight="bold")
    ax.text(9.1, 3.85, "Direct evidence", ha="center", va="center", fontsize=SMALL, weight="bold")
    return picture(
        ax,
        alt="An angiography trial and two cohorts inform the chance of reperfusion and survival "
        "with and without it. Those give overall survival, which a survival trial measures.",
    )


def label_cloud(ax: Axes) -> None:
    ax.set(xlim=(0.70, 0.90), ylim=(0.85, 1.0), xticks=[0.7, 0.75, 0.8, 0.85, 0.9])
    ax.set(xlabel="Survival if not reperfused, $s_N$", ylabel="Survival if reperfused, $s_R$")
    ax.set_yticks([0.85, 0.9, 0.95, 1.0])
    keys = {"Indirect evidence alone": WITHOUT_TRIAL, "All the evidence": WITH_TRIAL}
    lines = {name: Line2D([], [], linestyle="", **style) for name, style in keys.items()}
    for line in lines.values():
        line.set(markersize=6, alpha=1)
    legend_below(ax.figure, lines)


def draw_cloud(ax: Axes, posterior: Posterior, style: dict[str, Any]) -> None:
    draws = posterior.draws.iloc[:: len(posterior.draws) // _DOTS]
    ax.plot(draws["sN"], draws["sR"], linestyle="", **style)


def label_lives(ax: Axes, rows: list[str]) -> None:
    stripe_rows(ax, len(rows))
    label_rows(ax, rows)
    ax.axvline(0, color=GREY, linewidth=1)
    ax.set(xlim=(-40, 170), xlabel="Lives saved per 1,000 (95% interval)")


def before_and_after(indirect: Posterior, everything: Posterior) -> Picture:
    """What the survival trial does to the parameters that it never measured."""
    parameters, cloud = axes = new_axes(7.5, 3.2, ncols=2)
    names = ["sR", "sN", "S_drug", "S_placebo"]
    stripe_rows(parameters, len(names))
    draw_intervals(parameters, indirect.summary.loc[names], colour=GREY, offset=-0.15)
    draw_intervals(parameters, everything.summary.loc[names], colour=BLUE, offset=0.15)
    label_rows(parameters, names)
    parameters.set(xlabel="Survival (95% interval)", title="Upper: before the trial. Lower: after")
    label_cloud(cloud)
    cloud.set(xlim=(0.735, 0.865), ylim=(0.88, 0.97), yticks=[0.9, 0.95])
    cloud.set_title("Each mark is a draw; lines are trends")
    for posterior, style in (indirect, WITHOUT_TRIAL), (everything, WITH_TRIAL):
        draw_cloud(cloud, posterior, style)
        slope = posterior.cov.loc["sN", "sR"] / posterior.cov.loc["sN", "sN"]
        centre = posterior.mean["sN"], posterior.mean["sR"]
        cloud.axline(centre, slope=slope, color=style["color"], linewidth=1.2)
    return picture(
        axes,
        alt="Adding the survival trial narrows every interval, even for survival with and without "
        "reperfusion. The cloud of draws for those two shrinks, and tilts downwards.",
    )
