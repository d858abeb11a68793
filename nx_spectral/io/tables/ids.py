"""Number the nodes of an edge table in the order of their first mention."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...runtime.arrays import Array
from ...runtime.jit import kernel
from ...runtime.lanes import prefetch_item
from ...runtime.threads import own_threads, run_each
from ..names import quoted
from .grid import Column, first

# From here on Arrow's hash table, which waits for memory at each row, is slower than ours.
MANY_ROWS = 200_000
# How many rows ahead the table is fetched.
AHEAD = 16
MIX = np.uint64(0x9E3779B97F4A7C15)
WHOLE = r"^-?(0|[1-9][0-9]*)$"
# How pandas, R and spreadsheets write a whole number that has been a float.
FLOAT = r"^-?(0|[1-9][0-9]*)\.0+$|^[1-9](\.[0-9]+)?[eE]\+[0-9][0-9]$"
# A spreadsheet shows, and saves, six digits of a long number.
ROUNDED = r"^[1-9]\.[0-9]{1,5}E\+(1[1-9]|[2-9][0-9])$"

Numbered = tuple[Column, Array, Array]


def number_nodes(sources: Column, targets: Column) -> tuple[list[str], Array, Array]:
    """The ids, and each row's two places among them."""
    with own_threads():
        found = _by_keys(sources, targets) if len(sources) > MANY_ROWS else None
    ids, u, v = _join_spellings(*(found or _by_text(sources, targets)))
    return ids.to_numpy(zero_copy_only=False).tolist(), u, v


def _by_text(sources: Column, targets: Column) -> Numbered:
    in_turn = np.arange(2 * len(sources)).reshape(2, -1).T.ravel()
    both = pa.chunked_array(sources.chunks + targets.chunks, pa.string())
    encoded = both.take(in_turn).combine_chunks().dictionary_encode()
    return encoded.dictionary, *encoded.indices.to_numpy().reshape(-1, 2).T


def _by_keys(sources: Column, targets: Column) -> Numbered | None:
    """By a 64-bit key for each id. None in the rare case that two ids have one key."""
    rows, ends = len(sources), (sources, targets)
    keys, codes = np.empty((2, rows), np.uint64), np.empty((2, rows), np.int32)
    longest = max(run_each(lambda end: _find_keys(ends[end], keys[end]), (0, 1)))
    mentions, bits = np.empty(2 * rows, np.int64), rows.bit_length() - 3
    while (count := _number(keys, np.zeros(2 << bits, np.uint64), bits, codes, mentions)) < 0:
        bits += 2
    ids = pa.chunked_array(sources.chunks + targets.chunks).take(mentions[:count]).combine_chunks()

    def are_distinct(end: int) -> bool:
        return bool(ids.take(codes[end]).equals(ends[end].combine_chunks()))

    return (ids, *codes) if longest < 8 or all(run_each(are_distinct, (0, 1))) else None


def _find_keys(ids: Column, keys: Array) -> int:
    """Returns the length of the longest id."""
    longest = done = 0
    for chunk in filter(len, ids.chunks):
        _, offsets, text = chunk.buffers()
        bounds = np.frombuffer(offsets, np.uint32, len(chunk) + 1, 4 * chunk.offset)
        part = keys[done : (done := done + len(chunk))]
        longest = max(longest, _pack(np.frombuffer(text, np.uint8), bounds, part))
    return longest


@kernel
def _pack(text: Array, bounds: Array, keys: Array) -> int:
    """Up to seven bytes are the key themselves. Those that overflow it are mixed back in."""
    longest = 0
    for row in range(len(keys)):
        key = np.uint64(1)
        for at in range(bounds[row], bounds[row + 1]):
            key = (key << np.uint64(8) | np.uint64(text[at])) ^ (key >> np.uint64(56)) * MIX
        keys[row] = (key ^ key >> np.uint64(32)) * MIX
        longest = max(longest, bounds[row + 1] - bounds[row])
    return longest


@kernel
def _number(keys: Array, table: Array, bits: int, codes: Array, mentions: Array) -> int:
    """Each slot of `table` has a key, and its code plus 1. Returns -1 once half are full."""
    count, rows, shift = 0, keys.shape[1], np.uint64(64 - bits)
    for row in range(rows):
        for end in range(2):
            prefetch_item(table, 2 * int(keys[end, min(row + AHEAD, rows - 1)] >> shift))
            key = keys[end, row]
            slot = 2 * np.int64(key >> shift)
            while table[slot] != key and table[slot + 1]:
                slot = (slot + 2) & (len(table) - 1)
            if not table[slot + 1]:
                if 4 * count >= len(table):
                    return -1
                table[slot], table[slot + 1], mentions[count] = key, count + 1, end * rows + row
                count += 1
            codes[end, row] = np.int64(table[slot + 1]) - 1
    return count


def _join_spellings(ids: Column, u: Array, v: Array) -> Numbered:
    """1.0 is 1 where a column has been floats, or all ids are whole numbers."""
    text = ids.buffers()[2].to_pybytes()
    if not (b"." in text or b"+" in text):
        return ids, u, v
    floats = ids.filter(is_float := pc.match_substring_regex(ids, FLOAT))
    values = floats.cast(pa.float64()).to_numpy()
    if (
        at := first(pc.or_(pc.match_substring_regex(floats, ROUNDED), values >= 2**53))
    ) is not None:
        raise InputError(
            f"the id {quoted(floats[at].as_py())} has been rounded, so several nodes may have it",
            "save the ids as text from where they came",
        )
    all_whole = pc.all(pc.or_(is_float, pc.match_substring_regex(ids, WHOLE))).as_py()
    was = is_float.to_numpy(False)
    if not was.any() or (values % 1).any() or not (all_whole or was[u].all() or was[v].all()):
        return ids, u, v
    whole = pa.array(values.astype(np.int64)).cast(pa.string())
    joined = pc.replace_with_mask(ids, is_float, whole).dictionary_encode()
    return joined.dictionary, joined.indices.to_numpy()[u], joined.indices.to_numpy()[v]
