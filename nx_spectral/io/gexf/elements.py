"""The XML of GEXF's nodes or edges: their declarations, values, structure and looks."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any

from ...graph.groups import is_blank
from ..columns import Column, distinct_names, escape, values_of, xml_attributes
from ..export import Columns, Records
from ..looks import PARTS, Look, leftover

NODE_SHAPES = ("disc", "square", "triangle", "diamond")
# Titles that NetworkX's reader would write over or choke on.
TAKEN_TITLES = {
    "node": ("label", "viz", "self", "node_for_adding"),
    "edge": ("label", "viz", "self", "key", "u_for_edge", "v_for_edge"),
}
# Ids that Gephi keeps for itself. It puts all ids in lower case.
TAKEN_IDS = {
    "node": ("", "id", "label", "timeset"),
    "edge": ("", "id", "label", "timeset", "weight"),
}
# Gephi Lite writes over columns with these ids. With a capital it does not, and Gephi drops that.
GRAPHOLOGY_NAMES = {"weight", "kind", "color", "size", "x", "y", "z", "shape", "thickness"}


class Elements:
    """`weight` is the attribute that the edges carry as their weight."""

    def __init__(
        self, owner: str, columns: Columns, records: Iterable[Records], structure: Any, weight: Any
    ) -> None:
        self.owner, self.columns = owner, columns
        self.declared = structure[f"{owner}_columns"]
        self.fields = {f: key for f, key in structure[f"{owner}_fields"].items() if key in columns}
        self.in_moments = structure["graph"].get("timerepresentation") == "timestamp"
        self.changing = {key for key, said in self.declared.items() if said["dynamic"]}
        if "viz" in columns or "timeline" in self.fields:
            self._look_inside(records)
        for key, said in self.declared.items():
            columns[key].declared = said["type"]
        carried = {*self.fields.values(), weight} - (self.changing & {weight})
        if "label" in columns and columns["label"].kinds == {"string"}:
            carried.add("label")
        keys = [key for key, column in columns.items() if column.kinds or column.declared]
        self.weight, self.keys = weight, [key for key in keys if key not in carried]

    def _look_inside(self, batches: Iterable[Records]) -> None:
        self.columns["viz"] = Column()
        for records in batches:
            self.columns["viz"].observe(
                [leftover(viz, PARTS[self.owner]) for viz in values_of(records, "viz")]
            )
            for record in records:
                for key, changes in self._timeline(record).items():
                    self.changing.add(key)
                    self.columns[key].observe(values_of(changes, "value"))

    def _timeline(self, record: Mapping[Any, Any]) -> dict[Hashable, Any]:
        """The changes of each attribute that still has the value in which they end."""
        timeline = record.get(self.fields["timeline"], {}) if "timeline" in self.fields else {}
        return {key: past for key, past in timeline.items() if past[-1]["value"] == record.get(key)}

    def declare(self, taken_titles: Sequence[str] = ()) -> str:
        """Ids are like titles, since Gephi heads the columns of its spreadsheets with them."""
        titles = distinct_names(self.keys, (*TAKEN_TITLES[self.owner], *taken_titles))
        ids = distinct_names(titles, TAKEN_IDS[self.owner], str.lower)
        self.tags, lines = {}, {False: "", True: ""}
        for key, title, id_ in zip(self.keys, map(escape, titles), map(escape, ids), strict=True):
            id_ = id_.capitalize() if id_ in GRAPHOLOGY_NAMES else id_
            id_, said = "weight" if key == self.weight else id_, self.declared.get(key, {})
            type_ = self.columns[key].type
            inside = "".join(
                f"<{name}>{escape(said[name])}</{name}>"
                for name in ("default", "options")
                if name in said and type_ == said["type"]
            )
            type_ = type_.replace("anyuri", "anyURI")
            start = f'<attribute id="{id_}" title="{title}" type="{type_}"'
            lines[key in self.changing] += (
                f"{start}>{inside}</attribute>\n" if inside else f"{start}/>\n"
            )
            self.tags[key] = f'<attvalue for="{id_}" value="'
        modes = {False: "", True: ' mode="dynamic"'}
        return "".join(
            f'<attributes class="{self.owner}"{modes[changing]}>\n{text}</attributes>\n'
            for changing, text in lines.items()
            if text
        )

    def parts(self, records: Records) -> tuple[list[str], list[str]]:
        """Each record's XML attributes, and the elements within it but for its look."""
        heads, plain = [""] * len(records), records
        tags = {key: tag for key, tag in self.tags.items() if key != self.weight}
        if "viz" in tags:
            plain = [one | {"viz": leftover(one.get("viz"), PARTS[self.owner])} for one in plain]
        if "timeline" in self.fields:
            plain = [one | dict.fromkeys(self._timeline(one)) for one in plain]
        cells = self.columns.cells(plain, tags, '"/>')
        if "timeline" in self.fields:
            cells = map(str.__add__, cells, map(self._changes, records), strict=True)
        bodies = [row and f"<attvalues>{row}</attvalues>" for row in cells]
        for field, key in (
            self.fields | ({"label": "label"} if "label" in self.columns else {})
        ).items():
            for at, value in enumerate(values_of(records, key) if field != "timeline" else ()):
                if field in ("spells", "parents"):
                    items = "".join(map(self._spell if field == "spells" else _parent, value or ()))
                    bodies[at] += items and f"<{field}>{items}</{field}>"
                elif not is_blank(value):
                    heads[at] += xml_attributes({field: value})
        return heads, bodies

    def _changes(self, record: Mapping[Any, Any]) -> str:
        """An edge's own `weight` holds a value without a time."""
        return "".join(
            f'{self.tags[key]}{text}"{xml_attributes(change | {"value": None})}/>'
            for key, changes in self._timeline(record).items()
            for change, text in zip(
                changes, self.columns[key].texts(values_of(changes, "value")), strict=True
            )
            if text is not None and (key != self.weight or len(change) > 1)
        )

    def lasting_weight(self, record: Mapping[Any, Any], weight: Any) -> Any:
        changes = self._timeline(record).get(self.weight)
        return next((one["value"] for one in changes if len(one) == 1), None) if changes else weight

    def _spell(self, spell: tuple[Any, Any]) -> str:
        start, end = spell
        is_moment = self.in_moments and start == end
        times = {"timestamp": start} if is_moment else {"start": start, "end": end}
        return f"<spell{xml_attributes(times)}/>"


def _parent(id_: Any) -> str:
    return f"<parent{xml_attributes({'for': id_})}/>"


def _colour(colour: Look) -> str:
    """Readers differ on hex."""
    opacity = f' a="{colour["a"]}"' if colour["a"] < 1 else ""
    return f'r="{colour["r"]}" g="{colour["g"]}" b="{colour["b"]}"{opacity}'


def _node_shape(shape: str) -> str:
    return f'value="{shape}"' if shape in NODE_SHAPES else f'value="image" uri="{escape(shape)}"'


EDGE_VIZ = {
    "color": _colour,
    "position": lambda at: f'x="{at["x"]}" y="{at["y"]}" z="{at["z"]}"',
    **dict.fromkeys(("size", "thickness", "shape"), 'value="{}"'.format),
}
NODE_VIZ = EDGE_VIZ | {"shape": _node_shape}


def viz_elements(looks: Mapping[str, list[Any]], spellings: Mapping[str, Any]) -> Iterable[str]:
    """For each record, given the values of each part. One that many share is spelt once."""
    columns = []
    for part, values in looks.items():
        distinct = {id(value): value for value in values if value is not None}
        spelt = {at: f"<viz:{part} {spellings[part](value)}/>" for at, value in distinct.items()}
        columns.append(map(spelt.get, map(id, values), repeat("")))
    return map("".join, zip(*columns, strict=True))
