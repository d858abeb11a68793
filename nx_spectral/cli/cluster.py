"""`nx-spectral partition --scheduler`."""

from argparse import Namespace
from contextlib import nullcontext

lazy import pyarrow

from ..errors import InputError
from ..io.columns import as_text
from . import outputs
from .findings import score_facts
from .parser import refuse_all_but
lazy from ..distributed import partition
lazy from ..io.names import weight_name
lazy from ..io.source import Source, blaming
lazy from ..io.tables.ends import usual_ends

SUPPORTED = {
    "k",
    "scheduler",
    "output",
    "source",
    "target",
    "weight",
    "unweighted",
    "seed",
    "json",
    "overwrite_input",
}


def run(options: Namespace) -> tuple[str, str]:
    _check(options)
    try:
        import dask.dataframe as dd
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: pip install 'dask[dataframe,distributed]'"
        ) from None

    with blaming(options.file):
        try:
            edges = dd.read_parquet(options.file)
        except pyarrow.ArrowException as error:
            raise InputError(str(error)) from None
        names = [*edges.columns, str(edges.index.name)]
        source, target = usual_ends(names) or ("source", "target")
        source, target = options.source or source, options.target or target
        file = Source(options.file, weight=False if options.unweighted else options.weight)
        weight = weight_name(names, file)
    with nullcontext() if options.scheduler == "local" else Client(options.scheduler):
        try:
            found = partition(
                edges, options.k, source=source, target=target, weight=weight, seed=options.seed
            )
        except (InputError, pyarrow.ArrowException) as error:
            cause, advice = getattr(error, "cause", str(error)), getattr(error, "advice", "")
            raise InputError(cause, advice, file=options.file) from None
        account = (
            f"{sum(found.scores.sizes):,} nodes and {len(edges):,} rows as undirected edges, ends "
            f"from columns {source!r} and {target!r}, "
            + (f"weights from column {weight!r}" if weight else "no weights")
        )
    if options.output:
        outputs.write_output(
            options, None, lambda: found.nodes.compute(scheduler="sync").set_index("node"), weight
        )
    facts = score_facts(found.scores) | {"read": account}
    return account, as_text(facts) if options.json else str(found.scores)


def _check(options: Namespace) -> None:
    if options.more_files:
        raise InputError("--scheduler takes one file")
    refuse_all_but(options, SUPPORTED, "--scheduler")
    if not isinstance(options.k, int):
        raise InputError("--scheduler needs one value for -k")
    outputs.check_outputs(options)
    if outputs.writes_graph(options):
        raise InputError(f"{options.output}: with --scheduler, the output is .parquet or .csv")
