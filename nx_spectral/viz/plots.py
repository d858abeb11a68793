"""Plots that explain a partition. Each takes and returns a Matplotlib Axes."""

from typing import Any

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.patches import Rectangle

from ..api.result import Partition
from ..api.spectrum import fiedler_vector, spectrum
from ..api.tree import Tree
from ..cuts.initial.rounding import sweep_sides
from ..eigen.pairs import node_mass
from ..errors import InputError
from ..graph.prepared import GraphLike, convert
from ..graph.weights import Weight
from ..multilevel.level import Level
from ..options import Seed, check_choice, check_count
from . import canvas
from .grouping import shown_grouping
from .palette import usual_colours

# A larger matrix is shown with several nodes to a pixel.
MOST_PIXELS = 400


def plot_spectrum(
    G: GraphLike, ax: Axes | None = None, *, k: int | None = None, count: int | None = None,
    normalized: bool = True, weight: Weight = "weight", seed: Seed = 0,
) -> Axes:  # fmt: skip
    """The `count` smallest eigenvalues, with a line after the k-th: by default, the stored k."""
    graph = convert(G, weight)
    k = getattr(G, "graph", {}).get("spectral_k") if k is None else check_count("k", k)
    count = min(len(graph), (k or 0) + 12) if count is None else count
    values = spectrum(graph, count, normalized=normalized, seed=seed).values
    ax = canvas.axes_or_new(ax)
    ax.plot(
        range(1, count + 1),
        values,
        "o",
        color=canvas.LINE_COLOUR,
        markersize=5 if count < 60 else 2,
    )
    if k:
        ax.axvline(k + 0.5, color=canvas.MARK_COLOUR, linestyle="--", label=f"k = {k}")
        ax.legend(loc="lower right", frameon=False)
    ax.locator_params("x", integer=True)
    ax.set(xlabel="rank", ylabel="eigenvalue")
    return ax


def plot_sweep(
    G: GraphLike, ax: Axes | None = None, *, objective: str = "normalized_cut",
    weight: Weight = "weight", seed: Seed = 0,
) -> Axes:  # fmt: skip
    """The score of each threshold along the Fiedler vector, with the best marked."""
    check_choice("objective", objective, ("normalized_cut", "ratio_cut", "conductance"))
    graph = convert(G, weight)
    vector = fiedler_vector(graph, normalized=objective != "ratio_cut", seed=seed)
    level = Level.of(graph.edges, node_mass(graph, objective != "ratio_cut"))
    cuts, masses, _ = sweep_sides(level, np.argsort(vector, kind="stable"))
    shares = cuts / masses
    values = shares.max(axis=0) if objective == "conductance" else shares.sum(axis=0)
    ax, best = canvas.axes_or_new(ax), int(values.argmin())
    ax.plot(range(1, len(graph)), values, color=canvas.LINE_COLOUR)
    ax.axvline(
        best + 1, color=canvas.MARK_COLOUR, linestyle="--", label=f"best: {values[best]:.3g}"
    )
    ax.legend(frameon=False)
    ax.set(xlabel="nodes on the first side", ylabel=objective.replace("_", " "))
    ax.set_yscale("log" if values[best] > 0 else "linear")
    return ax


def plot_adjacency(
    G: GraphLike, ax: Axes | None = None, *, groups: Any = None, weight: Weight = "weight"
) -> Axes:
    """The weight matrix, sorted by group and then by degree, with each group's block outlined."""
    graph = convert(G, weight)
    grouping = shown_grouping(G, graph.nodes, groups)
    if grouping is None:
        raise InputError("the nodes have no groups; call partition first, or pass groups=")
    ax = canvas.axes_or_new(ax, (6.4, 6.4))

    n, W, numbers = len(graph), graph.edges, grouping.numbers
    pixels = min(n, MOST_PIXELS)
    pixel = np.argsort(np.lexsort((-graph.degree, numbers, numbers < 0))) * pixels // n
    image = np.bincount(pixel[W.rows()] * pixels + pixel[W.indices], W.weights, pixels**2)
    # Shaded by rank, so that a lone edge shows beside a hub's.
    ranks = np.searchsorted(np.sort(image[image > 0]), image, "right") / max(
        int(np.count_nonzero(image)), 1
    )
    shades = np.where(image > 0, 0.2 + 0.8 * ranks**2, 0).reshape(pixels, pixels)
    ax.imshow(shades, "Greys", vmin=0, vmax=1, extent=(0, n, n, 0))
    sizes = np.bincount(numbers[numbers >= 0])
    for end, size, colour in zip(
        sizes.cumsum().tolist(), sizes.tolist(), usual_colours(grouping.ids)[:-1], strict=True
    ):
        ax.add_patch(
            Rectangle((end - size, end - size), size, size, fill=False, color=colour, linewidth=1.5)
        )
    ax.set(xlabel="nodes, by group", ylabel="nodes, by group")
    return ax


def plot_tree(partition: Partition, ax: Axes | None = None) -> Axes:
    """How a recursive partition was split, with each group's size and name at its leaf."""
    root = getattr(partition, "tree", None)
    if root is None:
        raise InputError("a tree needs the result of partition(..., method='recursive')")
    ax = canvas.axes_or_new(ax, (7, min(1 + 0.3 * partition.k, 40)))
    row = {group: -place for place, group in enumerate(root.groups)}

    def spot(tree: Tree) -> tuple[float, float]:
        return len(tree.path), (row[tree.groups[0]] + row[tree.groups[-1]]) / 2

    waiting, colours, depth = [root], usual_colours(range(partition.k)), 0
    while waiting:
        tree = waiting.pop()
        (x, y), depth = spot(tree), max(depth, len(tree.path))
        waiting += tree.children
        for end, height in map(spot, tree.children):
            ax.plot([x, x, end], [y, height, height], color="0.5")
        if not tree.children:
            (group,) = tree.groups
            ax.plot(x, y, "o", color=colours[group], markersize=9, zorder=3)
            name = f"{partition.scores.sizes[group]} nodes: {partition.names[group]}"
            canvas.write(ax, name, (x, y), xytext=(9, 0), textcoords="offset points", va="center")
    ax.set_xlim(-0.2, 1.7 * depth + 0.5)
    ax.set_axis_off()
    return ax
