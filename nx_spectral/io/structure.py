"""What a file says besides its data, which the graph carries from the reader to the writer.

An attribute called `start` or `id` is a time or an id only if it came as one. The graph tells
which did, as JSON text, because NetworkX's own writers take no dicts.
"""

import json
from collections.abc import Collection, Sequence
from typing import Any

from .network import Record

ACCOUNT, STRUCTURE = "spectral_read", "spectral_structure"
TIMES = ("start", "end", "timestamp")
# What GEXF's nodes and edges hold in XML attributes, and in elements within them.
NODE_FIELDS = (*TIMES, "timestamps", "intervals", "spells", "timeline", "pid", "parents")
EDGE_FIELDS = (*TIMES, "timestamps", "intervals", "spells", "timeline", "id", "kind", "type")
# The parts of the structure: the graph's XML attributes; for each field in use, the attribute
# that holds it; and for each attribute, how it was declared.
PARTS = ("graph", "node_fields", "edge_fields", "node_columns", "edge_columns")


def with_structure(graph_data: Record, **parts: Record) -> Record:
    parts = {name: part for name, part in parts.items() if part}
    return own_data(graph_data) | ({STRUCTURE: json.dumps(parts)} if parts else {})


def structure_of(graph_data: Record) -> dict[str, Record]:
    return {name: {} for name in PARTS} | json.loads(graph_data.get(STRUCTURE, "{}"))


def own_data(graph_data: Record) -> Record:
    """Without our notes on the file that the graph came from."""
    return {key: value for key, value in graph_data.items() if key not in (ACCOUNT, STRUCTURE)}


def odd_directions(kinds: Collection[Any]) -> set[str]:
    """Which of the edges' kinds the graph's own direction does not tell."""
    return set(kinds) - {"directed" if "directed" in kinds else "undirected"}


def mark_directions(kinds: Sequence[str], edges: list[Record], key: str) -> list[Record]:
    """In a directed graph, an edge without a direction stays one arc, with a mark."""
    if odd := odd_directions(set(kinds)):
        for kind, edge in zip(kinds, edges, strict=True):
            if kind in odd:
                edge[key] = kind
    return edges
