"""What `partition` and `bisect` return."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse
lazy import pandas as pd

from ..cuts.certainty import certainty
from ..cuts.drivers.division import Division
from ..cuts.drivers.levels import nested_levels
from ..cuts.drivers.splitting import split_group
from ..cuts.memberships import memberships
from ..cuts.objectives import OBJECTIVES
from ..cuts.selection.merit import Merit
from ..cuts.task import Task
from ..eigen.bound import eigenvalue_bound
from ..eigen.pairs import fix_signs, node_mass
from ..graph.components import find_components, members
from ..graph.prepared import PreparedGraph
from ..multilevel.coarsen import inherit
from ..options import Seed, check_count, generator
from ..runtime.arrays import Array
from ..runtime.threads import own_threads
from . import report
from .naming import StoredGroups, check_group, check_names
from .printout import Printable, Printout
from .quotient import quotient_graph
from .request import Request
from .resampling import Rerun, Significance
from .scores import CutScores, node_columns, number_by_size, score_labels, store_groups
from .store import will_store
from .tree import Tree, build_tree
lazy from .frames import Comparison, bridges, compare, node_table, users_columns
lazy from .traits import describe


class Partition(Printable):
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
        k_was_free: bool = False,
    ) -> None:
        self._graph, self._request, self._geometric = graph, request, geometric
        self._division, self._k_was_free = division, k_was_free
        self._labels, self._order = number_by_size(
            graph.in_node_order(division.labels), graph.stable_order
        )
        self._paths = division.paths and [division.paths[group] for group in self._order]
        self._fiedler = None if division.fiedler is None else self._as_eigenvector(division.fiedler)
        self.nodes: Sequence[Hashable] = graph.nodes
        self.k = len(self._order)
        self.array = self._labels.astype(np.int64)
        self.method = request.describe(geometric, division)
        self._source = source  # the NetworkX graph, whose attributes give names and comparisons
        self._given_names: dict[int, str] = {}
        self._stored: dict[tuple[nx.Graph, str | None], StoredGroups] = {}

    def _task(self) -> Task:
        """Made anew for each question, since it is as large as the graph."""
        return self._request.task(self._graph, self._geometric)

    def _as_eigenvector(self, vector: Array) -> Array:
        """In node order, and with the length and sign that `fiedler_vector` would give it."""
        vector = self._graph.in_node_order(vector)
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
    def alternatives(self) -> list[Partition]:
        """Where k was chosen, the runners-up, the best first."""
        if not self._division.runners_up:
            return []
        others = self._division.runners_up(self._task())
        return list(map(self._with, others))

    @cached_property
    def merit(self) -> Merit | None:
        """Where k was chosen, the ``name`` and ``value`` of the score that ranks the choices."""
        judge = self._division.judge
        return judge and judge(self._task(), self._division.labels)

    @cached_property
    def _confidence(self) -> Array:
        found = self._division.confidence
        if found is None:
            found = certainty(self._task(), self._division).own
        return self._graph.in_node_order(found)

    @cached_property
    def confidence(self) -> dict[Hashable, float]:
        """For each node, the probability of its group under a block model of these groups.

        It is 0 for a node with no path to the rest of its group.

        Examples
        --------
        >>> sure = nxs.partition(nx.karate_club_graph(), 2).confidence
        >>> sure[33] > 0.99 > sure[9]
        True
        """
        return dict(zip(self.nodes, self._confidence.tolist(), strict=True))

    @cached_property
    def memberships(self) -> sparse.csr_array:
        """Each node's (rows) probability of each group (columns). Rows add up to 1."""
        found = memberships(self._task(), self._division)
        rows = self._graph.in_node_order(np.arange(len(self.nodes)))
        return found[rows][:, self._order].sorted_indices()

    @cached_property
    @own_threads()
    def levels(self) -> list[Partition]:
        """Nested partitions from coarse to fine, with this one among them.

        The others are free to join or part the nodes that were `known`.

        Examples
        --------
        >>> p = nxs.partition(nx.ring_of_cliques(8, 5))
        >>> p.levels[0].k < p.k and p in p.levels
        True
        """
        task = Request().task(self._graph, geometric=False)
        found = nested_levels(task, self._division, generator(0))
        return [self if level is self._division else self._with(level) for level in found]

    @own_threads()
    def significance(self, runs: int = 19, *, seed: Seed = 0) -> Significance:
        """Set the groups against the same search on random graphs with these degrees and weights.

        The least p-value that `runs` graphs can give is 1/(runs + 1).

        Examples
        --------
        >>> nxs.partition(nx.karate_club_graph(), 2).significance().p_value
        0.05
        """
        return self._rerun().significance(generator(seed).spawn(check_count("runs", runs)))

    @own_threads()
    def stability(self, runs: int = 20, *, seed: Seed = 0) -> pd.Series:
        """Each group's mean best Jaccard match, when a tenth of the edges are dropped.

        Examples
        --------
        >>> nxs.partition(nx.barbell_graph(8, 0), 2).stability().tolist()
        [1.0, 1.0]
        """
        matches = self._rerun().stability(generator(seed).spawn(check_count("runs", runs)))
        return pd.Series(matches[self._order], name="stability").rename_axis("group")

    def _rerun(self) -> Rerun:
        graph = self._graph.canonical()
        return Rerun(self._request, graph, self._geometric, self._division, self._k_was_free)

    def _with(self, division: Division) -> Partition:
        """A relative, whose k did not come from the resolution."""
        request = replace(self._request, resolution=None)
        return Partition(self._graph, request, self._geometric, division, self._source)

    @cached_property
    def _is_fragment(self) -> Array:
        return self._graph.in_node_order(self._division.fragments)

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
    def split(self, group: int, k: int | None = None, *, seed: Seed = 0) -> Partition:
        """A new partition, in which `group` is cut into `k` and the other groups are unchanged.

        They keep their names. By default k is chosen, and is at least 2. It writes nothing to the
        graph: call `store` on it for that.

        Examples
        --------
        >>> nxs.partition(nx.karate_club_graph(), 2).split(0, 2).k
        3
        """
        group = check_group(group, self.k)
        size, own = int(self.scores.sizes[group]), int(self._order[group])
        check_count("k", 2 if k is None else k, size, f"the size of group {group}")
        finer = self._with(split_group(self._task(), self._division, own, k, generator(seed)))
        parents = inherit(self._labels, finer._labels).tolist()
        finer._given_names = {
            child: self._given_names[parent]
            for child, parent in enumerate(parents)
            if parent in self._given_names and (parent != group or k == 1)
        }
        return finer

    def store(self, G: object, store_as: str | None = "spectral") -> None:
        """Write the groups and scores to the nodes of `G`, replacing an earlier partition's."""
        if will_store(G, store_as):
            numbers = store_groups(G, self.nodes, self._columns(), self.scores, store_as)
            self._stored[G, store_as] = StoredGroups(G, store_as, self.nodes, numbers)

    def _columns(self) -> dict[str, Array]:
        columns = node_columns(self._graph.degree, self.array, self.scores, self._is_fragment)
        columns["confidence"] = self._confidence
        if self._fiedler is not None:
            columns["fiedler"] = self._fiedler
        if self._paths:
            columns["path"] = np.array(self._paths, object)[self._labels]
        if self._given_names:
            columns["name"] = np.array(self.names, object)[self._labels]
        return columns

    @cached_property
    def _default_names(self) -> list[str]:
        return report.default_names(self._source, self._graph, self._labels, self._is_fragment)

    @cached_property
    def names(self) -> list[str]:
        """Each group's name from `rename`, or else the members with the most weight inside it."""
        return [self._given_names.get(*default) for default in enumerate(self._default_names)]

    def rename(self, names: Mapping[int, str]) -> Partition:
        """Name some groups, in place, and return this partition.

        Wherever the partition was stored, the nodes get their group's name as ``spectral_name``
        (or under the prefix that was used), unless that graph now holds other groups.

        Examples
        --------
        >>> G = nx.barbell_graph(4, 0)
        >>> nxs.partition(G, 2).rename({0: "Left"}).names
        ['Left', '4, 5, 6']
        >>> G.nodes[0]["spectral_name"]
        'Left'
        """
        given = check_names(names, self.k)
        if given:
            renamed = [given.get(*current) for current in enumerate(self.names)]
            for stored in self._stored.values():
                stored.write_names(np.array(renamed, object)[self._labels])
            self._given_names |= given
            self.names = renamed
        return self

    @cached_property
    def _pieces(self) -> Array:
        pieces = find_components(self._graph.edges, self._labels).labels
        return np.bincount(inherit(self._labels, pieces))

    @property
    def _table(self) -> dict[str, Any]:
        return {
            "group": range(self.k),
            "size": self.scores.sizes,
            "conductance": self.scores.conductances,
            "pieces": self._pieces,
            "name": self.names,
        }

    def to_pandas(self, *attributes: Hashable, all_attributes: bool = False) -> pd.DataFrame:
        """A row for each node, with the columns that are written to a graph.

        Parameters
        ----------
        *attributes
            Node attributes to add as columns.
        all_attributes : bool
            Whether to add every attribute of your own.

        Examples
        --------
        >>> nxs.partition(nx.karate_club_graph(), 2).to_pandas("club").loc[33, "club"]
        'Officer'
        """
        ours = {f"spectral_{name}": column for name, column in self._columns().items()}
        theirs = users_columns(self._source, self.nodes, attributes, all_attributes)
        return node_table(self.nodes, theirs | ours)

    def describe(
        self, *attributes: Hashable, kinds: Mapping[Hashable, str] | None = None
    ) -> pd.DataFrame:
        """What sets each group apart: a row for each trait, by group and the strongest first.

        Blanks and `fragments` are left out.

        Parameters
        ----------
        *attributes
            Node attributes. By default all your own, but for ids, names and positions.
        kinds : dict, optional
            "category" or "number" for an attribute whose values would be taken for the other.

        Returns
        -------
        DataFrame
            ``group`` and its ``name``; ``attribute``, its ``kind``, and a ``value`` that is
            over-represented, or "higher" or "lower" for a mean; the ``count`` of members behind
            it; the share or mean ``in_group`` and ``overall``; and the ``evidence``, a z-score.

        Examples
        --------
        >>> traits = nxs.partition(nx.karate_club_graph(), 2).describe("club")
        >>> traits[["group", "value", "in_group", "overall"]].round(2)
           group    value  in_group  overall
        0      0  Officer      0.94      0.5
        1      1   Mr. Hi      1.00      0.5
        """
        groups = np.where(self._is_fragment, -1, self._labels)
        return describe(self._source, self.nodes, groups, self.names, attributes, kinds or {})

    def quotient(self) -> nx.Graph:
        """The graph of groups, directed if `G` is a directed NetworkX graph.

        Its nodes 0 to k - 1 have a ``name``, also as ``label``, a ``size`` and an ``inner_weight``.
        An edge's ``weight`` is that of all edges from one group to the other.

        Examples
        --------
        >>> Q = nxs.partition(nx.barbell_graph(4, 0), 2).quotient()
        >>> Q.nodes[0]["inner_weight"], Q.edges[0, 1]
        (6.0, {'weight': 1.0})
        """
        return quotient_graph(self._source, self._graph, self._labels, self.names)

    def summary(self) -> pd.DataFrame:
        """A row for each group: name, size, volume, cut, conductance and connected pieces."""
        table = pd.DataFrame(self._table | {"volume": self.scores.volumes, "cut": self.scores.cuts})
        return table.set_index("group")[["name", "size", "volume", "cut", "conductance", "pieces"]]

    def bridges(self, n: int = 10) -> pd.DataFrame:
        """The `n` nodes that send most weight to other groups, and how much to which.

        Examples
        --------
        >>> nxs.partition(nx.barbell_graph(4, 0), 2).bridges()  # doctest: +NORMALIZE_WHITESPACE
              group  weight_out  share_out to_groups
        node
        3         0         1.0       0.25  {1: 1.0}
        4         1         1.0       0.25  {0: 1.0}
        """
        names = report.node_names(self._source, self.nodes)
        return bridges(self._graph, names, self._labels, self.scores._leaving, check_count("n", n))

    def compare(self, attribute: Any) -> Comparison:
        """Set the groups against another `Partition`, or any labels that `cut_scores` takes.

        Blanks and `fragments` are left out. A `Partition`, dict or Series may be on partly other
        nodes, and only those in common count.

        Examples
        --------
        >>> round(nxs.partition(nx.karate_club_graph(), 2).compare("club").ari, 2)
        0.88
        """
        if isinstance(attribute, Partition):
            attribute = attribute.labels | dict.fromkeys(set().union(*attribute.fragments))
        return compare(self._source, self.nodes, self._labels, self._is_fragment, attribute)

    def _printout(self) -> Printout:
        choice = self._division.choice
        return report.partition_printout(self, self._table, self._is_fragment, choice)

    def __repr__(self) -> str:
        return f"<Partition of {len(self.nodes)} nodes into {self.k} groups>"
