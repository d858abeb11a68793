"""A file's bytes and text, the options for reading it, and errors that name it."""

import bz2
import gzip
import lzma
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from ..errors import InputError, InputTypeError, InputWarning
from .files import FilePath

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
# Real hierarchies are a few levels deep.
DEEPEST_NESTING = 256
# Graph files swell by 3 to 30 times. Only matrices of zeros swell by more, and they are small.
MOST_SWELLING, ALWAYS_ALLOWED_BYTES = 100, 250_000_000


class MissingFileError(InputError, FileNotFoundError):
    """There is no file of that name."""


@dataclass
class Source:
    """A file, and what the caller has said about it. `read_graph` explains the options."""

    path: FilePath
    format: str | None = None
    source: str | None = None
    target: str | None = None
    weight: str | Literal[False] | None = None
    header: bool | None = None
    comments: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    directed: bool | None = None
    bipartite: bool | None = None
    sheet: str | int | None = None
    max_bytes: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.path, str | os.PathLike):
            raise InputTypeError(f"a file's name is needed, not {type(self.path).__name__}")
        if self.separator is not None:
            self.separator = SEPARATOR_NAMES.get(self.separator, self.separator)
            if len(self.separator) != 1 or self.separator in '"\r\n\0':
                raise InputError(f"{self.separator!r} cannot part cells", "change {separator=}")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"{self.decimal!r} is not '.' or ','", "change {decimal=}")

    def beside(self, path: FilePath, encoding: str | None, sheet: str | int | None) -> Source:
        """A table of nodes that goes with this file."""
        shared: dict[str, Any] = {"decimal": self.decimal, "max_bytes": self.max_bytes}
        return Source(path, encoding=encoding or self.encoding, sheet=sheet, **shared)

    @property
    def names_weight(self) -> bool:
        """Whether the caller has named the weights. "weight" only asks for the usual ones."""
        return self.weight not in (None, False, "weight")

    @property
    def suffix(self) -> str:
        """The extension in lower case, before that of any compression."""
        name = Path(Path(self.path).name.lower())
        return Path(name.stem).suffix if name.suffix in OPENERS else name.suffix

    @cached_property
    def data(self) -> bytes:
        opener = OPENERS.get(Path(self.path).suffix.lower())
        data = self._unpacked(opener) if opener else Path(self.path).read_bytes()
        if not data or data.isspace():
            raise InputError("the file is empty")
        return data

    def _unpacked(self, opener: Callable[..., Any]) -> bytes:
        parts: list[bytes] = []
        with opener(self.path, "rb") as file:
            try:
                while part := file.read(2**22):
                    parts.append(part)
                    self.check_size(file.tell())
            except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
                raise InputError(f"the data are cut off or damaged: {error}") from None
        return b"".join(parts)

    def check_size(self, unpacked: int) -> None:
        usual = max(ALWAYS_ALLOWED_BYTES, MOST_SWELLING * os.path.getsize(self.path))
        if unpacked > (limit := usual if self.max_bytes is None else self.max_bytes):
            raise InputError(
                f"the file unpacks to more than {limit:,.0f} bytes",
                "if that is right, raise the limit with {max_bytes=}",
            )

    def text(self, declared: str = "utf-8") -> str:
        data, encoding = self.data, self.encoding or declared
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            raise InputError(
                f"the text is not {error.encoding}",
                "name its encoding with {encoding=}: from Windows it is often cp1252 or utf-16",
                place=f"line {len(self.data[: error.start + 1].splitlines())}",
            ) from None
        except LookupError, ValueError:
            raise InputError(f"{encoding!r} is no encoding", "name one with {encoding=}") from None

    def warn(self, cause: str, advice: str = "") -> None:
        InputWarning(cause, advice, file=os.fspath(self.path)).issue()


@contextmanager
def blaming(path: FilePath) -> Iterator[None]:
    """Make each fault inside the block an `InputError` of one line that names the file."""
    name = os.fspath(path)
    try:
        yield
    except InputError as error:
        error.file, error.cause = error.file or name, " ".join(error.cause.splitlines())
        raise
    except FileNotFoundError:
        raise MissingFileError("there is no such file", file=name) from None
    except OSError as error:
        raise InputError(str(error.strerror or error), file=name) from None


def start_of(data: bytes, pattern: bytes) -> bytes:
    """As much as the pattern matches."""
    return match[0] if (match := re.match(pattern, data)) else b""


def at_line(line: int, cause: str, advice: str = "") -> InputError:
    return InputError(cause, advice, place=f"line {line}")
