"""Read Pajek's .net. NetworkX's reader needs a line for each vertex, and merges equal labels."""

import re

import numpy as np

from .looks import add_look, look_in
from .names import quoted
from .network import Network, Record, check_node_count, numbered
from .records import Records, name_by_labels
from .source import Source, at_line

WORD = re.compile(r'"([^"]*)"|(\S+)')
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
SECTIONS = ("*network", "*vertices", "*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")


def read_pajek(file: Source) -> Network:
    reader, text = _Reader(), file.text()
    for line, content in enumerate(re.split(r"\r\n?|\n", text), 1):
        words = [inside or bare for inside, bare in WORD.findall(content)]
        if words and not words[0].startswith("%"):
            if content.count('"') % 2:
                raise at_line(line, "a quotation mark is never closed")
            if words[0].startswith("*"):
                reader.start_section(words, line, room=len(text) // 2)
            else:
                reader.read(words, line)
    found = reader.found
    if reader.section in ("", "*network", "*vertices"):
        raise at_line(line, "the file ends before any *Edges, *Arcs or *Matrix section")
    reader.end_section(line)
    found.fields["edge"]["type"] = "type"
    network = found.network(file)
    network.repeats = "added"
    if reader.first_mode:
        network.sides = (np.arange(len(found.nodes)) >= reader.first_mode).astype(int)
    return name_by_labels(network)


class _Reader:
    def __init__(self) -> None:
        self.found, self.section, self.row, self.first_mode = Records(), "", 0, 0
        self.relation: Record = {}

    def start_section(self, words: list[str], line: int, room: int) -> None:
        self.end_section(line)
        self.section, self.row = words[0].lower(), 0
        if self.section not in SECTIONS or (self.section in SECTIONS[:2] and self.found.nodes):
            raise at_line(line, f"{quoted(words[0])} cannot be read here; save one network alone")
        if self.section == "*vertices":
            if not (words[1:] and all(re.fullmatch(r"[0-9]{1,30}", word) for word in words[1:3])):
                raise at_line(line, "*Vertices must be followed by their number")
            check_node_count(int(words[1]), room, line)
            self.found.nodes = {id_: {} for id_ in numbered(int(words[1]))}
            self.first_mode = int(words[2]) if words[2:] else 0
            if self.first_mode > len(self.found.nodes):
                raise at_line(line, "the first side has more vertices than the network")
        self.relation = {"relation": words[-1]} if words[1:] and words[1][:1] == ":" else {}

    def end_section(self, line: int) -> None:
        rows = self.first_mode or len(self.found.nodes)
        if self.section == "*matrix" and self.row != rows:
            raise at_line(line, f"the matrix has {self.row} rows, not {rows}")

    def read(self, words: list[str], line: int) -> None:
        if self.section in ("", "*network"):
            raise at_line(line, f"expected *Vertices, but found {quoted(words[0])}")
        if self.section == "*vertices":
            self._vertex(words, line)
        elif self.section == "*matrix":
            self._matrix_row(words, line)
        elif self.section.endswith("list"):
            for target in words[1:]:
                self._edge(words[0], target, {}, line)
        elif len(words) < 2:
            raise at_line(line, "an edge needs two vertices")
        else:
            # Without a weight, what follows the ends comes in pairs, such as "c Blue".
            weighted = words[2:] and (len(words) % 2 or NUMBER.fullmatch(words[2]))
            rest = words[3:] if weighted else words[2:]
            record = dict(zip(rest[::2], rest[1::2], strict=False))
            self._edge(
                words[0], words[1], record | ({"weight": words[2]} if weighted else {}), line
            )

    def _vertex(self, words: list[str], line: int) -> None:
        if (record := self.found.nodes.get(words[0].lstrip("0"))) is None:
            raise at_line(
                line, f"{quoted(words[0])} is not a number from 1 to {len(self.found.nodes)}"
            )
        rest = words[2:]
        if words[1:]:
            record["label"] = words[1]
        for axis in "xyz":
            if rest and NUMBER.fullmatch(rest[0]):
                record[axis] = float(rest.pop(0))
        if len(rest) % 2:
            record["shape"] = rest.pop(0)
        record.update(zip(rest[::2], rest[1::2], strict=True))
        add_look(record, look_in(record, "ic"))

    def _matrix_row(self, words: list[str], line: int) -> None:
        self.row += 1
        if len(words) != (columns := len(self.found.nodes) - self.first_mode):
            raise at_line(line, f"the row has {len(words)} entries, not {columns}")
        for column, word in enumerate(words, self.first_mode + 1):
            if not NUMBER.fullmatch(word) or float(word):
                self._edge(str(self.row), str(column), {"weight": word}, line)

    def _edge(self, source: str, target: str, record: Record, line: int) -> None:
        source, target = source.lstrip("0") or source, target.lstrip("0") or target
        # A two-mode matrix has no direction, and *Edges has none.
        is_matrix_of_sides = self.section == "*matrix" and self.first_mode
        kind = (
            "undirected" if self.section.startswith("*edges") or is_matrix_of_sides else "directed"
        )
        if "c" in record:
            add_look(record, look_in(record, "c"))
        self.found.add_edge(source, target, record | self.relation, line, kind)
