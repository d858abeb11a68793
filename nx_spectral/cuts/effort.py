"""How hard each effort searches."""

from typing import NamedTuple


class Effort(NamedTuple):
    roundings: int  # of each embedding; the best two are refined
    cycles: int  # the most V-cycles on one partition
    climbing: float  # edges that hill-climbing may visit on a level, for each edge that it has
    restarts: int  # independent searches, whose results are then crossed
    rounds: int  # the most of Leiden's rounds, for modularity with k free


EFFORTS = {
    "low": Effort(roundings=1, cycles=1, climbing=0.0, restarts=1, rounds=0),
    "normal": Effort(roundings=4, cycles=3, climbing=1.0, restarts=1, rounds=6),
    "high": Effort(roundings=6, cycles=6, climbing=4.0, restarts=4, rounds=12),
    "highest": Effort(roundings=8, cycles=10, climbing=8.0, restarts=16, rounds=20),
}
