"""The groups' colours as Matplotlib takes them: rows of three fractions, the last for no group."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np
lazy from matplotlib import colormaps
lazy from matplotlib.colors import Colormap, to_rgb

from ..errors import InputError
from ..runtime.arrays import Array
from . import style
from .grouping import Grouping

Palette = str | Iterable[Any] | Mapping[Any, Any] | None

# A colormap of up to so many colours, such as tab20, is a list of them and not a gradient.
MOST_LISTED = 20
ADVICE = "give a list of colours, a dict from group to colour, or a colormap's name"


def usual_colours(ids: Iterable[int]) -> Array:
    return np.array(style.colours(ids)) / 255


def group_colours(grouping: Grouping, palette: Palette) -> Array:
    """Whatever the palette, a group's colour depends on its id or its value alone."""
    colours = usual_colours(grouping.ids)
    for number, colour in _chosen(grouping, palette).items():
        colours[number] = colour
    return colours


def _chosen(grouping: Grouping, palette: Any) -> dict[int, Any]:
    """The colours that the palette sets, by the groups' numbers."""
    if palette is None:
        return {}
    if hasattr(palette, "items"):
        given = {value: _rgb(colour) for value, colour in palette.items()}
        found = {at: given[value] for at, value in enumerate(grouping.values) if value in given}
        if given and grouping.values and not found:
            raise InputError(f"palette names none of the groups, such as {grouping.values[0]!r}")
        return found
    if isinstance(palette, str) and palette in colormaps:
        palette = colormaps[palette]
    if isinstance(palette, Colormap):
        if palette.N > MOST_LISTED:
            return {at: palette(style.turn(id_))[:3] for at, id_ in enumerate(grouping.ids)}
        palette = palette(np.arange(palette.N))
    is_list = isinstance(palette, Iterable) and not isinstance(palette, str | Set)
    if not (listed := list(map(_rgb, palette)) if is_list else []):
        raise InputError(f"palette cannot be {palette!r}", ADVICE)
    return {at: listed[id_ % len(listed)] for at, id_ in enumerate(grouping.ids)}


def _rgb(colour: Any) -> tuple[float, float, float]:
    try:
        return to_rgb(colour)
    except TypeError, ValueError:
        raise InputError(f"palette holds {colour!r}, which is not a colour", ADVICE) from None
