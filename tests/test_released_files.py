"""The files in released/ are what version 0.1 wrote of one graph. They must always open whole."""

import json
from pathlib import Path

import networkx as nx
import pytest

import nx_spectral as nxs
from nx_spectral.cli.main import main

FOLDER = Path(__file__).with_name("released")
PEOPLE = {
    "007": (37, "Oslo"), "7": (5, "Oslo"), "NA": (61, "Oslo"),
    "=1+1": (2**40, "Rome"), "Zoë": (23, "Rome"), "<b>": (44, '"Rome", Italy'),
}  # fmt: skip
TIES = [
    ("007", "7", 1), ("007", "7", 3), ("7", "NA", 3), ("<b>", "=1+1", 3),
    ("=1+1", "Zoë", 3), ("NA", "007", 3), ("NA", "=1+1", 0.5), ("Zoë", "<b>", 3),
]  # fmt: skip


def assert_has_the_people(G):
    assert set(G) == set(PEOPLE)
    for node, (age, town) in PEOPLE.items():
        data = G.nodes[node]
        assert (data["age"], data["town"], data["size"]) == (age, town, age / 2)
        assert (data["start"], json.loads(data["tags"])) == ("soon", ["a", 1])
        assert str(data["member"]) == str(age > 30)
        assert data["spectral_cluster"] == (town != "Oslo")


@pytest.mark.parametrize("name", ["groups.gexf", "groups.graphml"])
def test_graph_files_open_and_pass_through(tmp_path, name):
    G = nxs.read_graph(FOLDER / name)
    nxs.write_gexf(G, tmp_path / "again.gexf")
    for H in G, nxs.read_graph(tmp_path / "again.gexf"), nx.read_gexf(tmp_path / "again.gexf"):
        assert_has_the_people(H)
        assert H.is_directed() and sorted(H.edges(data="weight")) == TIES
        assert sorted(kind for *_, kind in H.edges(data="kind")) == ["kin"] * 7 + ["work"]
        assert [id_ for *_, id_ in H.edges(data="id")].count("e") == 7
        assert H.nodes["7"]["viz"].keys() == {"color", "size", "position"}
    assert G.graph["title"] == "Two families"


@pytest.mark.parametrize("name", ["groups.csv", "groups.parquet"])
def test_tables_join_their_graph_and_give_its_groups(tmp_path, capsys, name):
    (edges := tmp_path / "ties.txt").write_text(
        "".join(f"{u} {v} {weight}\n" for u, v, weight in TIES), "utf-8"
    )
    G = nxs.read_graph(edges, FOLDER / name)
    assert_has_the_people(G)
    assert main(["score", str(edges), "--groups", str(FOLDER / name), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["cut"] == 0.5
