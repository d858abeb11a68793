"""Tables as people save them."""

import networkx as nx
import pandas as pd
import pytest

from nx_spectral.errors import InputError
from nx_spectral.io.read import read_graph
from nx_spectral.io.source import Source
from nx_spectral.io.tables import table as tables

EDGES = [("007", "7", 1.5), ("7", "NA", 2.0)]
FRAME = pd.DataFrame(EDGES, columns=["Source", "Target", "Weight"])


@pytest.fixture
def saved(tmp_path):
    def save(text, name="t.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


def read_table(path):
    return tables.read_table(Source(path)).to_pandas()


def edges(path, **options):
    return list(read_graph(path, **options).edges(data="weight"))


@pytest.mark.parametrize(
    "text",
    [
        "Source,Target,Weight\n007,7,1.5\n7,NA,2\n",
        "\ufeffFROM;TO;WEIGHT\r\n007;7;1,5\r\n;;\r\n\r\n7;NA;2",
        "Calls, by month\n\nweight\ttarget\tsource\n1.5\t7\t007\n2\tNA\t7\n",
        'sep=,\nsource, target, value\r"007", "7", 1.5\r7, NA ,2\r',
        "source,target,weight,\n007,7,1,\n7,NA,2,\n7,007,.5,\n",
        "# a list\n007   7 1.5\n# more\n7\tNA 2\n",
        "007, 7, 1.5\n7, NA, 2\n",
        "caller|callee|weight\n007|7|1.5\n7|NA|2\n",
        ",007,7,NA\n007,0,1.5,\n7,1.5,0,2\nNA,,2,0\n",
        "NA 7 007\n007 0 1,5 0\n7 2 0 1,5\nNA 0 2 0\n",
    ],
)
def test_spellings_of_one_table(saved, text):
    assert edges(saved(text)) == EDGES


@pytest.mark.parametrize(
    ("text", "message", "options", "first"),
    [
        ("a,b\nc,d\n", "line 1: .*header=", {"header": False}, ("a", "b", None)),
        ("NA,1\n1,2\n2,3\n", "line 1: .*header=", {"header": False}, ("NA", "1", None)),
        ("from;to;weight\na;b;1,234\n", "line 2: .*decimal=", {"decimal": ","}, ("a", "b", 1.234)),
        ("from;to;weight\na;b;1.234\n", "line 2: .*decimal=", {"decimal": ","}, ("a", "b", 1234)),
        ("p,q,r\na,b,2\n", "source=", {"source": "q", "target": "P", "weight": "r"}, ("b", "a", 2)),
        ("0 1\n1 0\n", "line 1: .*format=", {"format": "adjacency"}, ("1", "2", 1)),
        ("a b x\nb c y\n", "line 1: .*weight=", {"weight": False}, ("a", "b", None)),
        ("from,to\nJosé,b\n", "line 2: .*encoding=", {"encoding": "cp1252"}, ("José", "b", None)),
    ],
)
def test_an_ambiguity_names_its_option(saved, text, message, options, first):
    path = saved(text, encoding="cp1252")
    with pytest.raises(InputError, match=message):
        read_graph(path)
    assert edges(path, **options)[0] == first


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,b,1\n\nb,c,heavy\n", "line 4: the weight 'heavy'"),
        ("a,b,1\nb,c,inf\n", "line 3: the weight 'inf'"),
        ("a,b,1\nb,,1\n", "line 3: the target is blank"),
        ("a,b,1\nb,c,1,5\n", "line 3: the row has 4 values"),
        ('a,b,1\nb,c,"1\n', "line 3: a quoted value"),
        ("a,b,1\nb,c", "line 3: the file is cut off"),
        ("", "line 1: .*no rows"),
    ],
)
def test_a_fault_names_its_line(saved, rows, message):
    with pytest.raises(InputError, match=message):
        read_graph(saved(f"source,target,weight\n{rows}"))


def test_hashtags_are_not_comments(saved):
    assert list(read_graph(saved("from,to\n#a,#b\n# 1 fan,#a\n"))) == ["#a", "#b", "# 1 fan"]


def test_repeats_with_other_attributes_stay_parallel(saved):
    G = read_graph(saved("Source,Target,Type,year\na,b,Directed,x\na,b,Undirected,y\n"))
    assert G.is_directed()
    assert list(G["a"]["b"].values()) == [{"year": "x"}, {"year": "y", "type": "undirected"}]


@pytest.mark.parametrize("blank_row", ["", "c,a,\n"])
def test_unused_numbers_are_pointed_out(saved, blank_row):
    with pytest.warns(UserWarning, match="'calls'.*weight="):
        assert read_graph(saved(f"from,to,calls\n{blank_row}a,b,3\n"))["a"]["b"] == {"calls": 3}


def test_parquet_and_workbooks(tmp_path):
    FRAME.to_parquet(tmp_path / "t.parquet")
    assert edges(tmp_path / "t.parquet") == EDGES
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as book:
        FRAME.head(1).to_excel(book, sheet_name="May", index=False)
        FRAME.to_excel(book, sheet_name="June", index=False, startrow=2, startcol=1)
    with pytest.raises(InputError, match="sheet="):
        read_graph(path)
    assert edges(path, sheet="june") == edges(path, sheet=2) == EDGES


@pytest.mark.parametrize("as_frame", [False, True])
def test_joining_nodes(saved, as_frame):
    nodes = saved("Label;Id;age\nBond;007;37\nSeven;7;\nQ;q;60\n", "nodes.csv")
    with pytest.warns(UserWarning, match=r"1 of its ids.*'q'.*1 of the graph.*'NA'") as caught:
        G = read_graph(saved(FRAME.to_csv(index=False)), read_table(nodes) if as_frame else nodes)
    assert [warning.filename for warning in caught] == [__file__]
    assert dict(G.nodes(data=True)) == {
        "007": {"label": "Bond", "age": 37},
        "7": {"label": "Seven"},
        "NA": {},
        "q": {"label": "Q", "age": 60},
    }


def test_conflicting_node_rows(saved):
    with pytest.raises(InputError, match=r"nodes\.csv: line 3: the id 'a' comes again"):
        read_graph(saved("from,to\na,b\n"), saved("id,x\na,1\na,2\n", "nodes.csv"))


def test_read_table_types_its_columns(saved):
    table = read_table(saved("Survey\ncode;x;n;name\n007;1,5;3;NA\n7;1.000,25;4;b\n"))
    expected = {"code": ["007", "7"], "x": [1.5, 1000.25], "n": [3, 4], "name": ["NA", "b"]}
    assert table.to_dict("list") == expected
    assert read_table(saved("0.5 1\n2 3\n")).to_dict("list") == {"1": [0.5, 2], "2": [1, 3]}


@pytest.mark.parametrize("names", ["abcde", range(5)])
def test_a_matrix_saved_without_its_index(saved, names):
    G = nx.path_graph(names)
    text = nx.to_pandas_adjacency(G).to_csv(index=False)
    assert edges(saved(text), format="adjacency") == [(str(u), str(v), 1) for u, v in G.edges]


def test_a_wide_table_of_numbers_is_never_taken_for_edges(saved):
    header, *rows = nx.to_pandas_adjacency(nx.path_graph(6)).to_csv(index=False).splitlines(True)
    assert list(read_graph(saved("".join([header, *rows])))) == list("012345")
    with pytest.raises(InputError, match="must be square"):
        read_graph(saved("".join(rows[:-1])))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1,2\na,b,6\nb,c,7\n", "header="),
        ("Source,Type,Weight\na,Undirected,1\n", "target="),
        ("Husband,Wife,From,To\na,b,1999,2004\nb,c,2001,\n", "source="),
    ],
)
def test_tables_that_only_look_plain(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_graph(saved(text))


def test_formulas_without_values_are_not_blanks(tmp_path):
    FRAME.assign(Weight="=2*3").to_excel(tmp_path / "t.xlsx", index=False, engine="openpyxl")
    with pytest.raises(InputError, match="cell C2: the formula"):
        read_graph(tmp_path / "t.xlsx")


def test_row_numbers_are_not_taken_for_ids(saved):
    graph = saved("from,to\n1,2\n2,3\n")
    people = saved('"","person","dept"\n"1",3,"x"\n"2",1,"y"\n"3",2,"z"\n', "nodes.csv")
    with pytest.raises(InputError, match="node_id="):
        read_graph(graph, people)
    assert read_graph(graph, people, node_id="person").nodes["1"]["dept"] == "y"


def test_ids_that_were_respelt_still_join(saved):
    people = pd.DataFrame({"id": [1.0, "'@ann"], "age": [5, 6]})
    assert dict(read_graph(saved("from,to\n1,@ann\n"), people).nodes(data="age")) == {
        "1": 5,
        "@ann": 6,
    }


def test_the_nodes_table_has_its_own_sheet_and_encoding(saved, tmp_path):
    graph = saved("from,to\nZoë,b\n")
    people = saved("id,age\nZoë,5\nb,6\n", "nodes.csv", "utf-16")
    with pd.ExcelWriter(book := tmp_path / "t.xlsx") as writer:
        pd.DataFrame().to_excel(writer, sheet_name="Empty")
        FRAME.to_excel(writer, sheet_name="Calls")
        pd.read_csv(people, encoding="utf-16").to_excel(writer, sheet_name="People", index=False)
    for table, option, value in (people, "node_encoding", "utf-16"), (book, "node_sheet", 3):
        with pytest.raises(InputError, match=f"{option}="):
            read_graph(graph, table)
        assert read_graph(graph, table, **{option: value}).nodes["Zoë"] == {"age": 5}
