"""A partition in words: what to call each group, and the table that `print` shows."""

import html
from collections.abc import Hashable, Sequence
from typing import Any

import networkx as nx
import numpy as np

from ..cuts.cost import leaving_weight
from ..graph.prepared import PreparedGraph
from ..runtime.arrays import Array

NAMED_MEMBERS = 3
# A longer table ends with a count of the groups that it leaves out.
MOST_ROWS = 30
LONGEST_NAME = 60


def node_names(G: object, nodes: Sequence[Hashable]) -> Sequence[Hashable]:
    """The nodes' ``label`` or ``name``, if that tells most of them apart, and else `nodes`."""
    for key in ("label", "name") if isinstance(G, nx.Graph) else ():
        texts = [G._node.get(node, {}).get(key) for node in nodes]  # type: ignore[attr-defined]
        known = {text for text in texts if isinstance(text, str) and text}
        if 2 * len(known) > len(nodes) and not known <= set(map(str, nodes)):
            pairs = zip(texts, nodes, strict=True)
            return [text if isinstance(text, str) and text else node for text, node in pairs]
    return nodes


def strongest_members(graph: PreparedGraph, labels: Array) -> list[list[int]]:
    """For each group, the few nodes with the most weight inside it. The label -1 is no group."""
    inside = graph.degree - graph.loops - leaving_weight(graph.edges, labels)
    order = np.lexsort((-inside, labels))
    order = order[labels[order] >= 0]
    groups = np.split(order, np.bincount(labels[order]).cumsum())[:-1]
    return [group[:NAMED_MEMBERS].tolist() for group in groups]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def fragment_note(sizes: list[int], homes: Array) -> str:
    """One line for all fragments. `homes` are the other groups that they joined."""
    isolated = sizes.count(1)
    parts = [counted(isolated, "isolated node")] if isolated else []
    if larger := len(sizes) - isolated:
        parts.append(f"{counted(larger, 'component')} with {sum(sizes) - isolated} nodes")
    if not len(homes):
        return f"Not listed, and each a group of its own: {' and '.join(parts)}"
    where = f"group {homes[0]}" if len(homes) == 1 else "groups with room"
    return f"Left over, and put in {where} without a tie to the rest: {' and '.join(parts)}"


def _cells(columns: dict[str, Any]) -> list[list[str]]:
    """A header and the first rows."""

    def show(value: object) -> str:
        text = str(value)
        if isinstance(value, float):
            text = f"{value:.0f}" if 999 < value < 1e9 else f"{value:.3g}"
        # A name must not break the row, or send commands to a terminal.
        text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
        return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 3] + "..."

    rows = zip(*(column[:MOST_ROWS] for column in columns.values()), strict=True)
    return [list(columns), *(list(map(show, row)) for row in rows)]


def as_text(title: str, columns: dict[str, Any], notes: list[str]) -> str:
    """Numbers to the right; the last column, which holds names, to the left."""
    cells = _cells(columns)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join([*map(str.rjust, row[:-1], widths), row[-1]]) for row in cells]
    return "\n".join([title, *lines, *notes])


def as_html(title: str, columns: dict[str, Any], notes: list[str]) -> str:
    header, *rows = (list(map(html.escape, row)) for row in _cells(columns))
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    # The classes keep MathJax from reading a name with dollar signs as a formula.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{html.escape(title)}</caption>'
        f"<thead><tr><th>{'</th><th>'.join(header)}</th></tr></thead><tbody>{body}</tbody></table>"
    ) + "".join(f"<p>{html.escape(note)}</p>" for note in notes)
