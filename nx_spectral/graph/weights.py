"""What counts as a weight."""

import struct
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from ..compute import Array
from ..errors import InputError, InputTypeError

Weight = Hashable | Callable[[Any, Any, dict[Any, Any]], float] | None
EdgeAt = Callable[[int], tuple[Any, Any]]


def as_floats(values: Sequence[Any], edge_at: EdgeAt) -> Array:
    """Convert Python numbers. `edge_at` finds a value's edge for the error."""
    floats = np.empty(len(values))
    try:
        # Unlike NumPy, struct refuses text and None.
        struct.pack_into(f"{len(values)}d", floats.data, 0, *values)
    except (struct.error, OverflowError):
        place = next(place for place, value in enumerate(values) if not _is_number(value))
        raise InputTypeError(
            f"edge {edge_at(place)!r} has weight {values[place]!r}, which is not a real number; "
            "convert it, or pass weight=None to ignore weights"
        ) from None
    return floats


def _is_number(value: object) -> bool:
    try:
        struct.pack("d", value)
    except (struct.error, OverflowError):
        return False
    return True


def check_weights(weights: Array, edge_at: EdgeAt) -> None:
    if len(weights) and not (weights.min() >= 0 and weights.max() < np.inf):
        place = int(np.argmin((weights >= 0) & (weights < np.inf)))
        raise InputError(
            f"edge {edge_at(place)!r} has weight {weights[place]:g}; weights must be finite and "
            "not negative: mend it, or pass weight=None to ignore weights"
        )
