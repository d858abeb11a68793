"""`nx-spectral embed` and `nx-spectral spectrum`."""

import io
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import Any

import nx_spectral as nxs

from ..api.store import store_vectors
from ..graph.prepared import PreparedGraph
from ..runtime.arrays import Array
from .findings import Findings, table_of_nodes
lazy from ..io.tables.writers import write_csv


def embed(G: Any, graph: PreparedGraph, options: Namespace) -> Findings:
    coordinates = nxs.embed(graph, options.dim, seed=options.seed)
    table = _store_vectors(G, graph, "embedding", coordinates)

    def text() -> str:
        if options.output:
            return f"{len(graph)} nodes in {options.dim} dimensions"
        write_csv(table(), file := io.BytesIO())
        return file.getvalue().decode().rstrip()

    def paint(ax: Any) -> None:
        ax.scatter(coordinates[:, 0], coordinates[:, min(1, options.dim - 1)], s=8)
        ax.set(xlabel="first coordinate", ylabel="second coordinate" * (options.dim > 1))

    return Findings(
        text, lambda: {"embedding": dict(zip(graph.nodes, coordinates, strict=True))}, table, paint
    )


def spectrum(G: Any, graph: PreparedGraph, options: Namespace) -> Findings:
    k = min(10, len(graph)) if options.k is None else options.k
    shared = {"normalized": options.normalized, "seed": options.seed}
    found = nxs.spectrum(graph, k, tol=options.tol, **shared)
    return Findings(
        lambda: "\n".join(f"{value:.6g}" for value in found.values),
        lambda: {"values": found.values, "residuals": found.residuals},
        _store_vectors(G, graph, "eigenvector", found.vectors),
        lambda ax: nxs.plot_spectrum(graph, ax, count=k, **shared),
    )


def _store_vectors(G: Any, graph: PreparedGraph, name: str, vectors: Array) -> Callable[[], Any]:
    columns = store_vectors(G, graph.nodes, "spectral", name, vectors)
    return partial(
        table_of_nodes, graph, {f"spectral_{key}": values for key, values in columns.items()}
    )
