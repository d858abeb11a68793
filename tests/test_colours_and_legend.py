import io
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import nx_spectral as nxs

# Okabe and Ito's.
BLUE, ORANGE, GREEN, PURPLE, GREY = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#aaaaaa"


def draw(G, size=(8, 6), **options):
    figure = FigureCanvasAgg(Figure(size, layout="constrained")).figure
    ax = nxs.draw(G, figure.subplots(), **options)
    figure.canvas.draw()
    return ax


def drawn_colours(groups, **options):
    G = nx.empty_graph(len(groups))
    nodes = draw(G, pos={v: (v, 0) for v in G}, groups=groups, **options).collections[1]
    return list(map(to_hex, nodes.get_facecolor()[nodes.get_offsets()[:, 0].argsort()]))


def export(G, **options):
    nxs.write_gexf(G, file := io.BytesIO(), **options)
    return nx.read_gexf(io.BytesIO(file.getvalue()))


def colours_in(G):
    return ["#{r:02x}{g:02x}{b:02x}".format(**viz["color"]) for _, viz in G.nodes(data="viz")]


def exported_colours(groups):
    return colours_in(export(nx.empty_graph(len(groups)), groups=groups))


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize("colours", [drawn_colours, exported_colours])
def test_a_colour_stays_with_its_id(colours):
    assert colours([3, 3, 0, None]) == [PURPLE, PURPLE, BLUE, GREY]
    assert colours([3.0, np.nan, 2.0]) == [PURPLE, GREY, GREEN]
    assert colours([-1, -1, 0, "a"]) == [ORANGE, ORANGE, BLUE, GREEN]
    assert colours([0, 2, 57])[2] == colours(list(range(60)))[57]
    assert colours([10**400, 1])[0] == drawn_colours([5, 10**400, 10**12])[1]


@pytest.mark.parametrize("ids", [[0, 1, 2], [0, 2, 57], [3, 10**12, None]])
def test_an_earlier_exports_colours_are_replaced(ids):
    G = export(nx.path_graph(3), groups=ids)
    assert colours_in(export(G, groups=[1, 1, 2])) == [ORANGE, ORANGE, GREEN]


@pytest.mark.parametrize("viz", [{"color": "#000000", "size": 9}, {"color": GREEN}])
def test_a_users_colour_stays_even_if_the_palette_has_it(viz):
    G = nx.path_graph(2)
    nx.set_node_attributes(G, dict.fromkeys(G, viz), "viz")
    assert colours_in(export(G, groups=[0, 1])) == [viz["color"]] * 2


def test_palettes():
    red, blue = "#ff0000", "#0000ff"
    assert drawn_colours([1, 4, None], palette=["red", (0, 0, 1)]) == [blue, red, GREY]
    assert drawn_colours(["a", "a", "b"], palette={"b": "red", "c": "k"}) == [BLUE, BLUE, red]
    assert drawn_colours([3], palette="tab10") == [to_hex(colormaps["tab10"](3))]
    shades = drawn_colours([0, 1, 2, 3], palette="viridis")
    assert len(set(shades) & set(map(to_hex, colormaps["viridis"].colors))) == 4
    assert drawn_colours([3], palette="viridis") == shades[3:]


@pytest.mark.parametrize(
    "palette", ["red", [], ["reddish"], [None], (1, 0, 0), {0: 7}, {"0": "red"}, 3, {"red"}]
)
def test_a_bad_palette_is_refused(palette):
    with pytest.raises(nxs.InputError, match="palette"):
        drawn_colours([0, 1], palette=palette)


def test_the_legend_shows_values_or_names():
    G = nx.karate_club_graph()
    assert draw(G).get_legend() is None
    ax = draw(G, groups="club")
    assert legend_of(ax) == ["Mr. Hi", "Officer"]
    assert [to_hex(dot.get_color()) for dot in ax.get_legend().legend_handles] == [BLUE, ORANGE]
    p = nxs.partition(G, 2)
    assert legend_of(draw(G)) == ["0", "1"] and legend_of(draw(G, groups=p)) == p.names
    names = ["_hidden", r"$\nonsense{$"]
    nx.set_node_attributes(G, {node: names[p.labels[node]] for node in G}, "spectral_name")
    assert legend_of(draw(G)) == names
    assert legend_of(draw(G.subgraph(p.communities[1]))) == names[1:]
    assert draw(G, legend=False).get_legend() is None


def test_the_legend_lists_the_largest_of_many_groups():
    texts = legend_of(draw(nx.path_graph(303), (10, 8), groups=[*range(300), 299, 299, None]))
    assert texts == [*map(str, range(19)), "299", "and 280 more groups", "no group"]


def test_nodes_may_all_lack_a_group():
    assert legend_of(draw(nx.path_graph(2), groups=[None, None])) == ["no group"]


@pytest.mark.parametrize("size", [(10, 8), (5, 3)])
def test_labels_overlap_neither_each_other_nor_the_legend(size):
    G = nx.relabel_nodes(nx.gnm_random_graph(60, 300, seed=0), "person number {}".format)
    ax = draw(G, size, groups=range(60), labels=60)
    legend, nodes = ax.get_legend().get_window_extent(), ax.collections[1].get_offsets()
    assert legend.count_contains(ax.transData.transform(nodes)) == 0
    for scale in 1, 0.7:
        ax.figure.set_size_inches(np.multiply(size, scale))
        ax.figure.canvas.draw()
        boxes = [text.get_window_extent() for text in ax.texts if text.get_visible()]
        assert len(boxes) >= 3
        boxes.append(ax.get_legend().get_window_extent())
        assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
