import io

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from matplotlib.figure import Figure
from scipy.spatial import KDTree

import nx_spectral as nxs
from nx_spectral.viz.repulsion import repulsion

from .helpers import ALL_KINDS, bridged, graphs, planted


@pytest.fixture
def ax():
    return Figure().subplots()


@given(graphs(least=1, kinds=ALL_KINDS, loops=True))
def test_any_graph_gets_distinct_positions_within_the_scale(G):
    points = np.array(list(nxs.layout(G, scale=3).values()))
    assert len(np.unique(points.round(3), axis=0)) == len(G) and np.abs(points).max() <= 3


@pytest.mark.parametrize(
    "G", [planted([500] * 6, 8, 3)[0], nx.grid_2d_graph(40, 40), nx.les_miserables_graph()]
)
def test_given_groups_lie_together_and_fill_the_picture(G):
    labels = nxs.partition(G, 6).array
    points = np.array(list(nxs.layout(G, groups="spectral_cluster").values()))
    assert np.mean(labels[KDTree(points).query(points, [2])[1][:, 0]] == labels) > 0.9
    assert np.histogram2d(*points.T, bins=10, range=[[-1, 1]] * 2)[0].max() < 0.2 * len(G)


def test_the_tree_gives_nearly_the_exact_repulsion():
    rng = np.random.default_rng(0)
    points, charge = rng.normal(size=(1000, 2)), rng.random(1000)
    apart = points[:, None] - points
    exact = (apart * (charge / ((apart**2).sum(axis=2) + 1e-4))[:, :, None]).sum(axis=1)
    assert np.linalg.norm(repulsion(points, charge, 1e-4) - exact) < 0.05 * np.linalg.norm(exact)


def test_gexf_gets_a_layout_only_where_it_has_no_positions():
    def positions(G, **options):
        nxs.write_gexf(G, file := io.BytesIO(), **options)
        return [
            viz.get("position")
            for _, viz in nx.read_gexf(io.BytesIO(file.getvalue())).nodes(data="viz")
        ]

    G = bridged(1)
    assert not any(positions(G))
    nxs.partition(G, 2)
    assert max(max(abs(spot["x"]), abs(spot["y"])) for spot in positions(G)) == 1000
    assert not any(positions(G, layout=False))
    nx.set_node_attributes(G, {node: (node, 0) for node in G}, "pos")
    assert [spot["x"] for spot in positions(G)] == pytest.approx(
        np.linspace(-1000, 1000, 10), abs=1e-3
    )


def test_draw_shows_nodes_edges_and_names_as_text(ax):
    G = nx.relabel_nodes(bridged(1), {0: r"$\nonsense{$"})
    nxs.partition(G, 2)
    assert nxs.draw(G, ax) is ax
    edges, nodes = ax.collections
    assert len(edges.get_segments()) == 21 and len(np.unique(nodes.get_facecolor(), axis=0)) == 2
    assert [text.get_text() for text in ax.texts] == [r"$\nonsense{$", "5"]
    ax.figure.savefig(io.BytesIO())


def test_plot_spectrum(ax):
    G = nx.ring_of_cliques(4, 6)
    nxs.partition(G)
    values, marker = nxs.plot_spectrum(G, ax).lines
    np.testing.assert_allclose(values.get_ydata(), nxs.spectrum(G, 16).values)
    assert marker.get_xdata()[0] == 4.5


@pytest.mark.parametrize("objective", ["normalized_cut", "ratio_cut", "conductance"])
def test_plot_sweep(ax, objective):
    G = nx.karate_club_graph()
    best = getattr(nxs.bisect(G, objective=objective, refine=False).scores, objective)
    assert nxs.plot_sweep(G, ax, objective=objective).lines[0].get_ydata().min() == pytest.approx(
        best
    )


def test_plot_adjacency(ax):
    G = nx.Graph([(0, 2), (1, 3)])
    image = nxs.plot_adjacency(G, ax, groups=[0, 0, 1, 1]).images[0].get_array()
    np.testing.assert_array_equal(image > 0, np.kron(np.eye(2), 1 - np.eye(2)))


def test_plot_tree(ax):
    G = nx.ring_of_cliques(4, 6)
    assert [
        text.get_text()[:7]
        for text in nxs.plot_tree(nxs.partition(G, 4, method="recursive"), ax).texts
    ] == ["6 nodes"] * 4
    with pytest.raises(nxs.InputError, match="recursive"):
        nxs.plot_tree(nxs.partition(G, 4), ax)
