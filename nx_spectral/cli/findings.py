"""What a command on one graph hands back, and the parts that several commands share."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any, NamedTuple

import nx_spectral as nxs

from ..api.scores import CutScores
from ..graph.prepared import PreparedGraph
from ..graph.weights import Weight
lazy from ..api.frames import node_table


class Findings(NamedTuple):
    """Each is made only if it is asked for."""

    text: Callable[[], str]
    facts: Callable[[], dict[str, Any]]
    table: Callable[[], Any]
    paint: Callable[[Any], object]
    write_report: Callable[..., None] | None = None


def score_facts(scores: CutScores) -> dict[str, Any]:
    groups = [{"group": name, **group._asdict()} for name, group in scores.groups.items()]
    return scores.totals | {"groups": groups, "skipped": scores.skipped}


def table_of_nodes(graph: PreparedGraph, columns: dict[str, Any]) -> Any:
    return node_table(graph.nodes, columns)


def draw(G: Any, weight: Weight, groups: Any, options: Namespace, ax: Any) -> None:
    apart = options.separate_groups
    nxs.draw(G, ax, groups=groups, separate_groups=apart, weight=weight, seed=options.seed)
