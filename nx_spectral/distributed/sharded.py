"""A graph whose edges stay on the workers. The client holds a few numbers for each node."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from copy import copy
from operator import attrgetter
from typing import Any

import dask.dataframe as dd
import numpy as np
from distributed import Client, Future
from scipy import sparse
from scipy.sparse import csgraph

from ..cuts.refinement.beliefs import Beliefs
from ..cuts.weights import dispersion_from
from ..errors import EmptyGraphError, InputError
from ..graph.components import Components
from ..graph.csr import MOST_ENTRIES, Csr
from ..graph.weights import check_total
from ..multilevel.coarsen import THIN_EDGES
from ..runtime.arrays import Array
from ..runtime.lanes import block_width, new_block
from ..runtime.progress import announce
from .loading import build_shards, census
from .shard import Shard

# A step is sent again if what it sent was lost with a worker. Dask itself rebuilds lost shards.
ATTEMPTS = 4
# Results that have a number for every node are fetched from this many shards at a time.
BATCH = 16
# The client holds a few edges of each node in one matrix.
MOST_NODES = MOST_ENTRIES // THIN_EDGES


@contextmanager
def sharded(client: Client, edges: dd.DataFrame) -> Iterator[ShardedGraph]:
    """Load `edges` on the cluster, and free them when the block ends, however it ends."""
    held: list[Future] = []
    try:
        announce("Listing the nodes")
        held.append(client.compute(listed := census(edges)))
        ids, rows = held[0].result()
        if not rows:
            raise EmptyGraphError("the graph has no nodes")
        if len(ids) > MOST_NODES:
            raise InputError(f"the graph has more than {MOST_NODES:,} nodes")
        announce("Sharding the edges")
        held += client.compute(build_shards(edges, listed, len(ids), rows))
        yield ShardedGraph(client, held[1:], ids)
    finally:
        for future in held:
            future.release()


class ShardedGraph:
    def __init__(self, client: Client, shards: list[Future], ids: Any) -> None:
        self.client, self.shards, self.ids, self.n = client, shards, ids, len(ids)
        self._view: Callable[[Csr], Csr] | None = None
        self.rows = self._each(attrgetter("rows"))
        self._survey()

    def _survey(self) -> None:
        self.loops, self.degree, self.counts, logarithms = self._by_node(Shard.survey).T.copy()
        check_total(self.degree + self.loops)
        entries = max(self.counts.sum(), 1)
        self.mean_weight = self.degree.sum() / entries
        self.typical_weight = np.exp(logarithms.sum() / entries)

    def seen_through(self, view: Callable[[Csr], Csr]) -> ShardedGraph:
        """The graph with other weights or fewer edges, which each step works out afresh."""
        if math.isclose(self.typical_weight, self.mean_weight):  # all weights are equal
            return self
        other = copy(self)
        other._view = view
        other._survey()
        return other

    def _each(
        self, step: Callable[..., Any], *args: Any, shards: list[Future] | None = None
    ) -> list[Any]:
        """`step(shard, *args)` for each shard. The first argument, an array, is broadcast."""
        for attempt in range(1, ATTEMPTS + 1):
            sent, running = [], []
            try:
                if args:
                    sent = self.client.scatter([args[0]], broadcast=True, hash=False, direct=None)
                running = [
                    self.client.submit(
                        Shard.run, shard, self._view, step, *sent, *args[1:], pure=False
                    )
                    for shard in shards or self.shards
                ]
                return self.client.gather(running)
            except CancelledError, OSError:
                if attempt == ATTEMPTS:
                    raise
            finally:
                for future in (*running, *sent):
                    future.release()
        raise AssertionError

    def _in_batches(self, step: Callable[..., Any], *args: Any) -> Iterator[Any]:
        for start in range(0, len(self.shards), BATCH):
            yield from self._each(step, *args, shards=self.shards[start : start + BATCH])

    def _by_node(self, step: Callable[..., Array], *args: Any) -> Array:
        """The results of a step that gives a row for each of its shard's nodes."""
        parts = self._each(step, *args)
        shape, dtype = parts[0].shape[1:], parts[0].dtype
        whole = new_block(self.n, shape[0], dtype) if shape else np.empty(self.n, dtype)
        for rows, part in zip(self.rows, parts, strict=True):
            whole[rows] = part
        return whole

    def multiply(self, X: Array) -> Array:
        """WX, in units of the mean weight."""
        return self._by_node(Shard.multiply, X, float(self.mean_weight))

    def fall_short(self, sources: Array, radii: Array, goals: Array) -> Array:
        """As `shape.FallShort`. Each ball is a column, and grows by a hop with each product."""
        balls, columns = (
            new_block(self.n, block_width(len(sources), np.float32), np.float32),
            np.arange(len(sources)),
        )
        balls[sources, columns] = 1
        sizes, short = np.ones(len(sources)), np.ones(len(sources), bool)
        for hop in range(radii.max()):
            if not short.any():
                break
            balls[self.multiply(balls) > 0] = 1
            before, sizes = sizes, np.count_nonzero(balls, axis=0)[columns]
            short &= (hop >= radii) | ((before < sizes) & (sizes < goals))
        return short

    def dispersion(self) -> float:
        sums = np.sum(self._each(Shard.moments, self.degree), axis=0)
        return dispersion_from(sums, self.degree, self.counts.sum())

    def sweep(self, beliefs: Beliefs) -> None:
        """Shards do not hear of each other's changes until the next sweep."""
        beliefs.groups[:], beliefs.shares[:] = np.hsplit(
            self._by_node(Shard.sweep, (self.degree, beliefs)), 2
        )
        shared_out = beliefs.shares * self.degree[:, None]
        beliefs.volume[:] = np.bincount(
            beliefs.groups.ravel(), shared_out.ravel(), len(beliefs.volume)
        )

    def leaving(self, labels: Array) -> Array:
        """The weight of each node's edges to other groups."""
        return self._by_node(Shard.leaving, labels)

    def thin(self, within: Array) -> Csr:
        """A few edges of each node inside its group."""
        parts = self._each(Shard.thin, within)
        weights, rows, columns = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("data", "row", "col")
        )
        return Csr.from_scipy(sparse.csr_array((weights, (rows, columns)), (self.n, self.n)))

    def contract(self, clusters: Array) -> Csr:
        return Csr.from_scipy(sum(self._in_batches(Shard.contract, clusters)))

    def components(self) -> Components:
        labels = np.arange(self.n, dtype=np.int32)
        for ends in self._in_batches(Shard.links):
            links = sparse.coo_array(
                (np.ones(ends.shape[1], bool), tuple(labels[ends])), (labels.max() + 1,) * 2
            )
            labels = csgraph.connected_components(links, directed=False)[1][labels]
        return Components(labels, np.bincount(labels), np.zeros(0))
