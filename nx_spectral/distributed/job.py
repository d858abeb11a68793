"""`partition` on a cluster."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import dask.dataframe as dd
import pandas as pd
from distributed import Client, LocalCluster, get_client

from ..api.request import Request
from ..api.scores import CutScores, node_columns, number_by_size, scores_from_totals
from ..options import Seed, check_count, generator
from ..runtime.progress import showing
from ..runtime.threads import own_threads
from .cutting import divide
from .loading import select_columns
from .sharded import sharded

NODES_PER_PARTITION = 1_000_000


@dataclass(frozen=True, eq=False)
class DistributedPartition:
    """The result of `partition`. It holds nothing on the cluster.

    Attributes
    ----------
    nodes : Dask DataFrame
        ``node`` and the usual ``spectral_*`` columns, sorted by node.
    scores : CutScores
    method : str
        One line on what was optimised.
    """

    nodes: dd.DataFrame = field(repr=False)
    scores: CutScores
    method: str


def partition(
    edges: dd.DataFrame,
    k: int,
    *,
    source: Hashable = "source",
    target: Hashable = "target",
    weight: Hashable = "weight",
    seed: Seed = 0,
    progress: bool = False,
) -> DistributedPartition:
    """Cut the graph of an edge table into k groups, under the "community" objective.

    It runs on the current `distributed.Client`, or else on a local cluster that it starts.

    Parameters
    ----------
    edges : Dask DataFrame
        A row for each undirected edge; repeats add up. Ids are integers or strings.
    source, target, weight
        The names of its columns. Without a ``weight`` column, or with None, each row counts 1.
    """
    check_count("k", k)
    edges, rng = select_columns(edges, source, target, weight), generator(seed)
    with showing(progress), _client() as client, sharded(client, edges) as graph, own_threads():
        k = check_count("k", k, graph.n, "the number of nodes")
        division, geometric = divide(graph, k, rng)
        labels, degree = number_by_size(division.labels)[0], graph.degree + graph.loops
        scores = scores_from_totals(labels, degree, graph.leaving(labels))
    columns = {
        f"spectral_{name}": column
        for name, column in node_columns(
            degree, labels.astype(int), scores, division.fragments
        ).items()
    }
    table = pd.DataFrame({"node": graph.ids} | columns).infer_objects()
    return DistributedPartition(
        dd.from_pandas(table, chunksize=NODES_PER_PARTITION),
        scores,
        Request().describe(geometric, division),
    )


@contextmanager
def _client() -> Iterator[Client]:
    try:
        current = get_client()
    except ValueError:
        current = None
    if current:
        yield current
        return
    with (
        LocalCluster(host="127.0.0.1", threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        yield client
