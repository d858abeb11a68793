"""The one way in which results show themselves, as text and as HTML."""

import html
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Any

MOST_ROWS = 30
LONGEST_NAME = 60


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def rounded(value: object) -> str:
    """A float to three digits, or to a whole number if that shows more. Anything else as it is."""
    if not isinstance(value, float):
        return str(value)
    return f"{value:.0f}" if 999 < abs(value) < 1e9 else f"{value:.3g}"


def _cell(value: object) -> str:
    # A name must not break the row, or send commands to a terminal.
    start = rounded(value)[: LONGEST_NAME + 1]
    text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in start)
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 3] + "..."


@dataclass(frozen=True)
class Printout:
    """A title, a table and notes. A long table ends with a count of the `more` that it omits."""

    title: str
    columns: Mapping[Any, Any]
    notes: Sequence[str] = ()
    more: str = "smaller groups"

    def _cells(self) -> list[list[str]]:
        """The header and the first rows."""
        rows = zip(*(column[:MOST_ROWS] for column in self.columns.values()), strict=True)
        return [list(map(_cell, row)) for row in (self.columns, *rows)]

    def _footer(self) -> list[str]:
        omitted = max(map(len, self.columns.values())) - MOST_ROWS
        return [f"... and {omitted} {self.more}"] * (omitted > 0) + list(self.notes)

    def as_text(self) -> str:
        """Columns to the right, but the last to the left if it holds names."""
        cells = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        *_, last = self.columns.values()
        if not all(isinstance(value, Number) for value in last[:MOST_ROWS]):
            widths[-1] = 0
        lines = ["  ".join(map(str.rjust, row, widths, strict=True)) for row in cells]
        return "\n".join([self.title, *lines, *self._footer()])

    def as_html(self) -> str:
        header, *rows = (list(map(html.escape, row)) for row in self._cells())
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
        # The classes keep MathJax from reading a name with dollar signs as a formula.
        return (
            '<table class="tex2jax_ignore mathjax_ignore">'
            f"<caption>{html.escape(self.title)}</caption>"
            f"<thead><tr><th>{'</th><th>'.join(header)}</th></tr></thead>"
            f"<tbody>{body}</tbody></table>"
        ) + "".join(f"<p>{html.escape(note)}</p>" for note in self._footer())


class Printable(ABC):
    """A result that `print` and notebooks can show."""

    @abstractmethod
    def _printout(self) -> Printout: ...

    def __str__(self) -> str:
        return self._printout().as_text()

    def _repr_html_(self) -> str:
        return self._printout().as_html()
