"""A partition in words: what to call each group, and the table that `print` shows."""

import html
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from ..compute import Array

NAMED_MEMBERS = 3
# A longer table ends with a count of the groups that it leaves out.
MOST_ROWS = 30
LONGEST_NAME = 60


def group_names(nodes: Sequence[Hashable], labels: Array, strength: Array) -> list[str]:
    """Each group's strongest members, as text."""
    order = np.lexsort((-strength, labels))
    sizes = np.bincount(labels)
    return [
        ", ".join(str(nodes[place]) for place in order[end - size : end][:NAMED_MEMBERS].tolist())
        for size, end in zip(sizes, sizes.cumsum(), strict=True)
    ]


def _cells(columns: dict[str, Any]) -> list[list[str]]:
    """A header and the first rows."""

    def show(value: object) -> str:
        text = f"{value:.3g}" if isinstance(value, float) else str(value)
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
