"""The attributes of GEXF's nodes or edges: their declarations, and each one's values."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any

from ..columns import Column, distinct_names, keys_of, values_of
from .viz import Elements, leftover

Records = Sequence[dict[Hashable, Any]]

# graphology keeps its own data under these names. It names a column by its id unless that is a
# number, so an id in words keeps the user's column apart while other readers see its title.
GRAPHOLOGY_NAMES = {"label", "weight", "color", "size", "x", "y", "z", "shape", "thickness"}


class AttributeTable:
    """Shown all records once with `observe`, it can then write them."""

    def __init__(self, owner: str, elements: Elements, reserved: Collection[str]) -> None:
        """`reserved` are titles that NetworkX's reader would write over or choke on."""
        self.owner, self.elements, self.reserved = owner, elements, reserved
        self.columns: dict[Hashable, Column] = defaultdict(Column)

    def observe(self, records: Records) -> None:
        for key in keys_of(records):
            self.columns[key].observe(self._values(records, key))

    def _values(self, records: Records, key: Hashable) -> list[Any]:
        values = values_of(records, key)
        return [leftover(viz, self.elements) for viz in values] if key == "viz" else values

    def leave_out(self, key: Hashable) -> None:
        """Skip a column whose values the element itself carries."""
        if key in self.columns:
            self.columns[key].kinds.clear()

    @cached_property
    def _declared(self) -> list[tuple[Hashable, str, str]]:
        """The key, id and title of each column that has values."""
        keys = [key for key, column in self.columns.items() if column.kinds]
        titles = distinct_names(keys, self.reserved)
        return [
            (key, f"attr_{title}" if title in GRAPHOLOGY_NAMES else str(place), title)
            for place, (key, title) in enumerate(zip(keys, titles, strict=True))
        ]

    def declaration(self) -> str:
        lines = "".join(
            f'<attribute id="{id_}" title="{title}" type="{self.columns[key].type}"/>\n'
            for key, id_, title in self._declared
        )
        return lines and f'<attributes class="{self.owner}">\n{lines}</attributes>\n'

    def attvalues(self, records: Records) -> Iterable[str]:
        """Each record's `attvalues` element, or nothing."""
        cells, present = [], keys_of(records) if self._declared else ()
        for key, id_, _ in self._declared:
            if key in present:
                start = f'<attvalue for="{id_}" value="'
                texts = self.columns[key].texts(self._values(records, key))
                cells.append(["" if text is None else f'{start}{text}"/>' for text in texts])
        if not cells:
            return repeat("", len(records))
        return [
            row and f"<attvalues>{row}</attvalues>"
            for row in map("".join, zip(*cells, strict=True))
        ]

    def labels(self, records: Records) -> list[str | None]:
        if "label" not in self.columns:
            return [None] * len(records)
        return Column({"string"}).texts(values_of(records, "label"))
