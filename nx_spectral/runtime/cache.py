"""Machine code on disk, which holds for as long as the package's source stays the same.

Numba by itself watches only a kernel's own file, and not the helpers and constants it takes in.
"""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.serialize import dumps

from .sources import IMPORTED_DIGEST, source_digest


class SealedFiles(IndexDataCacheFile):
    """Each data file proves that it is whole, and which signature and source it was made for.

    Numba numbers the files without a lock and writes the index first, so the index can point to
    another process's code for other types, or to that of an older source.
    """

    def save(self, key: Any, data: Any) -> None:
        content = dumps((key, data))
        super().save(key, (self._seal(content), content))

    def load(self, key: Any) -> Any:
        match super().load(key):
            case (seal, content) if seal == self._seal(content):
                own_key, data = pickle.loads(content)
                return data if own_key == key else None
        return None

    def _seal(self, content: bytes) -> bytes:
        return hashlib.sha256(self._source_stamp + self._version.encode() + content).digest()


class PackageCache(FunctionCache):
    def __init__(self, body: Callable[..., Any]) -> None:
        super().__init__(body)
        self._cache_file = SealedFiles(self.cache_path, self._impl.filename_base, IMPORTED_DIGEST)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # a damaged file, or one that names classes of another version
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        # After an edit, this process may hold modules of both versions.
        if source_digest() == IMPORTED_DIGEST:
            with suppress(Exception):  # the job does not need the cache
                super().save_overload(sig, data)
