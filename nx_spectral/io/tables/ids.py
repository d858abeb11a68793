"""Number the nodes of an edge table in the order of their first mention."""

import numpy as np
import pyarrow as pa

from ...runtime.arrays import Array
from ...runtime.jit import kernel
from ...runtime.threads import own_threads, run_each
from .grid import Column

# Whole numbers are looked up in an array if it has at most this many places for each row.
SPARSEST_IDS = 8
# Any number of so many digits fits in 32 bits.
MOST_DIGITS = 9
ZERO = ord("0")


def number_nodes(sources: Column, targets: Column) -> tuple[list[str], Array, Array]:
    """The ids, and each row's two places among them."""
    with own_threads():
        u, v = run_each(_whole_numbers, (sources, targets))
    names = None
    if u is None or v is None or max(u.max(), v.max()) > SPARSEST_IDS * len(u):
        names, u, v = _encode_text(sources, targets)
    place = np.full(int(max(u.max(), v.max())) + 1, -1, np.int32)
    codes = np.empty_like(place)
    codes = codes[: _renumber(u, v, place, codes)]
    ids = pa.array(codes).cast(pa.string()) if names is None else names.take(codes)
    return ids.to_numpy(zero_copy_only=False).tolist(), u, v


def _encode_text(sources: Column, targets: Column) -> tuple[pa.Array, Array, Array]:
    """The distinct ids, and each row's two codes. Hashing is slow, so each end has a thread."""
    with own_threads():
        u, v = run_each(lambda ids: ids.dictionary_encode().combine_chunks(), (sources, targets))
    both = pa.concat_arrays([u.dictionary, v.dictionary]).dictionary_encode()
    codes = both.indices.to_numpy()
    return both.dictionary, codes[u.indices], codes[len(u.dictionary) :][v.indices]


def _whole_numbers(ids: Column) -> Array | None:
    """The ids as integers, if each is spelt in the one usual way. This saves hashing text."""
    numbers, done = np.empty(len(ids), np.int32), 0
    for chunk in filter(len, ids.chunks):
        _, offsets, text = chunk.buffers()
        bounds = np.frombuffer(offsets, np.int32, len(chunk) + 1, 4 * chunk.offset)
        if not _parse(np.frombuffer(text, np.uint8), bounds, numbers[done : done + len(chunk)]):
            return None
        done += len(chunk)
    return numbers


@kernel
def _parse(text: Array, bounds: Array, numbers: Array) -> bool:
    for row in range(len(numbers)):
        start, stop = bounds[row], bounds[row + 1]
        if stop - start > MOST_DIGITS or (stop - start > 1 and text[start] == ZERO):
            return False
        number = 0
        for at in range(start, stop):
            if not ZERO <= text[at] <= ZERO + 9:
                return False
            number = 10 * number + int(text[at]) - ZERO
        numbers[row] = number
    return True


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
