"""Read the graphs of METIS, Chaco and KaHIP."""

import re

import numpy as np
from scipy import sparse

from .names import quoted, weight_name
from .network import Network, from_matrix, numbered
from .source import Source, at_line

HEADER = re.compile(r"\s*(\d{1,30})\s+(\d{1,30})(?:\s+([01]{1,3})(?:\s+(\d{1,9}))?)?\s*")


def read_metis(file: Source) -> Network:
    """The header is ``nodes edges [format [weights a node]]``; then comes a line for each node."""
    weight_name([], file)
    lines = [row for row in enumerate(file.text().splitlines(), 1) if not row[1].startswith("%")]
    first, header = lines.pop(0) if lines else (1, "")
    if not (shape := HEADER.fullmatch(header)):
        raise at_line(first, f"expected counts of nodes and edges, not {quoted(header)}")
    n, m, code = int(shape[1]), int(shape[2]), (shape[3] or "").zfill(3)
    if len(lines) < n or any(text.strip() for _, text in lines[n:]):
        raise at_line(
            first,
            f"the header claims {n:,} nodes, but {len(lines):,} lines follow; "
            "the file is cut off, or the header is wrong",
        )
    sized, stride = int(code[0]), 1 + int(code[2])
    skip = sized + int(code[1]) * int(shape[4] or 1)
    rows = [_numbers(text, line, skip, stride) for line, text in lines[:n]]
    entries = np.concatenate([np.empty(0), *(row[skip:] for row in rows)])
    sources = np.repeat(np.arange(n), [(len(row) - skip) // stride for row in rows])
    targets, weights = entries[::stride], entries[1::2] if stride == 2 else np.ones(len(entries))
    for at in np.flatnonzero((targets < 1) | (targets > n) | (targets % 1 != 0))[:1]:
        raise at_line(lines[sources[at]][0], f"{targets[at]:g} is not from 1 to {n}")
    W = sparse.csr_array((weights, (sources, targets.astype(int) - 1)), shape=(n, n))
    for u, v in np.transpose((W != W.T).nonzero())[:1]:
        raise at_line(
            lines[u][0], f"nodes {u + 1} and {v + 1} disagree about the edge between them"
        )
    # Programs differ on how a loop is counted.
    loops = np.count_nonzero(sources == targets - 1)
    if not len(targets) - loops <= 2 * m <= len(targets) + loops:
        raise at_line(first, f"the header claims {m:,} edges, not {len(targets) // 2:,}")
    network = from_matrix(W, file, numbered(n))
    network.weights = network.weights if stride == 2 else None
    if skip and n:
        names = ["size"] * sized + [f"weight_{at + 1}" for at in range(skip - sized)]
        network.node_data = [dict(zip(names, row[:skip].tolist(), strict=True)) for row in rows]
    return network


def _numbers(text: str, line: int, skip: int, stride: int) -> np.ndarray:
    try:
        row = np.array(text.split(), float)
    except ValueError as error:
        raise at_line(line, str(error)[:90]) from None
    if len(row) < skip or (len(row) - skip) % stride or not np.isfinite(row).all():
        raise at_line(line, "a weight is missing or not finite")
    return row
