"""The data of GEXF's nodes and edges: declared attributes, and viz elements."""

from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

from ...errors import InputError
from .. import xml
from ..network import Record
from ..records import unused
from ..source import quoted


class Columns:
    """The attributes declared for nodes, or for edges."""

    def __init__(self, weighted: bool = False) -> None:
        # Gephi's weight over time is a column with this id, whatever its title.
        self.built_in = {"weight": ("weight", "double")} if weighted else {}
        self.columns: dict[Any, tuple[str, str]] = {}
        self.defaults: list[tuple[str, str, list[str], int]] = []
        self.default_text: list[str] = []

    def declare(self, data: Record, line: int) -> None:
        id_, kind = data.get("id", ""), data.get("type", "string").lower()
        title = id_ if id_ in self.built_in else data.get("title") or id_
        title = unused(title, [taken for taken, _ in self.columns.values()])
        self.columns[id_], self.default_text = (title, kind), []
        self.defaults.append((title, kind, self.default_text, line))

    def store(self, record: Record, data: Record, where: xml.Element) -> None:
        id_: Any = data.get("for") or data.get("id")
        if not (column := self.columns.get(id_) or self.built_in.get(id_)):
            raise InputError(f"line {where.sourceline}: no attribute has the id {quoted(id_)}")
        title, kind = column
        if (value := xml.typed(data.get("value"), kind, title, where)) is not None:
            record[title] = value

    def add_defaults(self, records: Iterable[Record]) -> None:
        for title, kind, text, line in self.defaults:
            value = xml.typed("".join(text) or None, kind, title, SimpleNamespace(sourceline=line))
            for record in () if value is None else records:
                record.setdefault(title, value)


def _colour(data: Record) -> Record:
    colour: Record
    if "hex" in data:
        colour = dict(zip("rgb", bytes.fromhex(data["hex"].removeprefix("#")[:6]), strict=True))
    else:
        colour = {channel: int(float(data[channel])) for channel in "rgb"}
    colour["a"] = float(data.get("a", 1))
    return colour


VIZ: dict[str, Callable[[Record], Any]] = {
    "color": _colour,
    "position": lambda data: {axis: float(data.get(axis, 0)) for axis in "xyz"},
    "size": lambda data: float(data["value"]),
    "thickness": lambda data: float(data["value"]),
    "shape": lambda data: data.get("uri") or data["value"],
}


def add_viz(record: Record, name: str, data: Record, where: xml.Element) -> None:
    try:
        _container(record, "viz", dict)[name] = VIZ[name](data)
    except (KeyError, ValueError, OverflowError):
        raise InputError(
            f"line {where.sourceline}: viz:{name} has a missing or malformed value"
        ) from None


def append(record: Record, key: str, value: Any) -> None:
    _container(record, key, list).append(value)


def _container(record: Record, key: str, kind: type) -> Any:
    """The dict or list under `key`. A column of that title moves aside."""
    if not isinstance(record.setdefault(key, kind()), kind):
        record[unused(key, record)], record[key] = record[key], kind()
    return record[key]
