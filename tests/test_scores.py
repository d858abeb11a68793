import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nx_spectral as nxs

from .helpers import bridged, graphs, weighted_path

HALVES = [set(range(5)), set(range(5, 10))]


@given(graphs(least=4, connected=True), st.data())
def test_scores_equal_networkx(G, data):
    labels = [
        0,
        1,
        *data.draw(st.lists(st.integers(0, 3), min_size=len(G) - 2, max_size=len(G) - 2)),
    ]
    groups = list(nx.utils.groups(dict(enumerate(labels))).values())
    cuts = [nx.cut_size(G, S, weight="weight") for S in groups]
    scores = nxs.cut_scores(G, labels)
    assert scores.cut == pytest.approx(sum(cuts) / 2)
    assert scores.modularity == pytest.approx(nx.community.modularity(G, groups))
    assert scores.conductance == pytest.approx(
        max(nx.conductance(G, S, weight="weight") for S in groups)
    )
    assert scores.ratio_cut == pytest.approx(
        sum(cut / len(S) for cut, S in zip(cuts, groups, strict=True))
    )
    volumes = [nx.volume(G, S, "weight") for S in groups]
    assert scores.normalized_cut == pytest.approx(np.divide(cuts, volumes).sum())
    assert scores.groups[0][:3] == pytest.approx((len(groups[0]), volumes[0], cuts[0]))


def test_weights_count():
    assert nxs.cut_scores(bridged(0.01), HALVES).normalized_cut == pytest.approx(0.02 / 20.01)


def test_direction_does_not_double_the_conductance():
    assert nxs.cut_scores(bridged(1).to_directed(), HALVES).conductance == pytest.approx(1 / 21)


def test_a_light_side_keeps_its_digits():
    scores = nxs.cut_scores(weighted_path([1e17, 0.5, 1]), [0, 0, 1, 1])
    assert scores.conductances.tolist() == [0.2, 0.2]


def test_a_group_without_volume_scores_zero():
    assert set(nxs.cut_scores(nx.empty_graph(2), [0, 1]).totals.values()) == {2, 0}


def test_every_form_of_groups():
    G = bridged(1)
    labels = dict(enumerate("aaaaabbbbb"))
    nx.set_node_attributes(G, labels, "side")
    forms = [
        labels, "side", HALVES, map(list, HALVES), np.repeat([7, 3], 5), list(labels.values()),
        pd.Series(labels)[::-1], [(label,) for label in labels.values()], nxs.bisect(G),
    ]  # fmt: skip
    assert [nxs.cut_scores(G, groups).cut for groups in forms] == [1] * len(forms)


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ([{0, 1}, {2, 9}], "node 9 .* not in the graph"),
        ([{0, 1}, {1, 2}], "node 1 .* twice"),
        ([0, 1], "2 labels for 3 nodes"),
        ("club", "no node has the attribute 'club'"),
        (3, "not int"),
    ],
)
def test_bad_groups(groups, message):
    with pytest.raises(nxs.InputError, match=message):
        nxs.cut_scores(nx.path_graph(3), groups)
