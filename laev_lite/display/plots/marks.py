"""What the plots of decisions share: their width, and panels with common rows."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from .. import style

WIDTH = 7.5


def panels(
    names: Sequence[str], titles: Sequence[str], axes: Sequence[Axes] | None, margins: float = 1.1
) -> list[Axes]:
    """Panels side by side that share a row for each name."""
    if axes is None:
        height = style.rows_height(names, margins) - 0.1 * max(0, 5 - len(names))
        grid = {"ncols": len(titles), "squeeze": False, "gridspec_kw": {"wspace": 0.08}}
        axes = style.new_axes(WIDTH, height, **grid)[0]
    for ax, title in zip(axes, titles, strict=True):
        style.stripe_rows(ax, len(names))
        if ax is axes[0]:
            style.label_rows(ax, names)
        else:
            ax.set(yticks=[], ylim=axes[0].get_ylim())
            ax.spines["left"].set_visible(False)
        ax.set_title(title, fontsize=style.TITLE, parse_math=False)
    return list(axes)
