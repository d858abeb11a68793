"""Number the nodes of an edge table in the order of their first mention."""

from functools import partial
from operator import call
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...runtime.arrays import Array
from ...runtime.jit import kernel
from ...runtime.lanes import prefetch_item
from ...runtime.threads import own_threads, run_each
from ..names import quoted
from .grid import Column, any_match, first

# From here on Arrow's hash table, which waits for memory at each row, is slower than ours.
MANY_ROWS = 200_000
# Rows that fit the processor's cache, and how many rows ahead the table is fetched.
BATCH, AHEAD = 30_000, 24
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
    batches = list(filter(len, pa.table([sources, targets], ["u", "v"]).to_batches(BATCH)))
    bits = len(sources).bit_length() - 2
    while not (found := _look_up(batches, bits)):
        bits += 2
    ids, codes = found

    def agree(at: int) -> bool:
        return all(map(pa.Array.equals, map(ids.take, codes[at]), batches[at].columns, strict=True))

    are_exact = all(pc.max(pc.binary_length(end)).as_py() < 8 for end in (sources, targets))
    return (
        (ids, *np.hstack(codes)) if are_exact or all(run_each(agree, range(len(codes)))) else None
    )


def _look_up(batches: list[Any], bits: int) -> tuple[Column, list[Array]] | None:
    """The ids, and each batch's two rows of codes. None if 2^bits slots are too few."""
    table, count, ids, codes = np.zeros(2 << bits, np.uint64), 0, [], []

    def number(both: Column, keys: Array) -> None:
        new = np.empty(len(keys), np.int64)
        codes.append(np.empty((2, len(keys) // 2), np.int32))
        ids.append(both.take(new[: _number(keys, table, bits, count, codes[-1], new)]))

    ready = _with_keys(batches[0])
    for following in *batches[1:], batches[0][:1]:  # whose keys another thread finds meanwhile
        if 2 * (count + len(ready[0])) > 1 << bits:
            return None
        jobs: list[Any] = [partial(number, *ready), partial(_with_keys, following)]
        ready = run_each(call, jobs)[1]
        count += len(ids[-1])
    return pa.concat_arrays(ids), codes


def _with_keys(batch: Any) -> tuple[Column, Array]:
    """A batch's sources and then its targets, and their keys."""
    both = pa.concat_arrays(batch.columns)
    (_, offsets, text), keys = both.buffers(), np.empty(len(both), np.uint64)
    _pack(np.frombuffer(text, np.uint8), np.frombuffer(offsets, np.uint32), keys)
    return both, keys


@kernel
def _pack(text: Array, bounds: Array, keys: Array) -> None:
    """Up to seven bytes have a key of their own. Those that overflow it are mixed back in."""
    for row in range(len(keys)):
        key = np.uint64(1)
        for at in range(bounds[row], bounds[row + 1]):
            key = (key << np.uint64(8) | np.uint64(text[at])) ^ (key >> np.uint64(56)) * MIX
        keys[row] = (key ^ key >> np.uint64(32)) * MIX


@kernel
def _number(keys: Array, table: Array, bits: int, known: int, codes: Array, new: Array) -> int:
    """Each slot of `table` has a key, and its code plus 1. Returns how many keys are `new`."""
    count, rows, shift = 0, codes.shape[1], np.uint64(64 - bits)
    for row in range(rows):
        for end in range(2):
            at = end * rows + row
            prefetch_item(table, 2 * int(keys[min(at + AHEAD, len(keys) - 1)] >> shift))
            slot = 2 * np.int64(keys[at] >> shift)
            while table[slot] != keys[at] and table[slot + 1]:
                slot = (slot + 2) & (len(table) - 1)
            if not table[slot + 1]:
                table[slot], table[slot + 1], new[count] = keys[at], known + count + 1, at
                count += 1
            codes[end, row] = np.int64(table[slot + 1]) - 1
    return count


def _join_spellings(ids: Column, u: Array, v: Array) -> Numbered:
    """1.0 is 1 where a column has been floats or all ids are whole numbers, but not beside 1.1."""
    text = ids.buffers()[2].to_pybytes()
    if not (b"." in text or b"+" in text):
        return ids, u, v
    floats = ids.filter(is_float := pc.match_substring_regex(ids, FLOAT))
    if not len(floats):
        return ids, u, v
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
    has_fractions = (values % 1).any() or any_match(ids, r"^-?[0-9]+\.[0-9]*[1-9][0-9]*$")
    if has_fractions or not (all_whole or was[u].all() or was[v].all()):
        return ids, u, v
    whole = pa.array(values.astype(np.int64)).cast(pa.string())
    joined = pc.replace_with_mask(ids, is_float, whole).dictionary_encode()
    return joined.dictionary, joined.indices.to_numpy()[u], joined.indices.to_numpy()[v]
