"""Tables that could pass for another graph: each is read rightly, or its message leads there."""

import ast
import gzip
import re
import zipfile

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from scipy import io as scipy_io
from scipy import sparse

from nx_spectral import InputError, read_graph
from nx_spectral.cli.main import main
from nx_spectral.io.tables import ids

from .test_readers import assert_snapshot_agrees, saved

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

KARATE = nx.karate_club_graph()
TIES = list(KARATE.edges(data="weight"))
WOMEN = nx.davis_southern_women_graph()
ATTENDANCE = pd.DataFrame(
    nx.bipartite.biadjacency_matrix(WOMEN, WOMEN.graph["top"], WOMEN.graph["bottom"]).toarray(),
    WOMEN.graph["top"],
    WOMEN.graph["bottom"],
)


def rows(template, top="", shift=0):
    """A row for each tie of the karate club. `at` counts them, and `time` is in Unix seconds."""
    return top + "".join(
        template.format(u=u + shift, v=v + shift, w=w, at=at, time=1082040961 + at * 997 % 71)
        + "\n"
        for at, (u, v, w) in enumerate(TIES)
    )


def assert_is_karate(G, weighted=True, name=str):
    assert {frozenset(edge): weight for *edge, weight in G.edges(data="weight", default=1)} == {
        frozenset((name(u), name(v))): w if weighted else 1 for u, v, w in TIES
    }
    assert len(G) == 34 and not G.is_multigraph() and not G.is_directed()


def adjacency_list(separator, name=str):
    return "".join(separator.join(map(name, [u, *KARATE[u]])) + "\n" for u in KARATE)


CLEAR = {
    "plain": (rows("{u} {v} {w}"), True),
    "one column of floats": (rows("{u},{v}.0,{w}", "source,target,weight\n"), True),
    "both columns floats": (rows("{u}.0 {v}.0 {w}.0"), True),
    "a total": (rows("{u},{v},{w}", "from,to,weight\n") + "Total,,231\n", True),
    "floats here and there": (rows("{u} {v} {w}").replace("33 ", "33.0 ", 5), True),
    "a header in a comment": (rows("{u},{v},{time},{w}", "# source, target, time, weight\n"), True),
    "a named time": (rows("{u} {v} {time}", "# source target time\n"), False),
    "a comment over weights": (rows("{u} {v} {w}", "# from to count\n"), True),
    "a time after the weight": (rows("{u} {v} {w} {time}"), True),
    "an adjacency list": (adjacency_list(" "), False),
    "NetworkX's adjacency list": (
        "#-c\n# GMT Mon\n# club\n" + "\n".join(nx.generate_adjlist(KARATE)) + "\n", False,
    ),
    "colons": (re.sub(r"(?m)^\d+", r"\g<0>:", adjacency_list(" ")), False),
    "R's row numbers": (rows('"1{at}" {u} {v} {w}', '"from" "to" "weight"\n'), True),
    "SIF": (rows("{u} pp {v}") + "0 pp 1 2\n5\n", False),
    "a repeated header": (
        rows("{u},{v},{w}", "from,to,weight\n").replace("\n5,", "\n\ufefffrom,to,weight\n5,"), True,
    ),
    "an edge put aside": (rows("{u} {v} {w}").replace("\n5 ", "\n#3 1 9\n5 ", 1), True),
    "pandas' index and header": (rows("{at},{u},{v},{w}", ",0,1,2\n"), True),
    "STRING's header": (rows("{u} {v} {w}", "protein1 protein2 weight\n"), True),
    "commas inside quotes": (
        rows('{u} {v} Undirected "[2016, 2017]" {w}', "Source Target Type timeset Weight\n"), True,
    ),
    "the same without a header": (rows('{u} {v} Undirected "[2016, 2017]"'), False),
    "SNAP, both ways": (rows("{u}\t{v}\n{v}\t{u}", "# Undirected graph: club\n"), False),
}  # fmt: skip


@pytest.mark.parametrize("case", CLEAR)
def test_read_without_a_question(tmp_path, case):
    text, weighted = CLEAR[case]
    assert_is_karate(read_graph(path := saved(tmp_path, "club.txt", text)), weighted)
    assert_snapshot_agrees(path)


def from_one(node):
    return str(node + 1)


# The text, the options that the advice offers, and whether it has weights, and its nodes' names.
UNCLEAR = {
    "Unix times": (rows("{u} {v} {time}"), "weight=False", False, str),
    "milliseconds": (rows("{u},{v},{time}000"), "weight=False", False, str),
    "years": (rows("{u} {v} 199{w}"), "weight=False", False, str),
    "a clock": (rows("{u} {v} {at}00"), "weight=False", False, str),
    "times before weights": (rows("{u} {v} {time} {w}"), "weight=4", True, str),
    "contacts": (rows("1{at}00 {u} {v} A B"), "source=2 target=3", False, str),
    "times first": (rows("{time}\t{u}\t{v}"), "source=2 target=3", False, str),
    "pandas' header": (rows("{u},{v}", "0,1\n", 1), "header=True", False, from_one),
    "and from zero": (rows("{u},{v},{w}", "0,1,2\n"), "header=True", True, str),
    "protein1": (rows("p{u} p{v}", "protein1 protein2\n"), "header=True", False, "p{}".format),
    "a name put aside": (rows("p{u} p{v}") + "#p3 p9\n", "comments=True", False, "p{}".format),
    "a comment with a comma": (
        rows("p{u},p{v}", "from,to\n") + "# Ann, 2020\n",
        "comments=True",
        False,
        "p{}".format,
    ),
    "a header like its ids": (
        rows("node1{u},node1{v}", "node1,node2\n"),
        "header=True",
        False,
        "node1{}".format,
    ),
    "R's matrix": (
        nx.to_pandas_adjacency(KARATE, weight=None).add_prefix("V").to_csv(),
        "format='adjacency'",
        False,
        str,
    ),
    "kinds of edge": (rows("{u} knows {v}"), "format='sif'", False, str),
    "one kind of thing": (rows("{u},{v}", "buyer,seller\n"), "bipartite=False", False, str),
    "words for weights": (rows("{u} {v} old"), "weight=False", False, str),
}


@pytest.mark.parametrize("case", UNCLEAR)
def test_the_advice_leads_to_the_graph(tmp_path, capsys, case):
    text, answer, weighted, name = UNCLEAR[case]
    with pytest.raises(InputError) as caught:
        read_graph(path := saved(tmp_path, "club.txt", text))
    assert caught.value.file == str(path)
    assert main(["score", str(path)]) == 1
    said, options, flags = capsys.readouterr().err, {}, []
    for option in answer.split():
        key, _, value = option.partition("=")
        assert {option, f"{key}="} & set(caught.value.options)
        options[key] = value = ast.literal_eval(value)
        switches = {
            "True": f"--{key}",
            "False": "--unweighted" if key == "weight" else f"--no-{key}",
        }
        flags += (flag := switches.get(str(value), f"--{key} {value}").split())
        assert flag[0] in said and f"{key}=" not in said
    assert_is_karate(read_graph(path, **options), weighted, name)
    assert main(["partition", str(path), "-k", "2", *flags]) == 0
    assert "read 34 nodes and 78 undirected edges" in capsys.readouterr().err


def test_asking_for_the_usual_weight_does_not_make_a_time_one(tmp_path):
    with pytest.raises(InputError, match="times"):
        read_graph(saved(tmp_path, "a.txt", "1 2 1082040961\n"), weight="weight")


@pytest.mark.parametrize(
    "G",
    [
        nx.path_graph(30), nx.star_graph(30), nx.cycle_graph(30), nx.complete_graph(9),
        nx.balanced_tree(2, 4), nx.barabasi_albert_graph(60, 2, 0), nx.gnm_random_graph(40, 90, 0),
    ],
)  # fmt: skip
@pytest.mark.parametrize("separator", " ,\t")
@pytest.mark.parametrize("most", [1, 5, 40, 10**6])
def test_ordinary_lists_raise_no_question(tmp_path, G, separator, most):
    weights = np.random.default_rng(most).integers(1, most + 1, G.number_of_edges())
    ties = {(str(u), str(v)): w for (u, v), w in zip(G.edges, weights, strict=True)}
    text = "".join(separator.join([u, v, str(w)]) + "\n" for (u, v), w in ties.items())
    H = read_graph(saved(tmp_path, "a.txt", text))
    assert H.number_of_edges() == len(ties)
    assert all(H[u][v]["weight"] == w for (u, v), w in ties.items())


def test_what_was_read_is_on_the_graph_and_is_the_commands_first_line(tmp_path, capsys):
    path = saved(tmp_path, "a.csv", rows("{w},{u},{v}", "Weight,From,To\n") + "1,1,0\n")
    account = (
        "34 nodes and 78 undirected edges (79 listed), "
        "ends from columns 'From' and 'To', weights from column 'Weight'"
    )
    assert read_graph(path).graph["spectral_read"] == account
    for extra in [], ["-o", str(tmp_path / "a.gexf")]:
        assert main(["partition", str(path), *extra]) == 0
        assert capsys.readouterr().err == f"nx-spectral: read {account}\n"


@pytest.mark.parametrize("kind", [float, lambda node: f"{node}.0"])
def test_floats_in_parquet(tmp_path, kind):
    big = [(u * 10**9, kind(v * 10**9)) for u, v, _ in TIES]
    pd.DataFrame(big, columns=["source", "target"]).to_parquet(tmp_path / "a.parquet")
    assert_is_karate(read_graph(tmp_path / "a.parquet"), False, lambda node: str(node * 10**9))


def test_versions_are_not_whole_numbers(tmp_path):
    G = read_graph(saved(tmp_path, "a.csv", "from,to\n1.0,1.1\n2.0,1\n"))
    assert list(G) == ["1.0", "1.1", "2.0", "1"]


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("node1,node2\nnode_10,node_11\n", "node_10 node_11"),
        ("node1,node2,weight\nnode10,node11,2\n", "node10 node11"),
        ("user1 user2\nuser3 user4\n", "user1 user2 user3 user4"),
        ("from,to,weight\nBP,Total,1\nShell,Total,2\nTotal,Eni,3\n", "BP Total Shell Eni"),
        (",a,b,c,All\na,0,1,2,3\nb,1,0,3,4\nc,2,3,0,5\nAll,3,4,5,12\n", "a b c"),
    ],
)
def test_headers_and_totals_are_told_from_nodes(tmp_path, text, nodes):
    assert list(read_graph(saved(tmp_path, "a.csv", text))) == nodes.split()


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Name,Friend 1,Friend 2\na,b,c\nb,c,\nc,a,\n", {"format": "adjlist", "header": True}),
        ("a,knows,b\nb,likes,c\nc,hates,a\n", {"format": "sif"}),
        ("1082040961 a b\n1082040990 b c\n1082041961 a c\n", {"source": 2, "target": 3}),
        ("2020-01-01,1,2\n2020-01-02,2,3\n2020-01-02,1,3\n", {"source": 2, "target": 3}),
    ],
)
def test_small_files_raise_the_same_questions(tmp_path, text, options):
    with pytest.raises(InputError):
        read_graph(path := saved(tmp_path, "a.csv", text))
    assert nx.is_isomorphic(read_graph(path, **options), nx.complete_graph(3))


@pytest.mark.parametrize("id_", ["1.23457E+17", "1.2345678901234568e+18"])
def test_rounded_ids_are_refused(tmp_path, id_):
    with pytest.raises(InputError, match="rounded"):
        read_graph(saved(tmp_path, "a.csv", f"from,to\n5,{id_}\n"))


@pytest.mark.parametrize("prefix", ["", "a rather long name "])
@pytest.mark.parametrize("keys_collide", [False, True])
def test_long_tables_are_numbered_as_pandas_does(tmp_path, monkeypatch, prefix, keys_collide):
    monkeypatch.setattr(ids, "MANY_ROWS", 100)
    if keys_collide and prefix:
        monkeypatch.setattr(ids, "_pack", lambda text, bounds, keys: keys.fill(1))
    ends = np.char.add(prefix, np.random.default_rng(0).integers(9000, size=(5000, 2)).astype(str))
    pd.DataFrame(ends, columns=["from", "to"]).to_csv(tmp_path / "a.csv", index=False)
    G = read_graph(tmp_path / "a.csv", directed=True)
    assert list(G) == list(pd.unique(ends.ravel())) and set(G.edges) == set(map(tuple, ends))


def test_a_row_that_is_no_mirror_of_another_is_kept(tmp_path):
    path = saved(tmp_path, "a.txt", "# Undirected graph\n1 2 3\n2 1 5\n2 3 1\n3 2 1\n")
    assert list(read_graph(path).edges(data="weight")) == [("1", "2", 8), ("2", "3", 1)]
    assert_snapshot_agrees(path)
    path = saved(tmp_path, "a.txt", "# Undirected graph\n# from to time\n1 2 10\n2 1 20\n")
    assert list(read_graph(path).edges(data="time")) == [("1", "2", 10), ("1", "2", 20)]


def test_names_in_an_adjacency_list(tmp_path):
    path = saved(tmp_path, "a.csv", adjacency_list(";", "p {}".format))
    assert_is_karate(read_graph(path), False, "p {}".format)
    assert read_graph(path, directed=True).number_of_edges() == 156
    nx.write_adjlist(nx.star_graph("abcd"), path := tmp_path / "a.adjlist")
    assert list(read_graph(path).edges) == [("a", "b"), ("a", "c"), ("a", "d")]


def test_sif_keeps_kinds_apart_and_names_whole(tmp_path):
    G = read_graph(saved(tmp_path, "a.sif", "a 1\tbinds\tb\tc\na 1\tblocks\tb\nb\tbinds\ta 1\nd\n"))
    assert list(G) == ["a 1", "b", "c", "d"]
    assert list(G.edges(data="interaction")) == [
        ("a 1", "b", "binds"), ("a 1", "b", "blocks"), ("a 1", "c", "binds")
    ]  # fmt: skip


def test_users_are_not_films(tmp_path):
    path = saved(tmp_path, "a.csv", "userId,movieId,rating\n1,1,4\n1,2,5\n2,1,3\n")
    named = {"source": "userId", "target": "movieId", "weight": "rating"}
    with pytest.raises(InputError, match="bipartite=True"):
        read_graph(path, **named)
    G = read_graph(path, bipartite=True, **named)
    assert dict(G.nodes(data="bipartite")) == {
        "userId:1": 0, "movieId:1": 1, "userId:2": 0, "movieId:2": 1
    }  # fmt: skip
    assert G["userId:1"]["movieId:2"]["weight"] == 5 and G.number_of_edges() == 3


@pytest.mark.parametrize(
    "save",
    [
        ATTENDANCE.to_csv,
        ATTENDANCE.rename_axis("Woman").to_csv,
        ATTENDANCE.assign(Total=ATTENDANCE.sum(axis=1)).to_csv,
        ATTENDANCE.replace({0: "", 1: "x"}).to_csv,
        lambda path: ATTENDANCE.to_csv(path, sep=" ", index_label=False),
        lambda path: (
            ATTENDANCE.stack()[lambda ties: ties > 0]
            .rename_axis(["woman", "event"])
            .to_csv(path, header=["weight"])
        ),
    ],
)
def test_people_by_events(tmp_path, save):
    save(tmp_path / "a.csv")
    G = read_graph(tmp_path / "a.csv")
    assert dict(G.nodes(data="bipartite")) == dict(WOMEN.nodes(data="bipartite"))
    assert nx.utils.edges_equal(G.edges, WOMEN.edges)


def test_two_modes_without_names(tmp_path):
    scipy_io.mmwrite(tmp_path / "a.mtx", sparse.coo_array(ATTENDANCE.to_numpy()))
    np.savetxt(tmp_path / "a.txt", ATTENDANCE, "%d")
    with pytest.raises(InputError, match="format='incidence'"):
        read_graph(tmp_path / "a.txt")
    for G in read_graph(tmp_path / "a.mtx"), read_graph(tmp_path / "a.txt", format="incidence"):
        sides = [[node for node in G if G.nodes[node]["bipartite"] == side] for side in (0, 1)]
        assert (nx.bipartite.biadjacency_matrix(G, *sides).toarray() == ATTENDANCE).all(axis=None)


@pytest.mark.parametrize("ties", ["*Edges\n1 3\n2 4\n", "*Matrix\n1 0\n0 1\n"])
def test_pajeks_two_modes(tmp_path, ties):
    G = read_graph(saved(tmp_path, "a.net", f"*Vertices 4 2\n{ties}"))
    assert list(G.nodes(data="bipartite")) == [("1", 0), ("2", 0), ("3", 1), ("4", 1)]
    assert list(G.edges) == [("1", "3"), ("2", "4")]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    book.save(path)
    return book


def test_a_nodexl_workbook(tmp_path):
    workbook(
        tmp_path / "a.xlsx",
        Edges=[
            [None, None, "Visual Properties", None, "Other Columns"],
            ["Vertex 1", "Vertex 2", "Color", "Width", "Edge Weight"],
            *([u, v, None, None, w] for u, v, w in TIES),
        ],
        Vertices=[[None, "Other Columns"], ["Vertex", "club"], *KARATE.nodes(data="club")],
        Misc=[["Per-Workbook Setting", "Value"], ["Graph Directedness", "Directed"]],
    )
    assert read_graph(tmp_path / "a.xlsx").is_directed()
    assert_is_karate(G := read_graph(tmp_path / "a.xlsx", directed=False))
    assert G.nodes["33"] == {"club": "Officer"}


def test_a_sheet_of_notes_is_passed_over(tmp_path):
    workbook(tmp_path / "a.xlsx", About=[["Zachary's club"], ["1977"]], Club=TIES)
    assert_is_karate(read_graph(tmp_path / "a.xlsx"))


def test_a_table_of_nodes_from_r_on_a_mac(tmp_path):
    people = saved(tmp_path, "people.csv", "id,age,town\nZoe\u0308,NA,NA\nBo,5,Oslo\n")
    G = read_graph(saved(tmp_path, "a.csv", "from,to\nZo\u00eb,Bo\n"), people)
    assert list(G.nodes.values()) == [{"town": "NA"}, {"age": 5, "town": "Oslo"}]


def test_old_and_open_workbooks(tmp_path):
    pd.DataFrame(TIES, columns=["from", "to", "weight"]).to_excel(tmp_path / "a.ods", index=False)
    sheet = (book := xlwt.Workbook()).add_sheet("club")
    for (row, column), value in np.ndenumerate(TIES):
        sheet.write(row, column, int(value))
    book.save(tmp_path / "a.xls")
    assert_is_karate(read_graph(tmp_path / "a.ods"))
    assert_is_karate(read_graph(tmp_path / "a.xls"))


def test_a_far_fill_colour_is_no_cell_and_an_error_is_no_blank(tmp_path):
    sheet = (book := workbook(path := tmp_path / "a.xlsx", Club=TIES))["Club"]
    sheet["XFD1000000"].fill = openpyxl.styles.PatternFill("solid", fgColor="FF0000")
    book.save(path)
    assert_is_karate(read_graph(path))
    sheet["C5"] = "#N/A"
    book.save(path)
    with pytest.raises(InputError, match="row 5: the weight '#N/A'"):
        read_graph(path)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('a\tb\t1\n"\tc\t2\n"\td\t3\ne\tf\t1\n', 2, "ditto"),
        ('from\tto\tnote\na\tb\tx\nb\tc\t"\nc\td\t"\n', 3, "ditto"),
        ('from,to\n"Al,b\nc,"d"\ne,f\n', 2, "not closed"),
        ("from,to,weight\na,b,0.001\nb,c,\nc,d,0.002\n", 3, "blank"),
    ],
)
def test_what_cannot_be_read_names_its_line(tmp_path, text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_graph(saved(tmp_path, "a.txt", text))
    assert caught.value.place == f"line {line}"


@pytest.mark.parametrize("name", ["club.mgraph", "club.txt", "club"])
def test_metis_under_any_name(tmp_path, name):
    lines = [" ".join(map(from_one, KARATE[node])) + "\n" for node in KARATE]
    assert_is_karate(
        read_graph(saved(tmp_path, name, "".join(["34 78\n", *lines]))), False, from_one
    )


@pytest.mark.parametrize("write", [nx.write_gexf, nx.write_graphml, nx.write_gml, nx.write_pajek])
def test_other_formats_under_any_name(tmp_path, write):
    write(nx.relabel_nodes(KARATE, str), tmp_path / "club.txt")
    assert_is_karate(read_graph(tmp_path / "club.txt"))


@pytest.mark.parametrize(("field", "text"), [("real", "1.5D+02"), ("integer", "1.5e2")])
def test_matrix_markets_numbers_are_read_to_their_end(tmp_path, field, text):
    heading = f"%%MatrixMarket matrix coordinate {field} symmetric\n2 2 1\n2 1 "
    assert read_graph(saved(tmp_path, "a.mtx", heading + text))["1"]["2"]["weight"] == 150
    with pytest.raises(InputError, match="line 3: ','"):
        read_graph(saved(tmp_path, "a.mtx", heading + "1,5"))


def test_a_file_may_unpack_only_so_far(tmp_path, monkeypatch):
    monkeypatch.setattr("nx_spectral.io.source.ALWAYS_ALLOWED_BYTES", 100_000)
    packed = saved(tmp_path, "a.txt.gz", gzip.compress(b"a b\n" * 200_000))
    workbook(book := tmp_path / "a.xlsx", Club=[("from", "to"), ("a", "b")])
    with zipfile.ZipFile(book, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", b" " * 5_000_000)
    for path in packed, book:
        with pytest.raises(InputError, match=r"unpacks to more than.*max_bytes="):
            read_graph(path)
        assert list(read_graph(path, max_bytes=1e7).edges) == [("a", "b")]
