"""Write GEXF 1.3, a batch of nodes or edges at a time."""

import io
import os
from collections.abc import Iterator, Mapping
from functools import partial
from typing import IO, Any

import networkx as nx
import numpy as np

from ...api.matrices import as_networkx
from ...errors import InputTypeError
from ...graph.from_networkx import edge_batches
from ...graph.prepared import GraphLike, convert
from ...graph.weights import Weight, as_floats, check_weight_key, check_weights
from ...options import generator
from ...runtime.arrays import Array
from ...viz import placement, style
from ..columns import as_text, distinct_names, escape, values_of
from ..files import FilePath, replacing
from . import viz as gexf_viz
from .attributes import AttributeTable, Records

# Long enough to hide Python's overhead, short enough to stay in the cache.
BATCH = 2000
# Gephi scales positions and sizes together, and this suits the sizes that we give.
REACH = 1000

HEADER = """<?xml version="1.0" encoding="UTF-8"?>
<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz" version="1.3">
<meta><creator>nx_spectral</creator>{description}</meta>
<graph defaultedgetype="{direction}">
"""
# NetworkX's reader passes columns as keywords, and fills `label` and `viz` itself.
RESERVED_FOR_NODES = ("label", "viz", "self", "node_for_adding")
RESERVED_FOR_EDGES = ("label", "self", "key", "u_for_edge", "v_for_edge")


def write_gexf(
    G: GraphLike,
    path: FilePath | IO[Any],
    *,
    groups: Any = None,
    layout: bool = True,
    restyle: bool = False,
    weight: Weight = "weight",
) -> None:
    """Write `G` and all its attributes for Gephi, coloured by group and sized by degree.

    An old file is replaced only once the new one is whole.

    Parameters
    ----------
    path : path or file object
        A name that ends in .gz, .bz2 or .xz is compressed.
    groups : as in `cut_scores`, optional
        What decides the colours; by default the attribute ``spectral_cluster``.
    layout : bool
        Whether a graph with groups but no positions gets those of `layout`.
    restyle : bool
        Whether our colours and sizes replace those in the nodes' own ``viz`` attribute.
    weight : key, function of ``(u, v, data)``, or None
        What Gephi gets as the edges' weight.

    Examples
    --------
    >>> import io
    >>> G = nx.karate_club_graph()
    >>> groups = nxs.partition(G, 2)
    >>> nxs.write_gexf(G, file := io.BytesIO())
    >>> nx.read_gexf(io.BytesIO(file.getvalue())).nodes["0"]["club"]
    'Mr. Hi'
    """
    if not (isinstance(path, str | os.PathLike) or hasattr(path, "write")):
        raise InputTypeError(f"path must be a file's name or an open file, not {path!r}")
    document = _Document(as_networkx(G), groups, restyle, weight)
    document.find_positions(layout)
    if isinstance(path, str | os.PathLike):
        with replacing(path) as file:
            file.writelines(part.encode() for part in document)
    else:
        is_text = isinstance(path, io.TextIOBase) or hasattr(path, "encoding")
        for part in document:
            path.write(part if is_text else part.encode())


class _Document:
    """Reads the graph once to type its columns, and again as it is iterated for its text."""

    def __init__(self, G: nx.Graph, groups: Any, restyle: bool, weight: Weight) -> None:
        self.G, self.weight = G, weight
        self.nodes = list(G)
        self.groups = style.group_numbers(G, self.nodes, groups)
        self.records = list(map(G._node.__getitem__, self.nodes))
        # The viz elements in which ours come before the nodes' own.
        self.ours_first = {"color", "size"} if restyle else set()
        if not (restyle or gexf_viz.has_own_colours(self.records)):
            self.ours_first.add("color")
        self.ids = np.array(distinct_names(self.nodes), object)
        self.node_table = AttributeTable("node", gexf_viz.NODE_ELEMENTS, RESERVED_FOR_NODES)
        for start in range(0, len(G), BATCH):
            self.node_table.observe(self.records[start : start + BATCH])
        reserved = (
            RESERVED_FOR_EDGES if weight in (None, "weight") else (*RESERVED_FOR_EDGES, "weight")
        )
        self.edge_table = AttributeTable("edge", gexf_viz.EDGE_ELEMENTS, reserved)
        self.degree = self._survey_edges()
        self.positions: Array | None = None
        for table in self.node_table, self.edge_table:
            if "label" in table.columns and table.columns["label"].kinds == {"string"}:
                table.leave_out("label")

    def find_positions(self, may_lay_out: bool) -> None:
        """From ``pos`` attributes, or else from the layout if no node has a viz position."""
        points = placement.own_positions(self.G, self.nodes)
        if points is None and may_lay_out and self.groups is not None:
            own = values_of(self.records, "viz")
            if not any(isinstance(viz, Mapping) and "position" in viz for viz in own):
                points = placement.place(convert(self.G, self.weight), self.groups, generator(0))
        if points is not None:
            self.positions = (REACH * placement.fitted(points)).round(3)

    def _survey_edges(self) -> Array:
        """Type the edges' columns, check their weights, and return the weighted degrees."""
        degree, any_edges = np.zeros(len(self.nodes)), False
        for sources, targets, records in self._edge_batches():
            self.edge_table.observe(records)
            any_edges = True

            edge_at = partial(self._edge, sources, targets)
            weights = as_floats(self._weights(sources, targets, records, 1.0), edge_at)
            check_weights(weights, edge_at)
            np.add.at(degree, sources, weights)
            np.add.at(degree, targets, weights * (sources != targets))
        if any_edges and self.weight is not None and not callable(self.weight):
            check_weight_key(self.weight, self.edge_table.columns)
        if self.weight == "weight":
            self.edge_table.leave_out("weight")
        return degree

    def _edge(self, sources: Array, targets: Array, place: int) -> tuple[Any, Any]:
        return self.nodes[sources[place]], self.nodes[targets[place]]

    def _edge_batches(self) -> Iterator[tuple[Array, Array, Records]]:
        for sources, targets, records in edge_batches(self.G, BATCH):
            if self.G.is_multigraph():
                copies = list(map(len, records))
                sources, targets = sources.repeat(copies), targets.repeat(copies)
                # NetworkX's reader restores keys from this column, and numbers the others itself.
                records = [
                    data if type(key) is int and key == place else data | {"networkx_key": key}
                    for parallel in records
                    for place, (key, data) in enumerate(parallel.items())
                ]
            yield sources, targets, records

    def _weights(
        self, sources: Array, targets: Array, records: Records, missing: float | None
    ) -> list[Any]:
        if callable(self.weight):
            return [
                self.weight(*self._edge(sources, targets, place), record)
                for place, record in enumerate(records)
            ]
        if self.weight is None or not any(records):
            return [missing] * len(records)
        return [record.get(self.weight, missing) for record in records]

    def __iter__(self) -> Iterator[str]:
        description = f"<description>{escape(as_text(self.G.graph))}</description>"
        yield HEADER.format(
            description=description if self.G.graph else "",
            direction="directed" if self.G.is_directed() else "undirected",
        )
        yield self.node_table.declaration() + self.edge_table.declaration() + "<nodes>\n"
        yield from self._node_lines()
        yield "</nodes>\n<edges>\n"
        yield from self._edge_lines()
        yield "</edges>\n</graph>\n</gexf>\n"

    def _node_lines(self) -> Iterator[str]:
        table, looks = self.node_table, self._looks()
        for start in range(0, len(self.nodes), BATCH):
            rows = slice(start, start + BATCH)
            nodes, records = self.nodes[rows], self.records[rows]
            ours = list(zip(*(column[rows] for column in looks.values()), strict=True))
            if "viz" in table.columns:
                named = (dict(zip(looks, look, strict=True)) for look in ours)
                ours = list(map(self._with_own_viz, nodes, records, named))
            labels = [
                escape(str(node)) if label is None else label
                for node, label in zip(nodes, table.labels(records), strict=True)
            ]
            parts = zip(self.ids[rows], labels, table.attvalues(records), ours, strict=True)
            yield "".join(
                f'<node id="{id_}" label="{label}">{values}{"".join(viz)}</node>\n'
                for id_, label, values, viz in parts
            )

    def _looks(self) -> dict[str, list[str]]:
        """For each kind of viz element that we supply, each node's."""
        sizes = style.node_sizes(self.degree).round(2)
        distinct, which = np.unique(sizes, return_inverse=True)
        looks = {"size": _pick(map(gexf_viz.NODE_ELEMENTS["size"], distinct), which)}
        if (groups := self.groups) is not None:
            looks["color"] = _pick(map(gexf_viz.colour, style.colours(groups)), groups)
        if self.positions is not None:
            looks["position"] = list(map(gexf_viz.position, self.positions.tolist()))
        return looks

    def _with_own_viz(self, node: Any, record: Any, ours: dict[str, str]) -> Any:
        own = gexf_viz.own_elements(record.get("viz"), gexf_viz.NODE_ELEMENTS, node)
        kept = {name: ours[name] for name in ours if name in self.ours_first}
        return (ours | own | kept).values()

    def _edge_lines(self) -> Iterator[str]:
        table = self.edge_table
        for sources, targets, records in self._edge_batches():
            weights = self._weights(sources, targets, records, None)
            extras = [
                "" if weight is None else f' weight="{float(weight)!r}"' for weight in weights
            ]
            if "label" in table.columns:
                labels = (
                    "" if text is None else f' label="{text}"' for text in table.labels(records)
                )
                extras = list(map(str.__add__, extras, labels))
            bodies = table.attvalues(records)
            if "viz" in table.columns:
                bodies = [
                    body
                    + "".join(
                        gexf_viz.own_elements(
                            record.get("viz"), table.elements, self._edge(sources, targets, place)
                        ).values()
                    )
                    for place, (record, body) in enumerate(zip(records, bodies, strict=True))
                ]
            ends = self.ids[sources].tolist(), self.ids[targets].tolist()
            yield "".join([
                f'<edge source="{u}" target="{v}"{extra}>{body}</edge>\n' if body
                else f'<edge source="{u}" target="{v}"{extra}/>\n'
                for u, v, extra, body in zip(*ends, extras, bodies, strict=True)
            ])  # fmt: skip


def _pick(choices: Iterator[str], which: Array) -> list[str]:
    return list(np.array(list(choices), object)[which])
