"""The scores of a partition, ours or anyone's."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from ..cuts.cost import leaving_weight
from ..errors import InputError
from ..graph.groups import read_groups
from ..graph.prepared import GraphLike, PreparedGraph, convert
from ..graph.weights import Weight
from ..runtime.arrays import Array
from .printout import Printable, Printout, counted, rounded
from .store import OPTIONAL_ATTRIBUTES, first_free_number, store, will_store


class GroupScores(NamedTuple):
    size: int
    volume: float
    cut: float
    conductance: float


@dataclass(frozen=True, eq=False)
class CutScores(Printable):
    """How well a partition cuts a graph.

    Attributes
    ----------
    cut : float
        The weight of the edges between groups.
    ratio_cut, normalized_cut : float
        The sum over the groups of cut/size, and of cut/volume.
    conductance : float
        The worst group's cut/min(volume, the rest's volume).
    modularity : float
    names, sizes, volumes, cuts, conductances
        One entry for each group, from the largest down. `names` holds the caller's labels.
    groups : dict
        The same by label: ``scores.groups[label].conductance``.
    skipped : int
        The nodes whose label is blank. The scores are those of the graph among the others.
    """

    cut: float
    ratio_cut: float
    normalized_cut: float
    conductance: float
    modularity: float
    names: Sequence[Hashable] = field(repr=False)
    sizes: Array = field(repr=False)
    volumes: Array = field(repr=False)
    cuts: Array = field(repr=False)
    conductances: Array = field(repr=False)
    _leaving: Array = field(repr=False)
    skipped: int = field(default=0, repr=False)

    @cached_property
    def groups(self) -> dict[Hashable, GroupScores]:
        columns = self.sizes, self.volumes, self.cuts, self.conductances
        rows = map(GroupScores, *(column.tolist() for column in columns), strict=True)
        return dict(zip(self.names, rows, strict=True))

    @property
    def totals(self) -> dict[str, float]:
        """k and the five scores of the whole partition."""
        names = "cut", "ratio_cut", "normalized_cut", "conductance", "modularity"
        return {"k": len(self.sizes)} | {name: getattr(self, name) for name in names}

    def _printout(self) -> Printout:
        totals = (f"{name.replace('_', ' ')} {rounded(x)}" for name, x in self.totals.items())
        columns = {
            "size": self.sizes,
            "volume": self.volumes,
            "cut": self.cuts,
            "conductance": self.conductances,
            "group": self.names,
        }
        notes = [f"Skipped: {counted(self.skipped, 'node')} in no group"] if self.skipped else []
        return Printout(", ".join(totals), columns, notes)


def cut_scores(
    G: GraphLike, groups: Any, *, weight: Weight = "weight", store_as: str | None = None
) -> CutScores:
    """Score any partition of `G`.

    Parameters
    ----------
    groups
        A dict from node to label, a list of node sets, a sequence of labels in ``list(G)``
        order, a `Partition`, or the name of a node attribute. Nodes with a blank label or none
        are skipped, and so are their edges.
    store_as : str, optional
        A prefix under which to write the groups and scores to `G`, as `partition` does.

    Examples
    --------
    >>> scores = nxs.cut_scores(nx.karate_club_graph(), "club", weight=None)
    >>> scores.cut, scores.groups["Officer"].size
    (11.0, 17)
    """
    graph = convert(G, weight)
    labels, names = read_groups(G, graph.nodes, groups)
    if not names:
        raise InputError("every node's label is blank, so there is nothing to score")
    skipped = [graph.nodes[place] for place in np.flatnonzero(labels < 0).tolist()]
    if skipped:
        graph, labels = _induced(graph, labels >= 0), labels[labels >= 0]
    labels, order = number_by_size(labels, graph.stable_order)
    scores = score_labels(graph, labels, [names[group] for group in order])
    if will_store(G, store_as):
        columns = node_columns(graph.degree, labels, scores)
        store_groups(G, graph.nodes, columns, scores, store_as, skipped)
    return replace(scores, skipped=len(skipped))


def _induced(graph: PreparedGraph, kept: Array) -> PreparedGraph:
    """The graph among the nodes that a mask selects."""
    places, order = np.flatnonzero(kept), graph.stable_order
    return PreparedGraph(
        [graph.nodes[place] for place in places.tolist()],
        graph.edges.subgraph(places),
        graph.loops[places],
        stable_order=None if order is None else np.searchsorted(places, order[kept[order]]),
    )


def number_by_size(labels: Array, node_order: Array | None = None) -> tuple[Array, Array]:
    """Labels from the largest group down, ties by first node; and each group's old label."""
    sizes = np.bincount(labels)
    in_order = labels if node_order is None else labels[node_order]
    first = np.full(len(sizes), len(labels))
    np.minimum.at(first, in_order, np.arange(len(labels)))
    order = np.lexsort((first, -sizes))
    return np.argsort(order).astype(np.int32)[labels], order


def score_labels(
    graph: PreparedGraph, labels: Array, names: Sequence[Hashable] | None = None
) -> CutScores:
    return scores_from_totals(labels, graph.degree, leaving_weight(graph.edges, labels), names)


def scores_from_totals(
    labels: Array, degree: Array, leaving: Array, names: Sequence[Hashable] | None = None
) -> CutScores:
    """From each node's degree, and the part of it that leaves its group."""
    sizes, cuts = np.bincount(labels), np.bincount(labels, leaving)
    volumes = np.bincount(labels, degree)
    total, heaviest = volumes.sum(), volumes.argmax()
    # Only the heaviest group can outweigh the rest, whose volume is summed to keep its digits.
    smaller_side = volumes.copy()
    smaller_side[heaviest] = min(volumes[heaviest], np.delete(volumes, heaviest).sum())
    conductances = _share(cuts, smaller_side)
    return CutScores(
        cut=float(cuts.sum() / 2),
        ratio_cut=float((cuts / sizes).sum()),
        normalized_cut=float(_share(cuts, volumes).sum()),
        conductance=float(conductances.max()),
        modularity=float(1 - cuts.sum() / total - ((volumes / total) ** 2).sum()) if total else 0.0,
        names=range(len(sizes)) if names is None else names,
        sizes=sizes,
        volumes=volumes,
        cuts=cuts,
        conductances=conductances,
        _leaving=leaving,
    )


def _share(part: Array, whole: Array) -> Array:
    return np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0)


def node_columns(
    degree: Array, labels: Array, scores: CutScores, is_fragment: Array | None = None
) -> dict[str, Array]:
    """What each node is told of a partition. Its group's scores are shared Python floats."""
    by_group = {
        "conductance": scores.conductances,
        "normalized_cut": _share(scores.cuts, scores.volumes),
        "ratio_cut": scores.cuts / scores.sizes,
    }
    own = {"cluster": labels, "degree": degree, "cut": scores._leaving}
    own |= {name: values.astype(object)[labels] for name, values in by_group.items()}
    return own | (
        {"fragment": is_fragment} if is_fragment is not None and is_fragment.any() else {}
    )


def store_groups(
    G: nx.Graph,
    nodes: Sequence[Hashable],
    columns: dict[str, Array],
    scores: CutScores,
    prefix: str | None,
    left_out: Sequence[Hashable] = (),
) -> Array:
    """Write a partition to `G`, and return the number that each node was given.

    A view's groups are numbered on from those that the rest of the graph beneath it holds.
    """
    numbers = columns["cluster"] + first_free_number(G, f"{prefix}_cluster")
    plain = {name: column.tolist() for name, column in (columns | {"cluster": numbers}).items()}
    store(G, nodes, prefix, plain, scores.totals, outdated=OPTIONAL_ATTRIBUTES, left_out=left_out)
    return numbers
