"""Refuse an edge table that has a second sensible reading, and name the option that settles it."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...runtime.arrays import Array
from ..names import plain, quoted
from ..network import Network
from ..source import Source
from .cells import Table
from .ends import ASK_FOR_ENDS, END_NAMES, usual_ends
from .grid import Grid
from .table import ASK_FOR_HEADER, counts_from_zero

# Enough rows to show what a column holds.
EVIDENCE = 20_000
# What a tenth of the nodes are, the first may well be.
USUAL_SHARE = 0.1
# Unix time, or a date as ISO has it.
MOMENT = re.compile(r"1\d{9}(\d{3})*(\.\d+)?|\d{4}-\d\d-\d\d.*")
# Words for a node's part in an edge, which say nothing of its kind.
ROLES = {word for pair in END_NAMES for word in pair} | {
    "node", "vertex", "name", "head", "tail", "start", "end", "first", "second", "left", "right",
    "other", "parent", "child", "friend", "follower", "neighbor", "neighbour", "partner",
    "contact", "winner", "loser", "manager", "citing", "cited",
}  # fmt: skip


def check_ends(table: Table) -> None:
    """Without a header, a time or a row number may come before the ends."""
    columns = list(table.columns.values())
    if len(columns) > 2:
        one, two, three = (set(cells[:EVIDENCE].unique().to_pylist()) for cells in columns[:3])
        is_hub = len(one) == 1 and min(one).isdigit()
        shared = len(two & three)
        alike = shared > 4 and 3 * shared > len(two | three) if len(columns) < 5 else shared > 0
        timed = [all(map(MOMENT.fullmatch, cells)) for cells in (one, two)]
        if (
            (alike or (shared and timed == [True, False]))
            and 3 * len(one & two) < len(one)
            and not is_hub
        ):
            cause = "the second and third columns share ids, so they may be the ends"
            raise InputError(cause, f"{ASK_FOR_ENDS}, as numbers", place=table.place(0))


def check_nodes(network: Network, table: Table, grid: Grid, file: Source) -> None:
    """Some nodes may be what is left of a header, a comment or a ditto mark."""
    if not table.has_header and file.header is None:
        _check_first_row(network, grid)
    if file.comments is None and grid.has_marks:
        _check_comments(network, table)
    if '"' in network.nodes:
        file.warn("a node is called '\"'", "if that is a ditto mark, write out what it stands for")


def _check_first_row(network: Network, grid: Grid) -> None:
    """pandas heads an array's columns 0, 1. As an edge, that would be an odd one."""
    u, v = network.sources[1:], network.targets[1:]
    if grid.separator in (" ", "\t") or not counts_from_zero(grid.sample[0]) or len(u) < 3:
        return
    # In the order of first mention, the nodes "0" and "1" have the places 0 and 1.
    pairs = u[:EVIDENCE].astype(np.int64) << 32 | v[:EVIDENCE]
    is_only_repeat = 1 in pairs and len(np.unique(pairs)) == len(pairs)
    if is_only_repeat or (u.all() and v.all() and not _is_usual_leaf(u, v)):
        cause = "this row may be pandas' header or an edge"
        raise InputError(cause, ASK_FOR_HEADER, place=grid.place(0))


def _is_usual_leaf(u: Array, v: Array) -> bool:
    """A leaf on node 1 is no surprise at the end of a chain, or where many nodes are leaves."""
    mentions = np.bincount(np.r_[u, v], minlength=2)
    return mentions[1] in (1, 2) or bool(mentions[1] and (mentions == 1).mean() > USUAL_SHARE)


def _check_comments(network: Network, table: Table) -> None:
    """An id such as #ann, found only at the start of a row, may put Ann's edge aside."""
    marked = pc.match_substring_regex(pa.array(network.nodes), "^[#%]").to_numpy(False)
    if marked.any() and not marked[network.targets].any():
        rows, nodes = np.flatnonzero(marked[network.sources]), set(network.nodes)
        for at in rows[:EVIDENCE] if 2 * len(rows) <= len(table) else ():
            if (id_ := network.nodes[network.sources[at]])[1:] in nodes or id_[1:2] == " ":
                advice = "say which with {comments=False} or {comments=True}"
                cause = f"{quoted(id_)} may be a node or the start of a comment"
                raise InputError(cause, advice, place=table.place(at))


def are_two_kinds(network: Network, names: tuple[str, str]) -> bool:
    """Whether columns such as userId and movieId hold different kinds of thing."""
    left, right = (
        {plain(word)[:4] for word in words if len(word) > 2 and word.casefold() not in ROLES}
        for words in (re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*", name) for name in names)
    )
    if usual_ends(list(names)) or not (left and right) or left & right:
        return False
    is_source = np.zeros(len(network.nodes), bool)
    is_source[network.sources] = True
    of_both = network.targets[is_source[network.targets]]
    if len(of_both) and all(network.nodes[node].isdigit() for node in of_both[:EVIDENCE]):
        raise InputError(
            f"{quoted(network.nodes[of_both[0]])} is in both {names[0]!r} and {names[1]!r}",
            "say {bipartite=True} if those are two things, or {bipartite=False} if they are one",
        )
    return not len(of_both)
