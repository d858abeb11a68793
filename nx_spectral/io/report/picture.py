"""The shapes of the page's picture, in the units of its SVG."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np

from ...api.report import strongest_members
from ...graph.prepared import PreparedGraph
from ...runtime.arrays import Array
from ...viz import style
from ...viz.canvas import LONGEST_LABEL
from ...viz.grouping import Grouping
from ...viz.labels import fit_labels
from ...viz.placement import fitted, positions
from .text import legible

# The longer side. It is large so that whole numbers are exact enough, and short to write.
SIDE, MARGIN = 4000, 130
# A flat layout still leaves room for its labels.
LEAST_SIDE = 1400
# These keep the page to a few megabytes, and quick to scroll on a phone.
MOST_NODES, MOST_EDGES = 12_000, 30_000
# A path does not darken where it crosses itself, so dense parts need many short ones.
EDGES_PER_PATH = 50
# The nodes cover this share of the picture, as long as they stay visible and do not crowd it.
COVER, LEAST_RADIUS, MOST_MEAN_RADIUS = 0.03, 7, 42
# As many groups as `draw` names.
MOST_LABELS = 12
# A phone shrinks the picture, so it gets larger labels, placed on their own.
FONT_SIZES = {"wide": 72, "narrow": 135}


class Dot(NamedTuple):
    x: int
    y: int
    radius: int
    group: int
    name: Hashable


class Label(NamedTuple):
    x: int
    y: int
    text: str


class Picture(NamedTuple):
    width: int
    height: int
    dots: list[Dot]
    paths: list[tuple[int, str]]  # the group, or -1 between groups, and the path's data
    edges_drawn: int
    edges: int
    labels: dict[str, list[Label]]  # by the keys of FONT_SIZES

    @property
    def faintness(self) -> float:
        """The opacity of an edge."""
        return round(style.edge_opacity(self.edges_drawn), 2)

    @property
    def rim(self) -> float:
        """The width of the white line that parts a dot from the edges, without hiding any dot."""
        return min(self.dots[0].radius / 2, 10)


def picture(
    G: object,
    graph: PreparedGraph,
    grouping: Grouping,
    names: Sequence[Hashable],
    rng: np.random.Generator,
) -> Picture:
    """What `draw` would show. Of a large graph, a random sample and the labelled nodes."""
    points, size = _framed(positions(G, graph, None, rng))
    groups = np.array([*grouping.ids, -1])[grouping.numbers]
    members = strongest_members(graph, grouping.numbers)
    leaders = np.array([members[group][0] for group in grouping.largest(MOST_LABELS)], int)

    others = rng.permutation(np.setdiff1d(np.arange(len(graph)), leaders))
    drawn = np.r_[leaders, others][:MOST_NODES]
    radii = _radii(graph.degree[drawn])
    dots = [
        Dot(x, y, radius, int(groups[node]), names[node])
        for node, x, y, radius in np.column_stack([drawn, points[drawn], radii]).tolist()
    ]
    labels = {
        screen: _labels(dots[: len(leaders)], font_size, size)
        for screen, font_size in FONT_SIZES.items()
    }

    sample = style.some_edges(graph.edges, MOST_EDGES, rng)
    paths = _paths(points[sample], groups[sample])
    dots.sort(key=lambda dot: dot.radius)
    return Picture(
        size[0], size[1], dots, paths, len(sample), len(graph.edges.indices) // 2, labels
    )


def _framed(points: Array) -> tuple[Array, list[int]]:
    """Whole coordinates, with y downwards, and the width and height of their frame."""
    points = fitted(np.nan_to_num(points, posinf=0, neginf=0)) * (1, -1) * (SIDE / 2 - MARGIN)
    size = np.maximum(np.ptp(points, axis=0) + 2 * MARGIN, LEAST_SIDE)
    return np.rint(points + size / 2).astype(int), np.rint(size).astype(int).tolist()


def _radii(degree: Array) -> Array:
    areas = style.node_areas(degree, COVER * SIDE**2 / np.pi, MOST_MEAN_RADIUS**2)
    return np.rint(np.sqrt(areas).clip(LEAST_RADIUS, MARGIN)).astype(int)


def _paths(lines: Array, groups: Array) -> list[tuple[int, str]]:
    """Each row of `lines` and of `groups` holds an edge's two ends."""
    owners = np.where(groups[:, 0] == groups[:, 1], groups[:, 0], -1)
    paths = []
    for owner in np.unique(owners).tolist():
        moves = ["M{} {} {} {}".format(*line) for line in lines[owners == owner].reshape(-1, 4)]
        starts = range(0, len(moves), EDGES_PER_PATH)
        paths += [(owner, "".join(moves[start : start + EDGES_PER_PATH])) for start in starts]
    return paths


def _labels(dots: list[Dot], font_size: int, size: list[int]) -> list[Label]:
    texts = [legible(dot.name, LONGEST_LABEL) for dot in dots]
    # `fit_labels` counts y upwards.
    anchors = np.reshape([(dot.x, -dot.y) for dot in dots], (-1, 2))
    boxes = font_size * np.reshape([(_width(text), 1.2) for text in texts], (-1, 2))
    gap = max((dot.radius for dot in dots), default=0)
    centres = anchors + fit_labels(anchors, boxes, gap, (0, -size[1], size[0], 0))
    return [
        Label(round(x), round(-y), text)
        for (x, y), text in zip(centres.tolist(), texts, strict=True)
        if not np.isnan(x)
    ]


def _width(text: str) -> float:
    """In ems, and on the wide side, since the reader's font is unknown."""
    return sum(
        1.05 if east_asian_width(char) in "WF" or char in "MWmw" else 0.62 + 0.15 * char.isupper()
        for char in text
    )
