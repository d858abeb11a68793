"""The objectives by name. `base.Objective` says what each supplies."""

from .base import Objective
from .block_model import BlockModel
from .conductance import Conductance
from .cut import Cut
from .geometric import GeometricGroups
from .modularity import Modularity
from .normalized_cut import NormalizedCut
from .ratio_cut import RatioCut

OBJECTIVES: dict[str, Objective] = {
    "community": BlockModel(),
    "normalized_cut": NormalizedCut(),
    "ratio_cut": RatioCut(),
    "conductance": Conductance(),
    "modularity": Modularity(),
    "cut": Cut(),
}
ON_GEOMETRIC_GRAPHS = OBJECTIVES | {"community": GeometricGroups()}


def objective_for(name: str, geometric: bool) -> Objective:
    return (ON_GEOMETRIC_GRAPHS if geometric else OBJECTIVES)[name]
