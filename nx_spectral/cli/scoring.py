"""`nx-spectral score`."""

from argparse import Namespace
from functools import partial

import networkx as nx

import nx_spectral as nxs

from ..graph.groups import labels_of
from ..graph.prepared import PreparedGraph
from .findings import Findings, draw, score_facts, table_of_nodes
from .inputs import read_groups


def score(G: nx.Graph, graph: PreparedGraph, options: Namespace) -> Findings:
    groups = labels_of(G, graph.nodes, read_groups(options, options.groups, graph.nodes))
    scores = nxs.cut_scores(
        G, dict(zip(graph.nodes, groups, strict=True)), weight=graph.weight, store_as="spectral"
    )
    return Findings(
        scores.__str__,
        partial(score_facts, scores),
        partial(table_of_nodes, graph, {}),
        partial(draw, G, graph.weight, None, options),
    )
