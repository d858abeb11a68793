"""Checks of the options that several functions share."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np

from .errors import InputError, InputTypeError

Seed = int | np.random.Generator | np.random.RandomState | None


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name}={value!r} is unknown; use one of {', '.join(map(repr, choices))}")


def check_count(name: str, value: Any, most: float = math.inf, limit: str = "") -> int:
    """Return `value` as an int from 1 to `most`; `limit` says in words what `most` is."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputTypeError(f"{name} must be a whole number, not {value!r}")
    if int(value) < 1:
        raise InputError(f"{name} must be at least 1, not {value}")
    if int(value) > most:
        raise InputError(f"{name}={value} is more than {limit} ({most}); ask for fewer")
    return int(value)


def check_amount(name: str, value: Any, *, allow_zero: bool = False) -> float:
    """Return `value` as a finite float above zero."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputTypeError(f"{name} must be a number, not {value!r}")
    amount = float(value)
    if not (0 < amount < math.inf or (allow_zero and amount == 0)):
        least = "zero or more" if allow_zero else "above zero"
        raise InputError(f"{name} must be finite and {least}, not {value}")
    return amount


def integer_seed(seed: Seed) -> int:
    """A seed that other libraries accept."""
    return int(generator(seed).integers(2**31))


def generator(seed: Seed) -> np.random.Generator:
    """A generator of our own, which can spawn others."""
    if isinstance(seed, np.random.Generator | np.random.RandomState):
        seed = int.from_bytes(seed.bytes(8))
    try:
        return np.random.default_rng(seed)
    except TypeError, ValueError:
        raise InputTypeError(
            f"seed must be a whole number from 0, a NumPy generator or None, not {seed!r}"
        ) from None
