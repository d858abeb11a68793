"""Which groups continue which: lasting ids, and the events between two steps."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from ..graph.overlaps import overlaps
from ..runtime.arrays import Array

# Nodes link two groups if they are this share of one: well above noise, and below an uneven half.
LINKING_SHARE = 1 / 3
# One or two nodes are a third of a small group by chance.
FEWEST_LINKING = 3


class Event(NamedTuple):
    """The sizes are those of the whole groups, at the step before and at this one."""

    step: Hashable
    event: str
    from_ids: tuple[int, ...]
    to_ids: tuple[int, ...]
    from_sizes: tuple[int, ...]
    to_sizes: tuple[int, ...]


class Lineage:
    """The groups of all steps so far."""

    def __init__(self) -> None:
        self.sizes: list[dict[int, int]] = []  # for each step, by id
        self.events: list[Event] = []
        self._first_unused = 0

    def add(self, step: Hashable, earlier: Array, groups: Array) -> list[int]:
        """The lasting id of each group. The nodes have `earlier` ids and `groups`, or -1."""
        sizes = np.bincount(groups[groups >= 0])
        links = _links(earlier, groups, self.sizes[-1], sizes) if self.sizes else []
        inherited: dict[int, int] = {}
        handed_on = set()
        for id_, group in links:
            if id_ not in handed_on and group not in inherited:
                inherited[group] = id_
                handed_on.add(id_)
        unused = count(self._first_unused)
        ids = [inherited[x] if x in inherited else next(unused) for x in range(len(sizes))]
        self._first_unused = next(unused)
        self.sizes.append(dict(sorted(zip(ids, sizes.tolist(), strict=True))))
        if len(self.sizes) > 1:
            self.events += _events(step, [(id_, ids[at]) for id_, at in links], *self.sizes[-2:])
        return ids


def _links(
    earlier: Array, groups: Array, old_sizes: dict[int, int], sizes: Array
) -> list[tuple[int, int]]:
    """The pairs of an old id and a new group that share many nodes, those with the most first."""
    table = overlaps(earlier, groups).tocoo()
    ids, new, shared = table.row, table.col, table.data
    both_sizes = np.array([[old_sizes[id_] for id_ in ids.tolist()], sizes[new]])
    # After much turnover, only the nodes that stayed can tell.
    stayed = np.maximum(np.bincount(ids, shared)[ids], np.bincount(new, shared)[new])
    linked = shared >= LINKING_SHARE * np.minimum(both_sizes.min(0), stayed)
    linked &= (shared >= FEWEST_LINKING) | (2 * shared > both_sizes.max(0))
    order = np.lexsort((new, ids, -shared))
    order = order[linked[order]]
    return list(zip(ids[order].tolist(), new[order].tolist(), strict=True))


def _events(
    step: Hashable, links: list[tuple[int, int]], before: dict[int, int], after: dict[int, int]
) -> Iterator[Event]:
    def event(kind: str, old: list[int], new: list[int]) -> Event:
        sizes = tuple(before[id_] for id_ in old), tuple(after[id_] for id_ in new)
        return Event(step, kind, tuple(old), tuple(new), *sizes)

    heirs, sources = defaultdict(list), defaultdict(list)
    for old, new in links:
        heirs[old].append(new)
        sources[new].append(old)
    yield from (event("death", [id_], []) for id_ in before if not heirs[id_])
    yield from (event("split", [id_], heirs[id_]) for id_ in before if len(heirs[id_]) > 1)
    yield from (event("merge", sources[id_], [id_]) for id_ in after if len(sources[id_]) > 1)
    yield from (event("birth", [], [id_]) for id_ in after if not sources[id_])
