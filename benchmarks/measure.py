"""Clocks, the peers' time cap, and the tables that the benchmarks print."""

import ctypes
import math
import multiprocessing
import re
import statistics
import time
import warnings
from pathlib import Path

# Short runs are repeated, up to this many seconds in all, and the fastest counts.
REPEAT_SECONDS = 2.0


def timed(job, repeats=10):
    """(seconds, result) of the fastest of a few runs."""
    times = []
    while len(times) < repeats and sum(times) < REPEAT_SECONDS:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def capped(job, cap, repeats=3):
    """`timed` in a child process; (inf, None) if the job fails or outlasts `cap` seconds."""
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def run():
        warnings.simplefilter("ignore")
        try:
            sender.send(timed(job, repeats))
        except Exception:
            sender.send((math.inf, None))

    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    outcome = receiver.recv() if receiver.poll(cap) else (math.inf, None)
    child.kill()
    child.join()
    return outcome


class Table:
    """A Markdown table, printed a row at a time."""

    def __init__(self, title, *columns):
        self.columns = columns
        self.rows, self.note = [], ""
        print(f"\n### {title}\n")
        self._print(columns)
        print("|" + "---|" * len(columns))

    def add(self, *cells):
        self.rows.append(cells)
        self._print(cells)

    def summarise(self, *columns, geometric=True):
        """Print a last row with the mean of the finite cells of `columns`."""
        mean = statistics.geometric_mean if geometric else statistics.fmean
        cells = ["**geometric mean**" if geometric else "**mean**"]
        for place, column in enumerate(self.columns[1:], 1):
            values = [row[place] for row in self.rows] if column in columns else []
            values = [value for value in values if math.isfinite(value)]
            cells.append(mean(values) if values else "")
        self._print(cells)
        if self.note:
            print(f"\n{self.note}")

    @staticmethod
    def _print(cells):
        def show(cell):
            if isinstance(cell, float):
                return (
                    "-"
                    if not math.isfinite(cell)
                    else f"{cell:.0f}"
                    if cell >= 100
                    else f"{cell:.3f}"
                    if 0.9 < cell < 1.1
                    else f"{cell:#.3g}"
                )
            return str(cell)

        print("| " + " | ".join(map(show, cells)) + " |", flush=True)


def fastest(jobs, cap):
    """The name and seconds of the fastest job, or `cap` seconds if none ends in that time.

    A job is stopped once it cannot win. A short one is timed again, warm.
    """
    best, seconds = None, cap
    for name, job in jobs.items():
        # The margin allows for a first run's page faults and imports.
        took = capped(job, min(cap, 1.3 * seconds + 0.3), repeats=1)[0]
        if took < REPEAT_SECONDS:
            took = min(took, capped(job, cap)[0])
        if took < seconds:
            best, seconds = name, took
    return best or "none in time", seconds


def memory(reset_peak=False):
    """This process's resident bytes, now and at their peak. Linux only."""
    if reset_peak:
        ctypes.CDLL(None).malloc_trim(0)  # or memory freed earlier would be reused unseen
        Path("/proc/self/clear_refs").write_text("5")
    status = Path("/proc/self/status").read_text()
    return [1024 * int(re.search(rf"{field}:\s*(\d+)", status)[1]) for field in ("VmRSS", "VmHWM")]
