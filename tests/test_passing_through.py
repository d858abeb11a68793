"""What a graph file holds is still there once we have read and written it."""

import io
import re
from xml.sax.saxutils import escape, quoteattr

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import nx_spectral as nxs
from nx_spectral.cli.main import main

from .helpers import DATA, needs_data
from .test_readers import saved

SCHEMA = DATA / "gexf-1.3-schema" / "gexf.rng"
TIMES = ("start", "end", "timestamp")
TEXT = st.text("ab <&\"',[]\\|é\n", min_size=1, max_size=4)
# With the names that GEXF, Gephi and we use ourselves.
TITLES = TEXT | st.sampled_from(
    ["id", "start", "pid", "kind", "type", "spells", "timeline", "size", "x", "Id", "0", "start_"]
)
VALUES = {
    "integer": st.integers(-99, 99).map(str),
    "biginteger": st.integers(0, 2**70).map(str),
    "float": st.floats(-9, 9).map(repr),
    "boolean": st.sampled_from(["true", "false"]),
    "string": TEXT,
    "anyURI": st.just("https://example.org/?a=1&b=2"),
    "listinteger": st.lists(st.integers(0, 9), max_size=3).map(str),
    "liststring": st.sampled_from(["[a, b]", '["a, b", c]', '["\\"", "\\\\"]', "[]", '["null"]']),
}


def element(tag, inside="", **attributes):
    text = "".join(f" {key.rstrip('_')}={quoteattr(value)}" for key, value in attributes.items())
    return f"<{tag}{text}>{inside}</{tag}>"


@st.composite
def gexf_files(draw):
    time_format, moments = draw(st.sampled_from(["integer", "date"])), draw(st.booleans())
    time = st.integers(10, 28).map(str if time_format == "integer" else "2020-01-{}".format)

    def maybe(**options):
        return draw(st.fixed_dictionaries({}, optional=options))

    def when():
        return {"timestamp": draw(time)} if moments else {"start": draw(time)} | maybe(end=time)

    columns, declarations = {"node": [], "edge": []}, ""
    for owner, declared in columns.items():
        titles = draw(st.lists(TITLES, unique=True, max_size=3))
        for at, title in enumerate(titles + ["weight"] * (owner == "edge" and draw(st.booleans()))):
            kind = "float" if title == "weight" else draw(st.sampled_from(list(VALUES)))
            changes = title == "weight" or draw(st.booleans())
            values = st.integers(1, 9).map("{}.0".format) if title == "weight" else VALUES[kind]
            declared.append((str(at), values, changes))
            default = "<default>true</default>" * (kind == "boolean" and not changes)
            declarations += element(
                "attributes", element("attribute", default, id=str(at), title=title, type=kind),
                class_=owner, mode="dynamic" if changes else "static",
            )  # fmt: skip

    def contents(owner):
        values = "".join(
            element("attvalue", for_=id_, value=draw(values), **(when() if changes else {}))
            for id_, values, changes in columns[owner]
            for _ in range(draw(st.integers(0, 1 + changes)))
        )
        spells = "".join(element("spell", **when()) for _ in range(draw(st.integers(0, 2))))
        colour = '<viz:color r="1" g="0" b="1" a="0.5"/>' * draw(st.booleans())
        return f"<attvalues>{values}</attvalues>{spells and element('spells', spells)}{colour}"

    def common():
        return maybe(label=TEXT) | (when() if draw(st.booleans()) else {})

    ids = draw(st.lists(TEXT, unique=True, min_size=1, max_size=4))
    node, nodes = st.sampled_from(ids), ""
    for id_ in ids:
        inside = contents("node")
        if draw(st.booleans()):
            inside += element("parents", element("parent", for_=draw(node)))
        if nodes and draw(st.booleans()):
            inside, nodes = inside + element("nodes", nodes), ""
        nodes += element("node", inside, id=id_, **common())
    kinds = st.sampled_from(["directed", "undirected", "mutual"])
    edges = "".join(
        element(
            "edge", contents("edge"), source=draw(node), target=draw(node), **common(),
            **maybe(id=st.just(f"e{at}"), kind=TEXT, type=kinds, weight=st.just("2.5")),
        )
        for at in range(draw(st.integers(0, 4)))
    )  # fmt: skip
    graph = element(
        "graph", declarations + element("nodes", nodes) + element("edges", edges),
        defaultedgetype=draw(kinds), mode="dynamic", timeformat=time_format,
        timerepresentation="timestamp" if moments else "interval",
    )  # fmt: skip
    meta = element("meta", element("description", escape(draw(TEXT))))
    spaces = 'xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz"'
    return f'<gexf {spaces} version="1.3">{meta}{graph}</gexf>'.encode()


def content(data):
    """What a GEXF file says, as lxml finds it, whatever its ids for columns and its order."""
    graph = etree.fromstring(data).find("{*}graph")
    columns = {
        (column.getparent().get("class"), column.get("id")): column
        for column in graph.iter("{*}attribute")
    }

    def times(item):
        return tuple(item.get(name) or item.get(f"{name}open") or "" for name in TIMES)

    def canonical(text, kind):
        return repr(float(text)) if kind in ("float", "double") else text

    def facts(item, owner):
        values = {}
        for value in item.iterfind("{*}attvalues/{*}attvalue"):
            column = columns[owner, value.get("for") or value.get("id")]
            key = column.get("title"), column.get("type")
            values.setdefault(key, []).append((canonical(value.get("value"), key[1]), times(value)))
        for (kind, _), column in columns.items():
            if kind == owner and (default := column.findtext("{*}default")):
                key = column.get("title"), column.get("type")
                values.setdefault(key, [(canonical(default, key[1]), ("", "", ""))])
        spells = [
            times(spell) for tag in ("spell", "slice") for spell in item.iterfind(f"*/{{*}}{tag}")
        ]
        return sorted(values.items()), spells, times(item)

    nodes = {
        node.get("id"): (
            facts(node, "node"),
            node.get("label", node.get("id")),
            node.get("pid", node.getparent().getparent().get("id")),
            [parent.get("for") for parent in node.iterfind("{*}parents/{*}parent")],
        )
        for node in graph.iter("{*}node")
    }
    edges = []
    for edge in graph.iter("{*}edge"):
        kind = edge.get("type", graph.get("defaultedgetype", "undirected"))
        ends = [edge.get("source"), edge.get("target")]
        own = [edge.get(name) for name in ("id", "kind", "label")], float(edge.get("weight", 1))
        edges.append(
            repr((kind, ends if kind == "directed" else sorted(ends), own, facts(edge, "edge")))
        )
    return nodes, sorted(edges)


def assert_passes_through(path):
    G = nxs.read_graph(path)
    nxs.write_gexf(G, out := io.BytesIO())
    assert content(out.getvalue()) == content(path.read_bytes())
    if SCHEMA.exists():
        schema = etree.RelaxNG(etree.parse(SCHEMA))
        assert schema.validate(etree.fromstring(out.getvalue())), schema.error_log
    return G, out.getvalue()


@given(gexf_files())
def test_any_gexf_comes_out_as_it_came(tmp_path_factory, data):
    G, out = assert_passes_through(saved(folder := tmp_path_factory.mktemp("g"), "a.gexf", data))
    H = nxs.read_graph(saved(folder, "b.gexf", out))
    for node, record in H.nodes(data=True):
        assert record["viz"].get("color") == G.nodes[node].get("viz", {}).get("color")
        assert record | {"viz": None} == {"label": node} | G.nodes[node] | {"viz": None}
    assert G.graph["description"] == H.graph["description"]
    assert type(H) is type(G) and H.size("weight") == G.size("weight")
    times = [etree.fromstring(text).find("{*}graph").attrib for text in (data, out)]
    assert all(
        times[0][key] == times[1][key] for key in ("mode", "timeformat", "timerepresentation")
    )


@needs_data
@pytest.mark.filterwarnings("ignore:.*open intervals")
@pytest.mark.parametrize(
    "path", sorted((DATA / "files").glob("*.gexf")), ids=lambda path: path.stem
)
def test_public_gexf_comes_out_as_it_came(tmp_path, path):
    # Less what GEXF 1.3 has no place for: one repeated id, and an XML attribute of its first draft.
    data = re.sub(rb' cardinal="\d+"| id="701"(?= source)', b"", path.read_bytes())
    assert_passes_through(saved(tmp_path, path.name, data))


CHANGING = """<gexf><graph mode="dynamic"><attributes class="node" mode="dynamic">
<attribute id="0" title="tags" type="liststring"/></attributes>
<nodes><node id="a"><nodes><node id="b" start="2020-01-02 10:00" end="Infinity"><attvalues>
<attvalue for="0" value="p|q"/></attvalues></node></nodes></node></nodes>
<edges><edge source="a" target="b" id="7"><attvalues><attvalue for="weight" value="2" end="1"/>
<attvalue for="weight" value="5" start="1"/></attvalues></edge></edges></graph></gexf>"""


def test_the_graph_has_the_last_values_and_a_new_value_replaces_them_all(tmp_path):
    G = nxs.read_graph(saved(tmp_path, "a.gexf", CHANGING))
    assert G.nodes["b"] == {"pid": "a", "start": "2020-01-02T10:00:00", "tags": ["p", "q"]}
    changes = [{"value": 2, "end": "1"}, {"value": 5, "start": "1"}]
    assert G["a"]["b"] == {"id": "7", "weight": 5, "timeline": {"weight": changes}}
    nxs.write_gexf(G.copy(), tmp_path / "b.gexf")
    assert nxs.read_graph(tmp_path / "b.gexf")["a"]["b"] == G["a"]["b"]
    G["a"]["b"]["weight"] = 9
    nxs.write_gexf(G.to_directed(), tmp_path / "b.gexf")
    edges = list(etree.parse(tmp_path / "b.gexf").iter("{*}edge"))
    assert [(edge.get("weight"), len(edge)) for edge in edges] == [("9.0", 0)] * 2
    # Gephi would drop one of two edges with one id.
    assert edges[0].get("id") == "7" != edges[1].get("id")


def test_columns_keep_their_names_in_gephi_which_lowers_and_reserves_ids():
    G = nx.path_graph(2)
    G.add_node(0, town="a", Town="b", id=1, size=2, spectral_cluster=0)
    nxs.write_gexf(G, out := io.BytesIO())
    columns = etree.fromstring(out.getvalue()).iter("{*}attribute")
    assert {column.get("title"): column.get("id").lower() for column in columns} == {
        "town": "town", "Town": "town_", "id": "id_", "size": "size",
        "spectral_cluster": "spectral_cluster",
    }  # fmt: skip


@pytest.mark.parametrize("weight", [0, 1e-60, 1e60])
def test_weights_that_gephi_cannot_hold_are_pointed_out(weight):
    with pytest.warns(UserWarning, match="1 weights are outside Gephi's range"):
        nxs.write_gexf(nx.Graph([(0, 1, {"weight": weight}), (1, 2)]), out := io.BytesIO())
    assert nx.read_gexf(io.BytesIO(out.getvalue()))["0"]["1"]["weight"] == weight


def graphml(keys, nodes, edges='<edge source="n0" target="n1"/>'):
    keys = "".join(
        f'<key id="{id_}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>'
        for id_, owner, name, kind in map(str.split, keys)
    )
    nodes = "".join(
        element("node", "".join(element("data", node[key], key=key) for key in node), id=f"n{at}")
        for at, node in enumerate(nodes)
    )
    return f'<graphml>{keys}<graph edgedefault="undirected">{nodes}{edges}</graph></graphml>'


def test_one_key_id_for_nodes_and_for_edges(tmp_path):
    edge = '<edge source="n0" target="n1"><data key="k">1.5</data></edge>'
    text = graphml(["k node town string", "k edge weight double"], [{"k": "007"}, {}], edge)
    G = nxs.read_graph(saved(tmp_path, "a.graphml", text))
    assert (G.nodes["n0"], G["n0"]["n1"]) == ({"town": "007"}, {"weight": 1.5})


PLACED = {
    "gephi.graphml": graphml(
        [f"{key} node {key} double" for key in "xyrgb"] + ["v node name string"],
        [dict(zip("vxyrgb", ["Ann", ".25", ".5", "255", "0", "0"], strict=True)), {}],
    ),
    "yed.graphml": graphml(
        ["d node drawing string"],
        [
            {"d": '<y:N><y:Geometry x=".25" y=".5"/><y:Fill color="#FF0000"/>'
                  "<y:NodeLabel>Ann<y:LabelModel/></y:NodeLabel></y:N>"},
            {},
        ],
    ),
    "a.gml": 'graph [ node [ id 0 label "Ann" graphics [ x 0.25 y 0.5 fill "#ff0000" ] ]'
    'node [ id 1 label "Bo" ] edge [ source 0 target 1 ] ]',
    "a.net": '*Vertices 2\n1 "Ann" 0.25 0.5 ic Red\n2 "Bo" 0.9 0.9\n*Edges\n1 2\n',
}  # fmt: skip


@pytest.mark.parametrize("name", PLACED)
def test_positions_colours_and_labels_reach_both_formats(tmp_path, name):
    path = saved(tmp_path, name, PLACED[name])
    for out in "out.gexf", "out.graphml":
        assert main(["partition", str(path), "-k", "2", "-o", str(tmp_path / out)]) == 0
    ann = next(iter(nx.read_gexf(tmp_path / "out.gexf").nodes.values()))
    assert (ann["label"], ann["viz"]["position"]) == ("Ann", {"x": 0.25, "y": 0.5, "z": 0})
    assert ann["viz"]["color"] == {"r": 255, "g": 0, "b": 0, "a": 1}
    id_, ann = next(iter(nx.read_graphml(tmp_path / "out.graphml").nodes.items()))
    assert [ann.get("label", id_), *map(ann.get, "xyrgb")] == ["Ann", 0.25, 0.5, 255, 0, 0]


def test_our_graphml_is_coloured_by_its_latest_groups_and_keeps_data_of_those_names(tmp_path):
    G = nx.les_miserables_graph()
    nx.set_node_attributes(G, "XL", "size")
    nx.write_graphml(G, path := tmp_path / "a.graphml")
    for k in 3, 5:
        assert main(["partition", str(path), f"-k{k}", "-o", str(path), "--overwrite-input"]) == 0
        records = nx.read_graphml(path).nodes.values()
        assert len({tuple(map(data.get, ("spectral_cluster", *"rgb"))) for data in records}) == k
        assert len({tuple(map(data.get, "rgb")) for data in records}) == k
        assert len({(data["x"], data["y"]) for data in records}) == len(G)
        assert {data["size"] for data in records} == {"XL"}


def test_mixed_directions_and_ids_pass_between_the_formats(tmp_path):
    edges = '<edge id="p" source="n0" target="n1" directed="true"/><edge source="n1" target="n2"/>'
    path = saved(tmp_path, "a.graphml", graphml([], [{}] * 3, edges))
    for out, key, mark in ("b.gexf", "type", "undirected"), ("c.graphml", "directed", "false"):
        assert main(["partition", str(path), "-k2", "-o", str(tmp_path / out)]) == 0
        path = tmp_path / out
        found = [(edge.get("id"), edge.get(key)) for edge in etree.parse(path).iter("{*}edge")]
        assert found == [("p", None), (None, mark)]
