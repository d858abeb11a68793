"""What the writers of GEXF and GraphML share: a graph's ids, columns, looks and edges."""

import io
import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import repeat
from typing import IO, Any

import networkx as nx
import numpy as np

from ..errors import InputTypeError, InputWarning
from ..graph.from_networkx import edge_batches
from ..graph.prepared import convert
from ..graph.weights import Weight, as_floats, check_weight_key, check_weights
from ..options import generator
from ..runtime.arrays import Array
from ..runtime.collector import building_records
from ..viz import placement, style
from ..viz.grouping import Grouping, shown_grouping
from . import looks
from .columns import Column, distinct_names, escape, keys_of, values_of
from .files import FilePath, replacing
from .network import KEY
from .structure import structure_of

Records = Sequence[dict[Any, Any]]

# Long enough to hide Python's overhead, short enough to stay in the cache.
BATCH = 2000
# Gephi scales positions and sizes together, and this suits the sizes that we give.
REACH = 1000
# Gephi holds a weight in single precision.
LEAST_WEIGHT, MOST_WEIGHT = float(np.finfo("f4").smallest_subnormal), float(np.finfo("f4").max)


class Columns(dict[Hashable, Column]):
    """The attributes of the nodes or of the edges. Shown all records once, it can write them."""

    def __missing__(self, key: Hashable) -> Column:
        return self.setdefault(key, Column())

    def observe(self, records: Records) -> None:
        for key in keys_of(records):
            self[key].observe(values_of(records, key))

    def cells(self, records: Records, tags: Mapping[Hashable, str], end: str) -> Iterable[str]:
        """For each record, the values of the columns in `tags`, each between its tag and `end`."""
        columns = [
            ["" if text is None else f"{tags[key]}{text}{end}" for text in texts]
            for key in (keys_of(records) if tags else ())
            if key in tags and (texts := self[key].texts(values_of(records, key)))
        ]
        return map("".join, zip(*columns, strict=True)) if columns else [""] * len(records)


class Export:
    """A checked graph, with the look of each node. The options are those of `write_gexf`."""

    @building_records()
    def __init__(
        self,
        G: nx.Graph,
        groups: Any,
        layout: bool,
        restyle: bool,
        weight: Weight,
        separate_groups: bool = False,
    ) -> None:
        self.G, self.weight, self.nodes = G, weight, list(G)
        self.records = list(map(G._node.__getitem__, self.nodes))
        self.ids = np.array(list(map(escape, distinct_names(self.nodes))), object)
        self.structure, self.edge_columns = structure_of(G.graph), Columns()
        degree = self._survey_edges()
        self.own_looks = [
            looks.own_look(record["viz"], looks.PARTS["node"], node) if "viz" in record else {}
            for node, record in zip(self.nodes, self.records, strict=True)
        ]
        # For each part of a look, each node's value or None.
        self.looks = self._our_looks(
            shown_grouping(G, self.nodes, groups), degree, layout, separate_groups
        )
        self.keeps_own_colours = not restyle and looks.has_own_colours(self.own_looks)
        imposed = {"color", "size"} if restyle else set() if self.keeps_own_colours else {"color"}
        for part in looks.PARTS["node"] if any(self.own_looks) else ():
            if part not in imposed & self.looks.keys():
                ours = self.looks.get(part, repeat(None))
                self.looks[part] = list(map(dict.get, self.own_looks, repeat(part), ours))

    def _our_looks(
        self, groups: Grouping | None, degree: Array, may_lay_out: bool, separate_groups: bool
    ) -> dict[str, Any]:
        sizes = style.node_sizes(degree).round(2)
        points = placement.own_positions(self.G, self.nodes)
        if own := [
            list(look["position"].values()) for look in self.own_looks if "position" in look
        ]:
            # Pajek's lie between 0 and 1, where nodes of the usual size would hide each other.
            sizes *= min(np.ptp(own, axis=0).max() / REACH, 1) or 1
        elif points is None and may_lay_out and groups is not None:
            together = groups.numbers if separate_groups else None
            points = placement.place(convert(self.G, self.weight), together, generator(0))
        distinct, which = np.unique(sizes, return_inverse=True)
        parts: dict[str, Any] = {"size": distinct.astype(object)[which].tolist()}
        if groups is not None:
            palette = list(map(looks.colour, style.colours(groups.ids)))
            parts["color"] = list(map(palette.__getitem__, groups.numbers.tolist()))
        if points is not None:
            rows = (REACH * placement.fitted(points)).round(3).tolist()
            parts["position"] = [{"x": x, "y": y, "z": sum(z, 0.0)} for x, y, *z in rows]
        return parts

    def _survey_edges(self) -> Array:
        """Type the edges' columns, check their weights, and return the degrees."""
        degree, edges, misfits = np.zeros(len(self.nodes)), 0, 0
        for sources, targets, records in self.edges():
            self.edge_columns.observe(records)
            edge_at = partial(self.edge, sources, targets)
            weights = as_floats(self.weights(sources, targets, records, 1.0), edge_at)
            check_weights(weights, edge_at)
            np.add.at(degree, sources, weights)
            np.add.at(degree, targets, weights * (sources != targets))
            edges += len(weights)
            misfits += int(((weights < LEAST_WEIGHT) | (weights > MOST_WEIGHT)).sum())
        if edges and self.weight is not None and not callable(self.weight):
            check_weight_key(self.weight, self.edge_columns)
        if misfits:
            cause = (
                f"{misfits:,} weights are outside Gephi's range of {LEAST_WEIGHT:.0e} to "
                f"{MOST_WEIGHT:.0e}, so it will drop those edges or make them infinite"
            )
            advice = "rescale the weights, or leave them out with {weight=None}"
            InputWarning(cause, advice).issue()
        return degree

    def edge(self, sources: Array, targets: Array, place: int) -> tuple[Any, Any]:
        return self.nodes[sources[place]], self.nodes[targets[place]]

    def edges(self) -> Iterator[tuple[Array, Array, Records]]:
        """A batch at a time: the places of the ends, and the records."""
        id_key, ids = self.structure["edge_fields"].get("id"), set[str]()
        for sources, targets, records in edge_batches(self.G, BATCH):
            if self.G.is_multigraph():
                copies = list(map(len, records))
                sources, targets = sources.repeat(copies), targets.repeat(copies)
                # NetworkX's reader restores keys from this column, and numbers the others itself.
                records = [
                    data if type(key) is int and key == place else data | {KEY: key}
                    for parallel in records
                    for place, (key, data) in enumerate(parallel.items())
                ]
            for at, id_ in enumerate(values_of(records, id_key) if id_key else ()):
                if id_ is not None and (id_ := str(id_)) in ids:  # Gephi would drop the edge
                    records[at] = records[at] | {id_key: (id_ := f"{id_}_{len(ids)}")}
                ids.add(id_)
            yield sources, targets, records

    def weights(
        self, sources: Array, targets: Array, records: Records, missing: float | None
    ) -> list[Any]:
        if callable(weigh := self.weight):
            ends = map(partial(self.edge, sources, targets), range(len(records)))
            return [weigh(*edge, record) for edge, record in zip(ends, records, strict=True)]
        if self.weight is None or not any(records):
            return [missing] * len(records)
        return [record.get(self.weight, missing) for record in records]


def save(path: FilePath | IO[Any], parts: Iterable[str]) -> None:
    if isinstance(path, str | os.PathLike):
        with replacing(path) as file:
            file.writelines(part.encode() for part in parts)
    elif hasattr(path, "write"):
        is_text = isinstance(path, io.TextIOBase) or hasattr(path, "encoding")
        for part in parts:
            path.write(part if is_text else part.encode())
    else:
        raise InputTypeError(f"path must be a file's name or an open file, not {path!r}")
