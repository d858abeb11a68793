"""Weights for manifolds that cross, where nearness alone joins what should stay apart."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from ..cuts.initial.embedding import unit_rows
from ..runtime.arrays import Array
from .neighbours import BLOCK_CELLS, as_matrix

# Patches are fitted to a sample, and their number is one of these.
PATCH_SAMPLE, PATCH_COUNTS = 3000, (2, 3, 4, 6, 9, 13, 20, 30, 45, 70)
# Raised to this power, the agreement of flats 30° apart is 0.01, and of flats 10° apart 0.6.
TANGENT_POWER = 32
# Enough terms to express a point of a subspace with up to this many dimensions.
SPARSE_TERMS = 10
LOW_RANK_POWER = 4


def tangent_agreement(points: Array, pairs: sparse.csr_array, dim: int | None, seed: int) -> Array:
    """For each pair, a power of the product of the cosines between their tangent spaces.

    This is spectral multi-manifold clustering (Wang, Jiang, Wu and Zhou, 2011). Tangents come
    from a mixture of flat patches, which tells the sheets apart even where they meet.
    """
    n, ambient = points.shape
    if ambient == 1:
        return np.ones(pairs.nnz)
    points = points / points.std()
    mixture = _fit_patches(points[np.random.default_rng(seed).permutation(n)[:PATCH_SAMPLE]], seed)
    spreads, axes = np.linalg.eigh(mixture.covariances_)
    if dim is None:  # where a typical patch's spread drops most
        dim = ambient - 1 - int(np.diff(np.median(np.log(spreads), axis=0)).argmax())
    tangents = axes[:, :, -dim:]
    cosines = np.abs(np.linalg.det(np.einsum("aij,bik->abjk", tangents, tangents)))
    patch = mixture.predict(points)
    return (cosines**TANGENT_POWER)[np.repeat(patch, np.diff(pairs.indptr)), patch[pairs.indices]]


def _fit_patches(points: Array, seed: int) -> GaussianMixture:
    """The mixture with the best BIC: few patches for flat sheets, many for curved ones."""
    fits: list[tuple[float, int, GaussianMixture]] = []
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for count in (
            count for count in (1, *PATCH_COUNTS) if count == 1 or 10 * count <= len(points)
        ):
            # Patches start apart, and take many small steps to swing across each other.
            mixture = GaussianMixture(
                count, tol=1e-4, max_iter=300, n_init=1 + 12 // count, random_state=seed
            ).fit(points)
            fits.append((mixture.bic(points), count, mixture))
            if min(fits)[1] < count / 2.5:
                break
    return min(fits)[2]


def sparse_subspace_weights(points: Array) -> sparse.csr_array:
    """Write each point as a sum of a few others, which then lie in its subspace.

    This is sparse subspace clustering by orthogonal matching pursuit (You, Robinson and Vidal,
    2016). The weights are the sizes of the coefficients.
    """
    unit = unit_rows(points)
    terms = min(SPARSE_TERMS, len(unit) - 1, unit.shape[1])

    def pursue(rows: Array) -> tuple[Array, Array]:
        chosen, residual = rows[:, None], unit[rows]
        for step in range(terms):
            fit = np.abs(residual @ unit.T)
            np.put_along_axis(fit, chosen, -1, axis=1)
            chosen = np.column_stack([chosen, fit.argmax(axis=1)])
            atoms = unit[chosen[:, 1:]]
            # The ridge gives no weight to a term that comes after the point is already met.
            gram = atoms @ atoms.mT + 1e-8 * np.eye(step + 1)
            shares = np.linalg.solve(gram, atoms @ unit[rows, :, None])
            residual = unit[rows] - (shares.mT @ atoms)[:, 0]
        return unit_rows(np.abs(shares[:, :, 0])), chosen[:, 1:]

    return _by_blocks(pursue, len(unit))


def low_rank_weights(points: Array, n_neighbors: int) -> sparse.csr_array:
    """The largest entries of VVᵀ, the lowest-rank Z with X = ZX (Liu, Lin and Yu, 2010)."""
    directions, strengths, _ = np.linalg.svd(unit_rows(points), full_matrices=False)
    # Weak directions are noise. Shrinking them, as a ridge does, needs no guess at the rank.
    shape = unit_rows(
        directions * strengths / np.sqrt(strengths**2 + np.mean(strengths**2) + 1e-300)
    )
    count = min(n_neighbors, len(shape) - 1)

    def strongest(rows: Array) -> tuple[Array, Array]:
        fit = np.abs(shape[rows] @ shape.T)
        fit[np.arange(len(rows)), rows] = -1
        chosen = np.argpartition(fit, -count, axis=1)[:, -count:]
        return np.take_along_axis(fit, chosen, axis=1) ** LOW_RANK_POWER, chosen

    return _by_blocks(strongest, len(shape))


def _by_blocks(job: Callable[[Array], tuple[Array, Array]], n: int) -> sparse.csr_array:
    weights, columns = zip(
        *map(job, np.array_split(np.arange(n), 1 + n * n // BLOCK_CELLS)), strict=True
    )
    return as_matrix(np.vstack(weights), np.vstack(columns))
