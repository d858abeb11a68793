"""Blocks of vectors, whose rows kernels handle a cache line at a time.

Here `load` gives a NumPy slice. In compiled code it gives a vector register (`lanes_llvm`),
which supports the same `+`, `-` and `*`.
"""

import numpy as np
from numpy.typing import DTypeLike

from .arrays import Array, Index
from .jit import helper

LINE_BYTES = 64


def new_block(rows: int, columns: int, dtype: DTypeLike) -> Array:
    """A zeroed row-major array that starts on a cache line."""
    size = rows * columns * np.dtype(dtype).itemsize
    memory = np.zeros(size + LINE_BYTES, np.uint8)
    offset = -memory.ctypes.data % LINE_BYTES
    return memory[offset : offset + size].view(dtype).reshape(rows, columns)


def block_width(columns: int, dtype: DTypeLike) -> int:
    """The least width from `columns` up that fills whole cache lines."""
    return columns + -columns % (LINE_BYTES // np.dtype(dtype).itemsize)


@helper
def lane_count(block: Array) -> int:
    return LINE_BYTES // block.itemsize


def zero(block: Array) -> Array:
    return np.zeros(lane_count(block), block.dtype)


def load(block: Array, row: int, column: int) -> Array:
    return block[row, column : column + lane_count(block)].copy()


def store(block: Array, row: int, column: int, lanes: Array) -> None:
    block[row, column : column + lane_count(block)] = lanes


def prefetch(block: Array, row: int, column: int) -> None:
    """Tell the processor that this line will be loaded soon."""


def prefetch_item(array: Array, place: Index) -> None:
    """The same for an item of a flat array. The place need not exist."""
