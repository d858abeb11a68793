"""Read GEXF of any version, flattening time and hierarchy.

Expat hands over each element's attributes as a dict, which is quicker than walking lxml's tree.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from xml.parsers import expat

from ...errors import InputError
from .. import xml
from ..network import Network, Record
from ..records import Records, settle_direction
from ..source import DEEPEST_NESTING, Source
from .data import VIZ, Columns, add_viz, append

# Gephi's first versions wrote "dir".
DIRECTED = ("directed", "dir")


def read_gexf(file: Source) -> Network:
    with xml.syntax_errors():
        xml.check_start(file, "gexf")
    reader = _Reader()
    try:
        reader.parser.Parse(file.text() if file.encoding else file.data, True)
    except InputError:
        raise
    except (expat.ExpatError, ValueError) as error:
        raise xml.malformed(reader.sourceline, str(error).partition(": line")[0]) from None
    finally:
        del reader.parser  # its handlers refer back to the reader
    if reader.default_type is None:
        raise InputError("the file has no <graph>")
    found = reader.found
    reader.columns["node"].add_defaults(found.nodes.values())
    reader.columns["edge"].add_defaults(found.edges)
    arrow = {kind: kind.lower() in DIRECTED for kind in {*reader.types, reader.default_type}}
    arrows = list(map(arrow.__getitem__, reader.types))
    directed = settle_direction(arrows, found.edges, arrow[reader.default_type])
    network = found.network(file, reader.edge_lines.__getitem__, directed, ["weight"])
    network.graph_data = _graph_data(*("".join(reader.texts[key]) for key in reader.texts))
    return network


def _graph_data(creator: str, description: str) -> Record:
    if creator == "nx_spectral":
        with suppress(ValueError, RecursionError):
            if isinstance(data := json.loads(description), dict):
                return data
    return {"description": description} if description else {}


class _Reader:
    def __init__(self) -> None:
        self.found = Records()
        self.columns = {"node": Columns(), "edge": Columns(weighted=True)}
        self.declaring = self.columns["node"]
        self.default_type: str | None = None
        self.types: list[str] = []
        self.edge_lines: list[int] = []
        self.texts: dict[str, list[str]] = {"creator": [], "description": []}
        # For each open element, the node or edge that it is in: its data, columns and node's id.
        self.owners: list[tuple[Record, Columns, str | None]] = [({}, Columns(), None)]
        self.handlers: dict[str, Callable[[Record], object]] = {
            "node": self._node,
            "attvalue": self._attvalue,
            **{name: partial(self._viz, name) for name in VIZ},
        }
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end

    @property
    def sourceline(self) -> int:
        return self.parser.CurrentLineNumber

    def _start(self, tag: str, data: Record) -> None:
        if len(owners := self.owners) > DEEPEST_NESTING:
            raise xml.malformed(self.sourceline, xml.TOO_DEEP)
        name = tag.rpartition(":")[2] if ":" in tag else tag
        if name == "edge":
            source, target = data.pop("source", None), data.pop("target", None)
            self.types.append(data.pop("type", self.default_type or ""))
            self.edge_lines.append(self.parser.CurrentLineNumber)
            self.found.add_edge(source, target, data)
            owners.append((data, self.columns["edge"], None))
            return
        owners.append(owners[-1])
        if handler := self.handlers.get(name):
            handler(data)
        elif name != "attvalues":
            self._rare(name, data)

    def _end(self, tag: str) -> None:
        self.owners.pop()
        if tag.endswith(("default", "creator", "description")):
            self.parser.CharacterDataHandler = None

    def _node(self, data: Record) -> None:
        id_, parent = data.pop("id", None), self.owners[-1][2]
        if parent is not None:
            data["pid"] = parent
        self.found.add_node(id_, data, self.sourceline)
        self.owners[-1] = data, self.columns["node"], id_

    def _attvalue(self, data: Record) -> None:
        record, columns, _ = self.owners[-1]
        columns.store(record, data, self)

    def _viz(self, name: str, data: Record) -> None:
        add_viz(self.owners[-1][0], name, data, self)

    def _rare(self, name: str, data: Record) -> None:
        record = self.owners[-1][0]
        if name == "graph":
            if self.default_type is not None:
                raise InputError(f"line {self.sourceline}: the file has more than one graph")
            self.default_type = data.get("defaultedgetype", "undirected")
        elif name == "attributes":
            self.declaring = self.columns.get(data.get("class", "node")) or Columns()
        elif name == "attribute":
            self.declaring.declare(data, self.sourceline)
        elif name == "default":
            self.parser.CharacterDataHandler = self.declaring.default_text.append
        elif name in self.texts:
            self.parser.CharacterDataHandler = self.texts[name].append
        elif name == "parent":
            append(record, "parents", data.get("for"))
        elif name in ("spell", "slice"):
            append(record, "spells", (data.get("start"), data.get("end")))
