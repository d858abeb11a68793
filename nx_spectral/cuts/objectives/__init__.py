"""The objectives by name, and how hard each effort searches."""

from typing import NamedTuple

from ..cost import PENALISED, QUOTIENT, WORST


class Objective(NamedTuple):
    kind: int
    by_volume: bool = True  # whether a node weighs its degree, or 1
    communal: bool = False  # whether it seeks large, dense groups and not merely thin cuts


NORMALIZED_CUT = Objective(QUOTIENT)
RATIO_CUT = Objective(QUOTIENT, by_volume=False)
CUT = Objective(PENALISED, by_volume=False)
MODULARITY = Objective(PENALISED, communal=True)
# Decided for each graph: the block model, or on a mesh the normalized cut.
COMMUNITY = Objective(-1, communal=True)

OBJECTIVES = {
    "community": COMMUNITY,
    "normalized_cut": NORMALIZED_CUT,
    "ratio_cut": RATIO_CUT,
    "conductance": Objective(WORST),
    "modularity": MODULARITY,
    "cut": CUT,
}


class Effort(NamedTuple):
    roundings: int  # of each embedding; the best two are refined
    cycles: int  # the most V-cycles on one partition
    climbing: float  # edges that hill-climbing may visit on a level, for each edge that it has
    restarts: int  # independent searches, whose results are then crossed


EFFORTS = {
    "low": Effort(roundings=1, cycles=1, climbing=0.0, restarts=1),
    "normal": Effort(roundings=4, cycles=3, climbing=1.0, restarts=1),
    "high": Effort(roundings=6, cycles=6, climbing=4.0, restarts=4),
    "highest": Effort(roundings=8, cycles=10, climbing=8.0, restarts=16),
}
