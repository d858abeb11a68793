"""Check a table of points, and find its repeated rows."""

from collections.abc import Iterable, Sized
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from ..errors import InputError, InputTypeError
from ..graph.structure import well_formed
from ..runtime.arrays import Array

# A dense array or a CSR array of floats, with a point in each row.
Points = Any
# The squares of larger values, and of smaller than their inverses, overflow each precision.
MOST_MAGNITUDE, MOST_SINGLE = 1e140, 1e12
# Single precision is kept, and anything else becomes double.
FLOATS = [np.float64, np.float32]


def read_points(X: Any, dtype: Any = float) -> Points:
    X = well_formed(X)
    try:
        points = check_array(X, accept_sparse="csr", dtype=dtype, ensure_all_finite=False)
    except (TypeError, ValueError) as error:
        raise InputTypeError(
            f"{_first_fault(X)}{str(error).splitlines()[0]}{_hint(error)}"
        ) from None
    if sparse.issparse(points):
        points = sparse.csr_array(points)
    if not np.isfinite(points.data if sparse.issparse(points) else points).all():
        cells = sparse.coo_array(points)
        bad = np.argmin(np.isfinite(cells.data))
        value = "NaN" if np.isnan(cells.data[bad]) else cells.data[bad]
        place = _cell_name(X, int(cells.row[bad]), int(cells.col[bad]))
        raise InputError(f"{place} is {value}; fill it in or drop the row")
    largest = float(max(points.max(), -points.min()))
    if largest and not 1 / MOST_MAGNITUDE < largest < MOST_MAGNITUDE:
        raise InputError(
            f"the values reach {largest:g}, whose square a float cannot hold; rescale them"
        )
    if not 1 / MOST_SINGLE < largest < MOST_SINGLE:
        return points.astype(float, copy=False)
    return points


def _hint(error: Exception) -> str:
    return " Reshape your data to have a point in each row." if "2D" in str(error) else ""


def _cell_name(X: Any, row: int, column: int) -> str:
    if hasattr(X, "columns") and hasattr(X, "index"):
        return f"row {list(X.index)[row]!r}, column {list(X.columns)[column]!r}"
    return f"row {row}, column {column}"


def _first_fault(X: Any) -> str:
    """Where a table is ragged or holds something other than a number."""
    rows = X.to_numpy(object) if hasattr(X, "columns") else X
    width = None
    for place, row in enumerate(
        rows if isinstance(rows, list | tuple | np.ndarray) and np.iterable(rows) else ()
    ):
        if not (isinstance(row, Sized) and isinstance(row, Iterable)):
            break
        if len(row) != (width := len(row) if width is None else width):
            return f"row {place} has {len(row)} values, but row 0 has {width}: "
        for column, value in enumerate(row):
            if not isinstance(value, Real | np.bool_):
                return f"{_cell_name(X, place, column)} holds {value!r}, not a real number: "
    return ""


def distinct_rows(points: Points) -> tuple[Array, Array]:
    """The first row of each distinct point, and which of those each row is."""
    n, directions = points.shape[0], np.random.default_rng(0).normal(size=(2, points.shape[1]))
    first = np.arange(n)
    if sparse.issparse(points):
        # Rows that agree in two random projections are the same.
        keys, suspects = points.sorted_indices() @ directions.T, first
    else:
        # Only rows with equal projections need comparing in full, which is much slower.
        projection = np.einsum("ij,j->i", points, directions[0])
        ranked = np.sort(projection)
        suspects = np.flatnonzero(np.isin(projection, ranked[1:][ranked[1:] == ranked[:-1]]))
        keys = points[suspects]
    if len(suspects):
        _, earliest, kinds = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        first[suspects] = suspects[earliest][kinds]
    is_first = first == np.arange(n)
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[first]
