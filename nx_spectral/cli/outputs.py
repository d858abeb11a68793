"""What a command writes."""

import os
import warnings
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import networkx as nx
lazy import pandas as pd
lazy from matplotlib.figure import Figure

from ..errors import InputError
from ..graph.weights import Weight
from ..io.export import Export, save
from ..io.files import COMPRESSORS, replacing
from ..io.gexf.writer import gexf_document
from ..io.graphml.writer import graphml_document
from ..runtime.progress import announce
from .inputs import named_groups
lazy from ..io.tables.writers import write_csv, write_parquet

GRAPH_FORMATS = {"gexf": gexf_document, "graphml": graphml_document}
TABLE_FORMATS = "csv", "parquet"
REPORT_FORMAT = "html"
PICTURE_FORMATS = "png", "svg", "pdf"


def format_of(path: str) -> str:
    name = Path(path.lower())
    return (name.with_suffix("") if name.suffix in COMPRESSORS else name).suffix.lstrip(".")


def writes_graph(options: Namespace) -> bool:
    return format_of(options.output or "") in GRAPH_FORMATS


def check_outputs(
    options: Namespace, can_report: bool = False, also_read: Sequence[str] = ()
) -> None:
    """Refuse, before any work is done, what could not or should not be written."""
    inputs = [options.file, options.nodes, *named_groups(options), *also_read]
    if format_of(options.output or "") == REPORT_FORMAT and not can_report:
        raise InputError(
            f"{options.output}: only partition writes a report, of one file and without --scheduler"
        )
    for path, formats in (
        (options.output, (*GRAPH_FORMATS, *TABLE_FORMATS, *[REPORT_FORMAT] * can_report)),
        (options.plot, PICTURE_FORMATS),
    ):
        if path is None:
            continue
        if format_of(path) not in formats:
            raise InputError(f"{path}: the name must end in .{', .'.join(formats)}")
        if not Path(path).parent.is_dir():
            raise InputError(f"{path}: there is no folder {str(Path(path).parent)!r}")
        if not options.overwrite_input and any(
            _is_part_of(path, other) for other in inputs if other
        ):
            raise InputError(
                f"{path}: is also an input; name another file, or add --overwrite-input"
            )
    if options.plot:
        try:
            import matplotlib  # noqa: F401
        except ImportError:
            raise InputError("--plot needs Matplotlib: pip install matplotlib") from None


def _is_part_of(output: str, source: str) -> bool:
    """Whether `output` is the file `source`, or lies in that folder of Parquet files."""
    places = filter(Path.exists, (Path(output), *Path(output).resolve().parents))
    return os.path.exists(source) and any(place.samefile(source) for place in places)


def write_output(options: Namespace, G: Any, table: Callable[[], Any], weight: Weight) -> None:
    """`table` gives the new columns. A NetworkX graph already has them on its nodes."""
    if writes_graph(options):
        write_graph(options, G, weight)
    else:
        write_table(options.output, with_attributes(G, table()))


def write_graph(options: Namespace, G: nx.Graph, weight: Weight) -> None:
    announce("Writing")
    export = Export(G, None, options.layout, options.restyle, weight, options.separate_groups)
    save(options.output, GRAPH_FORMATS[format_of(options.output)](export))
    if options.command in ("partition", "score", "track") and export.keeps_own_colours:
        warnings.warn(
            "the nodes keep their own colours; --restyle colours them by group", stacklevel=1
        )


def with_attributes(G: Any, rows: Any) -> Any:
    """All that the nodes of a NetworkX graph hold, or for any other graph the `rows` alone."""
    if not isinstance(G, nx.Graph):
        return rows
    return pd.DataFrame(list(G._node.values()), rows.index, dtype=object)


def write_table(path: str, rows: Any) -> None:
    announce("Writing")
    with replacing(path) as file:
        (write_parquet if format_of(path) == "parquet" else write_csv)(rows, file)


def save_plot(
    path: str, paint: Callable[[Any], object], size: tuple[float, float] = (8, 8)
) -> None:
    announce("Drawing")
    figure = Figure(size, layout="constrained")
    paint(figure.subplots())
    with replacing(path) as file:
        figure.savefig(file, format=format_of(path), dpi=150)
