"""`nx-spectral partition`, and the further questions that its options ask of the groups."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import nx_spectral as nxs

from ..api.printout import Printout, counted
from ..api.result import Partition
from ..graph.prepared import PreparedGraph
from .findings import Findings, draw, score_facts
from .inputs import read_groups

SETTINGS = "method", "objective", "refine", "imbalance", "effort", "rounding", "resolution", "seed"
# Each group's strongest traits are printed. JSON has them all.
PRINTED_TRAITS = 3
PRINTED_SIZES = 8


class Answer(NamedTuple):
    text: str
    facts: Any


def partition(G: Any, graph: PreparedGraph, options: Namespace) -> Findings:
    chosen = {name: getattr(options, name) for name in SETTINGS}
    for name in "known", "start":
        if (given := getattr(options, name)) is not None:
            chosen[name] = read_groups(options, given, graph.nodes)
    found = nxs.partition(G, options.k, weight=graph.weight, store_as=None, **chosen)
    # Before storing, so that an earlier partition can be compared.
    answers = {
        key: answer(found, options)
        for option, (key, answer) in QUESTIONS.items()
        if getattr(options, option) is not None
    }
    found.store(G)
    return Findings(
        lambda: "\n\n".join([str(found), *(answer.text for answer in answers.values())]),
        lambda: _facts(found) | {key: answer.facts for key, answer in answers.items()},
        found.to_pandas,
        partial(draw, G, graph.weight, found, options),
        lambda path, read: nxs.write_report(found, path, read=read, seed=options.seed),
    )


def _facts(found: Partition) -> dict[str, Any]:
    def merit(one: Partition) -> dict[str, Any]:
        return {"merit": one.merit and one.merit._asdict()}

    facts = score_facts(found.scores) | merit(found)
    for group, row in zip(facts["groups"], found.summary().to_dict("records"), strict=True):
        group.update(row)
    return facts | {
        "alternatives": [other.scores.totals | merit(other) for other in found.alternatives],
        "method": found.method,
        "labels": found.labels,
        "confidence": found.confidence,
    }


def _comparison(found: Partition, options: Namespace) -> Answer:
    comparison = found.compare(options.compare)
    return Answer(str(comparison), {"ami": comparison.ami, "ari": comparison.ari})


def _bridges(found: Partition, options: Namespace) -> Answer:
    table = found.bridges(options.bridges)
    return Answer(table.to_string(), table.reset_index().to_dict("records"))


def _traits(found: Partition, options: Namespace) -> Answer:
    table = found.describe(*options.describe)
    if table.empty:
        return Answer("No node attribute sets a group apart", [])
    names = ["group", "count", "in_group", "overall", "evidence"]
    shown = table.groupby("group").head(PRINTED_TRAITS)
    traits = [f"{row.attribute}: {row.value}" for row in shown.itertuples()]
    columns = shown[names].to_dict("list") | {"trait": traits}
    printout = Printout("What sets each group apart", columns, more="traits of smaller groups")
    return Answer(printout.as_text(), table.to_dict("records"))


def _significance(found: Partition, options: Namespace) -> Answer:
    test = found.significance(options.significance, seed=options.seed)
    return Answer(str(test), vars(test))


def _stability(found: Partition, options: Namespace) -> Answer:
    matches = found.stability(options.stability, seed=options.seed).tolist()
    title = f"Stability over {counted(options.stability, 'run')} with some edges dropped"
    columns = {"group": range(found.k), "stability": matches}
    return Answer(Printout(title, columns).as_text(), matches)


def _levels(found: Partition, options: Namespace) -> Answer:
    def sizes(level: Partition) -> str:
        largest = ", ".join(map(str, level.scores.sizes[:PRINTED_SIZES]))
        return largest + ", ..." * (level.k > PRINTED_SIZES) + " (above)" * (level is found)

    columns = {
        "k": [level.k for level in found.levels],
        "modularity": [level.scores.modularity for level in found.levels],
        "sizes": list(map(sizes, found.levels)),
    }
    return Answer(
        Printout("Levels, from coarse to fine", columns, more="finer levels").as_text(),
        [level.scores.totals | {"labels": level.labels} for level in found.levels],
    )


# For each option, its key in JSON and what answers it.
QUESTIONS: dict[str, tuple[str, Callable[[Partition, Namespace], Answer]]] = {
    "compare": ("comparison", _comparison),
    "describe": ("traits", _traits),
    "levels": ("levels", _levels),
    "significance": ("significance", _significance),
    "stability": ("stability", _stability),
    "bridges": ("bridges", _bridges),
}
