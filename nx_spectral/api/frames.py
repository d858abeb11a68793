"""A partition as pandas tables."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..graph.groups import is_blank
from ..graph.prepared import PreparedGraph
from ..runtime.arrays import Array


@dataclass(frozen=True, eq=False)
class Comparison:
    """How far groups agree with other labels.

    Attributes
    ----------
    table : DataFrame
        The number of nodes in each group (rows) with each label (columns).
    ami, ari : float
        Adjusted mutual information and adjusted Rand index: 1 for agreement, 0 by chance.
    skipped : int
        The nodes whose label is blank, and those in fragments.
    """

    table: pd.DataFrame
    ami: float
    ari: float
    skipped: int

    def __str__(self) -> str:
        return f"{self.table}\nAMI {self.ami:.3f}, ARI {self.ari:.3f}; {self.skipped} skipped"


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


def compare(groups: Array, labels: list[Hashable], is_fragment: Array) -> Comparison:
    from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

    known = ~is_fragment & [
        not (is_blank(label) or (isinstance(label, str) and not label.strip())) for label in labels
    ]
    if not known.any():
        raise InputError(
            "every node's label is blank, fragments aside, so there is nothing to compare"
        )
    codes, names = pd.factorize(pd.Series(labels, dtype=object)[known])
    groups = groups[known]
    table = pd.crosstab(groups, codes, rownames=["group"])
    table.columns = pd.Index(names, tupleize_cols=False)
    scores = adjusted_mutual_info_score(codes, groups), adjusted_rand_score(codes, groups)
    return Comparison(table, float(scores[0]), float(scores[1]), len(labels) - len(codes))
