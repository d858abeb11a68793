"""The scores by which partitions with different k are ranked, as they are shown."""

from collections.abc import Callable
from typing import NamedTuple

from ...runtime.arrays import Array
from ..cost import group_totals
from ..objectives.modularity import modularity
from ..refinement.moves import Groups
from ..task import Task
from . import gaps
from .compression import Compression


class Merit(NamedTuple):
    """Higher is better."""

    name: str
    value: float


Judge = Callable[[Task, Array], Merit]


def by_saving(task: Task, labels: Array) -> Merit:
    return Merit("nats saved", Compression(task.level)(Groups.on(task.level, labels)))


def by_modularity(resolution: float, task: Task, labels: Array) -> Merit:
    name = "modularity" if resolution == 1 else f"modularity at resolution {resolution:g}"
    return Merit(name, modularity(group_totals(task.level, labels), resolution))


def by_gap(ratios: dict[int, float], task: Task, labels: Array) -> Merit:
    """`ratios` are λ(k+1)/λ(k) by k, as far as the eigenvalues are known."""
    k = int(labels.max()) + 1
    return Merit("eigenvalue ratio", ratios.get(k) or gaps.ratio_of_groups(task.level, labels))


def as_judged(merit: Merit, task: Task, labels: Array) -> Merit:
    return merit
