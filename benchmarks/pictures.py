"""How fast the layout is, and how well it shows groups that it was not told of."""

from functools import partial

import numpy as np
from scipy.spatial import KDTree

import nx_spectral as nxs

from .measure import Table, timed

NEIGHBOURS = 5


def share_alike(points, labels):
    """Of the nodes nearest to each on the page, the share that has its label."""
    nearest = KDTree(points).query(points, NEIGHBOURS + 1)[1][:, 1:]
    return float(np.mean(labels[nearest] == labels[:, None]))


def pictures(settings):
    table = Table(
        f"layout: the share of each node's {NEIGHBOURS} nearest on the page in its known group",
        "graph", "nodes", "edges", "seconds", "share", "by chance",
    )  # fmt: skip
    for case in settings.cases(lambda case: case.truth is not None):
        seconds, positions = timed(partial(nxs.layout, case.A))
        known = case.truth >= 0
        points, labels = np.array(list(positions.values()))[known], case.truth[known]
        sizes = np.bincount(labels)
        chance = float(sizes @ (sizes - 1) / (len(labels) * (len(labels) - 1)))
        table.add(case.name, len(known), case.edges, seconds, share_alike(points, labels), chance)
    table.summarise("share", "by chance", geometric=False)


SUITES = [pictures]
