"""Number the nodes of an edge table in the order of their first mention."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..compute import Array
from ..compute.jit import kernel
from .grid import Column

# Whole numbers are looked up in an array if it has at most this many places for each row.
SPARSEST_IDS = 8


def number_nodes(sources: Column, targets: Column) -> tuple[list[str], Array, Array]:
    """The ids, and each row's two places among them."""
    with ThreadPoolExecutor(2) as pool:
        u, v = pool.map(_whole_numbers, (sources, targets))
    names = None
    if u is None or v is None or max(u.max(), v.max()) > SPARSEST_IDS * len(u):
        both = pa.chunked_array(sources.chunks + targets.chunks).dictionary_encode()
        names = both.chunks[-1].dictionary
        u, v = np.split(np.concatenate([chunk.indices for chunk in both.chunks]), 2)
    place = np.full(int(max(u.max(), v.max())) + 1, -1, np.int32)
    codes = np.empty_like(place)
    codes = codes[: _renumber(u, v, place, codes)]
    ids = pa.array(codes).cast(pa.string()) if names is None else names.take(codes)
    return ids.to_numpy(zero_copy_only=False).tolist(), u, v


def _whole_numbers(ids: Column) -> Array | None:
    """The ids as integers, if each is spelt in the one usual way. This saves hashing text."""
    if not pc.all(pc.ascii_is_decimal(ids)).as_py():
        return None
    if pc.any(pc.greater(pc.binary_length(ids.filter(pc.starts_with(ids, "0"))), 1)).as_py():
        return None
    try:
        return np.concatenate([chunk.to_numpy() for chunk in ids.cast(pa.int32()).chunks])
    except pa.ArrowInvalid:
        return None


@kernel
def _renumber(u: Array, v: Array, place: Array, codes: Array) -> int:
    """Replace each code in `u` and `v` by its place in `codes`, which lists them as they come."""
    count = 0
    for row in range(len(u)):
        for code in (u[row], v[row]):
            if place[code] < 0:
                place[code], codes[count] = count, code
                count += 1
        u[row], v[row] = place[u[row]], place[v[row]]
    return count
