"""Choose a solver for each component, and put their eigenpairs together."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from ..errors import ConvergenceError
from ..graph.components import Components, split_components, streaming_order
from ..graph.csr import Csr
from ..runtime.arrays import Array
from ..runtime.memory import require_memory
from ..runtime.progress import announce
from .problem import FINEST_RELATIVE, Accuracy, Pairs, Problem
from .solvers.dense import MOST_JACOBI_NODES, solve_dense
from .solvers.filtered import solve_filtered
from .solvers.graded import solve_graded
from .solvers.nested import solve_by_multigrid

# LAPACK is the fastest up to this size, and when over a sixth of the pairs are wanted.
DENSE_NODES = 300
DENSE_SHARE = 1 / 6
# The filter needs about three products for each hop across the graph; multigrid, some 400 in all.
MULTIGRID_HOPS = 100
# With a typical diagonal entry this far under the largest, the filter's interval is mostly empty.
UNEVEN_DIAGONAL = 0.05
# What each method may spend before the next is tried: many times what it usually needs.
FILTER_PRODUCTS = 2500
LOBPCG_STEPS = 200
GRADED_STEPS = 600
LAST_FILTER_PRODUCTS = 30_000
# From this size, the many products of an accurate solve repay numbering the nodes anew.
RENUMBERED_NODES = 20_000
# Peak memory as measured, in float64 copies of the wanted vectors; LAPACK's, of the matrix.
RESULT_COPIES, FILTER_COPIES, MULTIGRID_COPIES, GRADED_COPIES, DENSE_COPIES = 2, 6, 18, 25, 5


def lowest_pairs(
    W: Csr,
    mass: Array,
    count: int,
    components: Components,
    accuracy: Accuracy,
    rng: np.random.Generator,
    tau: float = 0.0,
) -> Pairs:
    """The `count` lowest solutions of (L + τI)f = λMf, with fᵀMf = 1.

    Each residual is relative to the largest diagonal entry of M⁻¹L in its component.
    """
    _require_vectors(W.n, count, RESULT_COPIES)
    known = 0 if tau else min(count, len(components))
    zeros = Pairs(np.zeros(known), null_space(components, mass, known), np.zeros(known))
    solved = _solve_components(W, mass, count - known, components, accuracy, rng, tau)
    parts, found = zip((np.arange(W.n), zeros), *solved, strict=True)
    return _merge(found, parts, count)


def lowest_values(
    W: Csr, mass: Array, count: int, components: Components, accuracy: Accuracy,
    rng: np.random.Generator,
) -> tuple[Array, Array]:  # fmt: skip
    """The values and residuals of `lowest_pairs`, with one component's vectors held at a time."""
    known = min(count, len(components))
    solved = _solve_components(W, mass, count - known, components, accuracy, rng, 0.0)
    found = np.hstack([np.zeros((2, known)), *([x.values, x.residuals] for _, x in solved)])
    values, residuals = found[:, np.argsort(found[0])[:count]]
    return values, residuals


def _solve_components(
    W: Csr, mass: Array, count: int, components: Components, accuracy: Accuracy,
    rng: np.random.Generator, tau: float,
) -> Iterator[tuple[Array, Pairs]]:  # fmt: skip
    """Each component's nodes, and up to `count` of its pairs whose values are not zero."""
    announce("Finding eigenvectors")
    for nodes, part in split_components(W, components) if count else ():
        if wanted := min(count, len(nodes) - (not tau)):
            if part.n >= RENUMBERED_NODES and not accuracy.single_precision:
                order = streaming_order(part)
                nodes, part = nodes[order], part.subgraph(order)
            problem, hops = Problem(part, mass[nodes], tau), int(components.hops[nodes].max())
            yield nodes, _solve_connected(problem, wanted, hops, accuracy, rng)


def _require_vectors(n: int, count: int, copies: float) -> None:
    require_memory(8.0 * n * count * copies, f"{count:,} eigenvectors of {n:,} nodes")


def null_space(components: Components, mass: Array, count: int) -> Array:
    """The constant vector, then each of the largest components against all the smaller ones."""
    weight = np.bincount(components.labels, mass)
    order = np.argsort(-components.sizes, kind="stable")
    remaining = np.cumsum(weight[order][::-1])[::-1]
    levels = np.zeros((len(components), count))
    levels[:, :1] = 1 / np.sqrt(remaining[0])
    for column in range(1, count):
        own, rest, both = weight[order[column - 1]], remaining[column], remaining[column - 1]
        levels[order[column - 1], column] = np.sqrt(rest / both) / np.sqrt(own)
        levels[order[column:], column] = -np.sqrt(own / both) / np.sqrt(rest)
    return levels.take(components.labels, axis=0)


def _merge(found: Sequence[Pairs], parts: Sequence[Array], count: int) -> Pairs:
    values = np.concatenate([pairs.values for pairs in found])
    order = np.argsort(values, kind="stable")[:count]
    owners = np.repeat(np.arange(len(found)), [len(pairs.values) for pairs in found])[order]
    vectors = np.zeros((len(found[0].vectors), count), found[-1].vectors.dtype)
    for owner, (pairs, nodes) in enumerate(zip(found, parts, strict=True)):
        columns = np.flatnonzero(owners == owner)
        if len(nodes) == len(vectors) and len(columns):
            vectors[nodes, columns[0] : columns[-1] + 1] = pairs.vectors[:, : len(columns)]
        elif len(columns):
            vectors[np.ix_(nodes, columns)] = pairs.vectors[:, : len(columns)]
    return Pairs(values[order], vectors, np.concatenate([p.residuals for p in found])[order])


def _solve_connected(
    problem: Problem, count: int, hops: int, accuracy: Accuracy, rng: np.random.Generator
) -> Pairs:
    dense = problem.n <= DENSE_NODES or count > DENSE_SHARE * problem.n
    if dense:
        _require_vectors(problem.n, count, DENSE_COPIES * problem.n / count)
        pairs: Pairs | None = solve_dense(problem, count)
    else:
        pairs = next(filter(None, _attempts(problem, count, hops, accuracy, rng)), None)
    if pairs is None:
        # Only a caller who gave a tolerance has one to raise.
        advice = "" if accuracy.relative or accuracy.single_precision else "pass a larger tol, or "
        raise ConvergenceError(
            f"no eigensolver converged on a component of {problem.n} nodes, whose weights run "
            f"from {problem.W.weights.min():.3g} to {problem.W.weights.max():.3g}; "
            f"{advice}bring the weights closer together"
        )
    if dense and problem.n > MOST_JACOBI_NODES:
        pairs = _resolved(problem, pairs, accuracy, rng)
    values, vectors, residuals = pairs
    vectors = vectors * (np.sqrt(problem.unit) / problem.root).astype(vectors.dtype)[:, None]
    return Pairs(np.maximum(values, 0) * problem.unit, vectors, residuals)


def _attempts(
    problem: Problem, count: int, hops: int, accuracy: Accuracy, rng: np.random.Generator
) -> Iterator[Pairs | None]:
    """Run one method after another, the likeliest first."""

    def resolved(pairs: Pairs | None) -> Pairs | None:
        return pairs and _resolved(problem, pairs, accuracy, rng)

    if problem.tau or (hops < MULTIGRID_HOPS and problem.diagonal.mean() > UNEVEN_DIAGONAL):
        _require_vectors(problem.n, count, FILTER_COPIES)
        yield resolved(solve_filtered(problem, count, accuracy, rng, FILTER_PRODUCTS))
    if not problem.tau:
        _require_vectors(problem.n, count, MULTIGRID_COPIES)
        yield resolved(_tried(solve_by_multigrid, problem, count, accuracy, rng, LOBPCG_STEPS))
    _require_vectors(problem.n, count, GRADED_COPIES)
    yield _tried(solve_graded, problem, count, accuracy, rng, GRADED_STEPS)
    yield resolved(solve_filtered(problem, count, accuracy, rng, LAST_FILTER_PRODUCTS))


def _tried(solver: Callable[..., Pairs | None], *args: object) -> Pairs | None:
    """A solver that inverts L has failed if the inverse of a very light edge overflows."""
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        return solver(*args)
    return None


def _resolved(
    problem: Problem, pairs: Pairs, accuracy: Accuracy, rng: np.random.Generator
) -> Pairs:
    """`pairs`, with those solved again whose values drown in the rounding of the matrix's norm."""
    errors = np.maximum(pairs.residuals, np.finfo(float).eps)
    drowned = np.flatnonzero(errors > max(accuracy.relative, FINEST_RELATIVE) * pairs.values)
    if not (accuracy.relative and len(drowned)):
        return pairs
    count = drowned[-1] + 1
    # A vector that is all rounding would lead the search astray.
    start = pairs.vectors[:, :count] if (errors < pairs.values).all() else None
    if found := _tried(solve_graded, problem, count, accuracy, rng, GRADED_STEPS, start):
        for whole, part in zip(pairs, found, strict=True):
            whole[..., :count] = part
        higher = pairs.vectors[:, count:]
        higher -= found.vectors @ (found.vectors.T @ higher)
    return pairs
