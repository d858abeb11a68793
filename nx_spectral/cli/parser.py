"""The command's options."""

import argparse
from collections.abc import Collection
from typing import Any, NoReturn

from .. import __version__
lazy from ..errors import InputError

EXAMPLES = {
    "example:karate": "karate_club_graph",
    "example:lesmis": "les_miserables_graph",
    "example:florence": "florentine_families_graph",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="nx-spectral", description="Find the groups in a network.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> Any:
        added = commands.add_parser(name, help=purpose, description=purpose)
        _add_common_options(added)
        return added.add_argument

    add = command("partition", "cut a graph into groups, and print them")
    _add_search_options(add)
    add("--method", default="kway", help="kway or recursive")
    add(
        "--imbalance",
        type=float,
        metavar="E",
        help="no group gets over (1 + E) times the mean size",
    )
    add("--rounding", help="kmeans or qr; by default both compete")
    add("--no-refine", dest="refine", action="store_false", help="stop at the spectral cut")
    add(
        "--scheduler",
        metavar="ADDRESS",
        help="cut a Parquet edge table on this Dask cluster, or 'local'",
    )
    add("--compare", metavar="ATTRIBUTE", help="set the groups against a node attribute")
    add("--bridges", type=int, metavar="N", help="list the N nodes that most tie groups together")
    add(
        "--known",
        metavar="GROUPS",
        help="labels to hold: an attribute, or a table of ids and groups",
    )
    add("--start", metavar="GROUPS", help="groups to continue from: the same, or an earlier output")
    add(
        "--describe",
        nargs="*",
        metavar="ATTRIBUTE",
        help="say what sets each group apart; by default in all node attributes",
    )
    add(
        "--significance",
        nargs="?",
        type=int,
        const=19,
        metavar="RUNS",
        help="set the groups against random graphs; by default %(const)s",
    )
    add(
        "--stability",
        nargs="?",
        type=int,
        const=20,
        metavar="RUNS",
        help="find the groups again with some edges dropped; by default %(const)s times",
    )
    add("--levels", action="store_true", default=None, help="list coarser and finer groups")

    _add_search_options(command("track", "follow groups through several graphs"))

    add = command("score", "score groups that you already have")
    add(
        "--groups",
        default="spectral_cluster",
        help="a node attribute, or a table of node ids and their groups",
    )

    add = command("embed", "give each node coordinates from the Laplacian eigenmap")
    add("--dim", type=int, default=2)

    add = command("spectrum", "print the smallest eigenvalues of the Laplacian")
    add("-k", type=int, help="how many; by default 10")
    add(
        "--unnormalized",
        dest="normalized",
        action="store_false",
        help="use the Laplacian D - W itself",
    )
    add("--tol", type=float, help="the largest residual")
    return parser


def default_options(command: str) -> dict[str, Any]:
    return vars(build_parser().parse_args([command, "file"]))


def refuse_all_but(options: argparse.Namespace, supported: Collection[str], mode: str) -> None:
    """Raise if any other option was given, since `mode` would ignore it."""
    for name, default in sorted(default_options(options.command).items()):
        if name not in (*supported, "file") and getattr(options, name) != default:
            raise InputError(f"the option for {name.replace('_', ' ')} cannot be used with {mode}")


def _add_search_options(add: Any) -> None:
    add(
        "more_files",
        nargs="*",
        default=[],
        metavar="later",
        help="later graphs, through which to track the groups",
    )
    add(
        "-k",
        type=_counts,
        help="the number of groups, or several as 4,6,8; by default it is chosen",
    )
    add(
        "--resolution", type=float, metavar="R", help="in place of -k: above 1 the groups are finer"
    )
    add(
        "--objective",
        default="community",
        help="community, normalized_cut, ratio_cut, conductance, modularity or cut",
    )
    add("--effort", default="normal", help="low, normal, high or highest")


def _add_common_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help=f"a graph file, or one of {', '.join(EXAMPLES)}")
    parser.add_argument("--seed", type=int, default=0)

    add = parser.add_argument_group("input").add_argument
    add("--nodes", metavar="TABLE", help="node attributes to join by id")
    add(
        "--node-id",
        metavar="COLUMN",
        help="the column of ids in that table, or in a table of points",
    )
    add("--node-sheet", help="the sheet that holds the table of nodes or groups")
    add("--node-encoding", help="that table's encoding, if it is not the file's")
    add("--format", help="the file's format, where its name does not tell")
    add("--source", metavar="COLUMN")
    add("--target", metavar="COLUMN")
    add("--weight", metavar="COLUMN")
    add("--unweighted", action="store_true", help="count every edge as 1")
    either = argparse.BooleanOptionalAction
    add("--header", action=either, help="whether a table's first row names its columns")
    add("--comments", action=either, help="whether each line that starts with # or %% is one")
    add("--directed", action=either)
    add("--bipartite", action=either, help="whether the two ends are different kinds of thing")
    add("--max-bytes", type=float, metavar="N", help="the most that a file may unpack to")
    add("--separator", metavar="CHARACTER")
    add("--decimal", metavar="CHARACTER")
    add("--encoding")
    add("--sheet", help="the sheet of a workbook")
    add("--points", action="store_true", help="the file is a table of coordinates")
    add(
        "--columns",
        type=lambda text: text.split(","),
        metavar="X,Y",
        help="with --points: the coordinates",
    )
    add("--neighbors", type=int, metavar="N", help="with --points: the edges from each point")
    add("--metric", default="euclidean", help="with --points: the distance")
    add("--kernel", help="with --points: how distances become weights")

    add = parser.add_argument_group("output").add_argument
    add(
        "-o",
        "--output",
        metavar="OUT",
        help="a .gexf, .graphml, .csv or .parquet file; for partition also an .html report",
    )
    add("--plot", metavar="PICTURE", help="a .png, .svg or .pdf file")
    add("--json", action="store_true", help="print JSON")
    add(
        "--no-layout",
        dest="layout",
        action="store_false",
        help="compute no positions for GEXF or GraphML",
    )
    add("--separate-groups", action="store_true", help="pull the groups apart in the layout")
    add("--restyle", action="store_true", help="replace the colours and sizes that the input had")
    add("--overwrite-input", action="store_true", help="allow an output to replace an input")


def _counts(text: str) -> int | list[int]:
    try:
        return list(map(int, text.split(","))) if "," in text else int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a whole number, or several with commas"
        ) from None
