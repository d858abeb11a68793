"""What the readers of GEXF and GraphML share: a guarded parser, and typed values."""

import re
from collections.abc import Callable
from typing import Any
from xml.parsers import expat

from ..errors import InputError
from .names import quoted
from .network import Record
from .source import DEEPEST_NESTING, Source, at_line

DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*encoding=.([\w.-]+)")
BOOLEANS = {"true": True, "false": False, "1": True, "0": False}
# An item of a list is in either kind of quotes, or bare.
LIST_ITEM = re.compile(r"""(["'])((?:\\.|(?!\1)[^\\])*+)\1|([^,\s][^,]*)""", re.DOTALL)
ESCAPED = re.compile(r"""\\(["'\\])""")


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


class Reader:
    """Calls `handlers` by each element's local name, since programs differ on namespaces.

    Each open element has an item in `within`, which is its parent's until a handler replaces it.
    """

    def __init__(self, handlers: dict[str, Any], outermost: Any) -> None:
        self.handlers, self.within = handlers, [outermost]
        self.on_text: Callable[[str], object] | None = None
        self.texts: list[str] = []

    def read(self, file: Source, root: str) -> None:
        def check_root(tag: str, _: Record) -> None:
            if (name := tag.rpartition(":")[2]) != root:
                advice = "name its format with {format=}"
                raise at_line(self.line, f"the document is <{name}>, not <{root}>", advice)
            parser.StartElementHandler = self._start
            self.within.append(self.within[-1])

        parser = self.parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = check_root, self._end
        parser.EntityDeclHandler = self._refuse_entities
        # Expat itself knows no encoding with several bytes to a letter but Unicode's.
        declared = DECLARED_ENCODING.match(file.data)
        encoding = file.encoding or (declared and declared[1].decode())
        try:
            parser.Parse(file.text(encoding) if encoding else file.data, True)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            cause = str(error).partition(": line")[0]
            raise at_line(self.line, f"the XML is cut off or malformed: {cause}") from None
        finally:  # these refer back to the reader, and would keep all its records in memory
            del self.parser, self.handlers

    @property
    def line(self) -> int:
        return self.parser.CurrentLineNumber

    def take_text(self, on_text: Callable[[str], object]) -> None:
        """Hand over this element's text, up to its end or its first child."""
        self.on_text, self.texts = on_text, []
        self.parser.CharacterDataHandler = self.texts.append

    def _hand_over(self, on_text: Callable[[str], object], text: str) -> None:
        self.on_text = self.parser.CharacterDataHandler = None
        on_text(text)

    def _start(self, tag: str, data: Record) -> None:
        if len(within := self.within) > DEEPEST_NESTING:
            raise at_line(self.line, f"elements are nested more than {DEEPEST_NESTING} deep")
        if self.on_text:
            self._hand_over(self.on_text, "".join(self.texts).strip())
        within.append(within[-1])
        if handler := self.handlers.get(tag.rpartition(":")[2] if ":" in tag else tag):
            handler(data)

    def _end(self, tag: str) -> None:
        if self.on_text:
            self._hand_over(self.on_text, "".join(self.texts))
        self.within.pop()

    def _refuse_entities(self, *_: Any) -> None:
        cause = "the DOCTYPE declares XML entities, which are never expanded"
        raise at_line(self.line, cause, "write their text in place")

    def typed(self, text: str | None, kind: str, name: str) -> Any:
        """The value that `text` spells; None for a blank that is not a string."""
        if text is None or not (parse := PARSERS.get(kind)):
            return self._list(text, kind[4:], name) if text and kind.startswith("list") else text
        try:
            return parse(text)
        except ValueError, KeyError, OverflowError:
            if text.strip() in ("", "null"):
                return None
            cause = f"{quoted(name)} is declared as {kind}, but has the value {quoted(text)}"
            raise at_line(self.line, cause) from None

    def _list(self, text: str, kind: str, name: str) -> list[Any]:
        """GEXF 1.3 has ``[a, "b"]``. Before it, a bar, a semicolon or a comma parted the items."""
        kind = kind.replace("list", "")
        if (text := text.strip()).startswith("[") and text.endswith("]"):
            items = [
                ESCAPED.sub(r"\1", inside) if quote else None if bare == "null" else bare.strip()
                for quote, inside, bare in LIST_ITEM.findall(text[1:-1])
            ]
        else:
            mark = next((mark for mark in "|;" if mark in text), ",")
            items = [] if text == "<empty>" else [item.strip() for item in text.split(mark)]
        return [self.typed(item, kind, name) for item in items]
