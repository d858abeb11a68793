"""`draw`: the graph, coloured by group."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..api import report
from ..errors import InputError
from ..graph.prepared import GraphLike, PreparedGraph, convert
from ..graph.weights import Weight
from ..options import Seed, generator
from ..runtime.arrays import Array
from . import canvas, style
from .placement import own_positions, place, shown_positions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# More edges than this only darken the picture, so a sample is drawn.
MOST_EDGES = 60_000


def draw(
    G: GraphLike,
    ax: "Axes | None" = None,
    *,
    pos: Mapping[Any, Any] | None = None,
    groups: Any = None,
    labels: int = 12,
    weight: Weight = "weight",
    seed: Seed = 0,
) -> "Axes":
    """Draw `G`, coloured by group and sized by degree, and return the Axes.

    Parameters
    ----------
    pos : dict, optional
        By default the nodes' ``pos`` attributes or, without them, `layout`.
    groups : as in `cut_scores`, optional
        By default the attribute ``spectral_cluster``.
    labels : int
        How many of the largest groups get their strongest member's name.
    """
    graph, rng = convert(G, weight), generator(seed)
    numbers = style.group_numbers(G, graph.nodes, groups)
    if pos is None:
        points = own_positions(G, graph.nodes)
        points = shown_positions(G, graph.nodes) if points is None else points
    elif missing := [node for node in graph.nodes if node not in pos]:
        raise InputError(f"pos has no position for node {missing[0]!r}")
    else:
        points = np.array([pos[node] for node in graph.nodes], float)
    ax = canvas.axes_or_new(ax, (8, 8))
    points = place(graph, numbers, rng) if points is None else points[:, :2]
    colours = canvas.rgb(np.zeros(len(graph), int) if numbers is None else numbers)

    _draw_edges(ax, graph, points, colours, rng)
    # The nodes cover about the same share of the picture, however many they are.
    areas = style.node_sizes(graph.degree) ** 1.5
    areas *= min(9000 / areas.sum(), 120 / areas.mean())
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
    if numbers is not None:
        leaders = [nodes[0] for nodes in report.strongest_members(graph, numbers)[:labels]]
        names = report.node_names(G, graph.nodes)
        _write_names(ax, [names[node] for node in leaders], points[leaders])
    ax.set_aspect("equal")
    ax.set_axis_off()
    return ax


def _draw_edges(
    ax: "Axes", graph: PreparedGraph, points: Array, colours: Array, rng: np.random.Generator
) -> None:
    from matplotlib.collections import LineCollection

    ends = np.column_stack([graph.edges.rows(), graph.edges.indices])
    ends = rng.permutation(ends[ends[:, 0] < ends[:, 1]])[:MOST_EDGES]
    inside = (colours[ends[:, 0]] == colours[ends[:, 1]]).all(axis=1, keepdims=True)
    faintness = float(np.clip(20 / np.sqrt(len(ends) + 1), 0.12, 0.55))
    shades = np.hstack(
        [np.where(inside, colours[ends[:, 0]], 0.5), faintness * np.where(inside, 1, 0.6)]
    )
    lines = LineCollection(points[ends], colors=shades, linewidths=1.8 * faintness, zorder=1)
    lines.set_rasterized(len(ends) > 5000)
    ax.add_collection(lines)


def _write_names(ax: "Axes", names: list[Any], points: Array) -> None:
    from matplotlib.patheffects import withStroke

    halo = [withStroke(linewidth=3, foreground="white")]
    for name, point in zip(names, points, strict=True):
        canvas.write(
            ax, name, tuple(point), xytext=(0, 7), textcoords="offset points", ha="center",
            fontsize=10, path_effects=halo,
        )  # fmt: skip
