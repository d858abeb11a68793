"""Check a sparse matrix's index arrays, which SciPy's routines trust just as our kernels do."""

from typing import Any

import numpy as np
from scipy import sparse

from ..errors import InputError
from ..runtime.arrays import Array


def well_formed(matrix: Any) -> Any:
    """`matrix`, in a format that is safe to convert. Anything not sparse passes as it is."""
    if not sparse.issparse(matrix):
        return matrix
    try:
        if matrix.format == "dia":
            return sparse.dia_array((matrix.data, matrix.offsets), matrix.shape)  # which checks
        if matrix.format == "lil":
            lengths = list(map(len, matrix.rows))
            if len(lengths) != matrix.shape[0] or lengths != list(map(len, matrix.data)):
                raise ValueError("rows and data differ in length")
        matrix = matrix.tocsr() if matrix.format in ("lil", "dok") else matrix
        (_check_coordinates if matrix.format == "coo" else _check_compressed)(matrix)
    except (ValueError, OverflowError) as error:
        raise InputError(f"the sparse matrix is malformed: {error}") from None
    return matrix


def _check_coordinates(matrix: Any) -> None:
    for indices, size in zip(matrix.coords, matrix.shape, strict=True):
        if _integers(indices).shape != matrix.data.shape:
            raise ValueError(f"it has {len(indices)} indices for {matrix.data.size} values")
        _check_range(indices, size)


def _check_compressed(matrix: Any) -> None:
    indptr, indices = _integers(matrix.indptr), _integers(matrix.indices)
    block, shape = matrix.data.shape[1:], (1, *matrix.shape)[-2:]
    if len(block) != 2 * (matrix.format == "bsr") or len(matrix.data) != len(indices):
        raise ValueError(f"it has {len(indices)} indices for data of shape {matrix.data.shape}")
    if block:
        if 0 in block or np.remainder(shape, block).any():
            raise ValueError(f"blocks of {block} do not tile the shape {shape}")
        shape = np.floor_divide(shape, block).tolist()
    lines, size = shape[::-1] if matrix.format == "csc" else shape
    if len(indptr) != lines + 1:
        raise ValueError(f"indptr has {len(indptr)} entries, not {lines + 1}")
    if indptr[0] != 0 or indptr[-1] > len(indices) or (indptr[1:] < indptr[:-1]).any():
        raise ValueError(f"indptr must rise from 0 to at most {len(indices)}, and never fall")
    _check_range(indices[: indptr[-1]], size)


def _integers(indices: Any) -> Array:
    if not (isinstance(indices, np.ndarray) and indices.ndim == 1 and indices.dtype.kind in "iu"):
        raise ValueError("its indices must be flat arrays of integers")
    return indices


def _check_range(indices: Array, size: int) -> None:
    # Read as unsigned, a negative index is past its type's largest, so one pass finds both faults.
    unsigned = indices.view(indices.dtype.str.replace("i", "u"))
    if len(indices) and int(unsigned.max()) > min(size - 1, np.iinfo(indices.dtype).max):
        raise ValueError(f"index {indices[unsigned.argmax()]} is outside 0 to {size - 1}")
