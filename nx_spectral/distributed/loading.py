"""From an edge table to shards: number the nodes, and send each entry to the owner of its row."""

import math
from collections.abc import Hashable
from typing import Any

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd

from ..errors import InputError, InputTypeError
from ..graph.weights import as_floats, check_weight_key, check_weights
from .shard import Shard

# Building a shard of this many entries takes about 150 MB.
SHARD_ENTRIES = 2_000_000
# The lists of ids are merged this many at a time.
FAN_IN = 8


def select_columns(
    edges: Any, source: Hashable, target: Hashable, weight: Hashable
) -> dd.DataFrame:
    """The table with only `source`, `target` and perhaps `weight`, under those names."""
    if not isinstance(edges, dd.DataFrame):
        raise InputTypeError(f"edges must be a Dask DataFrame, not {type(edges).__name__}")
    if edges.index.name in {source, target} - set(edges.columns):
        edges = edges.reset_index()
    if source == target:
        raise InputError(f"both ends are in the column {source!r}", "change {source=} or {target=}")
    for option, name in ("source", source), ("target", target):
        if name not in edges.columns:
            raise InputError(
                f"no column {name!r} (there are {list(edges.columns)})",
                f"name it with {{{option}=}}",
            )
    names = {source: "source", target: "target"}
    if weight is not None:
        check_weight_key(weight, set(edges.columns) - {source, target})
        names |= {weight: "weight"} if weight in edges.columns else {}
    if len({pd.api.types.is_numeric_dtype(edges.dtypes[end]) for end in (source, target)}) > 1:
        raise InputError(
            f"of the columns {source!r} and {target!r}, only one holds numbers; convert it"
        )
    return edges[list(names)].rename(columns=names)


def census(edges: dd.DataFrame) -> Any:
    """A lazy pair: the sorted ids, and the number of rows. Computing it checks every row."""
    parts = [dask.delayed(_check_and_list, pure=False)(part) for part in edges.to_delayed()]
    while True:
        groups = (parts[start : start + FAN_IN] for start in range(0, len(parts), FAN_IN))
        parts = [dask.delayed(_merge_lists)(group) for group in groups]
        if len(parts) == 1:
            return parts[0]


def build_shards(edges: dd.DataFrame, ids: Any, n: int, rows: int) -> list[Any]:
    """Lazy shards. Their number follows from the table's size, and not from the cluster's."""
    meta = {"row": np.int32, "column": np.int32} | (
        {"weight": float} if "weight" in edges.columns else {}
    )
    numbered = [dask.delayed(_entries)(part, ids) for part in edges.to_delayed()]
    entries = dd.from_delayed(numbered, meta, verify_meta=False)
    # A step on a shard also passes over all nodes, which must not outweigh its entries.
    count = math.ceil(2 * rows / max(SHARD_ENTRIES, n))
    by_row = entries.shuffle("row", ignore_index=True, npartitions=count)
    return [dask.delayed(Shard.from_entries)(part, n) for part in by_row.to_delayed()]


def _weights(part: pd.DataFrame) -> Any:
    def edge_at(row: int) -> tuple[Any, Any]:
        return part["source"].iloc[[row]].tolist()[0], part["target"].iloc[[row]].tolist()[0]

    column = part["weight"]
    if pd.api.types.is_any_real_numeric_dtype(column):
        weights = column.to_numpy(float, na_value=np.nan)
    else:
        weights = as_floats(column.tolist(), edge_at)
    check_weights(weights, edge_at)
    return weights


def _check_and_list(part: pd.DataFrame) -> tuple[pd.Index, int]:
    for end, other in ("source", "target"), ("target", "source"):
        if (blank := part[end].isna()).any():
            raise InputError(
                f"the edge with {other} {part[other][blank].tolist()[0]!r} has no {end}"
            )
    if "weight" in part:
        _weights(part)
    ends = [pd.Index(part[end].unique()) for end in ("source", "target")]
    # Categories may differ from part to part, so they become plain values.
    ends = [end.astype(end.categories.dtype) if hasattr(end, "categories") else end for end in ends]
    ids = ends[0].append(ends[1]).unique()
    if pd.api.types.is_float_dtype(ids):  # also where one column is signed and the other is not
        if (abs(ids) >= 2**53).any():
            raise InputError("ids past 2⁵³ need the same integer type in both columns; convert one")
        ids = ids.astype(np.int64) if (ids % 1 == 0).all() else ids
    return ids, len(part)


def _merge_lists(parts: list[tuple[pd.Index, int]]) -> tuple[pd.Index, int]:
    first, *others = [ids for ids, rows in parts if rows] or [parts[0][0]]
    return first.append(others).unique().sort_values(), sum(rows for _, rows in parts)


def _entries(part: pd.DataFrame, census: tuple[pd.Index, int]) -> pd.DataFrame:
    """Each edge from both of its ends, and a loop once."""
    u, v = (census[0].get_indexer(part[end]).astype(np.int32) for end in ("source", "target"))
    back = u != v
    columns = {"row": np.r_[u, v[back]], "column": np.r_[v, u[back]]}
    if "weight" in part:
        weights = _weights(part)
        columns["weight"] = np.r_[weights, weights[back]]
    return pd.DataFrame(columns, copy=False)
