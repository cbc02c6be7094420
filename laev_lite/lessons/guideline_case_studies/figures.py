"""What a class model does to its members' estimates."""

from collections.abc import Sequence

from matplotlib.lines import Line2D

from ...display import style
from ...display.picture import Picture, picture
from ...display.plots.forest import draw_intervals
from ...synthesis.network_fit import NetworkFit
from ..curves import legend_below


def borrowing_strength(
    separate: NetworkFit, in_a_class: NetworkFit, names: Sequence[str], against: str
) -> Picture:
    """The named treatments' odds ratios under both models."""
    ax = style.new_axes(6.5, 2.9)
    style.stripe_rows(ax, len(names))
    ax.axvline(1, color=style.GREY, linewidth=1)
    keys = {}
    for label, fit, colour, offset in [
        ("Each on its own (upper)", separate, style.GREY, -0.17),
        ("In one class (lower)", in_a_class, style.BLUE, 0.17),
    ]:
        draw_intervals(ax, fit.relative(against).loc[list(names)], True, colour, offset)
        keys[label] = Line2D([], [], color=colour, marker="o", markersize=5)
    style.label_rows(ax, names)
    style.ratio_axis(ax)
    ax.set_xlabel(f"Odds ratio against {against} (95% interval; lower is better)")
    legend_below(ax.figure, keys)
    return picture(
        ax, alt="In a class, the estimates move towards each other and their intervals narrow."
    )
