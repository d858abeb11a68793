"""`partition` and `bisect`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from operator import call
from typing import Any

import networkx as nx

from ..cuts.certainty import certainty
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
from .clusters import cluster_nodes
from .counts import Job
from .guidance import Guidance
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
    resolution: float | None = None,
    known: Any = None,
    start: Any = None,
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
    resolution : float, optional
        In place of k, the scale of the groups, as in the Louvain method: above 1 they are finer.
    known : dict or attribute name, optional
        Labels for some nodes. Equal labels end together, unequal ones apart, and each names its
        group.
    start : Partition, dict or attribute name, optional
        Earlier groups to continue from, which may be on partly other nodes.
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
    request = Request(objective, method, refine, imbalance, effort, rounding, resolution)
    return find_partition(
        G,
        k,
        request,
        partial(Guidance.read, G, known=known, start=start),
        weight,
        seed,
        store_as,
        progress,
    )


def find_partition(
    G: GraphLike, k: object, request: Request, read_guidance: Callable[[PreparedGraph], Guidance],
    weight: Weight, seed: Seed, store_as: str | None, progress: bool,
) -> Partition:  # fmt: skip
    """`partition`, with its options gathered."""
    if k is not None and request.resolution is not None:
        raise InputError("k and resolution both set the number of groups; give only one")
    rng = generator(seed)
    will_store(G, store_as)
    with showing(progress), own_threads():
        graph = convert(G, weight)
        counts, guidance = _check_counts(k, graph), read_guidance(graph)
        graph, task = _set_up(G, graph, request)
        job = Job(request, graph, task, rng)
        search = job.run
        if graph.cloud and request.resolution is None:
            search = partial(cluster_nodes, request, graph, integer_seed(seed))
        found = guidance.run(job, search, counts) if guidance else search(counts)
        return _deliver(G, graph, request, task, found, store_as, guidance, k is None)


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
        return _deliver(
            G, graph, request, task, Divider(task, rng).bisect(), store_as, Guidance(), False
        )


def _set_up(G: GraphLike, graph: PreparedGraph, request: Request) -> tuple[PreparedGraph, Task]:
    """The result's own copy of the graph, and the task. They take about equally long."""
    jobs: list[Any] = [partial(detach, graph, G), partial(request.task, graph)]
    own, task = run_each(call, jobs, threaded=len(graph.edges.indices) > SPAN_ENTRIES)
    return own, task


def _deliver(
    G: GraphLike, graph: PreparedGraph, request: Request, task: Task, division: Division,
    store_as: str | None, guidance: Guidance, k_is_free: bool,
) -> Partition:  # fmt: skip
    announce("Scoring")
    if will_store(G, store_as):
        division = division._replace(confidence=certainty(task, division).own)
    source = G if isinstance(G, nx.Graph) else None
    found = Partition(graph, request, task.geometric, division, source, k_is_free)
    found.rename(guidance.group_names(graph.in_canonical_order(found.array)))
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
