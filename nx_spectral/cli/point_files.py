"""`--points`: a table of coordinates as a similarity graph."""

import re
import warnings
from argparse import Namespace

import networkx as nx
import pandas as pd

from ..errors import InputError
from ..io.names import some
from ..io.tables.table import UNNAMED
from ..points.graph import graph_from_points

ID_NAMES = "id", "name", "node", "index"
# Numbers under these headings name a point or its class, or are results of ours.
NOT_COORDINATES = re.compile(
    r"(?i:id|name|node|label|class|cluster|group|target|index|.*[ ._-]id|spectral_.*)|.*[a-z]I[dD]"
)


def graph_of(table: pd.DataFrame, options: Namespace) -> tuple[nx.Graph, str]:
    """Numeric columns are coordinates, and all columns become attributes."""
    for name in (*(options.columns or ()), *filter(None, [options.node_id])):
        if name not in table.columns:
            raise InputError(f"no column {name!r}; there are {list(table.columns)}")
    # pandas and R save the rows' names without a heading. Without a header, there is also a "2".
    names_rows = len(table.columns) > 1 and not {"2", "index"} & set(table)
    if names_rows and not options.columns and options.node_id != UNNAMED:
        table = table.rename(columns={UNNAMED: "index"})
    ids = [name for usual in ID_NAMES for name in table if name.lower() == usual]
    if id_column := options.node_id or next((name for name in ids if table[name].is_unique), None):
        if len(repeated := table[id_column][table[id_column].duplicated()].tolist()):
            raise InputError(f"the id {repeated[0]!r} names two rows")
        table = table.set_index(id_column)
    numbers = table.apply(_as_numbers)
    columns = options.columns or _coordinate_columns(table, numbers)
    coordinates = numbers[columns].astype(object).where(numbers[columns].notna(), table[columns])
    G = graph_from_points(
        coordinates, n_neighbors=options.neighbors, metric=options.metric, kernel=options.kernel,
        seed=options.seed,
    )  # fmt: skip
    nx.set_node_attributes(G, table.to_dict("index"))
    return G, (
        f"{len(G):,} points, with coordinates from columns {some(columns, 10)}, "
        f"joined by {G.number_of_edges():,} undirected edges"
    )


def _as_numbers(column: pd.Series) -> pd.Series:
    """NaN where a cell is no number. One such cell has left the others as text too."""
    if pd.api.types.is_numeric_dtype(column):
        return column
    return pd.to_numeric(column.astype(str).str.replace(",", "."), errors="coerce")


def _coordinate_columns(table: pd.DataFrame, numbers: pd.DataFrame) -> list[str]:
    # A column that is mostly numbers counts, so that a slip in it is reported and not dropped.
    numeric = [name for name in table if 2 * numbers[name].count() > table[name].count()]
    columns = [name for name in numeric if not NOT_COORDINATES.fullmatch(name)]
    if not columns:
        raise InputError("no column of numbers; name the coordinates with --columns")
    if left_out := [name for name in numeric if name not in columns]:
        warnings.warn(
            f"not taken as coordinates: {', '.join(left_out)} (see --columns)", stacklevel=1
        )
    return columns
