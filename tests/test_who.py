"""Who the groups are: their traits, their names, the graph among them, and their printouts."""

import copy
import datetime
import pickle
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import adjusted_rand_score

import nx_spectral as nxs

from .helpers import run_python


def cliques(**attributes):
    """Two cliques, 0 to 11 and 12 to 19, with a list of values for each attribute."""
    G = nx.disjoint_union(nx.complete_graph(12), nx.complete_graph(8))
    G.add_edge(0, 12)
    for name, values in attributes.items():
        nx.set_node_attributes(G, dict(enumerate(values)), name)
    return G


def traits(table):
    return list(zip(table["group"], table["value"], table["count"], strict=True))


@pytest.mark.parametrize("seed", range(5))
def test_traits_agree_with_pandas_and_scipy(seed):
    rng = np.random.default_rng(seed)
    G = nx.ring_of_cliques(4, 25)
    people = pd.DataFrame({"job": rng.choice(list("abcd"), 100), "age": rng.normal(40, 9, 100)})
    people = people.mask(rng.random((100, 2)) < 0.1)
    nx.set_node_attributes(G, people.to_dict("index"))
    p = nxs.partition(G, 4)
    table = p.describe()
    assert table.equals(table.sort_values(["group", "evidence"], ascending=[True, False]))

    jobs = people.assign(group=p.array).dropna(subset="job")
    shares = pd.crosstab(jobs["group"], jobs["job"], normalize="index").stack()
    overall = jobs["job"].value_counts(normalize=True)
    rows = table[table["attribute"] == "job"]
    common = {cell for cell, share in shares.items() if share > overall[cell[1]]}
    assert set(zip(rows["group"], rows["value"], strict=True)) == common
    for row in rows.itertuples():
        cells = pd.crosstab(jobs["group"] == row.group, jobs["job"] == row.value)
        test = stats.chi2_contingency(cells, correction=False, lambda_="log-likelihood")
        expected = shares[row.group, row.value], overall[row.value], test.statistic**0.5
        assert (row.in_group, row.overall, row.evidence) == pytest.approx(expected)

    rows = table[table["attribute"] == "age"]
    assert len(rows) == 4
    for row in rows.itertuples():
        inside, outside = (people["age"][(p.array == row.group) == x].dropna() for x in (1, 0))
        side = np.sign(inside.mean() - people["age"].mean())
        z = max(side * stats.ranksums(inside, outside).statistic, 0)
        expected = inside.mean(), people["age"].mean(), z
        assert (row.in_group, row.overall, row.evidence) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([True] * 12 + [False] * 8, [(0, True, 12), (1, False, 8)]),
        ([3] * 12 + [7] * 8, [(0, 3, 12), (1, 7, 8)]),
        (["a"] * 10 + [" ", None] + [1] * 7 + ["rare"], [(0, "a", 10), (1, 1, 7)]),
        ([["x", "y", "x"]] * 12 + [["y"]] * 7 + ["y"], [(0, "x", 12)]),
        ([("a", 1)] * 12 + [("b", 2)] * 7 + [{}], [(0, ("a", 1), 12), (1, ("b", 2), 7)]),
        ([*np.arange(18) / 2, np.inf, "n/a"], [(0, "lower", 12), (1, "higher", 6)]),
        ([[0.5, 1.5]] * 20, []),
        ([0.5] * 20, []),
        ([np.nan] * 20, []),
    ],
)
def test_kinds_of_value(values, expected):
    assert traits(nxs.partition(cliques(x=values), 2).describe("x")) == expected


@pytest.mark.parametrize("form", [lambda day: day, str, pd.Timestamp, np.datetime64])
def test_dates_are_years(form):
    days = [datetime.date(2000, 1, 1)] * 12 + [datetime.date(2012, 7, 2)] * 8
    table = nxs.partition(cliques(born=map(form, days)), 2).describe()
    assert table["in_group"].tolist() == [2000, 2012.5] and set(table["kind"]) == {"date"}


def test_describe_takes_only_what_can_tell_anything():
    side = ["a"] * 12 + ["b"] * 8
    G = cliques(name=map(str, range(20)), row=range(20), user_id=range(0, 140, 7), pos=side)
    nx.set_node_attributes(G, dict(enumerate(side)), "spectral_type")
    G.add_nodes_from([20, 21], spectral_type="a", viz={"size": 1})
    nxs.partition(G, 2, store_as="earlier").rename({0: "A"})
    table = nxs.partition(G, 2).describe()
    assert set(table["attribute"]) == {"spectral_type"}
    assert traits(table) == [(0, "a", 12), (1, "b", 8)]


def test_kinds_can_be_stated():
    p = nxs.partition(cliques(x=[1] * 12 + [2] * 8, y="ab" * 10), 2)
    assert p.describe("x", kinds={"x": "number"})["overall"].tolist() == [1.4, 1.4]
    for kinds in {"y": "number"}, {"z": "number"}, {"x": "text"}:
        with pytest.raises(nxs.InputError):
            p.describe(kinds=kinds)


@pytest.mark.parametrize("method", ["describe", "to_pandas"])
def test_attributes_must_exist(method):
    with pytest.raises(nxs.InputError, match="no node has the attribute 'age'"):
        getattr(nxs.partition(cliques(), 2), method)("age")
    with pytest.raises(nxs.InputError, match="only a NetworkX graph"):
        getattr(nxs.partition(nx.to_numpy_array(cliques()), 2), method)("age")


def test_to_pandas_brings_the_users_columns():
    p = nxs.partition(cliques(age=range(20), tags=[["a", "b"]] * 20), 2)
    assert p.to_pandas("age")["age"].tolist() == list(range(20))
    table = p.to_pandas(all_attributes=True)
    assert list(table) == ["age", "tags", *p.to_pandas()] and table.loc[3, "tags"] == ["a", "b"]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("weight", ["w", None])
def test_quotient_agrees_with_networkx(kind, weight, tmp_path):
    rng = np.random.default_rng(0)
    G = kind((f"n{u}", f"n{v}", {"w": rng.random()}) for u, v in rng.integers(25, size=(150, 2)))
    p = nxs.partition(G, 4, weight=weight)
    Q = p.quotient()
    assert (list(Q), Q.is_directed()) == ([0, 1, 2, 3], G.is_directed())

    def one_way(sources, targets):  # by default NetworkX adds up both directions
        edges = nx.edge_boundary(G, sources, targets, data=weight or "none", default=1)
        return {"weight": sum(w for *_, w in edges)}

    H = nx.quotient_graph(G, p.communities, edge_data=one_way, relabel=True, create_using=type(Q))
    assert nx.to_numpy_array(Q) == pytest.approx(nx.to_numpy_array(H, range(4)))
    for group, nodes in enumerate(p.communities):
        assert Q.nodes[group]["size"] == len(nodes)
        assert Q.nodes[group]["inner_weight"] == pytest.approx(G.subgraph(nodes).size(weight))
    nxs.write_gexf(Q, tmp_path / "groups.gexf")
    back = nx.read_gexf(tmp_path / "groups.gexf")
    assert [label for _, label in back.nodes(data="label")] == p.names
    assert back.size("weight") == pytest.approx(Q.size("weight"))


def test_directions_are_not_taken_from_a_changed_graph():
    G = cliques().to_directed()
    p = nxs.partition(G, 2)
    G.add_edge("new", 0)
    assert p.quotient().size("weight") == 2
    G.add_edge(1, 13)
    with pytest.raises(nxs.InputError, match="has changed"):
        p.quotient()


def stored(G, key="spectral_name"):
    return nx.get_node_attributes(G, key)


def test_names_show_everywhere():
    G, H = cliques(), cliques()
    p = nxs.partition(G, 2, store_as="camp")
    default = p.summary()["name"][1]
    assert p.rename({0: "Left"}) is p
    expected = ["Left"] * 12 + [default] * 8
    p.store(H)
    assert list(stored(G, "camp_name").values()) == list(stored(H).values()) == expected
    assert p.to_pandas()["spectral_name"].tolist() == expected and not stored(G)
    assert p.names == p.summary()["name"].tolist() == ["Left", default]
    assert "Left" in str(p) and p.quotient().nodes[0]["name"] == "Left"
    assert pickle.loads(pickle.dumps(p)).rename({1: "Right"}).names == ["Left", "Right"]


def test_names_go_only_where_the_groups_are():
    G = cliques()
    nxs.partition(G, 2, store_as=None).rename({0: "Left"})
    assert not stored(G)
    p = nxs.partition(G, 2)
    G.remove_node(3)
    p.rename({0: "Left"})
    assert len(stored(G)) == 19
    nxs.partition(G, 3)
    p.rename({1: "Right"})
    assert not stored(G)
    nxs.partition(G.subgraph(range(12, 20)), 2).rename({0: "Part"})
    assert set(stored(G)) == set(range(12, 20))


def test_untouched_groups_keep_their_names_in_a_split():
    finer = nxs.partition(cliques(), 2).rename({0: "Left", 1: "Right"}).split(0, 6)
    assert finer.names[finer.labels[19]] == "Right" and "Left" not in finer.names


@pytest.mark.parametrize("names", [{0: "a", 2: "b"}, {"0": "a"}, {0: "a", 1: " "}, {0: 1}, ["a"]])
def test_a_bad_name_changes_nothing(names):
    p = nxs.partition(G := cliques(), 2)
    before = copy.deepcopy((p.names, dict(G.nodes)))
    with pytest.raises((nxs.InputError, nxs.InputTypeError)):
        p.rename(names)
    assert (p.names, dict(G.nodes)) == before


@pytest.mark.parametrize("blank", [None, np.nan, pd.NA, " "])
def test_cut_scores_skips_blanks(blank):
    G = nx.karate_club_graph()
    nxs.partition(G, 3).rename({0: "old"})
    for node in 0, 5, 33:
        G.nodes[node]["club"] = blank
    H = G.subgraph(set(G) - {0, 5, 33})
    sides = [{v for v in H if H.nodes[v]["club"] == club} for club in ("Mr. Hi", "Officer")]
    scores = nxs.cut_scores(G, "club", store_as="spectral")
    assert scores.skipped == 3 and "3 nodes" in str(scores)
    assert scores.cut == nx.cut_size(H, *sides, weight="weight")
    assert scores.modularity == pytest.approx(nx.community.modularity(H, sides))
    assert list(G.nodes[5]) == ["club"] and set(stored(G, "spectral_cluster")) == set(H)
    with pytest.raises(nxs.InputError, match="blank"):
        nxs.cut_scores(G, [blank] * 34)


def test_compare_on_partly_other_nodes():
    G, H = cliques(), cliques()
    H.remove_nodes_from([1, 2])
    H.remove_edges_from(list(H.edges(3)))  # a fragment
    H.add_edges_from([("x", 12), ("x", 13)])
    p, q = nxs.partition(G, 2), nxs.partition(H, 2)
    assert q.fragments == [{3}]
    common = set(G) - {1, 2, 3}
    ari = adjusted_rand_score(*([each.labels[v] for v in common] for each in (p, q)))
    for found in p.compare(q), q.compare(p):
        assert (found.ari, found.skipped) == (pytest.approx(ari), 4)
    for form in dict, pd.Series:
        assert p.compare(form({0: "a", 12: "b", "x": "b"})).skipped == 19
        with pytest.raises(nxs.InputError, match="no node in common"):
            p.compare(form({"x": 1}))


def test_printouts_are_short_rounded_and_escaped():
    G = nx.ring_of_cliques(40, 4)
    labels = {node: f"<i>\x1b{node // 3}" + "x" * 500 for node in G}
    p = nxs.partition(G, 40, method="recursive").rename({0: "<i>"})
    for result in p, p.tree, p.compare(labels), nxs.cut_scores(G, labels), nxs.spectrum(G, 50):
        text, page = str(result), result._repr_html_()
        assert len(text.splitlines()) < 40 and "... and" in text and len(page) < 12_000
        assert "<table" in page and "<i>" not in page and "\x1b" not in text + page
        assert not re.search(r"[1-9]\d{6}", text + page)


def test_partitions_need_no_pandas():
    script = (
        "import sys, networkx as nx, nx_spectral as nxs;"
        "p = nxs.partition(nx.path_graph(4), 2).rename({0: 'a'}); str(p); p.quotient();"
        "print('pandas' in sys.modules)"
    )
    assert run_python(script).strip() == "False"


def test_a_users_own_name_column_outlasts_partitions_under_its_prefix():
    G = nx.karate_club_graph()
    names = {node: "AB"[node % 2] for node in G}
    nx.set_node_attributes(G, names, "party_name")
    for k in 2, 3:
        nxs.partition(G, k, store_as="party")
    assert nx.get_node_attributes(G, "party_name") == names


def test_a_number_too_large_for_a_float_is_a_blank():
    G = nx.barbell_graph(20, 0)
    nx.set_node_attributes(G, {node: node + 0.5 for node in G} | {0: 10**400}, "age")
    assert nxs.partition(G, 2).describe("age")["in_group"].tolist() == [10.5, 30]
