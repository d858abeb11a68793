"""Run a command, and turn any fault of its input into one line."""

import os
import re
import sys
import warnings
from collections.abc import Sequence

from .parser import build_parser

INTERRUPTED = 130
FILE_OPTION = re.compile(
    r"(?<= )(source|target|weight|separator|decimal|encoding|sheet|format|node_[a-z]+)=(?=(')?)"
)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = build_parser().parse_args(arguments)
        # Imported late, so that --help is instant and Ctrl-C is caught from the start.
        from networkx import NetworkXException

        from ..runtime.progress import showing
        from . import cluster, commands

        try:
            with warnings.catch_warnings(record=True) as notes, showing(sys.stderr.isatty()):
                report = (cluster if getattr(options, "scheduler", None) else commands).run(options)
            for note in notes:
                _complain(note.message)
            encoding = sys.stdout.encoding or "utf-8"
            print(report.encode(encoding, "backslashreplace").decode(encoding), flush=True)
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (NetworkXException, OSError, ImportError, MemoryError) as error:
            _complain(str(error) or "out of memory")
            return 1
    except KeyboardInterrupt:
        _complain("interrupted")
        return INTERRUPTED
    return 0


def _complain(message: object) -> None:
    """In one line, and with the library's options spelt as the command's."""
    text = str(message).replace("weight=None", "--unweighted")
    text = text.replace("with header=", "with --header or --no-header")
    text = FILE_OPTION.sub(
        lambda found: f"--{found[1].replace('_', '-')}{' ' * bool(found[2])}", text
    )
    print("nx-spectral:", *text.splitlines(), file=sys.stderr)
