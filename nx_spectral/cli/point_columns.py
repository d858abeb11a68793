"""Which columns of a table of points are its coordinates, if `--columns` does not say."""

import re
import shlex
from collections.abc import Collection

from ..errors import InputError, InputWarning
from ..io.names import some
from ..io.tables.counters import Counting, counting
from ..io.tables.formatted import Reading

# Numbers under these headings name a point or its class, or are results of ours.
NOT_COORDINATES = re.compile(
    r"(?i:id|name|node|label|class|cluster|group|target|index|.*[ ._-]id|spectral_.*)|.*[a-z]I[dD]"
)
# Along these, points may well lie at even steps.
AXES = re.compile(r"(?i)[xyzt]\d?|time|year|age|lat(itude)?|lon(gitude)?")


def measures(readings: dict[str, Reading]) -> list[str]:
    """The columns of numbers, but for those that their headings rule out."""
    numeric = (name for name, reading in readings.items() if reading.is_numeric)
    return [name for name in numeric if not NOT_COORDINATES.fullmatch(name)]


def coordinate_columns(readings: dict[str, Reading], id_column: str | None) -> list[str]:
    names = [name for name in measures(readings) if name != id_column]
    if not names:
        raise InputError("no column of numbers", "name the coordinates with {columns=}")
    found: dict[Counting, list[str]] = {verdict: [] for verdict in Counting}
    for name in names:
        verdict = counting(name, readings[name].values, leads=not found[Counting.NO])
        is_meant = len(names) == 1 or _is_axis(name, names)
        found[Counting.NO if is_meant else verdict].append(name)
    columns = [name for name in names if name not in found[Counting.YES]]
    doubtful = found[Counting.PERHAPS] if columns else names
    if doubtful and (others := [name for name in columns if name not in doubtful] or names[1:]):
        raise InputError(
            f"the whole numbers in {some(doubtful)} may be row numbers or coordinates",
            f"leave them out with {_option(others, readings)}, "
            f"or keep them with {_option(columns or names, readings)}",
        )
    if unlikely := found[Counting.UNLIKELY]:
        cause = f"taken as coordinates, though they never tie, like row numbers: {some(unlikely)}"
        InputWarning(f"{cause} (see --columns)").issue()
    if left_out := [
        f"{name} (row numbers)" if name in names else name
        for name, reading in readings.items()
        if reading.is_numeric and name not in (*columns, id_column)
    ]:
        InputWarning(f"not taken as coordinates: {', '.join(left_out)} (see --columns)").issue()
    return columns


def _is_axis(name: str, names: list[str]) -> bool:
    """R calls row numbers "X" when it reads them back."""
    return bool(AXES.fullmatch(name)) and (name != "X" or "Y" in names)


def _option(columns: list[str], names: Collection[str]) -> str:
    """As it must be typed. A heading with a comma goes by its number."""
    number = {name: str(at) for at, name in enumerate(names, 1)}
    listed = shlex.quote(",".join(number[name] if "," in name else name for name in columns))
    return "--columns " + listed.replace("{", "{{").replace("}", "}}")
