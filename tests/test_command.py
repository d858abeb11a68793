import json
import runpy
import signal
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_spectral as nxs
from nx_spectral.cli.main import main

from .helpers import ROOT

EDGES = "Source,Target,Type,Weight\n" + "".join(
    f"{u},{v},Undirected,{w}\n"
    for u, v, w in [
        ("007", "7", 3), ("7", "NA", 3), ("NA", "007", 3), ("NA", "=1+1", 1),
        ("=1+1", "Zoë", 3), ("Zoë", "<b>", 3), ("<b>", "=1+1", 3),
    ]
)  # fmt: skip


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("edges.csv").write_text(EDGES, "utf-8")

    def run(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def test_from_a_csv_to_a_styled_gexf(run):
    assert run("partition edges.csv -k 2 -o out.gexf --plot out.png").startswith(
        "2 groups of 6 nodes"
    )
    G = nx.read_gexf("out.gexf")
    assert [group for _, group in G.nodes(data="spectral_cluster")] == [0, 0, 0, 1, 1, 1]
    assert G.nodes["007"]["viz"].keys() == {"color", "size", "position"}
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


def test_csv_comes_without_a_graph_and_without_formulas(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(nx.Graph, "__init__", None)
        run("partition edges.csv -k 2 -o out.csv")
    table = pd.read_csv("out.csv", dtype=str, keep_default_na=False)
    assert table["node"].tolist() == ["007", "7", "NA", "'=1+1", "Zoë", "<b>"]
    assert json.loads(run("score edges.csv --groups out.csv --json"))["cut"] == 1


def test_node_attributes_reach_every_output(run):
    Path("people.csv").write_text(
        "Id,Town\n007,Oslo\n7,Oslo\nNA,Oslo\nZoë,Rome\n<b>,Rome\n", "utf-8"
    )
    extras = "--compare Town --bridges 1 --json -o a.graphml"
    facts = json.loads(run(f"partition edges.csv --nodes people.csv -k 2,3 {extras}"))
    assert (facts["k"], facts["labels"]["Zoë"], facts["comparison"]["ari"]) == (2, 1, 1)
    assert facts["bridges"][0]["node"] == "NA" and facts["alternatives"][0]["k"] == 3
    assert nx.read_graphml("a.graphml").nodes["7"]["Town"] == "Oslo"
    assert "cut 1," in run("score a.graphml -o a.csv")
    assert pd.read_csv("a.csv")["Town"].count() == 5


def test_labels_name_the_groups_and_tables_keep_attributes(run):
    G = nx.barbell_graph(3, 0)
    for node, label in enumerate(["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]):
        G.add_node(node, label=label, age=30 + node, viz={"color": {"r": 1, "g": 2, "b": 3}})
    nx.write_gexf(G, "a.gexf")
    printed = run("partition a.gexf -k 2 --bridges 1 -o a.parquet")
    assert "Ann, Bo, Cy" in printed and printed.splitlines()[-1].split()[:2] == ["2", "Cy"]
    run("score a.gexf --groups a.parquet -o b.parquet")
    for table in map(pd.read_parquet, ("a.parquet", "b.parquet")):
        assert table.loc[2, ["label", "age", "spectral_cut"]].tolist() == ["Cy", 32, 1]


def test_colours_that_hide_the_groups_are_pointed_out(run, capsys):
    G = nx.barbell_graph(3, 0)
    nx.set_node_attributes(G, {node: {"color": "#123"} for node in G}, "viz")
    nxs.write_gexf(G, "a.gexf")
    assert main(["partition", "a.gexf", "-k", "2", "-o", "b.gexf"]) == 0
    assert "--restyle" in capsys.readouterr().err
    run("partition a.gexf -k 2 -o b.gexf --restyle")
    assert len({str(viz["color"]) for _, viz in nx.read_gexf("b.gexf").nodes(data="viz")}) == 2


def test_the_column_of_groups_is_not_guessed(run):
    table = pd.DataFrame({"id": ["007", "7", "NA", "=1+1", "Zoë", "<b>"], "age": range(6)})
    table.assign(Group=list("aaabbb")).to_csv("groups.csv")
    assert "cut 1," in run("score edges.csv --groups groups.csv")
    table.assign(club=list("aaabbb")).to_csv("groups.csv")
    assert "'age', 'club'" in run("score edges.csv --groups groups.csv", 1)


def test_unweighted_reads_no_weights(run):
    Path("a.csv").write_text("from,to,weight\na,b,NA\nb,a,NA\n")
    assert "with --weight where" in run("partition a.csv -k 2", 1)
    assert json.loads(run("partition a.csv -k 2 --unweighted --json"))["cut"] == 2


def test_known_labels_come_from_a_table_or_an_attribute(run):
    Path("sides.csv").write_text("id,side\n007,left\n7,right\n")
    for options in "--known sides.csv", "--nodes sides.csv --known side":
        facts = json.loads(run(f"partition edges.csv -k 2 {options} --json"))
        names = [facts["groups"][facts["labels"][node]]["name"] for node in ("007", "7")]
        assert names == ["left", "right"]


@pytest.mark.parametrize("start", ["a.gexf", "a.graphml.gz", "a.csv", "spectral_cluster"])
def test_a_start_settles_which_of_equal_cuts_is_taken(run, start):
    G = nx.cycle_graph(12)
    for shift in 0, 2:
        halves = {str(node): (node + shift) % 12 // 6 for node in G}
        nx.set_node_attributes(G, dict(enumerate(halves.values())), "spectral_cluster")
        nx.write_gexf(G, "a.gexf")
        nx.write_graphml(G, "a.graphml.gz")
        pd.Series(halves, name="group").rename_axis("id").to_csv("a.csv")
        assert json.loads(run(f"partition a.gexf -k 2 --start {start} --json"))["labels"] == halves


def test_further_questions_in_text_and_json(run):
    line = "partition example:karate -k 2,3 --describe --significance 9 --stability 3 --levels"
    facts = json.loads(run(f"{line} --json"))
    assert {trait["value"] for trait in facts["traits"]} == {"Mr. Hi", "Officer"}
    assert facts["significance"]["p_value"] == 0.1
    assert len(facts["stability"]) == facts["k"] and min(facts["stability"]) > 0.5
    assert facts["labels"] in [level["labels"] for level in facts["levels"]]
    assert facts["merit"]["value"] >= facts["alternatives"][0]["merit"]["value"]
    assert len(facts["confidence"]) == 34 and facts["confidence"]["33"] > 0.9
    for words in "club: Officer", "p = 0.1 against 9", "Stability over 3 runs", "Levels":
        assert words in run(line)
    assert "No node attribute" in run("partition edges.csv --describe")


def test_a_higher_resolution_gives_more_groups(run):
    low, high = (run(f"partition example:lesmis --resolution {r} --json") for r in (0.3, 3))
    assert json.loads(low)["k"] < json.loads(high)["k"]


def test_a_report_says_what_was_read(run):
    run("partition edges.csv -k 2 -o report.html")
    page = Path("report.html").read_text("utf-8")
    assert "6 nodes and 7 undirected edges" in page and "Zoë" in page


def test_groups_are_pulled_apart_only_on_request(run):
    G = nx.gnm_random_graph(100, 500, seed=0)
    nx.set_node_attributes(G, {node: node % 2 for node in G}, "coin")
    nx.write_gexf(G, "a.gexf")

    def gap(flag):
        run(f"score a.gexf --groups coin -o b.graphml --plot b.png {flag}")
        nodes = pd.DataFrame(list(nx.read_graphml("b.graphml").nodes.values()))
        centres = nodes.groupby("coin")[["x", "y"]].mean()
        return np.linalg.norm(centres.diff().iloc[1]) / np.linalg.norm(nodes[["x", "y"]].std())

    assert gap("") < 0.5 < 1 < gap("--separate-groups")


def test_score_counts_the_nodes_that_it_skips(run):
    Path("groups.csv").write_text("id,group\n007,a\n7,a\nNA,b\n")
    facts = json.loads(run("score edges.csv --groups groups.csv --json"))
    assert (facts["skipped"], facts["cut"]) == (3, 6)


def test_help_and_a_plain_partition_import_little(run):
    script = """
import sys
from nx_spectral.cli.main import build_parser, main
build_parser()
assert not {"numpy", "networkx"} & set(sys.modules)
for file in "example:lesmis", "a.gexf":  # Arrow itself imports pandas when it reads a table
    assert main(["partition", file, "-o", "a.gexf", "--overwrite-input"]) == 0
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.fixture
def years(run):
    """Cliques of 12 and 8. Then the first loses half its nodes, and one of 7 and a loner come."""
    first = nx.disjoint_union(nx.complete_graph(12), nx.complete_graph(8))
    first.add_edge(11, 12)
    second = nx.compose(first.subgraph(range(6, 20)), nx.complete_graph(range(20, 27)))
    second.add_edge(19, 20)
    second.add_node(27, file="mine")
    nx.to_pandas_edgelist(first).to_parquet("a.parquet")
    nx.write_gexf(second, "b.gexf")
    return "a.parquet b.gexf"


def test_track_matches_nodes_across_formats(run, years):
    facts = json.loads(run(f"track {years} --json"))
    assert [step["sizes"] for step in facts["steps"]] == [
        {"0": 12, "1": 8},
        {"0": 6, "1": 8, "2": 7},
    ]
    assert [(x["step"], x["event"], x["to_ids"]) for x in facts["events"]] == [
        ("b.gexf", "birth", [2])
    ]
    assert "birth of 2 (7 nodes)" in run(f"partition {years}")
    nx.write_edgelist(nx.karate_club_graph(), "club.txt", data=False)
    assert "0 events" in run("track example:karate club.txt -k 2 --unweighted")


@pytest.mark.parametrize(("name", "read"), [("o.csv", pd.read_csv), ("o.parquet", pd.read_parquet)])
def test_track_writes_one_long_table(run, years, name, read):
    run(f"track {years} -o {name}")
    table = read(name)
    assert list(table)[:3] == ["file", "node", "spectral_cluster"]
    assert table.groupby(["file", "spectral_cluster"]).size().tolist() == [12, 8, 6, 8, 7]
    assert table["file_"].iloc[-1] == "mine" and table["spectral_confidence"].dtype.kind == "f"


def test_track_writes_a_graph_for_each_file_and_never_over_one(run, years):
    run(f"track {years} -o out.gexf --plot out.png")
    first, second = (nx.read_gexf(f"out-{name}.gexf").nodes["8"] for name in "ab")
    assert first["viz"]["color"] == second["viz"]["color"] and Path("out-b.png").exists()
    assert "--overwrite-input" in run("track a.parquet out-a.gexf -o out.gexf", 1)
    run("track b.gexf b.gexf -o out.graphml.gz")
    assert Path("out-1.graphml.gz").exists() and Path("out-2.graphml.gz").exists()


def test_track_matches_two_mode_files_of_which_one_has_an_id_on_both_sides(run):
    pairs = [(u, v + 100) for u in range(12) for v in range(12) if u // 6 == v // 6]
    for name, more in ("a.csv", []), ("b.csv", [(0, 1)]):
        pd.DataFrame(pairs + more, columns=["source", "target"]).to_csv(name, index=False)
    assert "0 events" in run("track a.csv b.csv --bipartite -k 2")


def test_embed_and_spectrum(run):
    G = nx.karate_club_graph()
    np.testing.assert_allclose(
        json.loads(run("spectrum example:karate -k 3 --json --plot a.svg"))["values"],
        nxs.spectrum(G, 3).values,
    )
    run("embed example:karate --dim 3 -o a.csv --plot a.pdf")
    np.testing.assert_allclose(pd.read_csv("a.csv").iloc[:, -3:], nxs.embed(G, 3))
    assert run("embed edges.csv").startswith("node,spectral_embedding_1,spectral_embedding_2")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("partition missing.csv -o old.gexf", "missing.csv"),
        ("partition empty.csv -o old.gexf", "empty.csv"),
        ("partition old.gexf -o other.csv", "old.gexf"),
        ("partition edges.csv -k 7 -o old.gexf", "k=7"),
        ("partition edges.csv --objective best -o old.gexf", "'best'"),
        ("partition edges.csv -o ./edges.csv", "--overwrite-input"),
        ("partition edges.csv -o out.txt", "must end in"),
        ("partition edges.csv -o nowhere/out.csv", "no folder"),
        ("score edges.csv --groups clubs.csv", "no such file"),
        ("partition edges.csv --separator tab", "--separator"),
        ("score edges.csv --groups club -o old.gexf", "'club'"),
        ("partition edges.csv --known club", "no node has the attribute 'club'"),
        ("partition edges.csv --known empty.csv -o empty.csv", "--overwrite-input"),
        ("partition edges.csv --start old.gexf -o old.gexf", "--overwrite-input"),
        ("partition edges.csv --start gone.gexf", "no such file"),
        ("partition edges.csv -k 2 --resolution 2", "only one"),
        ("partition edges.csv --stability 0", "at least 1"),
        ("score edges.csv -o out.html", "only partition"),
        ("partition edges.csv edges.csv -o out.html", "only partition"),
        ("partition edges.csv edges.csv --levels", "levels cannot be used with several files"),
        ("track edges.csv empty.csv -o out.gexf", "empty.csv"),
        ("track edges.csv empty.csv -o empty.csv", "--overwrite-input"),
        ("track example:karate edges.csv -k 7 -o out.gexf", "'edges.csv': k=7"),
        ("partition edges.csv -k 2 --scheduler local -o out.html", "only partition"),
        ("partition edges.csv edges.csv -k 2 --scheduler local", "one file"),
        *(
            (f"partition edges.csv -k 2 --scheduler local --{option}", "used with --scheduler")
            for option in (
                "resolution 2",
                "known a",
                "start a",
                "describe",
                "significance",
                "stability",
                "levels",
                "separate-groups",
            )
        ),
    ],
)
def test_a_fault_is_one_line_and_harms_nothing(run, line, message):
    Path("old.gexf").write_text("<gexf><graph><nodes>")
    Path("empty.csv").touch()
    before = {path: path.read_bytes() for path in Path().iterdir()}
    (error,) = run(line, 1).splitlines()
    assert message in error
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_input_is_replaced_when_told_to(run):
    run("partition example:lesmis -k 3 -o a.gexf")
    run("partition a.gexf -k 5 -o a.gexf --overwrite-input")
    assert len({str(viz["color"]) for _, viz in nx.read_gexf("a.gexf").nodes(data="viz")}) == 5


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ctrl_c_stops_the_work(tmp_path):
    import os
    import pty

    edges = np.random.default_rng(0).integers(30_000, size=(200_000, 2))
    np.savetxt(tmp_path / "a.txt", edges, "%d")
    terminal, line = pty.openpty()
    arguments = "partition a.txt -k 64 --objective cut --imbalance 0 --effort highest -o a.csv"
    with subprocess.Popen(
        [sys.executable, "-m", "nx_spectral", *arguments.split()],
        stderr=line,
        cwd=tmp_path,
        # A shell's background job inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as job:
        os.close(line)
        shown = b""
        while b"Refining" not in shown:
            shown += os.read(terminal, 1000)
        job.send_signal(signal.SIGINT)
        assert job.wait(60) == 130
    assert b"Traceback" not in os.read(terminal, 10_000) and not (tmp_path / "a.csv").exists()


@pytest.mark.parametrize(
    "example", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.stem
)
def test_each_example_runs_and_writes_its_file(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    runpy.run_path(str(example), run_name="__main__")
    (written,) = tmp_path.iterdir()
    assert written.stat().st_size > 1000
