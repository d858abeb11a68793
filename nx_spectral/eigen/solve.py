"""Choose a solver for each component, and put their eigenpairs together."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from ..compute import Array
from ..compute.lanes import block_width, new_block
from ..errors import ConvergenceError
from ..graph.components import Components, members
from ..graph.csr import Csr
from .dense import MOST_JACOBI_NODES, TINY_VALUE, solve_dense
from .filtered import solve_filtered
from .lobpcg import Preconditioner, solve_lobpcg
from .multigrid import LEAST_VALUE, build_multigrid
from .problem import Accuracy, Pairs, Problem

# LAPACK is the fastest up to this size, and when over a sixth of the pairs are wanted.
DENSE_NODES = 300
DENSE_SHARE = 1 / 6
# The filter needs about three products for each hop across the graph; multigrid, some 400 in all.
MULTIGRID_HOPS = 120
# With a typical diagonal entry this far under the largest, the filter's interval is mostly empty.
UNEVEN_DIAGONAL = 0.02
# What each method may spend before the next is tried: many times what it usually needs.
FILTER_PRODUCTS = 2500
LOBPCG_STEPS = 200
LAST_FILTER_PRODUCTS = 30_000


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
    known = 0 if tau else min(count, len(components))
    found = [Pairs(np.zeros(known), null_space(components, mass, known), np.zeros(known))]
    parts: list[Array | slice] = [slice(None)]
    if known < count:
        for nodes in members(components.labels) if len(components) > 1 else [np.arange(W.n)]:
            wanted = min(count - known, len(nodes) - (not tau))
            if wanted:
                problem = Problem(W if len(nodes) == W.n else W.subgraph(nodes), mass[nodes], tau)
                hops = int(components.hops[nodes].max())
                found.append(_solve_connected(problem, wanted, hops, accuracy, rng))
                parts.append(nodes if len(nodes) < W.n else slice(None))
    return _merge(found, parts, count)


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


def _merge(found: list[Pairs], parts: list[Array | slice], count: int) -> Pairs:
    values = np.concatenate([pairs.values for pairs in found])
    order = np.argsort(values, kind="stable")[:count]
    owners = np.repeat(np.arange(len(found)), [len(pairs.values) for pairs in found])[order]
    vectors = np.zeros((len(found[0].vectors), count), found[-1].vectors.dtype)
    for owner, (pairs, nodes) in enumerate(zip(found, parts, strict=True)):
        columns = np.flatnonzero(owners == owner)
        if isinstance(nodes, slice) and len(columns):
            vectors[:, columns[0] : columns[-1] + 1] = pairs.vectors[:, : len(columns)]
        elif len(columns):
            vectors[np.ix_(nodes, columns)] = pairs.vectors[:, : len(columns)]
    return Pairs(values[order], vectors, np.concatenate([p.residuals for p in found])[order])


def _solve_connected(
    problem: Problem, count: int, hops: int, accuracy: Accuracy, rng: np.random.Generator
) -> Pairs:
    dense = problem.n <= DENSE_NODES or count > DENSE_SHARE * problem.n
    if dense:
        pairs: Pairs | None = solve_dense(problem, count)
    else:
        pairs = next(filter(None, _attempts(problem, count, hops, accuracy, rng)), None)
    if pairs is None:
        raise ConvergenceError(
            f"no eigensolver converged on a component of {problem.n} nodes; pass a larger tol"
        )
    values, vectors, residuals = pairs
    vectors = vectors * (np.sqrt(problem.unit) / problem.root).astype(vectors.dtype)[:, None]
    if not (accuracy.single_precision or problem.tau or (dense and problem.n <= MOST_JACOBI_NODES)):
        _sharpen_tiny_values(problem, values, vectors)
    return Pairs(np.maximum(values, 0) * problem.unit, vectors, residuals)


def _attempts(
    problem: Problem, count: int, hops: int, accuracy: Accuracy, rng: np.random.Generator
) -> Iterator[Pairs | None]:
    """Run one method after another, the likeliest first."""
    if problem.tau or (hops < MULTIGRID_HOPS and problem.diagonal.mean() > UNEVEN_DIAGONAL):
        yield solve_filtered(problem, count, accuracy, rng, FILTER_PRODUCTS)
    width = block_width(count + max(1, count // 5), np.float64)
    noise = new_block(problem.n, width, float)
    rng.random(out=noise)
    noise -= 0.5
    if not problem.tau:
        multigrid = build_multigrid(problem.W, problem.mass, width)
        # The noise brings in any eigenvector that the smallest graph cannot show.
        start = multigrid.lowest_modes()
        start += noise * (0.05 / np.sqrt(problem.mass * problem.n))[:, None]
        yield solve_lobpcg(problem, count, accuracy, start, multigrid.solve, LOBPCG_STEPS)
    yield solve_filtered(problem, count, accuracy, rng, LAST_FILTER_PRODUCTS)
    yield solve_lobpcg(problem, count, accuracy, noise, _factorise(problem), LOBPCG_STEPS)


def _factorise(problem: Problem) -> Preconditioner:
    """The exact inverse: the last resort, since its factors can fill in."""
    L = sparse.diags_array(problem.degree + LEAST_VALUE * problem.mass) - problem.W.to_scipy()
    factors = splu(L.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
    return lambda loads: np.ascontiguousarray(factors.solve(loads))


def _sharpen_tiny_values(problem: Problem, values: Array, vectors: Array) -> None:
    """Recompute the values near rounding as ½Σwᵢⱼ(fᵢ - fⱼ)², which has no cancellation."""
    if tiny := np.count_nonzero(values < TINY_VALUE):
        W, F = problem.W, vectors[:, :tiny]
        differences = (F[W.rows()] - F[W.indices]) * np.sqrt(W.weights / 2)[:, None]
        _, singular, rotation = np.linalg.svd(np.linalg.qr(differences, "r"))
        values[:tiny] = singular[::-1] ** 2 / problem.unit
        vectors[:, :tiny] = F @ rotation[::-1].T
