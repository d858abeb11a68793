"""Colours, positions, sizes and shapes, in the ``viz`` dict that NetworkX keeps them in."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import webcolors

from ..errors import InputError
from ..viz import style

Look = dict[str, Any]
Parts = Mapping[str, Callable[[Any], Any]]
MALFORMED = (AttributeError, KeyError, OverflowError, TypeError, ValueError)
EDGE_SHAPES = ("solid", "dotted", "dashed", "double")


def colour(value: Any) -> Look:
    """From ``{"r", "g", "b", "a"}``, a sequence of those, hex, a name, or Pajek's RGB(1,0,0)."""
    if isinstance(value, str) and (mixed := re.fullmatch(r"(?i)rgb\((.*)\)|rgb(\w+)", value)):
        value = mixed[2] or list(map(float, mixed[1].split(",")))
    if isinstance(value, str):
        with suppress(ValueError):
            value = webcolors.name_to_hex(value)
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
    found = {name: round(_number(part, 0, 255)) for name, part in zip("rgb", rgb, strict=True)}
    return found | {"a": 1.0 if value.get("a") is None else _number(value["a"], 0, 1)}


def position(value: Any) -> Look:
    if not isinstance(value, Mapping):
        value = dict(zip("xyz", value, strict=False))
    return {"x": _number(value["x"]), "y": _number(value["y"]), "z": _number(value.get("z") or 0)}


def _number(value: Any, least: float = -math.inf, most: float = math.inf) -> float:
    if not (math.isfinite(number := float(value)) and least <= number <= most):
        raise ValueError(f"{value} is out of range")
    return number


PARTS: dict[str, Parts] = {
    "node": {
        "color": colour,
        "size": lambda value: _number(value, 0),
        "position": position,
        "shape": str.strip,
    },
    "edge": {
        "color": colour,
        "thickness": lambda value: _number(value, 0),
        "shape": lambda value: EDGE_SHAPES[EDGE_SHAPES.index(value)],
    },
}


def own_look(viz: Any, parts: Parts, owner: object) -> Look:
    """The parts of a node's or an edge's `viz` attribute, each in its one usual form."""
    look = {}
    for name, usual_form in parts.items() if isinstance(viz, Mapping) else ():
        try:
            if viz.get(name) is not None:
                look[name] = usual_form(viz[name])
        except MALFORMED:
            raise InputError(
                f"{owner!r} has the viz {name} {viz[name]!r}, which Gephi cannot show",
                "mend or remove it",
            ) from None
    return look


def leftover(viz: Any, parts: Iterable[str]) -> Any:
    """What a `viz` attribute holds besides `parts`. It is kept as data."""
    if not isinstance(viz, Mapping):
        return viz
    return {name: value for name, value in viz.items() if name not in parts} or None


def look_in(record: Mapping[Any, Any], colour_key: str = "color") -> Look:
    """What plain attributes show. A size without a colour may be that of anything."""
    look: Look = {}
    for name, value in ("position", record), ("color", record.get(colour_key) or record):
        with suppress(*MALFORMED):
            look[name] = PARTS["node"][name](value)
    if "color" in look:
        with suppress(*MALFORMED):
            look["size"] = _number(record["size"], 0)
    return look


def add_look(record: dict[str, Any], look: Look) -> None:
    """The record's own `viz` comes first."""
    if look and isinstance(own := record.get("viz", {}), dict):
        record["viz"] = look | own


def show_name(record: dict[str, Any], key: str = "name") -> None:
    """igraph keeps a node's label under ``name``."""
    if isinstance(record.get(key), str):
        record.setdefault("label", record[key])


def has_own_colours(looks: Iterable[Look]) -> bool:
    """Whether nodes have colours other than those that an earlier export gave their groups."""
    coloured = [look for look in looks if "color" in look]
    found = {tuple(look["color"].values()) for look in coloured} - {(*style.NO_GROUP, 1)}
    if found == {(*style.group_colour(group), 1) for group in range(len(found))}:
        return False
    # Ids with gaps need more evidence: an export sizes every node, and plain black is anyone's.
    return not (
        all("size" in look for look in coloured)
        and found != {(0, 0, 0, 1)}
        and all(alpha == 1 and style.is_group_colour((r, g, b)) for r, g, b, alpha in found)
    )
