"""Read the two formats of numbered nodes: Matrix Market and METIS."""

import io
import re

import numpy as np
import scipy.io
from scipy import sparse

from ..errors import InputError
from .network import Network, check_node_count, from_matrix, numbered
from .records import weight_name
from .source import Source, quoted


def read_matrix_market(file: Source) -> Network:
    weight_name([], file, [])
    data = file.data.rstrip() + b"\n"  # SciPy's reader needs the last line ended
    try:
        rows, columns, entries, layout, field, _ = scipy.io.mminfo(io.BytesIO(data))
        line = next(
            at for at, text in enumerate(io.BytesIO(data), 1) if text.strip()[:1] not in b"%"
        )
        if rows != columns or field == "complex":
            raise InputError(
                f"line {line}: the matrix is {field} and {rows} by {columns}; "
                "a graph needs a real, square one"
            )
        # A dense matrix that is symmetric lists only one triangle.
        least = entries if layout == "coordinate" else rows * (rows - 1) // 2
        if least > (room := data.count(b"\n") - line):
            raise InputError(
                f"line {line}: the header claims {entries:,} entries, but {room:,} lines follow; "
                "the file is cut off, or the header is wrong"
            )
        check_node_count(rows, 2 * room, line)
        matrix = sparse.coo_array(scipy.io.mmread(io.BytesIO(data), spmatrix=False), dtype=float)
    except InputError:
        raise
    except (ValueError, OverflowError, StopIteration) as error:
        raise InputError(str(error).replace("Line", "line", 1) or "the size is missing") from None
    for at in np.flatnonzero(~np.isfinite(matrix.data))[:1]:
        raise InputError(f"row {matrix.row[at] + 1}, column {matrix.col[at] + 1} is not finite")
    weighted = field != "pattern" and file.weight is not False
    return from_matrix(matrix, numbered(rows), file.directed, weighted)


def read_metis(file: Source) -> Network:
    """The header is ``nodes edges [format [weights a node]]``; then comes a line for each node."""
    weight_name([], file, [])
    lines = [
        (line, text)
        for line, text in enumerate(file.text().splitlines(), 1)
        if not text.startswith("%")
    ]
    first, header = lines.pop(0) if lines else (1, "")
    shape = re.fullmatch(
        r"\s*(\d{1,30})\s+(\d{1,30})(?:\s+([01]{1,3})(?:\s+(\d{1,9}))?)?\s*", header
    )
    if not shape:
        raise InputError(f"line {first}: expected counts of nodes and edges, not {quoted(header)}")
    n, m, code = int(shape[1]), int(shape[2]), (shape[3] or "").zfill(3)
    if len(lines) < n or any(text.strip() for _, text in lines[n:]):
        raise InputError(
            f"line {first}: the header claims {n:,} nodes, but {len(lines):,} lines follow; "
            "the file is cut off, or the header is wrong"
        )
    sized, stride = int(code[0]), 1 + int(code[2])
    skip = sized + int(code[1]) * int(shape[4] or 1)
    rows = [_numbers(text, line, skip, stride) for line, text in lines[:n]]
    entries = np.concatenate([np.empty(0), *(row[skip:] for row in rows)])
    sources = np.repeat(np.arange(n), [(len(row) - skip) // stride for row in rows])
    targets, weights = entries[::stride], entries[1::2] if stride == 2 else np.ones(len(entries))
    for at in np.flatnonzero((targets < 1) | (targets > n) | (targets % 1 != 0))[:1]:
        raise InputError(f"line {lines[sources[at]][0]}: {targets[at]:g} is not from 1 to {n}")
    W = sparse.csr_array((weights, (sources, targets.astype(int) - 1)), shape=(n, n))
    for u, v in np.transpose((W != W.T).nonzero())[:1]:
        raise InputError(
            f"line {lines[u][0]}: nodes {u + 1} and {v + 1} disagree about the edge between them"
        )
    # Programs differ on how a loop is counted.
    loops = np.count_nonzero(sources == targets - 1)
    if not len(targets) - loops <= 2 * m <= len(targets) + loops:
        raise InputError(f"line {first}: the header claims {m:,} edges, not {len(targets) // 2:,}")
    network = from_matrix(W, numbered(n), file.directed, stride == 2 and file.weight is not False)
    if skip and n:
        names = ["size"] * sized + [f"weight_{at + 1}" for at in range(skip - sized)]
        network.node_data = [dict(zip(names, row[:skip].tolist(), strict=True)) for row in rows]
    return network


def _numbers(text: str, line: int, skip: int, stride: int) -> np.ndarray:
    try:
        row = np.array(text.split(), float)
    except ValueError as error:
        raise InputError(f"line {line}: {str(error)[:90]}") from None
    if len(row) < skip or (len(row) - skip) % stride or not np.isfinite(row).all():
        raise InputError(f"line {line}: a weight is missing or not finite")
    return row
