"""What counts as a weight."""

import struct
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any

import numpy as np

from ..errors import InputError, InputTypeError
from ..runtime.arrays import Array

Weight = Hashable | Callable[[Any, Any, dict[Any, Any]], float] | None
EdgeAt = Callable[[int], tuple[Any, Any]]


def as_floats(values: Sequence[Any], edge_at: EdgeAt) -> Array:
    """Convert Python numbers. `edge_at` finds a value's edge for the error."""
    floats = np.empty(len(values))
    try:
        # Unlike NumPy, struct refuses text and None.
        if any(issubclass(kind, np.complexfloating) for kind in set(map(type, values))):
            raise struct.error  # which would drop the imaginary part
        struct.pack_into(f"{len(values)}d", floats.data, 0, *values)
    except struct.error, OverflowError:
        place = next(place for place, value in enumerate(values) if not _is_number(value))
        raise InputTypeError(
            f"edge {edge_at(place)!r} has weight {values[place]!r}, which is not a real number",
            "convert it, or pass {weight=None} to ignore weights",
        ) from None
    return floats


def _is_number(value: object) -> bool:
    if isinstance(value, np.complexfloating):
        return False
    try:
        struct.pack("d", value)
    except struct.error, OverflowError:
        return False
    return True


def check_weight_key(key: Hashable, present: Collection[Hashable]) -> None:
    """Refuse a key that no edge has, unless the graph is simply unweighted."""
    unweighted = key == "weight" and "Weight" not in present and "WEIGHT" not in present
    if key not in present and not unweighted:
        names = ", ".join(sorted(map(repr, present))[:10]) or "no attributes"
        raise InputError(
            f"no edge has the attribute {key!r} (edges have {names})",
            "name the weights with {weight=}, or pass {weight=None}",
        )


def check_total(degree: Array) -> None:
    with np.errstate(over="ignore"):
        if not np.isfinite(degree.sum()):
            raise InputError("the weights add up to more than a float can hold; scale them down")


def check_weights(weights: Array, edge_at: EdgeAt) -> None:
    if not len(weights) or (weights.min() >= 0 and weights.max() < np.inf):
        return
    # Negative ones first: while there are any, ignoring the weights counts enemies as friends.
    finite = np.isfinite(weights)
    if (faulty := finite & (weights < 0)).any():
        rule, advice = "may not be negative", "set the negative ones to zero, or drop those edges"
    else:
        faulty, rule = ~finite, "must be finite"
        advice = "mend it, drop the edge, or pass {weight=None} to ignore weights"
    place = int(faulty.argmax())
    raise InputError(
        f"edge {edge_at(place)!r} has weight {weights[place]:g}, but weights {rule}", advice
    )
