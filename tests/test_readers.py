"""Graph files: real ones, our own, and broken ones."""

import bz2
import gzip
import lzma
import tracemalloc

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import nx_spectral as nxs
from nx_spectral.errors import InputError
from nx_spectral.io.read import read_graph, read_network
from nx_spectral.io.source import Source

from .helpers import ALL_KINDS, DATA, graphs, needs_data

# Nodes, edges, total weight, and whether it is directed.
PUBLIC = {
    "Ragusa16.mtx": (24, 81, 113, True),
    "adjacency-matrix-semicolon.csv": (27, 351, 3999, False),
    "adjacency-matrix-small.csv": (5, 6, 12.7, True),
    "airlines.graphml": (235, 2101, 2101, False),
    "chesapeake.mtx": (39, 170, 170, False),
    "gephi-asoiaf-book1-edges.csv": (187, 684, 7366, False),
    "gephi-crisis-edges.csv": (96, 273, 839, False),
    "gephi-diseasome-1.0.gexf": (1419, 3926, 3926, False),
    "gephi-lesmis-1.3.gexf": (77, 254, 820, False),
    "gephi-quakers.graphml": (96, 162, 162, False),
    "gephi-us-airports-1.3.gexf": (235, 1297, 1297, False),
    "gephi07-lesmis-1.1.gexf": (77, 254, 820, False),
    "gexfnet-data.gexf": (4, 5, 5, True),
    "gexfnet-dynamics-edgeweight.gexf": (4, 5, 10, True),
    "gexfnet-dynamics-mutual.gexf": (87, 219, 219, True),
    "gexfnet-dynamics-openintervals.gexf": (2, 1, 1, True),
    "gexfnet-dynamics.gexf": (4, 5, 5, True),
    "gexfnet-hello-world.gexf": (2, 1, 1, True),
    "gexfnet-hierarchy-nested.gexf": (10, 9, 9, True),
    "gexfnet-hierarchy-pid.gexf": (7, 4, 4, True),
    "gexfnet-phylogeny.gexf": (3, 0, 0, False),
    "gexfnet-viz.gexf": (1, 0, 0, False),
    "graphology-mixed.gexf": (3, 3, 6.56, True),
    "igraph-lesmis.graphml": (77, 254, 820, False),
    "igraph-lesmis.net": (77, 254, 254, False),
    "konect-foodweb-baydry.konect": (128, 2137, 2326.913, True),
    "konect-out.moreno_lesmis": (77, 254, 820, False),
    "metis-lesmis-weighted.graph": (77, 254, 820, False),
    "metis-polblogs.graph": (1490, 16715, 16715, False),
    "newman-karate.gml": (34, 78, 78, False),
    "newman-netscience.gml": (1589, 2742, 1190, False),
    "newman-polblogs.gml": (1490, 19090, 19090, True),
    "pajek-jazz.net": (198, 2742, 5484, False),
    "pajek-usair97.net": (332, 2126, 153.386, False),
    "sigma-moroccan-ediaspora-1.2.gexf": (156, 397, 397, True),
    "snap-facebook_combined.txt.gz": (4039, 88234, 88234, False),
    "snap-wiki-Vote.txt": (7115, 103689, 103689, True),
    "yed-nested-groups.graphml": (7, 4, 4, True),
}
WRITERS = {
    "gexf": nx.write_gexf,
    "graphml": nx.write_graphml,
    "gml": nx.write_gml,
    "net": nx.write_pajek,
    "edgelist": nx.write_edgelist,
    "txt": nx.write_weighted_edgelist,
}
MARKET = "%%MatrixMarket matrix coordinate real general\n"


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def gexf(nodes, edges=""):
    return f"<gexf><graph><nodes>{nodes}</nodes>\n<edges>{edges}</edges></graph></gexf>"


def assert_snapshot_agrees(path, **options):
    direct, edges = read_network(Source(path, **options)).to_snapshot()
    G = read_graph(path, **options)
    assert G.is_multigraph() or edges == G.number_of_edges()
    assert list(direct.nodes) == list(G)
    assert repr(direct) == repr(nxs.prepare(G))
    assert abs(nxs.adjacency(direct) - nxs.adjacency(G)).max() < 1e-12


@needs_data
@pytest.mark.parametrize("name", PUBLIC)
def test_public_files(name):
    G = read_graph(DATA / "files" / name)
    found = len(G), G.number_of_edges(), G.size("weight"), G.is_directed()
    assert found == pytest.approx(PUBLIC[name], rel=1e-5)
    assert_snapshot_agrees(DATA / "files" / name)


@pytest.mark.parametrize("extension", WRITERS)
@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_what_networkx_writes(tmp_path, extension, suffix, module):
    G = nx.les_miserables_graph()
    WRITERS[extension](G, plain := tmp_path / f"g.{extension}")
    packed = module.compress(plain.read_bytes())
    H = read_graph(saved(tmp_path, plain.name + suffix, packed))
    assert np.array_equal(nx.to_numpy_array(H, list(G)), nx.to_numpy_array(G))
    assert {type(weight) for *_, weight in H.edges(data="weight")} == {float}
    with pytest.raises(InputError, match="cut off"):
        read_graph(saved(tmp_path, plain.name + suffix, packed[:-40]))


@given(graphs(kinds=ALL_KINDS, loops=True))
def test_a_snapshot_is_the_prepared_graph(tmp_path_factory, G):
    G.add_weighted_edges_from([(0, 1, 0), (1, 1, 2)])
    rows = "".join(f"{u},{v},{weight}\n" for u, v, weight in G.edges(data="weight"))
    path = saved(tmp_path_factory.mktemp("g"), "g.csv", f"from,to,weight\n{rows}")
    assert_snapshot_agrees(path, directed=G.is_directed())
    assert_snapshot_agrees(path, directed=G.is_directed(), weight=False)


@pytest.mark.parametrize("kind", ALL_KINDS)
def test_our_gexf_reads_back_whole(tmp_path, kind):
    G = kind(year=1832)
    viz = {"color": {"r": 1, "g": 2, "b": 3, "a": 0.5}, "size": 4.0, "shape": "square"}
    viz["position"] = {"x": 1.0, "y": 2.0, "z": 0.0}
    G.add_node("<a&>", label="A", age=2**40, good=False, code="007", size=0.1, viz=viz)
    G.add_node("b", label="B", viz=viz)
    G.add_edge("<a&>", "b", weight=0.1, value=3, label="knows")
    if G.is_multigraph():
        G.add_edge("<a&>", "b", key="second", weight=2.0)
    nxs.write_gexf(G, tmp_path / "g.gexf")
    H = read_graph(tmp_path / "g.gexf")
    assert type(H) is kind
    assert H.graph["year"] == 1832
    assert H.nodes(data=True) == G.nodes(data=True) and H.adj == G.adj


@pytest.mark.parametrize(
    ("name", "text", "edges"),
    [
        ("g.net", "*Vertices 3\n*Arcslist\n1 2 3\n", [("1", "2", None), ("1", "3", None)]),
        ("g.net", "*Vertices 2\n1 a\n2 a\n*Matrix\n0 2.5\n0 0\n", [("1", "2", 2.5)]),
        ("g.graph", "% c\n3 1 011\n9 2 4\n8 1 4\n7\n", [("1", "2", 4)]),
        ("g.mtx", "%%MatrixMarket matrix array real symmetric\n2 2\n0\n3\n0", [("1", "2", 3)]),
        ("out.g", "% bip unweighted\n1 1 \n2\t1\n", [("L1", "R1", None), ("R1", "L2", None)]),
    ],
)
def test_dialects(tmp_path, name, text, edges):
    assert list(read_graph(saved(tmp_path, name, text)).edges(data="weight")) == edges


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("g.gexf", " \n", "empty"),
        ("g.gexf", gexf('<node id="a"/>')[:-12], "line 2: the XML is cut off"),
        ("g.gexf", gexf('<node id="a"/>', '<edge source="a" target="b"/>'), "line 2: .*'b'"),
        ("g.gexf", gexf('<node id="a"/>' * 2), "line 1: a second node"),
        ("g.gexf", gexf('<node id="a"/>', '<edge source="a" target="a" weight="x"/>'), "line 2"),
        ("g.gexf", gexf("<nodes>" * 5000), "nested more than 256"),
        ("g.gexf", '<!DOCTYPE g [<!ENTITY e "x">]>' + gexf('<node id="&e;"/>'), "entities"),
        ("g.graphml", '<!DOCTYPE g [<!ENTITY e SYSTEM "own.txt">]><graphml>&e;</graphml>', "entit"),
        ("g.graphml", gexf(""), "format="),
        ("g.gml", "graph [\nnode [ id 1", "line 2: .*cut off"),
        ("g.gml", "a [ " * 5000, "nested more than 256"),
        ("g.net", "*Vertices 2000000000\n*Edges\n", "line 1: the header claims"),
        ("g.net", "*Vertices 2\n*Edges\n1 3\n", "line 3: .*'3'"),
        ("g.mtx", MARKET + "2000000000 2000000000 1\n1 2 1\n", "line 2: the header claims"),
        ("g.mtx", MARKET + "3 3 2000000000\n1 2 1\n", "line 2: the header claims"),
        ("g.mtx", MARKET + "3 3 1\n1 9 1\n", "line 3"),
        ("g.graph", "2000000000 1\n2\n1\n", "line 1: the header claims"),
        ("g.graph", "3 1\n2\n3\n\n", "line 2: nodes 1 and 2 disagree"),
        ("g.txt", "# Nodes: 9 Edges: 9\n1\t2\n", "line 2: .*cut off"),
        ("g.xlsx", "PK", "cut off or damaged"),
        ("g.parquet", "PAR1", "cut off or damaged"),
        ("g.json", "{}", "format="),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_one_line_in_little_memory(tmp_path, name, text, cause):
    path = saved(tmp_path, name, text)
    with pytest.raises(InputError, match=cause) as caught:
        read_graph(path)
    assert str(caught.value).startswith(f"{path}: ")
    assert "\n" not in str(caught.value)
    tracemalloc.start()
    with pytest.raises(InputError):
        read_network(Source(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2e6


def test_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"gone\.csv: there is no such file") as caught:
        read_graph(tmp_path / "gone.csv")
    assert isinstance(caught.value, InputError)
