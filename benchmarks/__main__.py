"""Run benchmarks, and print each as a Markdown table. Run nothing else meanwhile."""

import argparse
import multiprocessing
from dataclasses import dataclass
from pathlib import Path

from . import (
    backend,
    cluster,
    communities,
    files,
    graphs,
    pictures,
    points,
    quality,
    questions,
    reading,
    scaling,
    small,
    speed,
)

SUITES = {
    suite.__name__: suite
    for module in (
        communities,
        speed,
        quality,
        questions,
        pictures,
        points,
        backend,
        files,
        reading,
        small,
        scaling,
        cluster,
    )
    for suite in module.SUITES
}


@dataclass
class Settings:
    data: Path | None
    cap: float
    only: list[str]

    def cases(self, keep=lambda case: True):
        """The public graphs if there is a data folder, else the generated ones."""
        makers = graphs.public_cases(self.data) if self.data else graphs.generated_cases()
        chosen = (make() for name, make in makers.items() if self.wants(name))
        return filter(keep, chosen)

    def wants(self, name):
        return not self.only or any(part in name for part in self.only)


def run(name, settings):
    speed.warm_up()
    SUITES[name](settings)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; by default all")
    parser.add_argument(
        "--data", type=Path, help="a folder of public data; without it, inputs are generated"
    )
    parser.add_argument("--cap", type=float, default=20, help="seconds that a peer may take")
    parser.add_argument("--only", nargs="+", default=[], help="parts of the names of the inputs")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")
    settings = Settings(arguments.data, arguments.cap, arguments.only)
    for name in arguments.suites or SUITES:
        # Peers run in forks, which hang if an earlier suite has started OpenMP's threads.
        process = multiprocessing.get_context("fork").Process(target=run, args=(name, settings))
        process.start()
        process.join()
        if process.exitcode:
            parser.exit(1, f"the suite {name} failed\n")


if __name__ == "__main__":
    main()
