"""Read the lists of `nx.write_edgelist`, in which a Python dict follows each edge."""

import ast
import re

from ..errors import InputError
from .network import Network
from .records import Records
from .source import Source, quoted

FIRST_LINE = re.compile(rb"(?:#.*\n)*+\S+ \S+ \{(?:\}|'.*\})\s")


def is_dict_list(file: Source) -> bool:
    return FIRST_LINE.match(file.data) is not None


def read_dict_list(file: Source) -> Network:
    found, lines = Records(), []
    for line, text in enumerate(file.text().split("\n"), 1):
        if text.strip() and not text.startswith("# "):
            try:
                source, target, data = text.split(maxsplit=2)
                record = {str(key): value for key, value in ast.literal_eval(data).items()}
            except (
                ValueError,
                SyntaxError,
                TypeError,
                AttributeError,
                RecursionError,
                MemoryError,
            ):
                raise InputError(f"line {line}: {quoted(text)} is not two ids and a dict") from None
            found.nodes.setdefault(source, {})
            found.nodes.setdefault(target, {})
            found.add_edge(source, target, record)
            lines.append(line)
    network = found.network(file, lines.__getitem__, directed=False)
    network.keeps_parallel_edges = network.lists_all_nodes = False
    return network
