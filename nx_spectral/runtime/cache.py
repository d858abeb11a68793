"""Machine code on disk, which holds for as long as the package's source stays the same.

Numba by itself watches only a kernel's own file, and not the helpers and constants it takes in.
"""

import functools
import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile


@functools.cache
def source_digest() -> str:
    sources = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()


class PackageCache(FunctionCache):
    def __init__(self, body: Callable[..., Any]) -> None:
        super().__init__(body)
        self._cache_file = IndexDataCacheFile(
            self.cache_path, self._impl.filename_base, source_digest()
        )

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # a damaged file, or one that names classes of another version
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # the job does not need the cache
            super().save_overload(sig, data)
