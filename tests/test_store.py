import copy

import networkx as nx
import pytest

import nx_spectral as nxs

from .helpers import bridged


def state(G):
    return copy.deepcopy((dict(G.nodes(data=True)), G.graph))


def test_what_a_partition_writes():
    G = bridged(0.5)
    nxs.partition(G, 2)
    assert G.nodes[5] == pytest.approx({
        "spectral_cluster": 1, "spectral_degree": 4.5, "spectral_cut": 0.5,
        "spectral_conductance": 0.5 / 20.5, "spectral_normalized_cut": 0.5 / 20.5,
        "spectral_ratio_cut": 0.1, "spectral_confidence": 1,
    })  # fmt: skip
    assert G.graph == pytest.approx({
        "spectral_k": 2, "spectral_cut": 0.5, "spectral_ratio_cut": 0.2,
        "spectral_normalized_cut": 1 / 20.5, "spectral_conductance": 0.5 / 20.5,
        "spectral_modularity": 0.5 - 1 / 41,
    })  # fmt: skip
    assert set(map(type, [*G.nodes[5].values(), *G.graph.values()])) == {int, float}


def test_a_new_partition_replaces_the_last_and_nothing_else():
    G = bridged(1)
    G.nodes[0].update(spectral_note="mine", spectral_embedding_1=0.5)
    nxs.bisect(G, store_as="other")
    nxs.bisect(G)
    assert G.nodes[0]["spectral_fiedler"] < 0
    nxs.partition(G, 3, method="recursive")
    assert "spectral_fiedler" not in G.nodes[0] and "spectral_path" in G.nodes[0]
    nxs.partition(G, 2)
    assert "spectral_path" not in G.nodes[0]
    assert {"spectral_note", "spectral_embedding_1", "other_fiedler"} <= G.nodes[0].keys()


def test_nothing_is_written_unless_asked():
    G = bridged(1)
    before = state(G)
    nxs.partition(G, 2, store_as=None)
    result = nxs.partition(nxs.prepare(G), 2)
    nxs.cut_scores(G, result), nxs.fiedler_vector(G), nxs.weighted_degree(G)
    assert state(G) == before
    result.store(G)
    assert nx.get_node_attributes(G, "spectral_cluster") == result.labels


@pytest.mark.parametrize(
    "options",
    [
        {"k": 0}, {"k": 11}, {"k": 2.0}, {"k": True}, {"k": []}, {"k": "2"}, {"method": "best"},
        {"objective": "ncut"}, {"effort": 3}, {"rounding": "sweep"}, {"imbalance": -0.1},
        {"imbalance": float("nan")}, {"store_as": ""}, {"refine": "no"}, {"seed": -1},
    ],
    ids=str,
)  # fmt: skip
def test_a_bad_option_is_named_and_changes_nothing(options):
    G = bridged(1)
    nxs.bisect(G)
    before = state(G)
    with pytest.raises(nxs.InputError, match=rf"\b{next(iter(options))}\b"):
        nxs.partition(G, **{"k": 2} | options)
    assert state(G) == before


def test_an_interrupted_write_is_undone():
    class Interrupting(dict):
        def __setitem__(self, key, value):
            if key == "spectral_path":
                raise KeyboardInterrupt
            super().__setitem__(key, value)

    G = bridged(1)
    G._node[7] = Interrupting()
    nxs.bisect(G)
    before = state(G)
    with pytest.raises(KeyboardInterrupt):
        nxs.partition(G, 3, method="recursive")
    assert state(G) == before
