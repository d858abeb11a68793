"""At what scale: levels, resolution and splits."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score as ari

import nx_spectral as nxs

from .helpers import ALL_KINDS, as_sets, graphs

BLOCK = np.arange(16)
ODDS = np.where(
    BLOCK[:, None] == BLOCK, 0.5, np.where(BLOCK[:, None] // 4 == BLOCK // 4, 0.1, 0.01)
)
TWO_LEVELS, FINE = nx.stochastic_block_model([30] * 16, ODDS.tolist(), seed=3), BLOCK.repeat(30)


@pytest.mark.parametrize("k", [None, 4, 16])
def test_levels_hold_both_of_a_planted_hierarchy(k):
    by_count = {level.k: level.array for level in nxs.partition(TWO_LEVELS, k).levels}
    assert ari(FINE // 4, by_count[4]) > 0.98
    assert ari(FINE, by_count[16]) > 0.95


def test_a_random_graph_has_one_level():
    p = nxs.partition(nx.gnm_random_graph(300, 3000, 0))
    assert p.levels == [p]


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    graphs(most=25, kinds=ALL_KINDS, loops=True),
    st.sampled_from(["community", "modularity", "normalized_cut", "cut"]),
    st.data(),
)
def test_levels_are_nested(G, objective, data):
    p = nxs.partition(G, data.draw(st.none() | st.integers(1, len(G))), objective=objective)
    assert p in p.levels
    for coarse, fine in pairwise(p.levels):
        assert coarse.k < fine.k
        assert all(any(part <= whole for whole in coarse.communities) for part in fine.communities)


@pytest.mark.parametrize("objective", ["community", "modularity", "normalized_cut"])
@pytest.mark.parametrize(("resolution", "truth"), [(0.5, FINE // 4), (4, FINE)])
def test_resolution_picks_the_scale(objective, resolution, truth):
    p = nxs.partition(TWO_LEVELS, objective=objective, resolution=resolution)
    assert ari(truth, p.array) > 0.95


@pytest.mark.parametrize("resolution", [0.3, 2.5])
def test_resolution_means_what_it_does_in_networkx(resolution):
    G = nx.les_miserables_graph()
    ours = nxs.partition(G, objective="modularity", resolution=resolution).communities
    theirs = nx.community.louvain_communities(G, resolution=resolution, seed=0)
    scores = [nx.community.modularity(G, x, resolution=resolution) for x in (ours, theirs)]
    assert scores[0] > scores[1] - 0.005


@pytest.mark.parametrize(
    ("options", "message"),
    [({"k": 2, "resolution": 1}, "give only one"), ({"resolution": 0}, "above zero")],
)
def test_a_bad_resolution_is_refused(options, message):
    with pytest.raises(nxs.InputError, match=message):
        nxs.partition(nx.karate_club_graph(), **options)


def test_split_chooses_its_own_k():
    coarse = nxs.partition(TWO_LEVELS, 4)
    finer = coarse.split(1)
    assert finer.k == 7
    assert as_sets(coarse.communities) - as_sets(finer.communities) == as_sets(
        coarse.communities[1:2]
    )


def test_split_says_when_a_group_has_no_subgroups():
    halved = nxs.partition(nx.barbell_graph(10, 0), 2).split(0)
    assert halved.k == 3
    assert "no better than those of random graphs" in halved.method


def test_a_higher_resolution_gives_more_groups():
    counts = [nxs.partition(nx.karate_club_graph(), resolution=x).k for x in (0.3, 1, 3, 10, 30)]
    assert counts == sorted(set(counts))


def test_fragments_neither_jump_between_levels_nor_count_as_groups_of_one():
    G = TWO_LEVELS.copy()
    G.add_nodes_from(range(1000, 1020))
    for coarse, fine in pairwise(nxs.partition(G, 2).levels):
        assert len(set(zip(coarse.array, fine.array, strict=True))) == fine.k
    (level,) = (level for level in nxs.partition(G).levels if level.k == 4 + 20)
    assert level.stability(3).min() > 0.95
