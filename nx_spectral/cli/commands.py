"""Run a command on one graph: read it, and print and save what the command finds."""

from argparse import Namespace

import nx_spectral as nxs

from ..io.columns import as_text
from ..io.source import blaming
from . import outputs
from .inputs import named_groups, names_file, read_input, weight_of
from .partitioning import partition
from .scoring import score
from .vectors import embed, spectrum

COMMANDS = {"partition": partition, "score": score, "embed": embed, "spectrum": spectrum}


def run(options: Namespace) -> tuple[str, str]:
    """Returns what was read, and what was found."""
    outputs.check_outputs(options, can_report=options.command == "partition")
    G, account = read_input(options, outputs.writes_graph(options) or _reads_attributes(options))
    weight = weight_of(options)
    with blaming(options.file):
        graph = nxs.prepare(G, weight=weight)
    found = COMMANDS[options.command](G, graph, options)
    printed = as_text(found.facts() | {"read": account}) if options.json else found.text()
    if options.plot and options.command == "spectrum":
        outputs.save_plot(options.plot, found.paint, (7, 4.5))
    elif options.plot:
        outputs.save_plot(options.plot, found.paint)
    if found.write_report and outputs.format_of(options.output or "") == outputs.REPORT_FORMAT:
        found.write_report(options.output, read=account)
    elif options.output:
        outputs.write_output(options, G, found.table, weight)
    return account, printed


def _reads_attributes(options: Namespace) -> bool:
    if options.command != "partition":
        return bool(options.command == "score")
    if options.compare or options.describe is not None:
        return True
    return not all(map(names_file, named_groups(options)))
