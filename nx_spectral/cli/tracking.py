"""`nx-spectral track`, and `partition` with several files."""

import re
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
lazy import pandas as pd

import nx_spectral as nxs

from ..api.tracking import Tracking
from ..graph.prepared import PreparedGraph
from ..io.columns import as_text
from ..io.files import COMPRESSORS
from ..io.names import unused
from . import outputs
from .findings import draw
from .inputs import read_input, weight_of
from .parser import default_options, refuse_all_but

NO_MARKS = "", ""


def run(options: Namespace) -> tuple[str, str]:
    """Returns what was read, and what was found."""
    refuse_all_but(options, default_options("track").keys(), "several files")
    files = [options.file, *options.more_files]
    steps = _options_by_step(options, files)
    for step in steps.values():
        outputs.check_outputs(step, also_read=files)
    weight = "weight" if all(map(weight_of, steps.values())) else None
    graphs, accounts = _read(steps, outputs.writes_graph(options) or weight is None)
    chosen = {name: getattr(options, name) for name in ("objective", "effort", "resolution")}
    found = nxs.track(graphs, options.k, weight=weight, seed=options.seed, **chosen)
    for step, G, labels in zip(steps.values(), graphs.values(), found.labels, strict=True):
        if step.plot:
            outputs.save_plot(step.plot, partial(draw, G, weight, labels, step))
        if outputs.writes_graph(step):
            outputs.write_graph(step, G, weight)
    if options.output and not outputs.writes_graph(options):
        outputs.write_table(options.output, _long_table(found, graphs))
    account = "; ".join(f"{name}: {text}" for name, text in accounts.items())
    return account, as_text(_facts(found, accounts)) if options.json else str(found)


def _options_by_step(options: Namespace, files: list[str]) -> dict[str, Namespace]:
    """Each file's own options, in which a graph or a picture to write has a name of its own."""
    tags = [_stem_and_ending(file)[0].removeprefix("example:") for file in files]
    if len(set(map(str.casefold, tags))) < len(tags):
        tags = [str(number) for number in range(1, len(files) + 1)]
    steps: dict[str, Namespace] = {}
    for file, tag in zip(files, tags, strict=True):
        own = {
            "command": "track",
            "file": file,
            "plot": options.plot and _tagged(options.plot, tag),
        }
        if outputs.writes_graph(options):
            own["output"] = _tagged(options.output, tag)
        steps[unused(file, steps)] = Namespace(**vars(options) | own)
    return steps


def _stem_and_ending(path: str) -> tuple[str, str]:
    name = Path(Path(path).name)
    stem = Path(name.stem).stem if name.suffix.lower() in COMPRESSORS else name.stem
    return stem, name.name.removeprefix(stem)


def _tagged(path: str, tag: str) -> str:
    stem, ending = _stem_and_ending(path)
    return str(Path(path).parent / f"{stem}-{tag}{ending}")


def _read(steps: dict[str, Namespace], needs_graph: bool) -> tuple[dict[str, Any], dict[str, str]]:
    """Each step's graph, with nodes that match across files; and what was read."""
    graphs, accounts = {}, {}
    for name, step in steps.items():
        graphs[name], accounts[name] = read_input(step, needs_graph)
    # The reader marks the sides of a two-mode network only where a file has an id on both.
    marks = next(filter(any, map(_side_marks, graphs.values())), NO_MARKS)
    return {name: _with_common_ids(G, marks) for name, G in graphs.items()}, accounts


def _sides(G: Any) -> dict[Any, int]:
    """Each node's side, or nothing unless the graph is a two-mode network."""
    sides = dict(G.nodes(data="bipartite")) if isinstance(G, nx.Graph) else {}
    is_two_mode = all(side in (0, 1) for side in sides.values())
    return {node: int(side) for node, side in sides.items()} if is_two_mode else {}


def _side_marks(G: Any) -> Sequence[str]:
    """What the ids of each side start with: their column's name and a colon, or else L and R."""
    sides = _sides(G)
    for pattern in "^[^:]*:", "^[LR]":
        starts = {(side, "".join(re.findall(pattern, str(node)))) for node, side in sides.items()}
        marks = dict(starts)
        if len(starts) == len(set(marks.values()) - {""}) == 2:
            return marks[0], marks[1]
    return NO_MARKS


def _with_common_ids(G: nx.Graph | PreparedGraph, marks: Sequence[str]) -> nx.Graph | PreparedGraph:
    """Files have text for ids, but examples and points may have numbers."""
    if isinstance(G, PreparedGraph):
        return G
    ids = {node: str(node) for node in G}
    if not any(_side_marks(G)):
        ids |= {node: marks[side] + ids[node] for node, side in _sides(G).items()}
    return G if list(ids) == list(ids.values()) else nx.relabel_nodes(G, ids)


def _facts(found: Tracking, accounts: dict[str, str]) -> dict[str, Any]:
    steps = zip(found.steps, found.partitions, found.labels, strict=True)
    return {
        "steps": [
            {"file": name, "read": accounts[str(name)]}
            | groups.scores.totals
            | {"sizes": {id_: n for id_, n in found.sizes[name].items() if n}, "labels": labels}
            for name, groups, labels in steps
        ],
        "events": found.events.to_dict("records"),
    }


def _long_table(found: Tracking, graphs: dict[str, Any]) -> Any:
    """A row for each node of each file."""
    tables = []
    for G, groups, labels in zip(graphs.values(), found.partitions, found.labels, strict=True):
        rows = outputs.with_attributes(G, groups.to_pandas()).astype(object)
        rows = rows.drop(columns="spectral_cluster", errors="ignore")
        rows.insert(0, "spectral_cluster", pd.array(list(labels.values()), "Int64"))
        tables.append(rows)
    table = pd.concat(tables, keys=found.steps, names=["file", "node"])
    return table.rename(columns={name: unused(name, table.columns) for name in table.index.names})
