"""Run a command, and turn any fault of its input into one line."""

import os
import sys
import warnings
from collections.abc import Sequence

from .parser import build_parser

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = build_parser().parse_args(arguments)
        # Imported late, so that --help is instant and Ctrl-C is caught from the start.
        from networkx import NetworkXException

        from ..runtime.progress import showing
        from . import cluster, commands, tracking

        try:
            with warnings.catch_warnings(record=True) as notes, showing(sys.stderr.isatty()):
                if getattr(options, "scheduler", None):
                    account, report = cluster.run(options)
                elif options.command == "track" or getattr(options, "more_files", None):
                    account, report = tracking.run(options)
                else:
                    account, report = commands.run(options)
            _say(f"read {account}")
            for note in notes:
                _say(note.message)
            encoding = sys.stdout.encoding or "utf-8"
            print(report.encode(encoding, "backslashreplace").decode(encoding), flush=True)
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (NetworkXException, OSError, ImportError, MemoryError) as error:
            _say(error if str(error) else "out of memory")
            return 1
    except KeyboardInterrupt:
        _say("interrupted")
        return INTERRUPTED
    return 0


def _say(message: object) -> None:
    """In one line, and with the library's options spelt as the command's."""
    text = message.worded(_as_flag) if hasattr(message, "worded") else str(message)
    print("nx-spectral:", *text.splitlines(), file=sys.stderr)


def _as_flag(option: str) -> str:
    name, _, value = option.replace("_", "-").partition("=")
    if name == "weight" and value in ("None", "False"):
        return "--unweighted"
    switches = {"True": f"--{name}", "False": f"--no-{name}", "": f"--{name}"}
    return switches.get(value) or f"--{name} {value}"
