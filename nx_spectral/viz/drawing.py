"""`draw`: the graph, coloured by group."""

from collections.abc import Mapping
from typing import Any

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.collections import LineCollection

from ..api import report
from ..errors import InputError
from ..graph.prepared import GraphLike, PreparedGraph, convert
from ..graph.weights import Weight
from ..options import Seed, generator
from ..runtime.arrays import Array
from . import canvas, style
from .grouping import Grouping, group_names, shown_grouping
from .palette import Palette, group_colours
from .placement import positions
lazy from .annotations import add_legend, write_names

# More edges than this only darken the picture, so a sample is drawn.
MOST_EDGES = 60_000
# In inches. The legend gets room of its own.
SIZE, SIZE_WITH_LEGEND = (8, 8), (10, 8)


def draw(
    G: GraphLike,
    ax: Axes | None = None,
    *,
    pos: Mapping[Any, Any] | None = None,
    groups: Any = None,
    separate_groups: bool = False,
    palette: Palette = None,
    legend: bool = True,
    labels: int = 12,
    weight: Weight = "weight",
    seed: Seed = 0,
) -> Axes:
    """Draw `G`, coloured by group and sized by degree, and return the Axes.

    Parameters
    ----------
    pos : dict, optional
        By default the nodes' ``pos`` attributes or, without them, `layout`.
    groups : as in `cut_scores`, optional
        What decides the colours; by default the attribute ``spectral_cluster``.
    separate_groups : bool
        Whether the layout pulls the groups apart. By default it follows the edges alone.
    palette : list, dict or str, optional
        Colours in the order of the groups' ids, a colour for each group's own value, or the name
        of a Matplotlib colormap.
    legend : bool
        Whether to list the largest groups, by name or else by their own values.
    labels : int
        How many of the largest groups get their strongest member's name, where it finds room.

    Examples
    --------
    >>> ax = nxs.draw(nx.karate_club_graph(), groups="club", palette={"Officer": "red"})
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['Mr. Hi', 'Officer']
    """
    graph, rng = convert(G, weight), generator(seed)
    if pos is not None and (missing := [node for node in graph.nodes if node not in pos]):
        raise InputError(f"pos has no position for node {missing[0]!r}")
    shown = shown_grouping(G, graph.nodes, groups)
    grouping = shown or Grouping(np.zeros(len(graph), np.int32), [0], [0])
    canvas.require_matplotlib()

    colours = group_colours(grouping, palette)
    if pos is None:
        points = positions(G, graph, shown.numbers if shown and separate_groups else None, rng)
    else:
        points = np.array([pos[node] for node in graph.nodes], float)[:, :2]
    ax = canvas.axes_or_new(ax, SIZE_WITH_LEGEND if shown and legend else SIZE)
    _draw_edges(ax, graph, points, grouping.numbers, colours, rng)
    _draw_nodes(ax, graph, points, colours[grouping.numbers])
    if shown:
        members, names = (
            report.strongest_members(graph, shown.numbers),
            report.node_names(G, graph.nodes),
        )
        leaders = [members[group][0] for group in shown.largest(labels)]
        write_names(ax, [names[node] for node in leaders], points[leaders])
        if legend:
            add_legend(ax, shown, group_names(G, graph.nodes, groups, shown), colours)
    ax.set_aspect("equal")
    ax.set_axis_off()
    return ax


def _draw_nodes(ax: Axes, graph: PreparedGraph, points: Array, colours: Array) -> None:
    areas = style.node_areas(graph.degree, cover=9000, most_mean=120)
    order, few = np.argsort(areas), len(graph) < 1500
    ax.scatter(
        points[order, 0],
        points[order, 1],
        s=np.maximum(areas[order], 0.6),
        c=colours[order],
        edgecolors="white",
        linewidths=list(0.5 * (areas[order] > 8)),
        zorder=2,
        rasterized=not few,
    )


def _draw_edges(
    ax: Axes,
    graph: PreparedGraph,
    points: Array,
    numbers: Array,
    colours: Array,
    rng: np.random.Generator,
) -> None:
    ends = style.some_edges(graph.edges, MOST_EDGES, rng)
    first, second = numbers[ends].T
    inside = (first == second)[:, None]
    faintness = style.edge_opacity(len(ends))
    shades = np.hstack(
        [np.where(inside, colours[first], 0.5), faintness * np.where(inside, 1, 0.6)]
    )
    lines = LineCollection(list(points[ends]), colors=shades, linewidths=1.8 * faintness, zorder=1)
    lines.set_rasterized(len(ends) > 5000)
    ax.add_collection(lines)
