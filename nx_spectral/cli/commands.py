"""The four commands. Each returns what it found, and `run` prints and saves that."""

import io
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import networkx as nx

import nx_spectral as nxs

from ..api.scores import CutScores
from ..api.store import store_vectors
from ..graph.groups import labels_of
from ..graph.prepared import PreparedGraph
from ..io.columns import as_text
from ..io.source import blaming
from ..runtime.arrays import Array
from . import outputs
from .inputs import read_groups, read_input, reads_graph_file


class Findings(NamedTuple):
    """Each is made only if it is asked for."""

    text: Callable[[], str]
    facts: Callable[[], dict[str, Any]]
    table: Callable[[], Any]
    paint: Callable[[Any], object]


def run(options: Namespace) -> tuple[str, str]:
    """Returns what was read, and what was found."""
    outputs.check_outputs(options)
    writes_graph = options.output and outputs.format_of(options.output) in outputs.GRAPH_FORMATS
    reads_attributes = options.command == "score" or getattr(options, "compare", None)
    G, account = read_input(options, bool(writes_graph or reads_attributes))
    # A file's weights are simply not read, so its repeated rows still add up.
    weight = None if options.unweighted and not reads_graph_file(options) else "weight"
    with blaming(options.file):
        graph = nxs.prepare(G, weight=weight)
    found = COMMANDS[options.command](G, graph, options)
    printed = as_text(found.facts() | {"read": account}) if options.json else found.text()
    if options.plot:
        outputs.save_plot(
            options.plot, found.paint, (7, 4.5) if options.command == "spectrum" else (8, 8)
        )
    if options.output:
        outputs.write_output(options, G, found.table, weight)
    return account, printed


def _partition(G: Any, graph: PreparedGraph, options: Namespace) -> Findings:
    names = "method", "objective", "refine", "imbalance", "effort", "rounding", "seed"
    chosen = {name: getattr(options, name) for name in names}
    found = nxs.partition(G, options.k, weight=graph.weight, store_as=None, **chosen)
    extras: dict[str, Any] = {}
    if options.compare:  # before storing, so that an earlier partition can be compared
        extras["comparison"] = found.compare(options.compare)
    if options.bridges is not None:
        extras["bridges"] = found.bridges(options.bridges)
    found.store(G)

    def facts() -> dict[str, Any]:
        facts = score_facts(found.scores) | {
            "alternatives": [other.scores.totals for other in found.alternatives]
        }
        for group, row in zip(facts["groups"], found.summary().to_dict("records"), strict=True):
            group.update(row)
        if options.compare:
            facts["comparison"] = {"ami": extras["comparison"].ami, "ari": extras["comparison"].ari}
        if options.bridges:
            facts["bridges"] = extras["bridges"].reset_index().to_dict("records")
        return facts | {"method": found.method, "labels": found.labels}

    def text() -> str:
        parts = [str(found)]
        if options.compare:
            parts.append(str(extras["comparison"]))
        if options.bridges:
            parts.append(extras["bridges"].to_string())
        return "\n\n".join(parts)

    return Findings(
        text,
        facts,
        found.to_pandas,
        partial(_draw, G, graph, found, options),
    )


def _score(G: nx.Graph, graph: PreparedGraph, options: Namespace) -> Findings:
    groups = labels_of(G, graph.nodes, read_groups(options, graph.nodes))
    scores = nxs.cut_scores(
        G, dict(zip(graph.nodes, groups, strict=True)), weight=graph.weight, store_as="spectral"
    )
    return Findings(
        scores.__str__,
        partial(score_facts, scores),
        partial(_node_table, graph, {}),
        partial(_draw, G, graph, None, options),
    )


def _embed(G: Any, graph: PreparedGraph, options: Namespace) -> Findings:
    coordinates = nxs.embed(graph, options.dim, seed=options.seed)
    table = _store_vectors(G, graph, "embedding", coordinates)

    def text() -> str:
        from ..io.tables.writers import write_csv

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


def _spectrum(G: Any, graph: PreparedGraph, options: Namespace) -> Findings:
    k = min(10, len(graph)) if options.k is None else options.k
    shared = {"normalized": options.normalized, "seed": options.seed}
    found = nxs.spectrum(graph, k, tol=options.tol, **shared)
    return Findings(
        lambda: "\n".join(f"{value:.6g}" for value in found.values),
        lambda: {"values": found.values, "residuals": found.residuals},
        _store_vectors(G, graph, "eigenvector", found.vectors),
        lambda ax: nxs.plot_spectrum(graph, ax, count=k, **shared),
    )


COMMANDS = {"partition": _partition, "score": _score, "embed": _embed, "spectrum": _spectrum}


def score_facts(scores: CutScores) -> dict[str, Any]:
    groups = [{"group": name, **group._asdict()} for name, group in scores.groups.items()]
    return scores.totals | {"groups": groups, "skipped": scores.skipped}


def _store_vectors(G: Any, graph: PreparedGraph, name: str, vectors: Array) -> Callable[[], Any]:
    columns = store_vectors(G, graph.nodes, "spectral", name, vectors)
    return partial(
        _node_table, graph, {f"spectral_{key}": values for key, values in columns.items()}
    )


def _node_table(graph: PreparedGraph, columns: dict[str, Any]) -> Any:
    from ..api.frames import node_table

    return node_table(graph.nodes, columns)


def _draw(G: Any, graph: PreparedGraph, groups: Any, options: Namespace, ax: Any) -> None:
    nxs.draw(G, ax, groups=groups, weight=graph.weight, seed=options.seed)
