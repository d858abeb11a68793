import datetime
import io
import json
import os
import subprocess
import tracemalloc
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import nx_spectral as nxs

from .helpers import ALL_KINDS, DATA, bridged, graphs, needs_data


def written(G, **options):
    nxs.write_gexf(G, file := io.BytesIO(), **options)
    return file.getvalue()


def read_back(G, **options):
    return nx.read_gexf(io.BytesIO(written(G, **options)))


def awkward_graph():
    G = nx.MultiDiGraph(name="a <b>", note=None)
    G.add_node(
        1, id=7, start="soon", pid=1, size="XL", x=3, label=5, viz={"position": {"x": 1, "y": 2}}
    )
    G.add_node("1", id=7, big=2**40, flag=True, score=0.5, viz={"color": "#f80", "shape": "square"})
    G.add_node('a\x01"&<\n', label="Zoë 🙂", color="red", text="two\nlines\t", score=float("inf"))
    G.add_edge(1, "1", type="directed", id="e", weight=2.5, label="knows", key="first", kind="x")
    G.add_edge(1, "1", type="mutual", id="e", viz={"color": (1.0, 0.0, 0.0), "thickness": 2})
    G.add_edge("1", "1")
    nxs.partition(G, 2)
    return G


@given(graphs(kinds=ALL_KINDS, loops=True))
def test_edges_and_groups_come_back(G):
    nxs.partition(G, 2)
    H = nx.relabel_nodes(read_back(G), int)
    assert H.is_directed() == G.is_directed()
    assert sorted(H.edges(data="weight")) == sorted(G.edges(data="weight"))
    assert all(G.nodes[node].items() <= H.nodes[node].items() for node in G)


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        ([0, 0.5], "double", [0.0, 0.5]),
        ([np.nan, "a"], "string", [None, "a"]),
        ([None, pd.NA, pd.NaT, np.nan, 3], "integer", [None, None, None, None, 3]),
        ([np.bool_(True), False], "boolean", [True, False]),
        ([np.int64(2**40), -1], "long", [2**40, -1]),
        ([2**70, 1], "string", [str(2**70), "1"]),
        ([2**60 + 1, 0.5], "string", [str(2**60 + 1), "0.5"]),
        ([np.float32(0.5), -np.inf], "double", [0.5, -np.inf]),
        ([1, "a", True], "string", ["1", "a", "True"]),
        (
            [(1, "é"), [None], np.arange(2), {2, 1}],
            "string",
            ['[1, "é"]', "[null]", "[0, 1]", "[1, 2]"],
        ),
        (
            [datetime.date(2020, 1, 2), pd.Timestamp(0)],
            "string",
            ["2020-01-02", "1970-01-01T00:00:00"],
        ),
        ([1] * 5000 + [0.5], "double", [1.0] * 5000 + [0.5]),
    ],
)
def test_a_column_is_typed_from_all_its_values(values, kind, expected):
    G = nx.path_graph(len(values) + 1)
    for node, value in enumerate(values):
        G.nodes[node]["a"] = G[node][node + 1]["a"] = value
    assert written(G).count(f'title="a" type="{kind}"'.encode()) == 2
    H = read_back(G)
    assert [value for _, value in H.nodes(data="a")][:-1] == expected
    assert [value for *_, value in H.edges(data="a")] == expected


@given(
    st.lists(
        st.text(st.characters(), max_size=4) | st.integers(0, 3).map(str) | st.integers(0, 3),
        unique=True,
    )
)
def test_any_nodes_stay_distinct(nodes):
    H = read_back(nx.path_graph(nodes))
    assert len(H) == len(nodes)
    assert {node for node in nodes if isinstance(node, str) and node.isprintable()} <= set(H)


def test_reserved_words_stay_data():
    H = read_back(awkward_graph())
    assert list(H) == ["1_", "1", 'a\\x01"&<\n']
    expected = {"id": 7, "start": "soon", "pid": 1, "size": "XL", "label": "5", "label_": "5"}
    assert {key: H.nodes["1_"][key] for key in expected} == expected
    assert list(H.edges(keys=True, data="type")) == [
        ("1_", "1", "first", "directed"), ("1_", "1", 1, "mutual"), ("1", "1", 0, None)
    ]  # fmt: skip
    G = nx.Graph([(0, 1, {"key": 1, "weight": 2, "count": 3, 4: 5})])
    assert read_back(G, weight="count")["0"]["1"] == {
        "key_": 1,
        "weight_": 2,
        "count": 3,
        "4": 5,
        "weight": 3,
    }


def test_colours_follow_groups_and_sizes_degrees_unless_a_node_has_its_own():
    G = bridged(1)
    nxs.bisect(G)
    G.nodes[1]["viz"] = {"color": {"hex": "#FF8000", "a": 0.5}, "position": (1, 2), "tag": "t"}
    H = read_back(G)
    viz = [viz for _, viz in H.nodes(data="viz")]
    assert viz[0]["color"] == viz[4]["color"] != viz[5]["color"]
    assert viz[0]["size"] == viz[1]["size"] < viz[4]["size"]
    assert viz[1]["color"] == {"r": 255, "g": 128, "b": 0, "a": 0.5}
    assert viz[1]["position"] == {"x": 1, "y": 2, "z": 0}
    assert H.nodes["1"]["viz_"] == '{"tag": "t"}'
    assert read_back(G, restyle=True).nodes["1"]["viz"]["color"] == viz[0]["color"]


def test_any_groups_give_the_colours_and_a_misspelt_name_is_an_error():
    G = nx.karate_club_graph()
    assert written(G, groups="club") == written(G, groups=dict(G.nodes(data="club"))) != written(G)
    with pytest.raises(nxs.InputError, match="'clbu'"):
        written(G, groups="clbu")


def test_a_multigraphs_own_keys_survive():
    assert list(read_back(nx.MultiGraph([(0, 1, 5, {}), (0, 1, 9, {})]))["0"]["1"]) == [5, 9]


def test_the_graphs_attributes_are_its_description():
    G = awkward_graph()
    assert json.loads(etree.fromstring(written(G)).findtext(".//{*}description")) == G.graph


@needs_data
@pytest.mark.parametrize(
    "G", [awkward_graph(), nx.Graph(), nx.les_miserables_graph(), np.ones((2, 2))]
)
def test_the_schema_accepts_it(G):
    schema = etree.RelaxNG(etree.parse(DATA / "gexf-1.3-schema" / "gexf.rng"))
    assert schema.validate(etree.fromstring(written(G))), schema.error_log


@pytest.mark.skipif(
    "NODE_PATH" not in os.environ, reason="needs npm's graphology-gexf on NODE_PATH"
)
def test_gephi_lites_parser_reads_the_same_values(tmp_path):
    nxs.write_gexf(awkward_graph(), path := tmp_path / "a.gexf")
    reader = Path(__file__).with_name("read_with_graphology.js")
    theirs = json.loads(subprocess.check_output(["node", reader, path]))
    H = nx.read_gexf(path)
    assert [node["key"] for node in theirs["nodes"]] == list(H)
    for node in theirs["nodes"]:
        ours, values = H.nodes[node["key"]], node["attributes"]
        assert values["size"] == ours.pop("viz")["size"]
        for key, value in ours.items():
            shown = next(values[name] for name in (key.title(), key, f"{key}_") if name in values)
            assert shown == (None if value == np.inf else value)
    assert [edge.get("attributes", {}).get("weight") for edge in theirs["edges"]] == [
        2.5,
        None,
        None,
    ]


@pytest.mark.parametrize("name", ["a.gexf", "a.gexf.gz", "a.gexf.bz2"])
def test_paths_and_text_files(tmp_path, name):
    nxs.write_gexf(bridged(1), tmp_path / name)
    assert nx.read_gexf(tmp_path / name).number_of_edges() == 21
    nxs.write_gexf(bridged(1), text := io.StringIO())
    assert text.getvalue().encode() == written(bridged(1))


@pytest.mark.parametrize("fault", [{"weight": "2"}, {"weight": -1}, {"viz": {"color": "reddish"}}])
def test_a_failed_export_leaves_the_old_file(tmp_path, fault):
    (path := tmp_path / "a.gexf").write_text("old")
    G = bridged(1)
    G[4][5].update(fault)
    with pytest.raises(nxs.InputError, match=r"\(4, 5\)"):
        nxs.write_gexf(G, path)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_a_replaced_file_keeps_its_links_and_permissions(tmp_path):
    (real := tmp_path / "real.gexf").touch(0o600)
    (link := tmp_path / "link.gexf").symlink_to(real)
    nxs.write_gexf(bridged(1), link)
    assert link.is_symlink() and real.stat().st_size and real.stat().st_mode & 0o777 == 0o600
    with pytest.raises(FileNotFoundError, match=r"missing.a\.gexf"):
        nxs.write_gexf(bridged(1), tmp_path / "missing" / "a.gexf")


def test_edges_are_streamed(tmp_path):
    def peak(edges):
        G = nx.gnm_random_graph(500, edges, 0)
        tracemalloc.start()
        nxs.write_gexf(G, tmp_path / "a.gexf")
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    assert peak(60_000)[0] < 1.5 * peak(6000)[0]
