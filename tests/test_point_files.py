"""`--points`: which columns are coordinates, what their cells mean, and which rows are points."""

import json
import re
import shlex
import warnings
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from nx_spectral.cli.inputs import read_input
from nx_spectral.cli.main import main
from nx_spectral.cli.parser import build_parser
from nx_spectral.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::nx_spectral.errors.InputWarning")

RNG = np.random.default_rng(0)
CLEAN = pd.DataFrame(
    (np.tile([[2, 20], [9, 30]], (30, 1)) + RNG.random((60, 2))).round(2), columns=["a", "b"]
)
POINTS = CLEAN.to_numpy().tolist()
COUNTERS = {
    "in order": np.arange(60),
    "sorted": RNG.permutation(60) + 1,
    "deleted": np.delete(np.arange(1, 76), np.s_[::5]),
    "sorted and deleted": RNG.permutation(90)[:60],
    "joined": np.r_[0:35, 0:25],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    def run(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def read(table, flags=""):
    text = table if isinstance(table, str) else table.to_csv(index=False)
    Path("in.csv").write_text(text, "utf-8")
    options = build_parser().parse_args(shlex.split(f"partition in.csv --points {flags}"))
    return read_input(options, True)


def points(table, flags=""):
    return [list(pos) for _, pos in read(table, flags)[0].nodes(data="pos")]


def led_by(name, values):
    return pd.concat([pd.Series(values, name=name), CLEAN], axis=1)


def column(cells, flags=""):
    return [a for a, _ in points(pd.DataFrame({"a": cells, "b": 0.5}), flags)]


def test_points(run):
    x = np.r_[0:20, 50:70]
    table = pd.DataFrame(
        {"name": [f"p{value}" for value in x], "x": x, "y": x % 3, "label": 99 * (x % 2)}
    )
    table.to_csv("points.csv", index=False)
    labels = json.loads(run("partition points.csv --points -k 2 --json"))["labels"]
    assert labels == {f"p{value}": int(value >= 50) for value in x}
    table.astype(object).replace({"x": {51: "5l"}}).to_csv("points.csv", index=False)
    assert "row 'p51', column 'x'" in run("partition points.csv --points -k 2", 1)


def test_row_numbers_ids_and_results_are_not_coordinates(run):
    x = np.tile([0, 9], 30) + np.linspace(0, 1, 60)
    table = pd.DataFrame({"x": x, "y": x / 2, "customer_id": 1000 * np.arange(60)})
    table.to_csv("a.csv")
    run("partition a.csv --points -k 2 -o b.csv")
    run("partition b.csv --points -k 2 -o c.csv --columns x,y")
    for name in "abc":
        labels = json.loads(run(f"partition {name}.csv --points -k 2 --json"))["labels"]
        assert list(labels.values()) == [0, 1] * 30
    assert run("partition a.csv --points -k 2 --node-id 1").startswith("2 groups of 60 nodes")
    Path("a.csv").write_text("x;y\n1,5;1\nn/a;2\n2,5;3\n")
    assert "'n/a'" in run("partition a.csv --points -k 2", 1)


@pytest.mark.parametrize("kind", COUNTERS)
@pytest.mark.parametrize("heading", ["Unnamed: 0", "No", "#", "", "Teilnehmer", "X", None])
def test_a_counter_is_known_by_its_values(heading, kind):
    text = led_by(heading, COUNTERS[kind]).to_csv(index=False, header=heading is not None)
    assert points(text) == POINTS


def test_a_headed_counter_may_have_gaps_and_copies():
    assert points(led_by("No.", np.r_[7:5900:100, 7])) == POINTS


@pytest.mark.parametrize("header", [True, False])
def test_saving_twice_makes_two_counters(header):
    assert points(led_by("Unnamed: 0", COUNTERS["sorted"]).to_csv(header=header)) == POINTS


@pytest.mark.parametrize("width", [2, 3])
def test_an_array_saved_by_pandas_has_a_header(width):
    array = np.c_[CLEAN, CLEAN][:, :width]
    assert points(pd.DataFrame(array).to_csv()) == array.tolist()


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("x", np.arange(60)),
        ("year", np.arange(1960, 2020)),
        ("No", RNG.integers(0, 60, 60)),
        ("income", RNG.choice(90_000, 60, replace=False)),
        ("row", np.tile(np.arange(12), 5)),
    ],
)
def test_whole_numbers_can_be_coordinates(heading, values):
    assert points(table := led_by(heading, values)) == table.to_numpy().tolist()


def test_each_advice_on_a_doubtful_counter_works():
    table = led_by("depth, in m", np.r_[0:30, 70:100]).rename(columns={"a": "a {1}"})
    with pytest.raises(InputError, match="row numbers or coordinates") as caught:
        read(table)
    without, with_it = re.findall("--columns '.*?'", str(caught.value))
    assert points(table, without) == POINTS
    assert points(table, with_it) == table.to_numpy().tolist()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$1,234.00", "-$5.50", "$-2.00", "($7.25)", "$ -"], [1234, -5.5, -2, -7.25, 0]),
        (["1.234,50 €", "−3,00 €", "(2,00 €)"], [1234.5, -3, -2]),
        (["CHF 1'234.50", "3.00", "4.00-"], [1234.5, 3, -4]),
        (["12.3%", "'-4%", "0"], [12.3, -4, 0]),
        (["1\u202f234,5 m²", "2 m²", "7,25\u00a0m²"], [1234.5, 2, 7.25]),
        (["1 day", "20 days", "7 days"], [1, 20, 7]),
        (["1,234", "1,234,567", "−12"], [1234, 1234567, -12]),
        (["₹12,34,567.50", "₹1,000.00", "₹5.00"], [1234567.5, 1000, 5]),
    ],
)
def test_formatted_numbers(cells, values):
    assert column(cells) == values


@pytest.mark.parametrize(
    ("cells", "thousands", "decimals"),
    [(["1,234", "−5", "2,500"], ".", ","), (["1.234 €", "-5 €", "2.500 €"], ",", ".")],
)
def test_separators_are_not_guessed(cells, thousands, decimals):
    with pytest.raises(InputError, match=r"line 2, column 'a'.* may be .*decimal"):
        column(cells)
    assert column(cells, f"--decimal {thousands}") == [1234, -5, 2500]
    assert column(cells, f"--decimal {decimals}") == [1.234, -5, 2.5]


def test_a_doubtful_column_matters_only_as_a_coordinate():
    text = "a\tb\n1.234\t0,5\n2.500\t1,5\n7.000\t9,5\n"
    with pytest.raises(InputError, match="may be"):
        read(text)
    assert points(text, "--decimal ,") == [[1234, 0.5], [2500, 1.5], [7000, 9.5]]
    assert points(text, "--decimal .") == [[1.234, 0.5], [2.5, 1.5], [7, 9.5]]
    assert points(text, "--columns b") == [[0.5, 0], [1.5, 0], [9.5, 0]]


@pytest.mark.parametrize(
    "cells",
    [["5 kg", "7 kg", "300 g"], ["$5", "$7", "€3"], ["5%", "7%", "0.3"], ["1.5", "2.5", "3,5"]],
)
def test_a_column_has_one_unit_and_one_decimal_mark(cells):
    with pytest.raises(InputError, match=f"line 4, column 'a': {re.escape(repr(cells[2]))}"):
        column(cells)


@pytest.mark.parametrize("pattern", ["p{}", "{0}-{0}", "2024-01-{}", "{}.1.2024", "{} {}", "{}{}"])
def test_names_and_dates_are_not_numbers(pattern):
    cells = [pattern.format(at + 1, "ABCDEFGHIJ"[at % 10]) for at in range(60)]
    assert points(led_by("what", cells)) == POINTS


def test_a_blank_is_named_by_its_line():
    with pytest.raises(InputError, match="line 3, column 'a': the number is missing"):
        column(["$1", "", "$3"])


def test_formatted_numbers_are_no_header():
    assert points("$1.50\t5%\n$2.50\t6%\n$9.00\t1%\n") == [[1.5, 5], [2.5, 6], [9, 1]]


@pytest.mark.parametrize(
    "statistics", [["sum"], ["mean"], ["sum", "mean"], ["mean", "std", "min", "max", "count"]]
)
@pytest.mark.parametrize("labels", ["names", "counter", "count on", None])
def test_summary_rows_are_not_points(labels, statistics):
    table = pd.concat([CLEAN, CLEAN.agg(statistics).round(2)])
    if labels == "names":
        table.insert(0, "name", [f"p{at}" for at in range(60)] + statistics)
    elif labels:
        table.insert(0, "No", table.index if labels == "counter" else range(len(table)))
    assert points(table) == POINTS


def test_subtotals_and_a_total_on_top():
    table = led_by("town", [f"p{at}" for at in range(60)])
    north, south = table[:25], table[25:]

    def total(label, part):
        return pd.DataFrame([[label, part.a.sum(), part.b.sum()]], columns=table.columns)

    parts = total("Total", table), north, total("Subtotal", north), south, total("Subtotal", south)
    assert points(pd.concat(parts)) == POINTS
    assert points(pd.concat([total("Yhteensä", table), table])) == POINTS


def test_points_may_resemble_summaries():
    names = ["Total Recall", "Bo", "Mean", *(f"p{at}" for at in range(56)), "Max"]
    assert points(led_by("name", names)) == POINTS
    assert points(led_by("rating", ["poor", "good", "average"] * 20)) == POINTS
    ratings = [[1, 5], [5, 1], [2, 4], [4, 2]] * 10 + [[3, 3]]
    assert points(pd.DataFrame(ratings, columns=["a", "b"])) == ratings


def test_a_total_that_does_not_add_up_is_refused():
    with pytest.raises(InputError, match=r"line 61: .*'Total'.*delete it"):
        read(led_by("name", [*(f"p{at}" for at in range(59)), "Total"]))


def test_all_is_accounted_for_and_reaches_the_output(capsys):
    table = led_by("No", range(1, 61)).assign(b=CLEAN.b.map("${:.2f}".format), note="ok")
    total = f"Total,{CLEAN.a.sum():.2f},${CLEAN.b.sum():.2f},\n"
    Path("in.csv").write_text(table.to_csv(index=False) + total)
    warnings.simplefilter("always")
    assert main(["partition", "in.csv", "--points", "-k", "2", "-o", "out.csv"]) == 0
    said = capsys.readouterr().err
    for part in "60 points", "'a', 'b'", "'No', 'note'", "line 62", "No (row numbers)":
        assert part in said
    output = pd.read_csv("out.csv")
    pd.testing.assert_frame_equal(output[table.columns], table)
    assert output.spectral_cluster.tolist() == [0, 1] * 30


def test_parquet_keeps_its_types():
    table = led_by("No", range(60)).assign(day=pd.Timestamp("2024-01-01"), tags=[["a"]] * 60)
    table.to_parquet("in.parquet")
    G, _ = read_input(build_parser().parse_args(["partition", "in.parquet", "--points"]), True)
    assert list(map(list, nx.get_node_attributes(G, "pos").values())) == POINTS
