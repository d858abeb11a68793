"""What all our pictures need from Matplotlib."""

from typing import TYPE_CHECKING

import numpy as np

from ..runtime.arrays import Array
from . import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LINE_COLOUR, MARK_COLOUR = "#0072B2", "#D55E00"
LONGEST_LABEL = 32


def axes_or_new(ax: "Axes | None", size: tuple[float, float] = (6.4, 4)) -> "Axes":
    if ax is not None:
        return ax
    try:
        from matplotlib import pyplot
    except ImportError:
        raise ImportError("pictures need Matplotlib: pip install matplotlib") from None
    return pyplot.subplots(figsize=size, layout="constrained")[1]


def rgb(groups: Array) -> Array:
    """A row of three fractions for each entry of `groups`."""
    return np.array(style.colours(groups))[groups] / 255


def write(ax: "Axes", name: object, at: tuple[float, float], **options: object) -> None:
    """Write a user's text as it is: never as mathematics, and not at any length."""
    text = str(name)
    text = text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 3] + "..."
    ax.annotate(text, at, parse_math=False, usetex=False, **options)  # type: ignore[arg-type]
