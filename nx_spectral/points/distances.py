"""Check a matrix of distances."""

import numpy as np
from scipy import sparse

from ..errors import InputError
from ..graph.from_matrix import ROUNDING
from .lookalikes import has_diagonal
from .table import Points


def check_distances(table: Points) -> None:
    if table.shape[0] != table.shape[1]:
        raise InputError(f"a matrix of distances must be square, but its shape is {table.shape}")
    _check_signs(table)
    if has_diagonal(table):
        raise InputError(
            f"row {table.diagonal().argmax()} is not at distance 0 from itself; "
            "a matrix of similarities is already a graph, so pass it to partition"
        )
    rounding = ROUNDING * table.max()
    if not sparse.issparse(table) and (one_sided := (table == 0) & (rounding < table.T)).any():
        row, column = np.unravel_index(one_sided.argmax(), table.shape)
        raise InputError(
            f"the distance in row {row}, column {column} is 0, but not the other way round; "
            "if this is half of a matrix, add its transpose"
        )


def not_negative(table: Points) -> Points:
    """What rounding has pushed under zero is put back, in place."""
    _check_signs(table)
    values = table.data if sparse.issparse(table) else table
    np.maximum(values, 0, out=values)
    return table


def _check_signs(table: Points) -> None:
    if table.min() < -ROUNDING * table.max():
        row, column = np.unravel_index(table.argmin(), table.shape)
        raise InputError(f"Negative values in data: the distance in row {row}, column {column}")
