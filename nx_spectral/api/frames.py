"""A partition as pandas tables."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
lazy from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from ..errors import InputError
from ..graph.groups import among, attribute_values, node_records, read_groups
from ..graph.prepared import PreparedGraph
from ..runtime.arrays import Array
from .printout import Printable, Printout
from .store import users_attributes

# A wider table of labels ends with a count of those that it leaves out.
MOST_LABELS = 12


@dataclass(frozen=True, eq=False)
class Comparison(Printable):
    """How far groups agree with other labels.

    Attributes
    ----------
    table : DataFrame
        The number of nodes in each group (rows) with each label (columns).
    ami, ari : float
        Adjusted mutual information and adjusted Rand index: 1 for agreement, 0 by chance.
    skipped : int
        The nodes whose label is blank, those in fragments, and those that only one side has.
    """

    table: pd.DataFrame
    ami: float
    ari: float
    skipped: int

    def _printout(self) -> Printout:
        commonest = np.argsort(-self.table.sum().to_numpy(), kind="stable")
        shown = self.table.iloc[:, np.sort(commonest[:MOST_LABELS])]
        corner = "" if "group" in list(shown) else "group"
        columns = {corner: shown.index} | dict(zip(shown, shown.to_numpy().T, strict=True))
        rarer = len(commonest) - MOST_LABELS
        return Printout(
            f"AMI {self.ami:.3f}, ARI {self.ari:.3f}; {self.skipped} skipped",
            columns,
            [f"... and {rarer} rarer labels"] if rarer > 0 else [],
        )


def users_columns(
    G: object, nodes: Sequence[Hashable], attributes: Sequence[Hashable], everything: bool
) -> dict[Any, Array]:
    """The attributes that are named, and with `everything` the user's others after them."""
    columns = [(name, attribute_values(G, nodes, name)) for name in attributes]
    if everything:
        records = node_records(G, nodes)
        others = (name for name in users_attributes(G, nodes) if name not in attributes)
        columns += [(name, [record.get(name) for record in records]) for name in others]
    return {name: np.fromiter(values, object, len(nodes)) for name, values in columns}


def node_table(nodes: Sequence[Hashable], columns: dict[str, Any]) -> pd.DataFrame:
    # Tuples stay single labels, and 1 does not turn into 1.0 beside 2.5.
    mixed = not isinstance(nodes, range) and len(set(map(type, nodes))) > 1
    index = pd.Index(nodes, object if mixed else None, name="node", tupleize_cols=False)
    return pd.DataFrame(columns, range(len(index))).infer_objects().set_axis(index)


def bridges(
    graph: PreparedGraph, names: Sequence[Hashable], labels: Array, leaving: Array, count: int
) -> pd.DataFrame:
    W, places = graph.edges, np.argsort(-leaving, kind="stable")[:count]
    places = places[leaving[places] > 0]

    def destinations(node: int) -> dict[int, float]:
        entries = slice(W.indptr[node], W.indptr[node + 1])
        sent = pd.Series(W.weights[entries]).groupby(labels[W.indices[entries]]).sum()
        return dict(
            sent.drop(labels[node], errors="ignore")
            .sort_values(ascending=False, kind="stable")
            .items()
        )

    columns: dict[str, Any] = (
        {} if names is graph.nodes else {"name": [names[place] for place in places.tolist()]}
    )
    columns |= {
        "group": labels[places],
        "weight_out": leaving[places],
        "share_out": leaving[places] / graph.degree[places],
        "to_groups": list(map(destinations, places)),
    }
    return node_table([graph.nodes[place] for place in places.tolist()], columns)


def compare(
    G: object, nodes: Sequence[Hashable], groups: Array, is_fragment: Array, other: Any
) -> Comparison:
    other, strangers = among(nodes, other)
    codes, names = read_groups(G, nodes, other)
    known = ~is_fragment & (codes >= 0)
    if not known.any():
        raise InputError(
            "every node's label is blank, fragments aside, so there is nothing to compare"
        )
    groups, codes = groups[known], codes[known]
    table = pd.crosstab(groups, codes, rownames=["group"])
    table.columns = pd.Index([names[code] for code in table.columns], object, tupleize_cols=False)
    if all(type(name) is int for name in names):  # another partition's groups, in their order
        table = table.sort_index(axis="columns")
    scores = adjusted_mutual_info_score(codes, groups), adjusted_rand_score(codes, groups)
    return Comparison(
        table, float(scores[0]), float(scores[1]), len(nodes) + strangers - len(codes)
    )
