"""The errors that nx_spectral raises. Each is a NetworkX exception and a built-in one."""

import sys
import warnings
from collections.abc import Callable
from string import Formatter

import networkx as nx

_INSIDE = ("nx_spectral.", "contextlib")


class Complaint(Exception):
    """What is wrong with an input, where it is, and what settles it.

    `advice` holds options in braces, as in ``"say so with {header=False}"``, so that each
    interface can spell them in its own way.
    """

    def __init__(
        self, cause: str = "", advice: str = "", *, place: str = "", file: str = ""
    ) -> None:
        super().__init__(cause)
        self.cause, self.advice, self.place, self.file = cause, advice, place, file

    @property
    def options(self) -> list[str]:
        """The options that the advice offers, such as ``"header=False"`` or ``"source="``."""
        return [option for _, option, _, _ in Formatter().parse(self.advice) if option]

    def worded(self, spell: Callable[[str], str]) -> str:
        advice = "".join(
            text + (spell(option) if option else "")
            for text, option, _, _ in Formatter().parse(self.advice)
        )
        fault = ": ".join(filter(None, (self.file, self.place, self.cause)))
        return f"{fault}; {advice}" if advice else fault

    def __str__(self) -> str:
        return self.worded(str)


class InputError(Complaint, nx.NetworkXError, ValueError):
    """A graph, a weight, a file or an option has a value that cannot be used."""


class InputWarning(Complaint, UserWarning):
    """The job went on, but perhaps not with all that the input holds."""

    def issue(self) -> None:
        """At the first caller outside this package and its decorators."""
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__name__", "").startswith(_INSIDE):
            frame, level = frame.f_back, level + 1
        warnings.warn(self, stacklevel=level)


class InputTypeError(InputError, TypeError):
    """An argument or a weight is of the wrong type."""


class EmptyGraphError(InputError, nx.NetworkXPointlessConcept):
    """The graph has no nodes."""


class ConvergenceError(nx.ExceededMaxIterations, nx.NetworkXError, RuntimeError):
    """No eigensolver reached the accuracy that was asked for."""
