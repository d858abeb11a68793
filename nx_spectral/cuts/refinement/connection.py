"""Make each group one connected piece."""

from ...graph.components import find_components
from ...runtime.arrays import Array
from ..initial.agglomeration import merge_down
from ..task import Task


def connected(task: Task, labels: Array) -> Array:
    """As many groups, each in one piece: the pieces that matter least join their neighbours."""
    pieces, k = find_components(task.level.W, labels), int(labels.max()) + 1
    if len(pieces) == k:
        return labels
    level = task.level.contract(pieces.labels)
    cost = task.objective.merging_cost(level.totals())
    return merge_down(level, cost, k, adjacent_only=True)[pieces.labels]
