"""`track`: follow groups through a sequence of graphs."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse
lazy import pandas as pd

from ..errors import InputError, InputTypeError
from ..graph.prepared import GraphLike, PreparedGraph
from ..graph.weights import Weight
from ..options import Seed
from ..runtime.arrays import Array
from .guidance import Guidance
from .lineage import Event, Lineage
from .partitioning import find_partition
from .printout import MOST_ROWS, Printable, Printout, counted
from .request import Request
from .result import Partition
from .scores import number_by_size
from .store import will_store
from .store_steps import Labels, store_steps

# More columns of sizes than this would not fit a terminal.
MOST_STEPS = 12


class Tracking(Printable):
    """Groups that were followed through a sequence of graphs.

    Attributes
    ----------
    steps : list
        The graphs' names: the keys of a dict, or else the numbers from 0.
    partitions : list of Partition
        One for each graph. Like any `Partition`, it numbers its own groups by size.
    labels : list of dict
        For each graph, each node's lasting group id, or None for a node in a fragment.
    """

    def __init__(
        self,
        steps: list[Hashable],
        partitions: list[Partition],
        labels: list[Labels],
        lineage: Lineage,
    ) -> None:
        self.steps, self.partitions, self.labels = steps, partitions, labels
        self._lineage = lineage

    @cached_property
    def events(self) -> pd.DataFrame:
        """A row for each "birth", "death", "split" and "merge".

        The columns are the ``step`` at which it is first seen, the ``event``, and the tuples
        ``from_ids``, ``to_ids``, ``from_sizes`` and ``to_sizes``, with the largest part first.
        """
        return pd.DataFrame(self._lineage.events, columns=Event._fields)

    @cached_property
    def sizes(self) -> pd.DataFrame:
        """The number of nodes that each lasting id (rows) has at each step (columns)."""
        steps = pd.Index(self.steps, name="step", tupleize_cols=False)
        return pd.DataFrame(self._sizes, columns=steps).rename_axis("group")

    @cached_property
    def _sizes(self) -> Array:
        ids = set().union(*self._lineage.sizes)
        table = np.zeros((len(ids), len(self.steps)), int)
        for step, sizes in enumerate(self._lineage.sizes):
            table[list(sizes), step] = list(sizes.values())
        return table

    def _printout(self) -> Printout:
        events, hidden = self._lineage.events, len(self.steps) - MOST_STEPS
        columns: dict[Any, Any] = {"group": range(len(self._sizes))}
        for step, sizes in zip(self.steps[:MOST_STEPS], self._sizes.T, strict=False):
            columns[f"{step} " if step == "group" else step] = sizes
        notes = [f"... and {counted(hidden, 'later step')}"] if hidden > 0 else []
        loose = [list(labels.values()).count(None) for labels in self.labels]
        if any(loose):
            notes.append(f"In fragments, and in no group: up to {counted(max(loose), 'node')}")
        notes += map(_in_words, events[:MOST_ROWS])
        if len(events) > MOST_ROWS:
            notes.append(f"... and {counted(len(events) - MOST_ROWS, 'later event')}")
        title = (
            f"{counted(len(self._sizes), 'group')} over {counted(len(self.steps), 'step')}, "
            f"with {counted(len(events), 'event')}"
        )
        return Printout(title, columns, notes, "more groups")

    def __repr__(self) -> str:
        return f"<Tracking of {len(self._sizes)} groups over {len(self.steps)} steps>"


def _in_words(event: Event) -> str:
    def listed(ids: Sequence[int], sizes: Sequence[int]) -> str:
        pairs = zip(ids, sizes, strict=True)
        return ", ".join(f"{id_} ({counted(size, 'node')})" for id_, size in pairs)

    sides = listed(event.from_ids, event.from_sizes), listed(event.to_ids, event.to_sizes)
    return f"At {event.step!r}: {event.event} of {' into '.join(filter(None, sides))}"


def track(
    graphs: Iterable[GraphLike] | Mapping[Any, GraphLike],
    k: int | Iterable[int] | None = None,
    *,
    objective: str = "community",
    effort: str = "normal",
    resolution: float | None = None,
    weight: Weight = "weight",
    seed: Seed = 0,
    store_as: str | None = "spectral",
) -> Tracking:
    """Partition each graph in turn, and give the groups ids that last from one to the next.

    Each graph starts from the groups of the one before, which stay unless a new search finds
    clearly better ones. In a split the largest part keeps the id, and in a merge the largest
    contributor. No id is used again.

    Parameters
    ----------
    graphs : iterable of graphs, or dict from a step's name to its graph
        In order of time. Nodes may come and go.
    k : int, list of int or None
        The number of groups in every graph. By default it is chosen for each.
    store_as : str or None
        As in `partition`, but ``spectral_cluster`` holds the lasting id, so that a group has one
        colour in all pictures. Nothing is written until every graph is done.

    The other parameters are those of `partition`.

    Examples
    --------
    >>> before = nx.barbell_graph(6, 0)
    >>> after = nx.compose(before, nx.complete_graph(range(11, 20)))
    >>> after.remove_edges_from((11, node) for node in range(6, 10))
    >>> found = nxs.track({2020: before, 2021: after})
    >>> print(found)
    3 groups over 2 steps, with 1 event
    group  2020  2021
        0     6     6
        1     6     5
        2     0     9
    At 2021: birth of 2 (9 nodes)
    >>> found.labels[1][19], after.nodes[19]["spectral_cluster"]
    (2, 2)
    """
    request = Request(objective, effort=effort, resolution=resolution)
    will_store(None, store_as)
    k = list(k) if isinstance(k, Iterator) else k
    lineage, steps, sources, partitions = Lineage(), [], [], []
    labels: list[Labels] = []
    for step, G in _named(graphs):
        previous = labels[-1] if labels else {}
        try:
            guide = partial(_guidance, G, previous)
            found = find_partition(G, k, request, guide, weight, seed, None, False)
        except InputError as error:
            error.place = error.place or f"step {step!r}"
            raise
        labels.append(_lasting_labels(lineage, step, previous, found))
        steps.append(step)
        sources.append(G)
        partitions.append(found)
    if not steps:
        raise InputError("there are no graphs to track")
    store_steps(sources, partitions, labels, store_as)
    return Tracking(steps, partitions, labels, lineage)


def _named(graphs: Any) -> Iterable[tuple[Hashable, GraphLike]]:
    is_matrix = sparse.issparse(graphs) or getattr(graphs, "ndim", None) == 2
    if is_matrix or isinstance(graphs, nx.Graph | str) or not isinstance(graphs, Iterable):
        raise InputTypeError(
            f"graphs must be a list or a dict of graphs, not one {type(graphs).__name__}"
        )
    if isinstance(graphs, set | frozenset):
        raise InputTypeError("graphs must be in order of time, and a set has no order")
    return graphs.items() if hasattr(graphs, "items") else enumerate(graphs)


def _guidance(G: GraphLike, previous: Labels, graph: PreparedGraph) -> Guidance:
    if all(previous.get(node) is None for node in graph.nodes):
        return Guidance()
    return replace(Guidance.read(G, graph, known=None, start=previous), doubts_start=True)


def _lasting_labels(lineage: Lineage, step: Hashable, previous: Labels, found: Partition) -> Labels:
    groups = _proper_groups(found)
    earlier = np.array([-1 if id_ is None else id_ for id_ in map(previous.get, found.nodes)])
    ids = [*lineage.add(step, earlier, groups), None]
    return dict(zip(found.nodes, map(ids.__getitem__, groups.tolist()), strict=True))


def _proper_groups(found: Partition) -> Array:
    """Each node's group by size, with ties that ignore the order of rows; -1 in a fragment."""
    graph = found._graph
    groups = graph.in_canonical_order(np.where(found._is_fragment, -1, found.array))
    if (kept := groups >= 0).any():
        groups[kept] = number_by_size(groups[kept])[0]
    return graph.in_node_order(groups)
