"""The words in `draw`'s picture: the legend, and names beside nodes. Importing needs Matplotlib."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.text import Annotation

from ..api.report import counted
from ..runtime.arrays import Array
from . import canvas
from .grouping import Grouping
from .labels import fit_labels

# Sizes in points. The gap clears a node of the usual size.
FONT_SIZE, HALO, GAP, ROW_HEIGHT = 10, 3, 5, 16
# Readers cannot match more colours than this to a list.
MOST_ROWS = 20
# On a small Axes the legend covers some nodes sooner than it squeezes them all.
MOST_LEGEND_SHARE = 0.5


def add_legend(ax: Axes, grouping: Grouping, names: list[str], colours: Array) -> None:
    """List the largest groups in the order of their ids, and count the others."""
    rows = min(int(ax.bbox.height * 72 / ax.figure.dpi / ROW_HEIGHT) - 2, MOST_ROWS)
    listed = sorted(grouping.largest(max(rows, 1)))
    entries = [(canvas.shortened(names[group]), colours[group]) for group in listed]
    if others := len(names) - len(listed):
        entries.append((f"and {counted(others, 'more group')}", "none"))
    if (grouping.numbers < 0).any():
        entries.append(("no group", colours[-1]))
    dots = [Line2D([], [], color=colour, marker="o", linestyle="") for _, colour in entries]
    # The texts come afterwards, since Matplotlib skips a label that starts with an underscore.
    legend = ax.legend(
        dots, ["-"] * len(dots), loc="center right", frameon=False, fontsize=FONT_SIZE,
        handletextpad=0.2, borderaxespad=0,
    )  # fmt: skip
    for text, (name, _) in zip(legend.get_texts(), entries, strict=True):
        text.set(text=name, **canvas.AS_TEXT)
    _leave_room(ax, min(legend.get_window_extent().width / ax.bbox.width, MOST_LEGEND_SHARE))


def _leave_room(ax: Axes, share: float) -> None:
    """Keep a `share` of the width free on the right, inside the Axes so that nothing is cut off."""
    data = ax.dataLim
    width = max(data.width / (1 - share), data.height * ax.bbox.width / ax.bbox.height)
    left = data.x0 - (width * (1 - share) - data.width) / 2
    ax.update_datalim([(left, data.y0), (left + width, data.y0)])
    ax.autoscale_view()


def write_names(ax: Axes, names: list[Any], points: Array) -> None:
    """Earlier names have first claim to the room."""
    halo = [withStroke(linewidth=HALO, foreground="white")]
    texts = [
        canvas.write(
            ax, name, tuple(point), xytext=(0, 0), textcoords="offset points", ha="center",
            va="center", fontsize=FONT_SIZE, path_effects=halo, in_layout=False,
        )
        for name, point in zip(names, points, strict=True)
    ]  # fmt: skip
    if texts:
        ax.add_artist(_Arranger(ax, texts))


class _Arranger(Artist):
    """Moves or hides the names just before each drawing, when the picture's size is known."""

    def __init__(self, ax: Axes, texts: list[Annotation]) -> None:
        super().__init__()
        self.ax, self.texts = ax, texts
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        texts, point = [text for text in self.texts if text.axes], self.ax.figure.dpi / 72
        for text in texts:
            text.set_visible(True)  # a hidden text has no size
        sizes = np.array([text.get_window_extent(renderer).size for text in texts]) + HALO * point
        anchors = self.ax.transData.transform(np.reshape([text.xy for text in texts], (-1, 2)))
        legend = self.ax.get_legend()
        obstacles = [legend.get_window_extent(renderer).extents] if legend else []
        offsets = fit_labels(anchors, sizes, GAP * point, self.ax.bbox.extents, obstacles) / point
        for text, offset in zip(texts, offsets, strict=True):
            text.set(visible=not np.isnan(offset[0]), position=tuple(np.nan_to_num(offset)))
