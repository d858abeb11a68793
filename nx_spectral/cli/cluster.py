"""`nx-spectral partition --scheduler`."""

from argparse import Namespace
from contextlib import nullcontext

from ..errors import InputError
from ..io.columns import as_text
from . import outputs
from .commands import score_facts, score_text
from .parser import build_parser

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


def run(options: Namespace) -> str:
    _check(options)
    try:
        import dask.dataframe as dd
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: pip install 'dask[dataframe,distributed]'"
        ) from None
    import pyarrow

    from ..distributed import partition

    weight = None if options.unweighted else options.weight or "weight"
    try:
        edges = dd.read_parquet(options.file)
        by_case = {str(name).lower(): name for name in edges.columns}
        ends = {end: getattr(options, end) or by_case.get(end, end) for end in ("source", "target")}
        with nullcontext() if options.scheduler == "local" else Client(options.scheduler):
            found = partition(edges, options.k, weight=weight, seed=options.seed, **ends)
    except (InputError, pyarrow.ArrowException) as error:
        raise InputError(f"{options.file}: {error}") from None
    if options.output:
        outputs.write_output(
            options, None, lambda: found.nodes.compute(scheduler="sync").set_index("node"), weight
        )
    return as_text(score_facts(found.scores)) if options.json else score_text(found.scores)


def _check(options: Namespace) -> None:
    defaults = vars(build_parser().parse_args(["partition", "--", options.file]))
    for name in sorted(defaults.keys() - SUPPORTED):
        if getattr(options, name) != defaults[name]:
            raise InputError(
                f"the option for {name.replace('_', ' ')} cannot be used with --scheduler"
            )
    if not isinstance(options.k, int):
        raise InputError("--scheduler needs one value for -k")
    outputs.check_outputs(options)
    if options.output and outputs.format_of(options.output) in outputs.GRAPH_FORMATS:
        raise InputError(f"{options.output}: with --scheduler, the output is .parquet or .csv")
