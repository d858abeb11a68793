"""Write GEXF 1.3, a batch of nodes or edges at a time."""

from collections.abc import Iterator
from functools import partial
from itertools import repeat
from typing import IO, Any

from ...api.matrices import as_networkx
from ...graph.groups import is_blank
from ...graph.prepared import GraphLike
from ...graph.weights import Weight
from ..columns import as_text, escape, values_of, xml_attributes
from ..export import BATCH, Columns, Export, save
from ..files import FilePath
from ..looks import PARTS, own_look
from ..structure import own_data
from .elements import EDGE_VIZ, NODE_VIZ, Elements, viz_elements

HEADER = """<?xml version="1.0" encoding="UTF-8"?>
<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz" version="1.3">
<meta><creator>nx_spectral</creator>{meta}</meta>
<graph defaultedgetype="{direction}"{times}>
"""


def write_gexf(
    G: GraphLike,
    path: FilePath | IO[Any],
    *,
    groups: Any = None,
    layout: bool = True,
    separate_groups: bool = False,
    restyle: bool = False,
    weight: Weight = "weight",
) -> None:
    """Write `G` and all its attributes for Gephi, coloured by group and sized by degree.

    Times, hierarchy and the other structure of a file that `read_graph` read are written back.
    An old file is replaced only once the new one is whole.

    Parameters
    ----------
    path : path or file object
        A name that ends in .gz, .bz2 or .xz is compressed.
    groups : as in `cut_scores`, optional
        What decides the colours; by default the attribute ``spectral_cluster``.
    layout : bool
        Whether a graph with groups but no positions gets those of `layout`.
    separate_groups : bool
        Whether that layout pulls the groups apart. By default it follows the edges alone.
    restyle : bool
        Whether our colours and sizes replace those in the nodes' own ``viz`` attribute.
    weight : key, function of ``(u, v, data)``, or None
        What Gephi gets as the edges' weight.

    Examples
    --------
    >>> import io
    >>> G = nx.karate_club_graph()
    >>> groups = nxs.partition(G, 2)
    >>> nxs.write_gexf(G, file := io.BytesIO())
    >>> nx.read_gexf(io.BytesIO(file.getvalue())).nodes["0"]["club"]
    'Mr. Hi'
    """
    export = Export(as_networkx(G), groups, layout, restyle, weight, separate_groups)
    save(path, gexf_document(export))


def gexf_document(export: Export) -> Iterator[str]:
    data, structure, is_weight = (
        own_data(export.G.graph),
        export.structure,
        export.weight == "weight",
    )
    (columns := Columns()).observe(export.records)
    nodes = Elements("node", columns, [export.records], structure, None)
    batches = (records for _, _, records in export.edges())
    edges = Elements(
        "edge", export.edge_columns, batches, structure, "weight" if is_weight else None
    )
    meta = {"keywords": data.get("keywords"), "description": data}
    yield HEADER.format(
        meta="".join(
            f"<{tag}>{escape(as_text(text))}</{tag}>" for tag, text in meta.items() if text
        ),
        direction="directed" if export.G.is_directed() else "undirected",
        times=xml_attributes(structure["graph"]),
    )
    yield nodes.declare() + edges.declare(() if is_weight or export.weight is None else ["weight"])
    yield "<nodes>\n"
    yield from _node_lines(export, nodes)
    yield "</nodes>\n<edges>\n"
    yield from _edge_lines(export, edges)
    yield "</edges>\n</graph>\n</gexf>\n"


def _node_lines(export: Export, elements: Elements) -> Iterator[str]:
    for start in range(0, len(export.nodes), BATCH):
        rows = slice(start, start + BATCH)
        records = export.records[rows]
        labels = [
            f' label="{escape(str(node))}"' if label is None or is_blank(label) else ""
            for node, label in zip(export.nodes[rows], values_of(records, "label"), strict=True)
        ]
        looks = viz_elements({part: all_[rows] for part, all_ in export.looks.items()}, NODE_VIZ)
        parts = export.ids[rows], labels, *elements.parts(records), looks
        yield "".join(map('<node id="{}"{}{}>{}{}</node>\n'.format, *parts, strict=True))


def _edge_lines(export: Export, elements: Elements) -> Iterator[str]:
    for sources, targets, records in export.edges():
        heads, bodies = elements.parts(records)
        weights = export.weights(sources, targets, records, None)
        if "timeline" in elements.fields:
            weights = list(map(elements.lasting_weight, records, weights, strict=True))
        if "viz" in elements.columns:
            edges = map(partial(export.edge, sources, targets), range(len(records)))
            own = list(map(own_look, values_of(records, "viz"), repeat(PARTS["edge"]), edges))
            looks = {part: values_of(own, part) for part in PARTS["edge"]}
            bodies = list(map(str.__add__, bodies, viz_elements(looks, EDGE_VIZ), strict=True))
        weights = ["" if weight is None else f' weight="{float(weight)!r}"' for weight in weights]
        ends = export.ids[sources].tolist(), export.ids[targets].tolist()
        yield "".join([
            f'<edge source="{u}" target="{v}"{weight}{head}>{body}</edge>\n' if body
            else f'<edge source="{u}" target="{v}"{weight}{head}/>\n'
            for u, v, weight, head, body in zip(*ends, weights, heads, bodies, strict=True)
        ])  # fmt: skip
