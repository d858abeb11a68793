"""Groups that do not depend on the resolution."""

import math
from itertools import pairwise

import numpy as np

from ..initial.ladder import Ladder
from ..refinement.moves import Groups

# The first keeps three stars whole, and the last keeps a hundred apart.
OCTAVES = [2 ** (step - 0.5) for step in range(6)]
# Groups that are smaller than this in the mean may be steady by luck.
LUCKY_SIZE = 10


def steady_groups(atoms: Ladder, rng: np.random.Generator) -> Groups | None:
    """Those that two independent searches both find, one at twice the other's resolution.

    Stars are the usual case. Their leaves tell no more than it takes to name them, so no
    description shows them, though nobody would draw the groups in another way.
    """
    if atoms.step_up(OCTAVES[-1], rng) is not atoms:  # such groups form in the first step
        return None
    found = (Ladder(atoms.levels[:1]).climb(scale, rng).draft(scale).refined() for scale in OCTAVES)
    for coarser, finer in pairwise(found):
        if finer.size[finer.size > 0].min() == 1:  # the groups have begun to crumble
            break
        if coarser.k == finer.k > 1 and math.isclose(coarser.cut.sum(), finer.cut.sum()):
            return coarser
    return None
