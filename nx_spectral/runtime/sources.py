"""Which version of the package's source this process runs."""

import hashlib
from contextlib import suppress
from pathlib import Path

PACKAGE = Path(__file__).parent.parent


def source_digest() -> bytes:
    digest = hashlib.sha256()
    for source in sorted(PACKAGE.rglob("*.py")):
        with suppress(OSError):  # such as an editor's lock, which is a link to nowhere
            digest.update(source.read_bytes())
    return digest.digest()


# Taken with the first kernel's import: by the time that one is compiled, the files may differ.
IMPORTED_DIGEST = source_digest()
