"""Counts of products and steps, so that a solver that turns slow fails without a clock."""

from collections import Counter

import networkx as nx
import pytest

import nx_spectral as nxs
from nx_spectral.cuts.initial import embedding
from nx_spectral.eigen import product, solve
from nx_spectral.eigen.solvers import lobpcg, nested

from .helpers import planted


@pytest.fixture
def work(monkeypatch):
    counts = Counter()

    def count(owner, attribute, name):
        original = getattr(owner, attribute)

        def counted(*args, **options):
            counts[name] += 1
            return original(*args, **options)

        monkeypatch.setattr(owner, attribute, counted)

    count(product.BlockProduct, "__call__", "products")
    count(lobpcg, "_next_basis", "steps")
    count(solve, "solve_graded", "graded solves")
    count(embedding, "lowest_pairs", "eigensolves")
    return counts


def subdivided(G, pieces):
    """Each edge as a chain, as in a road network."""
    roads = nx.Graph()
    for u, v in G.edges:
        nx.add_path(roads, [u, *((u, v, step) for step in range(pieces)), v])
    return roads


@pytest.mark.parametrize(
    ("G", "most_products"),
    [(nx.random_regular_graph(8, 4000, 0), 300), (planted([500] * 8, 10, 3)[0], 50)],
    ids=["expander", "blocks"],
)
def test_the_filter_needs_few_products(work, G, most_products):
    nxs.spectrum(G, 8, tol=1e-6)
    assert 0 < work["products"] <= most_products
    assert work["steps"] == work["graded solves"] == 0


@pytest.mark.parametrize(
    "G",
    [nx.grid_2d_graph(170, 230), subdivided(nx.grid_2d_graph(30, 41), 6)],
    ids=["mesh", "roads"],
)
def test_multigrid_needs_few_steps(work, G):
    nxs.spectrum(G, 8, tol=1e-6)
    assert 0 < work["steps"] <= 14
    assert work["graded solves"] == 0


def test_roads_are_solved_on_their_junctions(monkeypatch):
    G, sizes, steps = subdivided(nx.grid_2d_graph(30, 41), 12), [], nested.lobpcg_steps

    def counted(problem, *args):
        return (sizes.append(problem.n) or pairs for pairs in steps(problem, *args))

    monkeypatch.setattr(nested, "lobpcg_steps", counted)
    nxs.spectrum(G, 8, tol=1e-5)
    assert sizes.count(len(G)) <= 2 < len(sizes)


@pytest.mark.parametrize("options", [{}, {"objective": "normalized_cut"}, {"imbalance": 0.1}])
def test_a_list_of_k_shares_one_eigensolve(work, options):
    nxs.partition(planted([100] * 4, 10, 2)[0], [2, 3, 4, 6], **options)
    assert work["eigensolves"] == 1
