"""The report, read back as a browser would parse it."""

import gzip
import runpy
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from lxml import html

import nx_spectral as nxs
from nx_spectral.io.report import picture

SECTIONS = ["read", "method", "picture", "groups", "ties", "bridges", "doubts"]


@pytest.fixture
def report(tmp_path):
    def written(p, **options):
        nxs.write_report(p, tmp_path / "a.html", **options)
        page = html.fromstring((tmp_path / "a.html").read_text("utf-8"))
        assert page.xpath("//section[p[@class='guide']]/@id") == SECTIONS
        assert not page.xpath("//script | //link | //img | //@src | //@href")
        return page

    return written


def words(element):
    return " ".join(element.text_content().split())


def said(page, section):
    return words(page.get_element_by_id(section))


def rows(page, section, table=0):
    found = page.get_element_by_id(section).findall(".//tbody")[table]
    return [list(map(words, row)) for row in found]


def two_cliques():
    """Arcs both ways within 0-4 and within 5-8, and one arc each way between them."""
    G = nx.disjoint_union(nx.complete_graph(5), nx.complete_graph(4)).to_directed()
    G.add_weighted_edges_from([(0, 5, 0.5), (6, 1, 0.25)])
    return G


def test_the_numbers_are_those_of_networkx(report):
    G = nx.karate_club_graph()
    p = nxs.partition(G, 2)
    page = report(p)
    assert "34 nodes and 78 undirected edges, weights from 'weight'" in said(page, "read")
    modularity = float(page.xpath("//dd")[2].text)
    assert modularity == pytest.approx(nx.community.modularity(G, p.communities), abs=1e-3)
    for row, nodes in zip(rows(page, "groups"), p.communities, strict=True):
        assert int(row[1]) == len(nodes)
        assert float(row[2]) == pytest.approx(nx.conductance(G, nodes, weight="weight"), abs=1e-3)
        club = nx.get_node_attributes(G.subgraph(nodes), "club")
        share = max(np.unique(list(club.values()), return_counts=True)[1]) / len(nodes)
        assert f"{share:.0%} against 50%" in row[4]
    cut = nx.cut_size(G, *p.communities, weight="weight")
    assert rows(page, "ties", 1)[0][2:] == [str(cut), "100%"]
    assert rows(page, "ties")[0][2] == f"{cut / nx.volume(G, p.communities[0], 'weight'):.0%}"
    outside = {v: nx.cut_size(G, [v], p.communities[1 - p.labels[v]], "weight") for v in G}
    bridges = {int(row[0]): int(row[2]) for row in rows(page, "bridges")}
    assert bridges.items() <= outside.items()
    assert list(bridges.values()) == sorted(outside.values(), reverse=True)[:10]


def test_a_node_between_two_cliques_is_least_certain_and_fragments_are_not_listed(report):
    G = nx.barbell_graph(6, 1)
    G.add_node("alone")
    p = nxs.partition(G, 2)
    page = report(p)
    node, own, confidence, rival, chance = rows(page, "doubts")[0]
    assert (node, own[0], rival[0]) == ("6", "0", "1") or (node, own[0], rival[0]) == (
        "6",
        "1",
        "0",
    )
    assert int(confidence[:-1]) + int(chance[:-1]) == 100
    assert "alone" not in said(page, "doubts") and "1 isolated node" in said(page, "groups")


def test_ties_keep_their_direction(report):
    page = report(nxs.partition(two_cliques(), 2).rename({0: "Five", 1: "Four"}))
    assert "9 nodes and 34 directed edges" in said(page, "read")
    assert rows(page, "ties", 1) == [
        ["0 Five", "1 Four", "0.5", "67%"],
        ["1 Four", "0 Five", "0.25", "33%"],
    ]
    assert rows(page, "ties")[0] == ["0 Five", f"{20 / 20.5:.0%}", f"{0.5 / 20.5:.0%}"]
    assert list(map(words, page.xpath("//figcaption//li"))) == ["0 Five", "1 Four"]


def test_the_picture_has_the_places_and_colours_of_draw(report):
    pyplot = pytest.importorskip("matplotlib.pyplot")
    G = nx.les_miserables_graph()
    p = nxs.partition(G)
    page = report(p, seed=3)
    dots = nxs.draw(G, pyplot.Figure().add_subplot(), seed=3).collections[-1]
    drawn, circles = np.asarray(dots.get_offsets()), page.xpath("//circle")
    assert {circle[0].text.split("\n")[0] for circle in circles} == set(G)
    assert sum(moves.count("M") for moves in page.xpath("//path/@d")) == G.number_of_edges()
    points = np.array([(int(circle.get("cx")), -int(circle.get("cy"))) for circle in circles])
    points, drawn = ((xy - xy.mean(0)) / xy.std(0) for xy in (points, drawn))
    for circle, point in zip(circles, points, strict=True):
        distances = np.linalg.norm(drawn - point, axis=1)
        colour = np.rint(255 * dots.get_facecolors()[distances.argmin(), :3]).astype(np.uint8)
        assert distances.min() < 0.01 and circle.get("fill") == "#" + bytes(colour).hex()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("</title></svg><script>alert(1)</script>",) * 2,
        ("\"' onload=x &amp; {{ 7 * 7 }}",) * 2,
        ("می\u200cخواهم שלום",) * 2,
        ("a\x00\x1b\u202eb", r"a\x00\x1b\u202eb"),
        ("a\ud800b", r"a\ud800b"),
        pytest.param("w" * 10**6, "w" * 59, id="long"),
    ],
    ids=ascii,
)
def test_users_text_stays_text(report, tmp_path, text, shown):
    G = nx.barbell_graph(6, 1)
    nx.set_node_attributes(G, {node: {text: text if node < 6 else "other"} for node in G})
    G = nx.relabel_nodes(G, {5: text, 6: text + "!", 7: text + "?"})
    page = report(nxs.partition(G, 2).rename({0: text}), title=text, read=text)
    assert shown in page.findtext(".//h1") and shown in page.findtext("head/title")
    assert all(shown in said(page, section) for section in set(SECTIONS) - {"method"})
    assert shown in page.xpath("//span/@title")[0] and not page.xpath("//@onload")
    assert (tmp_path / "a.html").stat().st_size < 50_000


@pytest.mark.parametrize(
    ("G", "k", "read"),
    [
        (nx.empty_graph(1), None, "1 node and 0 undirected edges, no weights"),
        (nx.empty_graph(5), None, "5 nodes and 0 undirected edges"),
        (nx.empty_graph(5, nx.DiGraph), 2, "5 nodes and 0 directed edges"),
        (nx.complete_graph(5), 1, "5 nodes and 10 undirected edges"),
        (nx.path_graph(4), 4, "4 nodes and 3 undirected edges"),
        (nx.grid_2d_graph(4, 4), 2, "16 nodes and 24 undirected edges"),
        (nx.MultiGraph([(0, 1), (0, 1), (1, 2), (2, 2)]), 2, "3 pairs with an edge"),
        (nx.to_numpy_array(nx.barbell_graph(4, 0)), 2, "13 edges, taken as undirected, no weights"),
        (nx.adjacency_matrix(nx.karate_club_graph()), None, "taken as undirected, with weights"),
        (nxs.prepare(nx.les_miserables_graph()), None, "77 nodes and 254 edges"),
    ],
)
def test_any_partition_has_a_page(report, G, k, read):
    page = report(nxs.partition(G, k))
    assert read in said(page, "read") and "nan" not in words(page.body).split()


@pytest.mark.parametrize("weight", ["weight", lambda u, v, data: data["w"]])
@pytest.mark.parametrize(
    "edit", [nx.DiGraph.clear, lambda G: G.remove_node(0), lambda G: G.add_edge(2, 7)]
)
def test_an_edited_graph_is_shown_as_it_was_partitioned(report, edit, weight):
    G = two_cliques()
    for *_, data in G.edges(data=True):
        data["w"] = data.get("weight", 1)
    p = nxs.partition(G, 2, weight=weight)
    edit(G)
    page = report(p)
    assert len(page.xpath("//circle")) == 9 and rows(page, "ties", 1)[0][2] == "0.75"
    assert "without their directions" in said(page, "ties")


def test_a_large_partition_says_what_is_left_out(report, monkeypatch):
    monkeypatch.setattr(picture, "MOST_NODES", 100)
    monkeypatch.setattr(picture, "MOST_EDGES", 200)
    page = report(nxs.partition(nx.ring_of_cliques(60, 5), 60))
    assert len(page.xpath("//circle")) == 100 and len(rows(page, "groups")) == 40
    for note in "100 of the 300 nodes", "200 of the 660 ties", "20 smaller groups", "50 weaker":
        assert note in words(page)


def test_attributes_are_chosen(report):
    G = nx.karate_club_graph()
    nx.set_node_attributes(G, nx.get_node_attributes(G, "club"), "secret")
    p = nxs.partition(G, 2)
    assert "secret" in words(report(p)) and "secret" not in words(report(p, attributes=["club"]))
    assert "Officer" not in words(report(p, attributes=[]))


@pytest.mark.parametrize(
    "bad",
    [
        {"p": nx.path_graph(3)},
        {"path": 3},
        {"title": 3},
        {"read": b"x"},
        {"seed": "x"},
        {"attributes": "club"},
        {"attributes": ["age"]},
    ],
)
def test_a_bad_argument_leaves_the_file_alone(tmp_path, bad):
    path = tmp_path / "a.html"
    path.write_text("old")
    with pytest.raises(nxs.InputError, match=next(iter(bad)).removesuffix("s")):
        nxs.write_report(**{"p": nxs.partition(nx.karate_club_graph(), 2), "path": path} | bad)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_the_page_repeats_and_needs_no_matplotlib(tmp_path):
    code = (
        "import sys; sys.modules['matplotlib'] = None; import networkx as nx, nx_spectral as nxs;"
        "p = nxs.partition(nx.barbell_graph(4, 0), 2);"
        "nxs.write_report(p, sys.argv[1]); nxs.write_report(p, sys.argv[1] + '.gz')"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "a"], check=True)
    assert gzip.decompress((tmp_path / "a.gz").read_bytes()) == (tmp_path / "a").read_bytes()


def test_the_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    G = runpy.run_path(str(Path(__file__).parents[1] / "examples/report.py"))["G"]
    page = html.parse(tmp_path / "flights.html").getroot()
    assert G.graph["spectral_read"] in said(page, "read")
    assert "The Nordic countries" in said(page, "groups")
