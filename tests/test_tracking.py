from types import MappingProxyType

import networkx as nx
import numpy as np
import pytest

import nx_spectral as nxs
from nx_spectral.errors import InputWarning

A, B, C, D = range(60), range(60, 110), range(110, 150), range(150, 180)


def planted(*groups, seed=0):
    groups = [list(group) for group in groups]
    G = nx.random_partition_graph(list(map(len, groups)), 0.4, 0.01, seed=seed)
    nodes = [node for group in groups for node in group]
    return nx.Graph((nodes[u], nodes[v]) for u, v in G.edges)


def sequence(*steps):
    return [planted(*groups, seed=seed) for seed, groups in enumerate(steps)]


def ids(labels, *groups):
    """The one id that each group has."""
    found = [{labels[node] for node in group} for group in groups]
    assert all(len(each) == 1 for each in found)
    return [each.pop() for each in found]


def events(found):
    return list(found.events.itertuples(index=False, name=None))


@pytest.mark.parametrize("k", [None, 3])
def test_ids_last_through_arrivals_departures_and_changes_of_rank(k):
    steps = [(A, B, C), (A[25:], B, [*C, *range(200, 240)]), (A[30:], B[5:], range(200, 290))]
    found = nxs.track(iter(sequence(*steps)), k)
    for labels, groups in zip(found.labels, steps, strict=True):
        assert ids(labels, *groups) == [0, 1, 2]
    assert found.events.empty and "from_ids" in found.events
    assert found.sizes.to_numpy().tolist() == [[60, 35, 30], [50, 50, 45], [40, 80, 90]]


def test_the_largest_part_of_a_split_keeps_the_id():
    found = nxs.track(sequence((A, B, C), (A[:22], A[22:], B, C)))
    assert ids(found.labels[1], A[:22], A[22:], B, C) == [3, 0, 1, 2]
    assert events(found) == [(1, "split", (0,), (0, 3), (60,), (38, 22))]


def test_the_largest_contributor_to_a_merge_keeps_the_id_and_none_is_reused():
    graphs = sequence((A, B, C), (A, [*B, *C]), (A, B, C))
    found = nxs.track(dict(zip(["May", "June", "July"], graphs, strict=True)))
    assert events(found) == [
        ("June", "merge", (1, 2), (1,), (50, 40), (90,)),
        ("July", "split", (1,), (1, 3), (90,), (50, 40)),
    ]
    assert "At 'June': merge of 1 (50 nodes), 2 (40 nodes) into 1 (90 nodes)" in str(found)
    assert "<th>July</th>" in found._repr_html_()


def test_with_k_given_a_split_comes_with_a_merge():
    found = nxs.track(sequence((A, B, C), (A[:35], A[35:], [*B, *C])), 3)
    assert [row[1:4] for row in events(found)] == [("split", (0,), (0, 3)), ("merge", (1, 2), (1,))]


@pytest.mark.parametrize("k", [None, 3])
def test_a_few_nodes_in_a_birth_or_from_a_death_make_no_split_or_merge(k):
    found = nxs.track(sequence((A, B, C), (A[4:], [*B, *C[:4]], [*D, *A[:4]])), k)
    assert events(found) == [(1, "death", (2,), (), (40,), ()), (1, "birth", (), (3,), (), (34,))]


def test_graphs_with_no_node_in_common():
    found = nxs.track(sequence((A, B), (C, D)))
    assert ids(found.labels[1], C, D) == [2, 3]
    assert found.events["event"].tolist() == ["death", "death", "birth", "birth"]


@pytest.mark.parametrize("k", [None, 4])
@pytest.mark.parametrize("noise", [0.01, 0.05])
def test_noise_is_no_event(k, noise):
    rng, side, steps = np.random.default_rng(0), np.repeat(range(4), [60, 50, 40, 30]), []
    for _ in range(5):
        steps.append([np.flatnonzero(side == group).tolist() for group in range(4)])
        side = np.where(rng.random(180) < noise, rng.integers(4, size=180), side)
    found = nxs.track(sequence(*steps), k)
    assert found.events.empty and ids(found.labels[-1], *steps[-1]) == [0, 1, 2, 3]


@pytest.mark.parametrize("k", [None, 3])
def test_fragments_are_in_no_group_and_no_event(k):
    graphs = sequence((A, B, C), (A[30:], B, C), (A[30:], B, C))
    for step, G in enumerate(graphs):
        G.add_nodes_from(range(1000, 1040 + step))
        G.add_edges_from((f"u{pair}", f"v{pair}") for pair in range(step, step + 9))
    found = nxs.track(graphs, k)
    assert found.events.empty and len(found.sizes) == 3
    for G, labels in zip(graphs, found.labels, strict=True):
        assert labels.keys() == set(G) and labels[1000] is labels["u5"] is None
        assert G.nodes[1000]["spectral_fragment"] and "spectral_cluster" not in G.nodes[1000]


def test_graphs_without_edges_and_matrices():
    assert nxs.track([nx.empty_graph(3), nx.empty_graph(4)]).steps == [0, 1]
    W = nx.to_scipy_sparse_array(nx.barbell_graph(6, 0))
    assert nxs.track([W, W.toarray()], 2).labels == [{node: node // 6 for node in range(12)}] * 2


def test_the_order_of_rows_does_not_matter_even_among_equals():
    graphs = sequence((A, range(60, 120)), (A[:30], A[30:], range(60, 120)))
    backwards = [nx.Graph(list(G.edges)[::-1]) for G in graphs]
    assert nxs.track(graphs).labels == nxs.track(backwards).labels


def test_a_group_has_one_colour_in_every_export(tmp_path):
    graphs, colours = sequence((A, B, C), (A[35:], B, C)), []
    found = nxs.track(graphs)
    for G in graphs:
        nxs.write_gexf(G, tmp_path / "a.gexf", layout=False)
        looks = nx.read_gexf(tmp_path / "a.gexf").nodes(data="viz")
        colours.append([str(looks[str(group[-1])]["color"]) for group in (A, B, C)])
    assert colours[0] == colours[1] and len(set(colours[0])) == 3
    found.partitions[1].rename({0: "Largest"})
    assert graphs[1].nodes[B[0]]["spectral_name"] == "Largest"


def test_views_of_one_graph_hold_the_last_group_with_a_warning():
    G = planted(A, B, C)
    with pytest.warns(InputWarning, match="views"):
        nxs.track([G.subgraph([*A, *B]), G.subgraph([*B, *C])])
    assert ids(dict(G.nodes(data="spectral_cluster")), A, B, C) == [0, 1, 2]


def test_a_generator_may_change_one_graph():
    G = planted(A, B, C)

    def shrinking():
        for nodes in A, B[:5]:
            yield G
            G.remove_nodes_from(nodes)

    assert events(nxs.track(shrinking())) == [(1, "death", (0,), (), (60,), ())]
    assert ids(dict(G.nodes(data="spectral_cluster")), B[5:], C) == [1, 2]


def test_a_failure_leaves_every_graph_unchanged():
    first, second = sequence((A, B), (A, B))
    first.nodes[0]["spectral_cluster"] = "mine"
    before = first.copy()
    with pytest.raises(nxs.InputError, match="step 2"):
        nxs.track([first, second, nx.Graph([(0, 1, {"weight": -1})])])
    second._node[5] = MappingProxyType({})
    with pytest.raises((TypeError, AttributeError)):
        nxs.track([first, second])
    nxs.track([first], store_as=None)
    assert nx.utils.graphs_equal(first, before)


@pytest.mark.parametrize(
    ("graphs", "options", "message"),
    [
        ([], {}, "no graphs"),
        (nx.path_graph(4), {}, "list or a dict of graphs"),
        (np.eye(3), {}, "list or a dict of graphs"),
        (None, {}, "list or a dict of graphs"),
        ({nx.path_graph(4)}, {}, "no order"),
        (["a.csv"], {}, "step 0: G must be"),
        ({"May": nx.Graph()}, {}, "step 'May': the graph has no nodes"),
        ([nx.path_graph(4), nx.path_graph(2)], {"k": 3}, "step 1: k=3"),
        ([nx.path_graph(4)], {"k": 2, "resolution": 1}, "only one"),
        ([nx.path_graph(4)], {"store_as": 3}, "store_as"),
        ([nx.path_graph(4)], {"effort": "some"}, "effort"),
    ],
)
def test_bad_input(graphs, options, message):
    with pytest.raises(nxs.InputError, match=message):
        nxs.track(graphs, **options)
