"""Attributes as typed columns of text, for the formats that declare a type for each."""

import datetime
import json
import math
import re
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence, Set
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
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {c: f"&#{ord(c)};" for c in "\t\n\r"}
)
# For each of GEXF's types, the kinds of value that it holds, and the bits of its integers.
_WHOLE = {"byte": 7, "short": 15, "integer": 31, "long": 63, "biginteger": math.inf}
_TYPES = {
    **{name: ({"integer"}, bits) for name, bits in _WHOLE.items()},
    **dict.fromkeys(("float", "double", "bigdecimal"), ({"integer", "double"}, 53)),
    **dict.fromkeys(("string", "char", "anyuri"), ({"string"}, 0)),
    "boolean": ({"boolean"}, 0),
}
# The spelling that Python, Java and JavaScript all read.
_SPECIAL_FLOATS = {"inf": "Infinity", "-inf": "-Infinity", "nan": None}


def escape(text: str) -> str:
    """Text for XML."""
    return legal(text).translate(_ENTITIES) if _SPECIAL.search(text) else text


def legal(text: str) -> str:
    """With each character that XML forbids spelt out, as in ``\\x01``."""
    return _ILLEGAL.sub(lambda match: ascii(match[0])[1:-1], text)


def as_text(value: Any) -> str:
    """Dates in ISO form, containers as JSON, and anything else as it prints."""
    if isinstance(value, Mapping | Set | list | tuple | np.ndarray):
        return json.dumps(_plain(value), ensure_ascii=False)
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)


def xml_attributes(values: Mapping[str, Any]) -> str:
    return "".join(
        f' {name}="{escape(as_text(value))}"' for name, value in values.items() if value is not None
    )


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.number | np.bool_):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Set | list | tuple):
        return list(map(_plain, sorted(value, key=repr) if isinstance(value, Set) else value))
    return value if value is None or isinstance(value, str | int | float) else as_text(value)


def distinct_names(
    things: Sequence[Any], taken: Iterable[str] = (), fold: Callable[[str], str] = str
) -> list[str]:
    """Each thing's legal text, with ``_`` added to those that `fold` makes repeats.

    Strings have first claim.
    """
    names = [legal(str(thing)) for thing in things]
    used, folded = set(taken), set(map(fold, names))
    if len(folded - used) < len(names):
        claimed = used | folded
        for place in sorted(range(len(names)), key=lambda place: things[place] != names[place]):
            name, copy = names[place], 1
            while fold(names[place]) in (claimed if copy > 1 else used):
                names[place] = f"{name}_{copy if copy > 1 else ''}"
                copy += 1
            used.add(fold(names[place]))
            claimed.add(fold(names[place]))
    return names


@dataclass
class Column:
    """One attribute, whose type follows from all the values that it has been shown."""

    # The type that it had in a file, which it keeps while its values fit.
    declared: str = ""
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
        """The first of GEXF's types that holds the values."""
        return next(
            filter(self._fits, (self.declared, "integer", "long", "double", "boolean")), "string"
        )

    def _fits(self, type_: str) -> bool:
        if type_.startswith("list"):
            return self.kinds <= {"list"} and type_[4:] in _TYPES.keys() - {"anyuri"}
        kinds, bits = _TYPES.get(type_, (None, 0))
        return (
            kinds is not None and self.kinds <= kinds and self.largest_integer.bit_length() <= bits
        )

    def texts(self, values: Sequence[Any]) -> list[str | None]:
        """The values as escaped text; None for the missing."""
        classes, type_ = set(map(type, values)), self.type
        if classes == {int}:
            return list(map(str, values))
        if classes == {float}:
            texts = list(map(repr, values))
            return list(map(_SPECIAL_FLOATS.get, texts, texts, strict=True))
        spell = _list_text if type_.startswith("list") else as_text if type_ == "string" else _text
        return [None if is_blank(value) else escape(spell(value)) for value in values]


def _kind(cls: type) -> str:
    if issubclass(cls, bool | np.bool_):
        return "boolean"
    if issubclass(cls, np.timedelta64) or not issubclass(cls, Real | Decimal):
        return "list" if cls is list else "string"
    return "integer" if issubclass(cls, Integral) else "double"


def _text(value: Any) -> str:
    match _kind(type(value)):
        case "boolean":
            return "true" if value else "false"
        case "integer":
            return str(int(value))
        case "double":
            return _SPECIAL_FLOATS.get(text := repr(float(value)), text) or "NaN"
    return as_text(value)


def _list_text(items: list[Any]) -> str:
    def spelt(item: Any) -> str:
        if not isinstance(item, str) or (item.isalnum() and item != "null"):
            return "null" if item is None else _text(item)
        return '"{}"'.format(item.replace("\\", "\\\\").replace('"', '\\"'))

    return f"[{', '.join(map(spelt, items))}]"


def keys_of(records: Iterable[Mapping[Any, Any]]) -> Collection[Any]:
    """Every key, in the order of first use."""
    return dict.fromkeys(chain.from_iterable(records))


def values_of(records: Iterable[Mapping[Any, Any]], key: Hashable) -> list[Any]:
    return [record.get(key) for record in records]
