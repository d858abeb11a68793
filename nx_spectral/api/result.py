"""What `partition` and `bisect` return."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from ..cuts.drivers.communities import NO_GROUPS
from ..cuts.drivers.divide import Divider
from ..cuts.drivers.division import Division
from ..cuts.drivers.recursive import part_task
from ..cuts.objectives import OBJECTIVES
from ..eigen.bound import eigenvalue_bound
from ..eigen.pairs import fix_signs, node_mass
from ..errors import InputError
from ..graph.components import find_components, members
from ..graph.groups import labels_of
from ..graph.prepared import PreparedGraph
from ..multilevel.coarsen import inherit
from ..options import Seed, check_count, generator
from ..runtime.arrays import Array
from ..runtime.threads import own_threads
from . import report
from .request import Request
from .scores import CutScores, node_columns, number_by_size, score_labels, store_groups
from .store import will_store
from .tree import Tree, build_tree

if TYPE_CHECKING:
    import pandas as pd

    from .frames import Comparison


class Partition:
    """A graph's nodes in k groups, numbered from the largest down.

    Attributes
    ----------
    k : int
    nodes : sequence
        In ``list(G)`` order.
    array : array of int
        Each node's group, in that order.
    method : str
        One line on what was optimised, and how k came about.
    """

    def __init__(
        self,
        graph: PreparedGraph,
        request: Request,
        geometric: bool,
        division: Division,
        source: object,
    ) -> None:
        self._graph, self._request, self._geometric = graph, request, geometric
        self._labels, order = number_by_size(
            self._in_node_order(division.labels), graph.stable_order
        )
        self._division = division
        self._paths = division.paths and [division.paths[group] for group in order]
        self._fiedler = None if division.fiedler is None else self._as_eigenvector(division.fiedler)
        self.nodes: Sequence[Hashable] = graph.nodes
        self.k = len(order)
        self.array = self._labels.astype(np.int64)
        self.method = request.describe(geometric, division)
        self._source = source  # the NetworkX graph, whose attributes give names and comparisons

    def _in_node_order(self, values: Array) -> Array:
        order = self._graph.canonical_order
        return values if order is None else values[np.argsort(order)]

    def _as_eigenvector(self, vector: Array) -> Array:
        """In node order, and with the length and sign that `fiedler_vector` would give it."""
        vector = self._in_node_order(vector)
        mass = node_mass(self._graph, OBJECTIVES[self._request.objective].by_volume)
        vector = vector / np.sqrt(mass @ vector**2)
        fix_signs(vector[:, None], mass)
        return vector

    def _sets(self, labels: Array) -> list[set[Hashable]]:
        return [set(map(self.nodes.__getitem__, group.tolist())) for group in members(labels)]

    @cached_property
    def labels(self) -> dict[Hashable, int]:
        """Each node's group."""
        return dict(zip(self.nodes, self._labels.tolist(), strict=True))

    @cached_property
    def communities(self) -> list[set[Hashable]]:
        """The groups as sets of nodes, as NetworkX's community functions give them."""
        return self._sets(self._labels)

    @cached_property
    def scores(self) -> CutScores:
        """The cut scores of the whole partition and of each group."""
        return score_labels(self._graph, self._labels)

    @cached_property
    def alternatives(self) -> list["Partition"]:
        """Where k was chosen, the runners-up, the best first."""
        if not self._division.runners_up:
            return []
        others = self._division.runners_up(self._request.task(self._graph, self._geometric))
        return list(map(self._with, others))

    def _with(self, division: Division) -> "Partition":
        return Partition(self._graph, self._request, self._geometric, division, self._source)

    @cached_property
    def _is_fragment(self) -> Array:
        return self._in_node_order(self._division.fragments)

    @cached_property
    def fragments(self) -> list[set[Hashable]]:
        """The components, isolated nodes among them, that do not count as groups.

        With k free they are the scraps, each a group by itself. With k given they are what was
        left over, and have joined the largest group.
        """
        if not self._is_fragment.any():
            return []
        numbers = (find_components(self._graph.edges).labels + 1) * self._is_fragment
        return [nodes for nodes in self._sets(numbers)[1:] if nodes]

    @cached_property
    def tree(self) -> Tree | None:
        """How a recursive partition was split; None for any other."""
        return build_tree(self._paths, self.communities) if self._paths else None

    @cached_property
    def lower_bound(self) -> float:
        """A score that no partition into k groups can beat.

        It is the sum of the k smallest eigenvalues less their error. It bounds the ratio cut if
        that was the objective, and otherwise the normalized cut. For thousands of groups of a
        large graph it raises `InputError`.
        """
        return eigenvalue_bound(self._graph, self.k, self._request.objective != "ratio_cut")

    @own_threads()
    def split(self, group: int, k: int = 2, *, seed: Seed = 0) -> "Partition":
        """A new partition, in which `group` is cut into `k` and the other groups are unchanged.

        It writes nothing to the graph: call `store` on it for that.

        Examples
        --------
        >>> nxs.partition(nx.karate_club_graph(), 2).split(0).k
        3
        """
        if not (isinstance(group, Integral) and 0 <= group < self.k):
            raise InputError(f"there is no group {group!r}; the groups are 0 to {self.k - 1}")
        order = self._graph.canonical_order
        labels = self._labels.copy() if order is None else self._labels[order]
        nodes = np.flatnonzero(labels == group)
        k = check_count("k", k, len(nodes), f"the size of group {group}")
        task = self._request.task(self._graph, self._geometric)
        part = replace(part_task(task, task.level.part(nodes)), rounding=None)
        found = Divider(part, generator(seed), recursive=bool(self._paths)).divide(k)
        labels[nodes] = np.where(found.labels == 0, group, self.k - 1 + found.labels)
        paths = None
        if self._paths and found.paths:
            first, *others = (self._paths[group] + path for path in found.paths)
            paths = [*self._paths[:group], first, *self._paths[group + 1 :], *others]
        fragments = self._division.fragments.copy()
        fragments[nodes] &= found.fragments
        return self._with(Division(labels, fragments, "set by a split", paths))

    def store(self, G: object, store_as: str | None = "spectral") -> None:
        """Write the groups and scores to the nodes of `G`, replacing an earlier partition's."""
        if will_store(G, store_as):
            store_groups(G, self.nodes, self._columns(), self.scores, store_as)

    def _columns(self) -> dict[str, Array]:
        columns = node_columns(self._graph.degree, self.array, self.scores, self._is_fragment)
        if self._fiedler is not None:
            columns["fiedler"] = self._fiedler
        if self._paths:
            columns["path"] = np.array(self._paths, object)[self._labels]
        return columns

    @cached_property
    def names(self) -> list[str]:
        """A name for each group: the members with the most weight inside it, fragments aside."""
        names = report.node_names(self._source, self.nodes)
        counted = np.bincount(self._labels, ~self._is_fragment) > 0
        labels = np.where(self._is_fragment & counted[self._labels], -1, self._labels)
        return [
            ", ".join(str(names[node]) for node in nodes)
            for nodes in report.strongest_members(self._graph, labels)
        ]

    @cached_property
    def _table(self) -> dict[str, Any]:
        pieces = find_components(self._graph.edges, self._labels).labels
        return {
            "group": range(self.k),
            "size": self.scores.sizes,
            "conductance": self.scores.conductances,
            "pieces": np.bincount(inherit(self._labels, pieces)),
            "name": self.names,
        }

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each node, with the columns that are written to a graph."""
        from .frames import node_table

        columns = self._columns()
        return node_table(
            self.nodes, {f"spectral_{name}": column for name, column in columns.items()}
        )

    def summary(self) -> "pd.DataFrame":
        """A row for each group: name, size, volume, cut, conductance and connected pieces."""
        import pandas as pd

        table = pd.DataFrame(self._table | {"volume": self.scores.volumes, "cut": self.scores.cuts})
        return table.set_index("group")[["name", "size", "volume", "cut", "conductance", "pieces"]]

    def bridges(self, n: int = 10) -> "pd.DataFrame":
        """The `n` nodes that send most weight to other groups, and how much to which.

        Examples
        --------
        >>> nxs.partition(nx.barbell_graph(4, 0), 2).bridges()  # doctest: +NORMALIZE_WHITESPACE
              group  weight_out  share_out to_groups
        node
        3         0         1.0       0.25  {1: 1.0}
        4         1         1.0       0.25  {0: 1.0}
        """
        from .frames import bridges

        names = report.node_names(self._source, self.nodes)
        return bridges(self._graph, names, self._labels, self.scores._leaving, check_count("n", n))

    def compare(self, attribute: Any) -> "Comparison":
        """Set the groups against a node attribute, or any labels that `cut_scores` takes.

        Blanks and `fragments` are left out.

        Examples
        --------
        >>> round(nxs.partition(nx.karate_club_graph(), 2).compare("club").ari, 2)
        0.88
        """
        from .frames import compare

        return compare(
            self._labels, labels_of(self._source, self.nodes, attribute), self._is_fragment
        )

    def _report(self) -> tuple[str, dict[str, Any], list[str]]:
        scores, notes = self.scores, []
        title = (
            f"{report.counted(self.k, 'group')} of {len(self.nodes)} nodes: "
            f"modularity {scores.modularity:.3f}, normalized cut {scores.normalized_cut:.3g}"
        )
        shown = np.flatnonzero(np.bincount(self._labels, ~self._is_fragment))
        if len(shown) > report.MOST_ROWS:
            notes.append(f"... and {len(shown) - report.MOST_ROWS} smaller groups")
        if self.fragments:
            homes = np.unique(self._labels[self._is_fragment])
            notes.append(
                report.fragment_note(list(map(len, self.fragments)), homes[np.isin(homes, shown)])
            )
        notes.append(self.method)
        if self._division.choice == NO_GROUPS:
            notes.append("Pass k to cut the graph anyway")
        if self.alternatives:
            notes.append(
                f"Runners-up: k = {', '.join(str(other.k) for other in self.alternatives)}"
            )
        rows = shown[: report.MOST_ROWS].tolist()
        return (
            title,
            {name: [column[row] for row in rows] for name, column in self._table.items()},
            notes,
        )

    def __str__(self) -> str:
        return report.as_text(*self._report())

    def _repr_html_(self) -> str:
        return report.as_html(*self._report())

    def __repr__(self) -> str:
        return f"<Partition of {len(self.nodes)} nodes into {self.k} groups>"
