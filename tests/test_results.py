import pickle

import networkx as nx
import numpy as np
import pytest

import nx_spectral as nxs

from .helpers import bridged


@pytest.fixture
def G():
    G = nx.relabel_nodes(bridged(0.5), {0: "<b>$x$\x1b", 1: (1, 2)})
    G.add_edge(3, 9, weight=0.25)
    G.add_edge(2, 3, weight=3)
    G.add_node("alone")
    return G


def test_the_printed_table_and_its_html(G):
    result = nxs.partition(G, 2)
    title, header, first, second, note, method = str(result).splitlines()
    assert title.startswith("2 groups of 11 nodes")
    assert header.split() == ["group", "size", "conductance", "pieces", "name"]
    assert first.split(maxsplit=4) == ["0", "6", "0.0361", "2", "2, 3, <b>$x$\\x1b"]
    assert second.split()[:4] == ["1", "5", "0.0361", "1"]
    assert note.endswith(": 1 isolated node") and method == result.method
    assert "&lt;b&gt;$x$" in result._repr_html_() and "<b>" not in result._repr_html_()


def test_a_long_table_is_cut_short():
    lines = str(nxs.partition(nx.caveman_graph(40, 3), 40)).splitlines()
    assert len(lines) == 34 and lines[-2] == "... and 10 smaller groups"


def test_the_node_table_is_what_the_graph_gets(G):
    table = nxs.bisect(G).to_pandas()
    assert table.to_dict("index") == dict(G.nodes(data=True))
    assert set(map(str, table.dtypes)) == {"int64", "float64", "bool"}


def test_summary(G):
    assert nxs.partition(G, 2).summary().loc[1].to_dict() == {
        "name": "5, 6, 7",
        "size": 5,
        "volume": 20.75,
        "cut": 0.75,
        "conductance": 0.75 / 20.75,
        "pieces": 1,
    }


def test_bridges(G):
    table = nxs.partition(G, 2).bridges(9)
    assert list(table.index) == [4, 5, 3, 9]
    assert table.loc[5].tolist() == [1, 0.5, 0.5 / 4.5, {0: 0.5}]


def test_compare_skips_blanks(G):
    result = nxs.partition(G, 2)
    nx.set_node_attributes(G, {2: "a", 3: "a", 4: np.nan, 5: "b", 6: "b", 7: " ", 8: None}, "side")
    found = result.compare("side")
    assert (found.ami, found.ari, found.skipped) == (pytest.approx(1), 1, 7)
    assert found.table.to_dict() == {"a": {0: 2, 1: 0}, "b": {0: 0, 1: 2}}
    with pytest.raises(nxs.InputError, match="'sid'"):
        result.compare("sid")


def test_a_result_can_be_pickled(G):
    result = nxs.partition(G, method="recursive")
    assert pickle.loads(pickle.dumps(result)).communities == result.communities


def test_progress_is_shown_only_when_asked(G, capsys):
    nxs.partition(G, 2)
    assert capsys.readouterr().err == ""
    nxs.partition(G, 2, progress=True)
    assert "Finding eigenvectors" in capsys.readouterr().err
