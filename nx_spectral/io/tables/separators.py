"""Find what parts the cells of a text table."""

import re
from collections import Counter

from ..source import start_of
from .grid import SAMPLE_ROWS, Row
from .numbers import is_number

# In order of trust: a comma may be a decimal mark, and a bar part of a name.
SEPARATORS = "\t;,|"
FIRST_LINES = rb"(?:\s*+.+){0,%d}" % SAMPLE_ROWS
QUOTED_OR_COMMENT = re.compile(r'(?<![^\s,;|])"[^"]*+(?:""[^"]*+)*+"|^[#%]+ .*', re.MULTILINE)


def find_separator(text: bytes) -> str:
    """The one that splits the most rows alike, outside quotes. Spaces are the last resort."""
    head = start_of(text, FIRST_LINES).decode()
    head = QUOTED_OR_COMMENT.sub(lambda found: "q" * found[0].startswith('"'), head)
    lines = list(filter(str.strip, head.split("\n")))
    samples = {
        mark: [list(map(str.strip, line.split(mark))) for line in lines] for mark in SEPARATORS
    }
    samples[" "] = list(map(str.split, lines))
    alike = {}
    for mark, rows in samples.items():
        widths = Counter(len(row) for row in rows if len(row) > 1)
        # In an adjacency list, most lines may be nodes that earlier lines gave as neighbours.
        neighbours = {cell for row in rows for cell in row[1:]}
        lone_neighbours = sum(len(row) == 1 and row[0] in neighbours for row in rows)
        if widths and 2 * (widths.total() + lone_neighbours) >= len(rows):
            alike[mark] = max(widths.values())
    best = max((mark for mark in SEPARATORS if mark in alike), key=alike.__getitem__, default=None)
    if best is None:
        return " " if " " in alike else "\t"
    return " " if _spaces_fit_better(samples[" "], samples[best], best) else best


def _spaces_fit_better(spaced: list[Row], rows: list[Row], separator: str) -> bool:
    """Whether the commas are only decimal marks, or the tabs only stand for spaces."""
    body = spaced[1:] or spaced
    widths = set(map(len, body))
    if not body or min(widths) < 2:
        return False
    if separator == "\t":
        numeric = all(is_number(cell) for row in body for cell in row)
        ragged = widths == {len(spaced[0])} and len(set(map(len, rows))) > 1
        return ragged or (numeric and " " in "".join(rows[-1][:2]))
    return min(widths) > 2 and all(
        at and is_number(cell) for row in body for at, cell in enumerate(row) if separator in cell
    )
