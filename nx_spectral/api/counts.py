"""The three ways to ask for k: one value, a list of them, or none."""

from dataclasses import replace

import numpy as np

from ..cuts.drivers.choose import choose_groups, divide_as_chosen, divide_like, rank_counts
from ..cuts.drivers.divide import Divider
from ..cuts.drivers.division import Division
from ..cuts.drivers.modularity import divide_by_modularity
from ..cuts.refinement.moves import Groups
from ..cuts.selection.compression import Compression
from ..cuts.task import Task
from ..graph.prepared import PreparedGraph
from ..runtime.threads import own_threads
from .request import Request

# An objective that can choose k by itself. The others take the k of "community".
SELF_COUNTING = "modularity"


@own_threads()
def divisions_for(
    request: Request,
    graph: PreparedGraph,
    task: Task,
    counts: list[int] | None,
    rng: np.random.Generator,
) -> list[Division]:
    """A division for each k, the best first. `counts` are in falling order."""
    divider = Divider(task, rng, recursive=request.method == "recursive")
    plain = Request(effort=request.effort)
    as_chosen = replace(request, objective=plain.objective, rounding=None) == plain

    def divide(k: int) -> Division:
        return divider.limited(request.limits(len(graph), k)).divide(k)

    def for_communities() -> Task:
        return task if request == plain else plain.task(graph, task.geometric)

    if counts and len(counts) == 1:
        return [(request == plain and divide_as_chosen(divider, *counts)) or divide(*counts)]
    if counts:
        if request.objective == SELF_COUNTING:
            found = sorted(
                map(divide, counts), key=lambda found: task.score(task.level, found.labels)
            )
        elif task.geometric and (ranked := rank_counts(divider, counts)):
            found = list(map(divide, ranked))
        else:
            level = for_communities().level
            saving = Compression(level)
            found = sorted(
                map(divide, counts), key=lambda found: -saving(Groups.on(level, found.labels))
            )
        return [division._replace(choice="chosen from the list") for division in found]

    if request.objective == SELF_COUNTING:
        chosen = divide_by_modularity(task, rng)
    else:
        chosen = choose_groups(Divider(for_communities(), rng))
    if as_chosen and request.objective in (plain.objective, SELF_COUNTING):
        return chosen
    if request.imbalance is None:
        return [divide_like(divider, division) for division in chosen]
    # A size limit may need components to share groups, so only k carries over.
    return [
        divide(len(np.unique(found.labels[~found.fragments])))._replace(choice=found.choice)
        for found in chosen
    ]
