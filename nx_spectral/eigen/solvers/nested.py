"""The solver for meshes and roads: LOBPCG on multigrid, started from a smaller graph's answer."""

import numpy as np

from ...runtime.arrays import Array
from ..problem import Accuracy, Pairs, Problem
from .lobpcg import lobpcg_steps, noise, search_width, solve_lobpcg
from .multigrid import HIDES_NOTHING, Elimination, Level, build_multigrid

# The graph that is left after elimination is no truer to the whole than this.
FOR_A_START = Accuracy(relative=0.02)


def solve_by_multigrid(
    problem: Problem, count: int, accuracy: Accuracy, rng: np.random.Generator, most_steps: int
) -> Pairs | None:
    """The `count` lowest pairs, or None if the steps run out."""

    def solve(problem: Problem, level: Level, start: Array | None, goal: Accuracy) -> Pairs | None:
        if start is None:
            # The noise brings in any eigenvector that the smallest graph cannot show.
            start = noise(problem, count, rng)
            start += level.lowest_modes()
        return solve_lobpcg(lobpcg_steps(problem, start, level.solve), count, goal, most_steps)

    top = build_multigrid(problem.W, problem.mass, search_width(count))
    start = None
    if eliminations := _faithful_levels(top):
        junctions = Problem(eliminations[-1].coarse, eliminations[-1].coarse_mass)
        if found := solve(junctions, eliminations[-1].below, None, FOR_A_START):
            start = found.vectors / junctions.root[:, None]
            for level in reversed(eliminations):
                start = level.lift(start, found.values * junctions.unit)
    found = solve(problem, top, start, accuracy)
    return found and found.first(count)


def _faithful_levels(level: Level) -> list[Elimination]:
    """The eliminations, from the top down, that leave the lowest eigenpairs nearly as they are."""
    levels = []
    while isinstance(level, Elimination) and level.highest * level.inertia.max() < HIDES_NOTHING:
        levels.append(level)
        level = level.below
    return levels
