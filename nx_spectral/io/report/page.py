"""`write_report`: check the arguments, gather the findings and fill in the template."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import IO, Any

import jinja2
import networkx as nx
import numpy as np

from ... import __version__
from ...api.report import node_names
from ...api.result import Partition
from ...errors import InputTypeError
from ...options import Seed, generator
from ...runtime.progress import announce
from ...viz.grouping import grouping_of
from ..export import save
from ..files import FilePath
from . import findings, text
from .account import account
from .picture import FONT_SIZES, picture


def write_report(
    p: Partition,
    path: FilePath | IO[Any],
    *,
    title: str | None = None,
    read: str | None = None,
    attributes: Sequence[Hashable] | None = None,
    seed: Seed = 0,
) -> None:
    """Write one HTML page on a partition, which opens without a network or JavaScript.

    It shows what was read, the method, a picture, the groups and what sets them apart, the ties
    between them, the bridges and the least certain nodes.

    Parameters
    ----------
    p : Partition
    path : file name or open file
        A named file is written whole or not at all.
    title : str, optional
        The page's heading. By default it counts the groups and the nodes.
    read : str, optional
        The line on what was read. By default that of `read_graph`, or else the graph's size.
    attributes : list, optional
        The node attributes that describe the groups. By default those that `describe` takes.
    seed : int, NumPy generator or None
        For the layout, and for the sample that is drawn of a large graph.

    Examples
    --------
    >>> import io
    >>> page = io.StringIO()
    >>> nxs.write_report(nxs.partition(nx.karate_club_graph(), 2), page, title="A karate club")
    >>> "<title>A karate club</title>" in page.getvalue()
    True
    """
    if not isinstance(p, Partition):
        raise InputTypeError(f"p must be what partition(G) returns, not a {type(p).__name__}")
    for name, value in ("title", title), ("read", read):
        if not isinstance(value, str | None):
            raise InputTypeError(f"{name} must be text, not {value!r}")
    if not isinstance(attributes, list | tuple | None):
        raise InputTypeError(f"attributes must be a list of names, not {attributes!r}")
    save(path, _page(p, title, read, attributes, generator(seed)))


def _page(
    p: Partition,
    title: str | None,
    read: str | None,
    attributes: Sequence[Hashable] | None,
    rng: np.random.Generator,
) -> Iterator[str]:
    """A generator, so that a bad path is refused before the work is done."""
    announce("Describing the groups")
    G, graph = p._source, p._graph
    traits = findings.clearest_traits(p, G, attributes)
    grouping, names = grouping_of(G, p.nodes, p), node_names(G, p.nodes)
    listed, is_fragment = grouping.ids[: findings.MOST_GROUPS], grouping.numbers < 0
    ties = findings.ties(p, graph, listed)
    doubts, unsure = findings.doubts(p, names, is_fragment)
    yield _template().render(
        p=p,
        title=title,
        read=read or account(G, graph, ties.directed),
        choices=findings.choices(p, is_fragment),
        group_count=len(grouping.ids),
        groups=findings.groups(p, listed, is_fragment, traits),
        fragments=findings.fragments(p, is_fragment),
        ties=ties,
        lost_directions=isinstance(G, nx.DiGraph) and not ties.directed,
        bridges=findings.bridges(p, graph, names),
        doubts=doubts,
        unsure=unsure,
        picture=picture(G, graph, grouping, names, rng),
    )


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    spellings = text.colour, text.legible, text.number, text.percent, text.plural
    environment.filters.update({spell.__name__: spell for spell in spellings})
    constants = {"version": __version__, "font_sizes": FONT_SIZES, "sure": findings.SURE}
    return environment.get_template("page.html", globals=constants)
