"""`partition` and `bisect`."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from operator import call
from typing import Any

import networkx as nx

from ..cuts.drivers.divide import Divider
from ..cuts.drivers.division import Division
from ..cuts.task import Task
from ..errors import InputError
from ..graph.csr import SPAN_ENTRIES
from ..graph.prepared import GraphLike, PreparedGraph, convert, detach
from ..graph.weights import Weight
from ..options import Seed, check_choice, check_count, generator, integer_seed
from ..runtime.progress import announce, showing
from ..runtime.threads import own_threads, run_each
from .clusters import Contest, for_nodes
from .counts import Job
from .request import Request, Rounding
from .result import Partition
from .store import will_store


def partition(
    G: GraphLike,
    k: int | Iterable[int] | None = None,
    *,
    method: str = "kway",
    objective: str = "community",
    refine: bool = True,
    imbalance: float | None = None,
    effort: str = "normal",
    rounding: str | Rounding | None = None,
    weight: Weight = "weight",
    seed: Seed = 0,
    store_as: str | None = "spectral",
    progress: bool = False,
) -> Partition:
    """Cut `G` into groups, and write them and their scores to its nodes.

    Parameters
    ----------
    G : NetworkX graph, sparse matrix, square array or the result of `prepare`
    k : int, list of int or None
        The exact number of groups. Of a list the best is taken. With None it is chosen, and each
        group is connected. The runners-up are in the result's ``alternatives``.
    method : "kway" or "recursive"
        All groups at once, or by bisecting the group that gains most, which gives a ``tree``.
    objective : str
        "community" (the groups that a person would recognise), "normalized_cut", "ratio_cut",
        "conductance", "modularity" or "cut".
    refine : bool
        Whether to improve the spectral cut by multilevel moves.
    imbalance : float, optional
        No group gets over (1 + imbalance)·ceil(n/k) nodes.
    effort : "low", "normal", "high" or "highest"
        More time for better cuts.
    rounding : "kmeans", "qr" or None
        How eigenvectors become groups. By default several ways compete.
    weight : key, function of ``(u, v, data)``, or None
    seed : int, NumPy generator or None
    store_as : str or None
        The prefix of the attributes that are written. None writes nothing.
    progress : bool
        Whether to say on standard error what the call is doing.

    Examples
    --------
    >>> G = nx.barbell_graph(4, 0)
    >>> nxs.partition(G, 2).communities
    [{0, 1, 2, 3}, {4, 5, 6, 7}]
    >>> G.nodes[5]["spectral_cluster"], G.graph["spectral_cut"]
    (1, 1.0)
    """
    if not isinstance(rounding, Rounding | None):
        check_choice("rounding", rounding, ("kmeans", "qr"))
    request = Request(objective, method, refine, imbalance, effort, rounding)
    rng = generator(seed)
    will_store(G, store_as)
    with showing(progress), own_threads():
        graph = convert(G, weight)
        counts = _check_counts(k, graph)
        if graph.cloud:
            found = Contest(request, graph.cloud, integer_seed(seed)).run(counts)
            order = graph.canonical_order
            which = graph.cloud.which if order is None else graph.cloud.which[order]
            return _deliver(G, graph, request, True, for_nodes(found, which), store_as)
        graph, task = _set_up(G, graph, request)
        found = Job(request, graph, task, rng).run(counts)
        return _deliver(G, graph, request, task.geometric, found, store_as)


def bisect(
    G: GraphLike,
    *,
    objective: str = "community",
    split: str = "sweep",
    refine: bool = True,
    imbalance: float | None = None,
    effort: str = "normal",
    weight: Weight = "weight",
    seed: Seed = 0,
    store_as: str | None = "spectral",
    progress: bool = False,
) -> Partition:
    """Cut `G` in two along its Fiedler vector, which is stored as ``spectral_fiedler``.

    Parameters
    ----------
    split : "sweep", "sign" or "median"
        Where to cut the vector: at the threshold that is best for the objective, at zero, or
        into equal halves, which refinement keeps equal unless `imbalance` allows more.

    The other parameters are those of `partition`. With ``objective="cut"`` and no `imbalance`,
    the result is the exact minimum cut.

    Examples
    --------
    >>> nxs.bisect(nx.path_graph(6)).communities
    [{0, 1, 2}, {3, 4, 5}]
    """
    check_choice("split", split, ("sweep", "sign", "median"))
    if split == "median" and imbalance is None:
        imbalance = 0
    request = Request(objective, "kway", refine, imbalance, effort, split)
    rng = generator(seed)
    will_store(G, store_as)
    with showing(progress), own_threads():
        graph = convert(G, weight)
        if len(graph) < 2:
            raise InputError("a graph needs at least two nodes to be cut in two")
        graph, task = _set_up(G, graph, request)
        task = replace(task, limits=request.limits(len(graph), 2))
        return _deliver(G, graph, request, task.geometric, Divider(task, rng).bisect(), store_as)


def _set_up(G: GraphLike, graph: PreparedGraph, request: Request) -> tuple[PreparedGraph, Task]:
    """The result's own copy of the graph, and the task. They take about equally long."""
    jobs: list[Any] = [partial(detach, graph, G), partial(request.task, graph)]
    own, task = run_each(call, jobs, threaded=len(graph.edges.indices) > SPAN_ENTRIES)
    return own, task


def _deliver(
    G: GraphLike,
    graph: PreparedGraph,
    request: Request,
    geometric: bool,
    division: Division,
    store_as: str | None,
) -> Partition:
    announce("Scoring")
    found = Partition(graph, request, geometric, division, G if isinstance(G, nx.Graph) else None)
    found.store(G, store_as)
    return found


def _check_counts(k: object, graph: PreparedGraph) -> list[int] | None:
    """The values of k to try, the largest first."""
    if k is None:
        return None
    n, limit = len(graph), "the number of nodes"
    if graph.cloud and graph.cloud.sharp.shape[0] < n:
        n, limit = graph.cloud.sharp.shape[0], "the number of distinct points"
    listed = isinstance(k, Iterable) and not isinstance(k, str) and getattr(k, "ndim", 1) > 0
    counts = {check_count("k", count, n, limit) for count in (k if listed else [k])}  # type: ignore[attr-defined]
    if not counts:
        raise InputError("the list of values for k is empty")
    return sorted(counts, reverse=True)
