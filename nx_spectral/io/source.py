"""A file's bytes and text, the options for reading it, and errors that name it."""

import bz2
import gzip
import lzma
import os
import sys
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from ..errors import InputError, InputTypeError
from .files import FilePath

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# libxml2's limit, which GML shares; real hierarchies are a few levels deep.
DEEPEST_NESTING = 256
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


class MissingFileError(InputError, FileNotFoundError):
    """There is no file of that name."""


@dataclass
class Source:
    """A file, and what the caller has said about it."""

    path: FilePath
    source: str | None = None
    target: str | None = None
    weight: str | Literal[False] | None = None
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    directed: bool | None = None
    sheet: str | int | None = None

    def __post_init__(self) -> None:
        if self.separator is not None:
            self.separator = SEPARATOR_NAMES.get(self.separator, self.separator)
            if len(self.separator) != 1 or self.separator in '"\r\n':
                raise InputError(f"separator= must be one character, not {self.separator!r}")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal= must be '.' or ',', not {self.decimal!r}")

    @property
    def name(self) -> Path:
        """The file's name in lower case, without the extension of its compression."""
        name = Path(Path(self.path).name.lower())
        return Path(name.stem) if name.suffix in OPENERS else name

    @cached_property
    def data(self) -> bytes:
        with OPENERS.get(Path(self.path).suffix.lower(), open)(self.path, "rb") as file:
            try:
                data: bytes = file.read()
            except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
                raise InputError(f"the data are cut off or damaged: {error}") from None
        if not data or data.isspace():
            raise InputError("the file is empty")
        return data

    def text(self) -> str:
        try:
            return self.data.decode(self.encoding or "utf-8").removeprefix("\ufeff")
        except LookupError:
            raise InputError(f"encoding={self.encoding!r} is not a known encoding") from None
        except UnicodeDecodeError as error:
            line = len(self.data[: error.start + 1].splitlines())
            raise InputError(
                f"line {line}: the text is not {error.encoding}; name its encoding with "
                "encoding=, such as 'cp1252' or 'utf-16' for a file from Windows"
            ) from None

    def utf8(self) -> bytes:
        """The text in UTF-8. ASCII is that already, and a large file is spared two copies."""
        return self.data if not self.encoding and self.data.isascii() else self.text().encode()

    def warn(self, message: str) -> None:
        warn(f"{os.fspath(self.path)}: {message}")


@contextmanager
def blaming(path: FilePath) -> Iterator[None]:
    """Make each fault inside the block one line that starts with the file's name."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"a file's name is needed, not {type(path).__name__}")
    name = os.fspath(path)
    try:
        yield
    except FileNotFoundError:
        raise MissingFileError(f"{name}: there is no such file") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None
    except InputError as error:
        raise type(error)(f"{name}: {' '.join(str(error).splitlines())}") from None


def warn(message: str) -> None:
    """Warn at the first caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def quoted(value: object) -> str:
    """A value from the file, short enough for a message."""
    text = repr(value)
    return text if len(text) <= 50 else f"{text[:45]}...{text[-1]}"


def some(values: Iterable[object], most: int = 5) -> str:
    values = list(values)
    return ", ".join(map(quoted, values[:most])) + (", ..." if len(values) > most else "")
