"""Read Matrix Market. SciPy does, but it stops at the first odd character of a number."""

import io
import re

import numpy as np
import scipy.io
from scipy import sparse

from ..errors import InputError
from .names import quoted, weight_name
from .network import Network, check_node_count, from_matrix, numbered
from .source import Source, at_line, start_of

HEADING = rb"(?:\s*+%.*\n)*+\s*"
IN_NUMBERS = b"0123456789+-.eE \t\r\n"
# Fortran writes 1.5D+02.
EXPONENTS = bytes.maketrans(b"dD", b"ee")


def read_matrix_market(file: Source) -> Network:
    weight_name([], file)
    data = file.data.rstrip() + b"\n"  # SciPy's reader needs the last line ended
    heading = start_of(data, HEADING)
    body, line = data[len(heading) :].translate(EXPONENTS), heading.count(b"\n") + 1
    if odd := body.translate(None, IN_NUMBERS)[:1]:
        cause = f"{quoted(odd.decode('latin-1'))} is no part of a finite number"
        raise at_line(line + body.count(b"\n", 0, body.index(odd)), cause)
    data = re.sub(rb"(?i)\binteger\b", b"real", heading, count=1) + body
    try:
        rows, columns, entries, layout, field, symmetry = scipy.io.mminfo(io.BytesIO(data))
        if field == "complex" or (rows != columns and symmetry != "general"):
            raise at_line(line, f"a {field} {symmetry} matrix of {rows} by {columns} is no graph")
        # A dense matrix that is symmetric lists only one triangle.
        least = entries if layout == "coordinate" else max(rows * (columns - 1) // 2, rows, columns)
        if least > (room := body.count(b"\n") - 1):
            cause = f"the header claims {entries:,} entries, but {room:,} lines follow"
            raise at_line(line, f"{cause}; the file is cut off, or the header is wrong")
        check_node_count(max(rows, columns), 2 * room, line)
        matrix = sparse.coo_array(scipy.io.mmread(io.BytesIO(data), spmatrix=False), dtype=float)
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(str(error).replace("Line", "line", 1) or "the size is missing") from None
    for at in np.flatnonzero(~np.isfinite(matrix.data))[:1]:
        raise InputError(f"row {matrix.row[at] + 1}, column {matrix.col[at] + 1} is not finite")
    two_mode = rows != columns or file.bipartite
    network = from_matrix(matrix, file, numbered(rows), numbered(columns) if two_mode else None)
    network.weights = None if field == "pattern" else network.weights
    return network
