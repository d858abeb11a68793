"""Read the lists of `nx.write_edgelist`, in which a Python dict follows each edge."""

import ast

from .names import quoted
from .network import Network
from .records import Records
from .source import Source, at_line

NOT_A_DICT = (ValueError, SyntaxError, TypeError, AttributeError, RecursionError, MemoryError)


def read_dict_list(file: Source) -> Network:
    found = Records()
    for line, text in enumerate(file.text().split("\n"), 1):
        if text.strip() and not text.startswith("# "):
            try:
                source, target, data = text.split(maxsplit=2)
                record = {str(key): value for key, value in ast.literal_eval(data).items()}
            except NOT_A_DICT:
                raise at_line(line, f"{quoted(text)} is not two ids and a dict") from None
            found.nodes.setdefault(source, {})
            found.nodes.setdefault(target, {})
            found.add_edge(source, target, record, line, "undirected")
    network = found.network(file)
    network.repeats, network.lists_all_nodes = "added", False
    return network
