"""GEXF's viz elements, from the ``viz`` dict that NetworkX keeps them in."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ...errors import InputError
from ...viz import style
from ..columns import escape

NODE_SHAPES = ("disc", "square", "triangle", "diamond")
EDGE_SHAPES = ("solid", "dotted", "dashed", "double")


def colour(value: Any) -> str:
    """From ``{"r", "g", "b", "a"}``, a sequence of those, or hex. Readers differ on hex."""
    if isinstance(value, str):
        value = {"hex": value}
    if not isinstance(value, Mapping):
        value = dict(zip("rgba", value, strict=False))
    if "hex" in value:
        digits = value["hex"].removeprefix("#")
        channels = bytes.fromhex(digits if len(digits) > 4 else "".join(2 * d for d in digits))
        alpha = {"a": channels[3] / 255} if len(channels) == 4 else {}
        value = dict(zip("rgb", channels, strict=False)) | alpha | dict(value)
    rgb = [value[channel] for channel in "rgb"]
    if max(map(float, rgb)) <= 1 and any(isinstance(channel, float) for channel in rgb):
        rgb = [255 * channel for channel in rgb]  # as Matplotlib gives them
    red, green, blue = (round(_number(channel, 0, 255)) for channel in rgb)
    opacity = "" if value.get("a") is None else f' a="{_number(value["a"], 0, 1)}"'
    return f'<viz:color r="{red}" g="{green}" b="{blue}"{opacity}/>'


def position(value: Any) -> str:
    if not isinstance(value, Mapping):
        value = dict(zip("xyz", value, strict=False))
    x, y, z = _number(value["x"]), _number(value["y"]), _number(value.get("z") or 0)
    return f'<viz:position x="{x}" y="{y}" z="{z}"/>'


def _node_shape(value: Any) -> str:
    if value in NODE_SHAPES:
        return f'<viz:shape value="{value}"/>'
    return f'<viz:shape value="image" uri="{escape(value)}"/>'


def _edge_shape(value: Any) -> str:
    return f'<viz:shape value="{EDGE_SHAPES[EDGE_SHAPES.index(value)]}"/>'


def _number(value: Any, least: float = -math.inf, most: float = math.inf) -> float:
    if not (math.isfinite(number := float(value)) and least <= number <= most):
        raise ValueError(f"{value} is out of range")
    return number


Elements = Mapping[str, Callable[[Any], str]]
NODE_ELEMENTS: Elements = {
    "color": colour,
    "size": lambda value: f'<viz:size value="{_number(value, 0)}"/>',
    "position": position,
    "shape": _node_shape,
}
EDGE_ELEMENTS: Elements = {
    "color": colour,
    "thickness": lambda value: f'<viz:thickness value="{_number(value, 0)}"/>',
    "shape": _edge_shape,
}


def own_elements(viz: Any, elements: Elements, owner: object) -> dict[str, str]:
    """The XML for each part of a node's or an edge's `viz` attribute."""
    found = {}
    for name, write in elements.items() if isinstance(viz, Mapping) else ():
        if viz.get(name) is not None:
            try:
                found[name] = write(viz[name])
            except (AttributeError, KeyError, TypeError, ValueError):
                raise InputError(
                    f"{owner!r} has the viz {name} {viz[name]!r}, which GEXF cannot hold; "
                    "mend or remove it"
                ) from None
    return found


def has_own_colours(records: Iterable[Mapping[Any, Any]]) -> bool:
    """Whether nodes have colours other than those that an earlier export gave their groups."""
    parts = {"color": lambda value: colour(value).replace(' a="1.0"', "")}
    try:
        own = [own_elements(data["viz"], parts, None) for data in records if "viz" in data]
    except InputError:
        return True
    found = {viz["color"] for viz in own if viz}
    found.discard(colour(style.NO_GROUP))
    return found != {colour(style.group_colour(group)) for group in range(len(found))}


def leftover(viz: Any, elements: Elements) -> Any:
    """What a `viz` attribute holds besides GEXF's elements. It is kept as data."""
    if not isinstance(viz, Mapping):
        return viz
    return {name: value for name, value in viz.items() if name not in elements} or None
