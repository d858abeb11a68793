"""What GEXF and GraphML share: a guarded parser, and typed values."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from lxml import etree

from ..errors import InputError
from .source import DEEPEST_NESTING, Source, quoted

Element = Any
GUARDS = {"resolve_entities": False, "no_network": True, "load_dtd": False}
TOO_DEEP = f"elements are nested more than {DEEPEST_NESTING} deep"
BOOLEANS = {"true": True, "false": False, "1": True, "0": False}


def _integer(text: str) -> int | float:
    try:
        return int(text)
    except ValueError:  # Gephi writes 3.0, and now and then 3.5, in integer columns
        return int(number) if (number := float(text)).is_integer() else number


PARSERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("int", "integer", "long", "short", "byte", "biginteger"), _integer),
    **dict.fromkeys(("float", "double", "bigdecimal"), float),
    "boolean": lambda text: BOOLEANS[text.strip().lower()],
}


def parse(file: Source, root_name: str) -> Element:
    """The root element. Namespaces differ between programs, so readers match local names."""
    with syntax_errors():
        check_start(file, root_name)
        options = {"remove_comments": True, "remove_pis": True, **GUARDS}
        return etree.fromstring(file.data, etree.XMLParser(encoding=file.encoding, **options))


@contextmanager
def syntax_errors() -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg).strip()
        raise malformed(max(error.lineno, 1), TOO_DEEP if "depth" in cause else cause) from None
    except LookupError as error:
        raise InputError(f"{error}; name another with encoding=") from None


def malformed(line: int, cause: str) -> InputError:
    return InputError(f"line {line}: the XML is cut off or malformed: {cause}")


def check_start(file: Source, root_name: str) -> None:
    root = refuse_entities(io.BytesIO(file.data), file.encoding)
    if (name := root.tag.rpartition("}")[2]) != root_name:
        raise InputError(
            f"line {root.sourceline}: the document is <{name}>, not <{root_name}>; "
            "name its format with format="
        )


def refuse_entities(stream: Any, encoding: str | None = None) -> Element:
    """Read as far as the root element, and stop if the document declares entities."""
    _, root = next(etree.iterparse(stream, ("start",), encoding=encoding, **GUARDS))
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise InputError(
            f"before line {root.sourceline}: the DOCTYPE declares XML entities, which are "
            "never expanded; write their text in place"
        )
    return root


def only_graph(root: Element) -> Element:
    graphs = root.findall("{*}graph")
    if len(graphs) != 1:
        line = (graphs[1] if graphs else root).sourceline
        raise InputError(f"line {line}: the file must hold one graph, but has {len(graphs)}")
    return graphs[0]


def edge_lines(graph: Element) -> Callable[[int], int]:
    return lambda at: next(islice(graph.iter("{*}edge"), at, None)).sourceline


def typed(text: str | None, kind: str, name: str, element: Element) -> Any:
    """The value that `text` spells; None for a blank that is not a string."""
    parser = PARSERS.get(kind)
    if parser is None or text is None:
        return text
    try:
        return parser(text)
    except (ValueError, KeyError):
        if text.strip() in ("", "null"):
            return None
        raise InputError(
            f"line {element.sourceline}: {quoted(name)} is declared as {kind}, "
            f"but has the value {quoted(text)}"
        ) from None


def parent_id(node: Element) -> str | None:
    """The id of the node that this one is nested in."""
    above = node.getparent().getparent()
    return above.get("id") if above is not None and above.tag == node.tag else None
