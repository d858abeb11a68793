"""How values are spelled on the page. The template escapes them afterwards."""

import re

from ...api.printout import LONGEST_NAME, rounded
from ...viz import style

# Control characters, lone surrogates and noncharacters have no place in HTML, and overrides of
# direction would reverse the text around a name. Joiners stay, since Persian and emoji need them.
UNSHOWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def legible(value: object, longest: int = LONGEST_NAME) -> str:
    """A user's value as text of bounded length, with escapes for what cannot be shown."""
    text = UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], str(value)[: longest + 1])
    return text if len(text) <= longest else text[: longest - 1] + "…"


def number(value: float) -> str:
    text = rounded(value)
    return f"{int(text):,}" if text.lstrip("-").isdigit() else text


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def percent(share: float) -> str:
    """Rounding never turns a few into none, or most into all."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def colour(group: int) -> str:
    """The colour that `draw` gives a group. The number -1 is no group."""
    return "#" + bytes(style.NO_GROUP if group < 0 else style.group_colour(group)).hex()
