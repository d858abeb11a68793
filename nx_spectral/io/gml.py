"""Read GML. NetworkX's reader refuses repeated edges, repeated labels and text beyond ASCII."""

import html
import re
from typing import Any

from ..errors import InputError
from .looks import add_look, look_in, show_name
from .names import quoted
from .network import Network, Record
from .records import Records, name_by_labels
from .source import DEEPEST_NESTING, Source, at_line

# A comment, a closing bracket, or a key with its value. Anything else is a fault.
TOKEN = re.compile(r'#.*|(\])|([A-Za-z_][\w.-]*+)\s*+(\[|"[^"]*+"|[^\s\[\]"]++)|(\S+)')
# Only whole references: in a URL, "&copy=1" is not a copyright sign.
REFERENCE = re.compile(r"&(?:#x?[0-9a-fA-F]{1,7}|\w+);")


class _Block(list[tuple[str, Any]]):
    """The keys and values between two brackets."""

    line = 1

    def record(self) -> Record:
        """As a dict, in which a repeated key has a list."""
        values: dict[str, list[Any]] = {}
        for key, value in self:
            values.setdefault(key, []).append(value.record() if type(value) is _Block else value)
        return {key: found[0] if len(found) == 1 else found for key, found in values.items()}


def read_gml(file: Source) -> Network:
    graphs = [value for key, value in _parse(file.text()) if key == "graph"]
    if len(graphs) != 1 or not isinstance(graphs[0], _Block):
        raise InputError(f"the file must hold one 'graph [...]', but has {len(graphs)}")
    found, elements, rest = Records(), _Block(), _Block()
    for key, value in graphs[0]:
        (elements if key in ("node", "edge") and type(value) is _Block else rest).append(
            (key, value)
        )
    data = rest.record()
    data.pop("multigraph", None)
    kind = "directed" if data.pop("directed", 0) == 1 else "undirected"
    for key, block in elements:
        record = block.record()
        if isinstance(graphics := record.get("graphics"), dict):
            add_look(record, look_in(graphics, "fill"))
        if key == "node":
            found.add_node(_take_id(record, "id"), record, block.line)
        else:
            ends = _take_id(record, "source"), _take_id(record, "target")
            found.add_edge(*ends, record, block.line, kind)
    network = name_by_labels(found.network(file, kind, data))
    for record in found.nodes.values():
        show_name(record)
    return network


def _take_id(record: Record, key: str) -> str | None:
    return str(record.pop(key)) if key in record else None


def _parse(text: str) -> _Block:
    open_blocks, line, counted = [_Block()], 1, 0
    for token in TOKEN.finditer(text):
        closing, key, value, stray = token.groups()
        line += text.count("\n", counted, counted := token.start())
        if stray or (closing and len(open_blocks) == 1):
            raise at_line(line, f"expected a key and a value at {quoted(token[0])}")
        if closing:
            open_blocks.pop()
        elif value == "[":
            if len(open_blocks) > DEEPEST_NESTING:
                raise at_line(line, f"lists are nested more than {DEEPEST_NESTING} deep")
            block = _Block()
            block.line = line
            open_blocks[-1].append((key, block))
            open_blocks.append(block)
        elif key:
            open_blocks[-1].append((key, _value(value, key)))
    if len(open_blocks) > 1:
        raise at_line(open_blocks[-1].line, "'[' is never closed; the file is cut off")
    return open_blocks[0]


def _value(text: str, key: str) -> Any:
    if text[0] == '"':
        return REFERENCE.sub(lambda match: html.unescape(match[0]), text[1:-1])
    for kind in (int, float) if key != "label" else ():
        try:
            return kind(text)
        except ValueError:
            continue
    return text
