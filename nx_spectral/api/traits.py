"""What sets each group apart, among the attributes of its nodes."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from ..errors import InputError, InputTypeError
from ..options import check_choice
from ..runtime.arrays import Array
from .frames import users_columns
from .variables import Categories, Numbers, identifies_nodes, read_variable

COLUMNS = {
    "group": int,
    "name": object,
    "attribute": object,
    "kind": object,
    "value": object,
    "count": int,
    "in_group": float,
    "overall": float,
    "evidence": float,
}


def describe(
    G: object,
    nodes: Sequence[Hashable],
    groups: Array,
    names: Sequence[str],
    attributes: Sequence[Hashable],
    kinds: Mapping[Hashable, str],
) -> pd.DataFrame:
    """The table of `Partition.describe`. Nodes in the group -1 are left out."""
    columns = users_columns(G, nodes, attributes, everything=not attributes)
    _check_kinds(kinds, columns)
    kept = groups >= 0
    groups = groups[kept]
    parts: list[dict[str, Array]] = [{key: np.empty(0, kind) for key, kind in COLUMNS.items()}]
    for attribute, values in columns.items():
        asked_for = bool(attributes) or attribute in kinds
        if attribute == "pos" and not asked_for:
            continue
        variable = read_variable(attribute, values[kept], kinds.get(attribute))
        if not len(variable.known) or (not asked_for and identifies_nodes(attribute, variable)):
            continue
        rows = (
            _means(variable, groups) if isinstance(variable, Numbers) else _shares(variable, groups)
        )
        rows["attribute"] = np.fromiter([attribute], object).repeat(len(rows["group"]))
        rows["name"] = np.array(names, object)[rows["group"]]
        parts.append(rows)
    table = {key: np.concatenate([part[key] for part in parts]) for key in COLUMNS}
    order = np.lexsort((-table["evidence"], table["group"]))
    return pd.DataFrame({key: pd.Series(table[key][order], dtype=COLUMNS[key]) for key in COLUMNS})


def _check_kinds(kinds: object, columns: Mapping[Any, Array]) -> None:
    if not isinstance(kinds, Mapping):
        raise InputTypeError(f"kinds must be a dict such as {{'zip': 'category'}}, not {kinds!r}")
    for attribute, kind in kinds.items():
        if attribute not in columns:
            raise InputError(f"kinds has {attribute!r}, which is not an attribute to describe")
        check_choice(f"the kind of {attribute!r}", kind, ("category", "number"))


def _shares(variable: Categories, groups: Array) -> dict[str, Array]:
    """The values that are commoner in a group than overall, and that two members or more have.

    The evidence is the root of the G statistic, 2 Σ observed · log(observed/expected), of the
    two by two table: in the group or not, with the value or not.
    """
    n, width = len(variable.known), max(len(variable.values), 1)
    cells = groups[variable.holders].astype(np.int64) * width + variable.codes
    cells, count = np.unique(cells, return_counts=True)
    group, code = np.divmod(cells, width)
    size, total = np.bincount(groups[variable.known])[group], np.bincount(variable.codes)[code]
    kept = (count > 1) & (count * n > size * total)
    group, code, count, size, total = (each[kept] for each in (group, code, count, size, total))
    observed = np.array([[count, size - count], [total - count, n - size - total + count]])
    expected = observed.sum(0, keepdims=True) * observed.sum(1, keepdims=True) / n
    return {
        "group": group,
        "kind": np.full(len(group), "category", object),
        "value": variable.values[code],
        "count": count,
        "in_group": count / size,
        "overall": total / n,
        "evidence": np.sqrt(2 * rel_entr(observed, expected).sum((0, 1)).clip(0)),
    }


def _means(variable: Numbers, groups: Array) -> dict[str, Array]:
    """Each group's mean, unless all values are equal or one group has them all.

    The evidence is the z-score of the rank-sum test, which one extreme value cannot sway. It is 0
    where the ranks lean the other way than the mean.
    """
    values, groups, n = variable.values, groups[variable.known], len(variable.known)
    ranks = pd.Series(values).rank().to_numpy() - (n + 1) / 2
    sizes = np.bincount(groups)
    group = np.flatnonzero((sizes > 0) & (sizes < n) & ranks.any())
    size = sizes[group]
    mean, overall = np.bincount(groups, values)[group] / size, values.mean()
    z = np.bincount(groups, ranks)[group] / np.sqrt(ranks.var() * size * (n - size) / (n - 1))
    side = np.sign(mean - overall).astype(int)
    return {
        "group": group,
        "kind": np.full(len(group), variable.kind, object),
        "value": np.array(["lower", "equal", "higher"], object)[side + 1],
        "count": size,
        "in_group": mean,
        "overall": np.full(len(group), overall),
        "evidence": np.where(z * side > 0, abs(z), 0.0),
    }
