"""Write results onto a NetworkX graph: all of them, or none."""

import re
from collections import deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain, product, repeat
from numbers import Integral
from operator import setitem
from typing import Any, TypeGuard

import networkx as nx

from ..errors import InputError, InputTypeError
from ..graph.from_networkx import graphs_beneath
from ..graph.groups import node_records
from ..runtime.arrays import Array

# What one kind of partition writes and the next may not, so that it must be cleared.
OPTIONAL_ATTRIBUTES = "confidence|fiedler|fragment|name|path"
# All that is ever written to a node, less its prefix.
OUR_ATTRIBUTES = (
    "cluster|degree|cut|conductance|normalized_cut|ratio_cut|"
    rf"{OPTIONAL_ATTRIBUTES}|(embedding|eigenvector)_\d+"
)
_ABSENT = sentinel("_ABSENT")


def will_store(G: object, prefix: object) -> TypeGuard[nx.Graph]:
    """Whether there is anything to write on. Checks the `store_as` option too."""
    if prefix is not None and not (isinstance(prefix, str) and prefix):
        raise InputTypeError(
            f"store_as must be a prefix such as 'spectral', or None, not {prefix!r}"
        )
    return prefix is not None and isinstance(G, nx.Graph)


def store(
    G: object,
    nodes: Sequence[Any],
    prefix: str | None,
    columns: Mapping[str, Sequence[Any]],
    totals: Mapping[str, Any] | None = None,
    *,
    outdated: str = "",
    left_out: Sequence[Any] = (),
) -> None:
    """Set `prefix_name` on the nodes from `columns` and on the graph from `totals`.

    Node attributes whose names match the pattern `outdated` are removed. The nodes in `left_out`
    lose those of `columns` too. Nothing happens unless `G` is a NetworkX graph and there is a
    prefix.
    """
    if not will_store(G, prefix):
        return
    try:
        records = list(map(G._node.__getitem__, chain(nodes, left_out)))
    except KeyError:
        raise InputError(
            f"node {next(v for v in nodes if v not in G)!r} is not in the graph"
        ) from None
    present = set(chain.from_iterable(records))
    fresh = {f"{prefix}_{name}": values for name, values in columns.items()}
    pattern = re.compile(f"{re.escape(str(prefix))}_({outdated})")
    stale = {key for key in present - fresh.keys() if outdated and pattern.fullmatch(str(key))}
    if (name := f"{prefix}_name") in stale and not _names_groups(records, prefix):
        stale.remove(name)
    before = {
        key: [record.get(key, _ABSENT) for record in records] if key in present else repeat(_ABSENT)
        for key in (*fresh, *stale)
    }
    shared, graph_before = G.graph, dict(G.graph)
    totals = {f"{prefix}_{name}": value for name, value in (totals or {}).items()}
    try:
        for key in stale:
            _restore(records, key, repeat(_ABSENT))
        for key, values in fresh.items():
            deque(map(setitem, records, repeat(key), values), maxlen=0)
            _restore(records[len(nodes) :], key, repeat(_ABSENT))
        if totals and (beneath := graphs_beneath(G)):
            # Their totals no longer describe their nodes' groups, and a view's never did.
            G.graph = dict(shared)
            for graph, key in product(beneath, totals):
                graph.graph.pop(key, None)
        G.graph.update(totals)
    except BaseException:
        for key, old_values in before.items():
            _restore(records, key, old_values)
        G.graph = shared
        G.graph.clear()
        G.graph.update(graph_before)
        raise


def _names_groups(records: list[dict[Any, Any]], prefix: str | None) -> bool:
    """Whether `prefix_name` is one text for each stored group, and so not the user's own data."""
    pairs = [(record.get(f"{prefix}_cluster"), record.get(f"{prefix}_name")) for record in records]
    named = {pair for pair in pairs if isinstance(pair[0], Integral) and isinstance(pair[1], str)}
    return bool(named) and len(named) == len(dict(named))


def users_attributes(G: object, nodes: Sequence[Any]) -> list[Hashable]:
    """The names of the nodes' attributes, but for our results under any prefix and ``viz``."""
    keys = dict.fromkeys(chain.from_iterable(node_records(G, nodes)))
    prefixes = {"spectral"} | {
        key.removesuffix("_normalized_cut")
        for key in map(str, keys)
        if key.endswith("_normalized_cut")
    }
    ours = re.compile(f"viz|({'|'.join(map(re.escape, prefixes))})_({OUR_ATTRIBUTES})")
    return [key for key in keys if not ours.fullmatch(str(key))]


def first_free_number(G: nx.Graph, key: str) -> int:
    """One past the highest `key` among the nodes that a view hides; 0 if there is none."""
    hidden = (
        data.get(key)
        for root in graphs_beneath(G)[-1:]
        for node, data in root._node.items()
        if node not in G
    )
    return 1 + max((int(number) for number in hidden if isinstance(number, Integral)), default=-1)


def store_vectors(
    G: object, nodes: Sequence[Any], prefix: str | None, name: str, vectors: Array
) -> dict[str, Array]:
    """Store the columns of `vectors` as `name`_1 and so on, and return them by those names."""
    columns = {f"{name}_{axis}": column for axis, column in enumerate(vectors.T, 1)}
    if will_store(G, prefix):
        plain = {key: column.tolist() for key, column in columns.items()}
        store(G, nodes, prefix, plain, outdated=rf"{name}_\d+")
    return columns


def _restore(records: list[dict[Any, Any]], key: str, values: Iterable[Any]) -> None:
    for record, value in zip(records, values, strict=False):
        if value is _ABSENT:
            record.pop(key, None)
        else:
            record[key] = value
