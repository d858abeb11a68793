"""Whether a graph's groups are better than those of random graphs with its degrees and weights."""

from collections.abc import Callable

import numpy as np
from scipy import special

from ...graph.csr import Csr
from ...multilevel.level import Level
from ...runtime.arrays import Array
from ...runtime.jit import helper, kernel

# Random graphs are drawn until the verdict is clear, but at least and at most so many.
FEWEST_DRAWS, MOST_DRAWS = 3, 19
# The chance of a false find at each look, of which there are many.
RISK = 1e-3
# Rounds of swaps end once this share of the edges may be left in place. In a dense graph most
# swaps fail, but there even a random graph has most of the same edges.
UNMOVED, MOST_ROUNDS = 0.02, 6


def beats_chance(
    level: Level, measure: Callable[[Level], Array], rng: np.random.Generator
) -> Array:
    """Whether each of the scores that `measure` gives is surely above that of random graphs.

    This is a sequential t-test. The scores share a scale, and a few draws may agree by luck, so no
    spread counts as less than half an edge, or than half of the widest. That floor stops at the
    second widest, so that one erratic score cannot hide the others' lead.
    """
    observed, drawn = measure(level), []
    for count in range(1, MOST_DRAWS + 1):
        W = rewired(level.W, rng)
        drawn.append(measure(Level.of(W, W.row_sums())))
        if count >= FEWEST_DRAWS:
            lead = observed - np.mean(drawn, axis=0)
            spread = np.std(drawn, axis=0, ddof=1) * np.sqrt(1 + 1 / count)
            second, widest = np.sort(spread)[-2:]
            spread = np.maximum(spread, max(min(widest / 2, second), 1 / len(W.indices)))
            sure = lead > special.stdtrit(count - 1, 1 - RISK) * spread
            if sure.any() or (lead < spread).all():
                break
    return sure


def rewired(W: Csr, rng: np.random.Generator) -> Csr:
    """A random graph with the same degrees, no repeated edges, and the weights shuffled.

    Leaves keep their neighbours: two that met would fall off the graph, as a perfect group.
    """
    ordered, counts = W.to_scipy().sorted_indices(), W.counts()
    swapped = Csr(W.indptr, ordered.indices.astype(np.int32), np.empty(len(W.weights)))
    mirror = swapped._replace(weights=np.arange(len(W.indices))).to_scipy().T.tocsr().data
    movable = np.flatnonzero((counts[W.rows()] > 1) & (counts[swapped.indices] > 1))
    unmoved = 1.0
    for _ in range(MOST_ROUNDS if len(movable) > 2 else 0):
        edges = rng.permutation(movable[movable < mirror[movable]])
        ends = np.where(rng.random(len(edges)) < 0.5, edges, mirror[edges])
        unmoved *= 1 - _swap_ends(swapped, mirror, ends) / len(ends)
        if unmoved < UNMOVED:
            break
    upper = np.flatnonzero(np.arange(len(mirror)) < mirror)
    swapped.weights[upper] = rng.permutation(W.weights[W.rows() < W.indices])
    swapped.weights[mirror[upper]] = swapped.weights[upper]
    # Ties are broken by the order of neighbours, so rows must be sorted as those of any graph are.
    return Csr.from_scipy(swapped.to_scipy().T)


@helper
def _are_tied(W: Csr, node: int, other: int) -> bool:
    if W.indptr[node + 1] - W.indptr[node] > W.indptr[other + 1] - W.indptr[other]:
        node, other = other, node
    tied = node == other
    for entry in range(np.uint32(W.indptr[node]), np.uint32(W.indptr[node + 1])):
        tied |= W.indices[entry] == other
    return tied


@kernel
def _swap_ends(W: Csr, mirror: Array, entries: Array) -> int:
    """Turn each pair of `entries` a→b and c→d into a→d and c→b. Returns how many changed."""
    changed = 0
    for place in range(1, len(entries), 2):
        ab, cd = entries[place - 1], entries[place]
        ba, dc = mirror[ab], mirror[cd]
        a, b, c, d = W.indices[ba], W.indices[ab], W.indices[dc], W.indices[cd]
        if not (_are_tied(W, a, d) or _are_tied(W, c, b)):
            W.indices[ab], W.indices[dc], W.indices[cd], W.indices[ba] = d, a, b, c
            mirror[ab], mirror[dc], mirror[cd], mirror[ba] = dc, ab, ba, cd
            changed += 2
    return changed
