"""The names of columns and attributes: finding them, keeping them apart, and quoting them."""

import re
from collections.abc import Collection, Container, Iterable

from ..errors import InputError
from .source import Source

# "value" is what GML and igraph call a weight, and "Edge Weight" is NodeXL's.
WEIGHT_NAMES = ("weight", "value", "weights", "edgeweight")


def plain(name: object) -> str:
    """Without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", str(name).casefold())


def find_name(names: Collection[str], wanted: object, option: str) -> str:
    """The name that an option asks for, in any letter case."""
    if str(wanted) in names:
        return str(wanted)
    found = [name for name in names if name.casefold() == str(wanted).strip().casefold()]
    if len(found) != 1:
        known = some(names, 10) or "none"
        raise InputError(f"{wanted!r} is not one of the names ({known})", f"change {{{option}=}}")
    return found[0]


def weight_name(
    names: Collection[str], file: Source, usual: Iterable[str] = WEIGHT_NAMES
) -> str | None:
    if file.weight is False:
        return None
    if file.names_weight:
        return find_name(names, file.weight, "weight")
    exact_first = sorted(names, key=lambda name: name != plain(name))
    return next((name for wanted in usual for name in exact_first if plain(name) == wanted), None)


def set_aside(names: Collection[str], weight: str | None) -> dict[str, str]:
    """New names for attributes that would be taken for the weight, though they are not."""
    clashes = ("weight",) if weight else ("weight", "Weight", "WEIGHT")
    return {name: unused(name, names) for name in clashes if name in names and name != weight}


def unused(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name


def quoted(value: object) -> str:
    """A value from the file, short enough for a message."""
    text = repr(value)
    return text if len(text) <= 50 else f"{text[:45]}...{text[-1]}"


def some(values: Iterable[object], most: int = 5) -> str:
    values = list(values)
    return ", ".join(map(quoted, values[:most])) + (", ..." if len(values) > most else "")


def bad_weight(value: object, place: str) -> InputError:
    return InputError(
        f"the weight {quoted(value)} is not a finite number",
        "mend it, say with {weight=} where the weights are, or read none with {weight=False}",
        place=place,
    )
