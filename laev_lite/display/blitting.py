"""Quick redrawing. Text is most of a figure's cost, so it is drawn once and kept as pixels."""

from collections.abc import Callable
from typing import Any, TypeVar

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from .picture import DPI, canvas_image
from .style import tidy

Result = TypeVar("Result")


class Backdrop:
    """A figure's fixed parts, made by `build(figure)`, on which marks can be drawn many times."""

    def __init__(self, build: Callable[[Figure], Any], size: tuple[float, float]) -> None:
        self.figure = Figure(figsize=size, dpi=DPI, layout="constrained")
        self._canvas = FigureCanvasAgg(self.figure)
        self.axes = build(self.figure)
        for ax in self.figure.axes:
            tidy(ax)
        self._canvas.draw()
        for ax in self.figure.axes:
            ax.set_autoscale_on(False)
        self._pixels = self._canvas.copy_from_bbox(self.figure.bbox)
        self._fixed = set(self.artists())

    def artists(self) -> list[Artist]:
        return [artist for ax in self.figure.axes for artist in ax.get_children()]

    def with_marks(self, draw: Callable[[Any], Result]) -> tuple[Image.Image, Result]:
        """The picture with whatever `draw(axes)` adds, and what it returns. The marks then go."""
        try:
            result = draw(self.axes)
            self._canvas.restore_region(self._pixels)
            for mark in sorted(self._marks(), key=Artist.get_zorder):
                self.figure.draw_artist(mark)
            return canvas_image(self._canvas), result
        finally:
            for mark in self._marks():
                mark.remove()
            for ax in self.figure.axes:
                ax.containers.clear()
                ax.set_prop_cycle(None)

    def _marks(self) -> list[Artist]:
        return [artist for artist in self.artists() if artist not in self._fixed]
