"""Attributes as typed columns of text, for the formats that declare a type for each."""

import datetime
import json
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..graph.groups import is_blank

# What XML 1.0 cannot hold at all, and what it needs escaped inside an attribute.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SPECIAL = re.compile('[&<>"\x00-\x1f\ud800-\udfff\ufffe\uffff]')
_ENTITIES = str.maketrans(
    {
        "&": "&amp;",
        "<": "&lt;",
        ">": "&gt;",
        '"': "&quot;",
        "\t": "&#9;",
        "\n": "&#10;",
        "\r": "&#13;",
    }
)
# The spelling that Python, Java and JavaScript all read.
_SPECIAL_FLOATS = {"inf": "Infinity", "-inf": "-Infinity", "nan": None}


def escape(text: str) -> str:
    """Text for an XML attribute."""
    if not _SPECIAL.search(text):
        return text
    return legal(text).translate(_ENTITIES)


def legal(text: str) -> str:
    """With each character that XML forbids spelt out, as in ``\\x01``."""
    return _ILLEGAL.sub(lambda match: ascii(match[0])[1:-1], text)


def as_text(value: Any) -> str:
    """Dates in ISO form, containers as JSON, and anything else as it prints."""
    if isinstance(value, Mapping | Set | list | tuple | np.ndarray):
        return json.dumps(_plain(value), ensure_ascii=False)
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.number | np.bool_):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Set | list | tuple):
        return list(map(_plain, sorted(value, key=repr) if isinstance(value, Set) else value))
    return value if value is None or isinstance(value, str | int | float) else as_text(value)


def distinct_names(things: Sequence[Any], taken: Iterable[str] = ()) -> list[str]:
    """Each thing's escaped text, with ``_`` added to repeats. Strings have first claim."""
    names = [escape(str(thing)) for thing in things]
    used = set(taken)
    if len(set(names) - used) < len(names):
        claimed = used | set(names)
        for place in sorted(range(len(names)), key=lambda place: things[place] != names[place]):
            name, copy = names[place], 1
            while names[place] in (claimed if copy > 1 else used):
                names[place] = f"{name}_{copy if copy > 1 else ''}"
                copy += 1
            used.add(names[place])
            claimed.add(names[place])
    return names


@dataclass
class Column:
    """One attribute, whose type follows from all the values that it has been shown."""

    kinds: set[str] = field(default_factory=set)
    largest_integer: int = 0

    def observe(self, values: Sequence[Any]) -> None:
        classes = set(map(type, values))
        for cls in classes - {type(None)}:
            own: Sequence[Any] = (
                values if len(classes) == 1 else [value for value in values if type(value) is cls]
            )
            if not all(map(is_blank, own)):
                self.kinds.add(kind := _kind(cls))
                if kind == "integer":
                    self.largest_integer = max(self.largest_integer, int(max(own)), ~int(min(own)))

    @property
    def type(self) -> str:
        if self.kinds == {"integer"} and self.largest_integer < 2**63:
            return "integer" if self.largest_integer < 2**31 else "long"
        if self.kinds <= {"integer", "double"} and self.largest_integer <= 2**53:
            return "double"
        return "boolean" if self.kinds == {"boolean"} else "string"

    def texts(self, values: Sequence[Any]) -> list[str | None]:
        """The values as escaped text; None for the missing."""
        classes, kind = set(map(type, values)), self.type
        if classes == {int}:
            return list(map(str, values))
        if classes == {float}:
            texts = list(map(repr, values))
            return list(map(_SPECIAL_FLOATS.get, texts, texts))
        return [None if is_blank(value) else _SPELLINGS[kind](value) for value in values]


def _kind(cls: type) -> str:
    if issubclass(cls, bool | np.bool_):
        return "boolean"
    if issubclass(cls, np.timedelta64) or not issubclass(cls, Real | Decimal):
        return "string"
    return "integer" if issubclass(cls, Integral) else "double"


_SPELLINGS = {
    "boolean": lambda value: "true" if value else "false",
    "integer": lambda value: str(int(value)),
    "long": lambda value: str(int(value)),
    "double": lambda value: _SPECIAL_FLOATS.get(text := repr(float(value)), text),
    "string": lambda value: escape(as_text(value)),
}


def keys_of(records: Iterable[Mapping[Hashable, Any]]) -> Iterable[Hashable]:
    """Every key, in the order of first use."""
    return dict.fromkeys(chain.from_iterable(records))


def values_of(records: Iterable[Mapping[Hashable, Any]], key: Hashable) -> list[Any]:
    return [record.get(key) for record in records]
