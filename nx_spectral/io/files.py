"""Write a file so that it is either whole or untouched."""

import bz2
import gzip
import lzma
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

FilePath = str | os.PathLike[str]

COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    # No name or time in the header, so equal graphs give equal files.
    ".gz": lambda file: gzip.GzipFile("", "wb", 4, file, mtime=0),
    ".bz2": lambda file: bz2.BZ2File(file, "wb"),
    ".xz": lambda file: lzma.LZMAFile(file, "wb"),  # noqa: SIM115
}


@contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """A binary file, compressed as its name says, that becomes `path` once the block succeeds."""
    compress = COMPRESSORS.get(Path(path).suffix.lower(), nullcontext)
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device has nothing to lose
        with open(path, "wb") as file, compress(file) as stream:
            yield stream
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with open(draft, "xb") as file, compress(file) as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = os.fspath(path)
        raise
    finally:
        draft.unlink(missing_ok=True)
