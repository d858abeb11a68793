"""The options that say how points become a graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..options import check_amount, check_choice, check_count

EDGES = ("knn", "mutual", "radius", "all")
SUBSPACE_KERNELS = ("sparse_subspace", "low_rank")
KERNELS = ("self_tuning", "heat", "binary", "tangent", *SUBSPACE_KERNELS)
# A sheet's neighbours must reach across the place where another crosses it.
NEIGHBOURS, TANGENT_NEIGHBOURS = 14, 40


@dataclass(kw_only=True, repr=False, eq=False)
class Recipe:
    """See `graph_from_points` for the meaning of each."""

    edges: str | None = None
    n_neighbors: int | None = None
    radius: float | None = None
    metric: Any = "euclidean"
    kernel: str | None = None
    sharpness: float = 4.0
    width: float | Sequence[float] | None = None
    width_of: str | None = None
    threshold: float | None = None
    manifold_dim: int | None = None

    def is_default(self) -> bool:
        """Whether the caller has left the weights to us, and the edges but for their number."""
        chosen = self.radius, self.kernel, self.width, self.threshold
        usual = self.edges in (None, "knn") and self.sharpness == Recipe.sharpness
        return usual and all(option is None for option in chosen)

    def checked(self) -> Recipe:
        """A copy with the choices that other options imply filled in."""
        recipe = Recipe(**{name: getattr(self, name) for name in Recipe.__dataclass_fields__})
        wants_heat = self.width is not None or self.width_of is not None
        recipe.edges = self.edges or ("knn" if self.radius is None else "radius")
        recipe.kernel = self.kernel or ("heat" if wants_heat else "self_tuning")
        check_choice("edges", recipe.edges, EDGES)
        check_choice("kernel", recipe.kernel, KERNELS)
        if self.n_neighbors is None:
            recipe.n_neighbors = TANGENT_NEIGHBOURS if recipe.kernel == "tangent" else NEIGHBOURS
        check_count("n_neighbors", recipe.n_neighbors)
        if self.manifold_dim is not None:
            check_count("manifold_dim", self.manifold_dim)
        check_amount("sharpness", self.sharpness)
        for name in "radius", "threshold":
            if getattr(self, name) is not None:
                check_amount(name, getattr(self, name))
        if self.width is not None:
            for width in list(np.atleast_1d(self.width)) or [self.width]:
                check_amount("width", width)
        if self.width_of is not None:
            check_choice("width_of", self.width_of, ("largest", "range"))

        needs_coordinates = recipe.kernel in ("tangent", *SUBSPACE_KERNELS)
        conflicts = {
            "edges='radius' and radius= go together": (recipe.edges == "radius")
            != (self.radius is not None),
            "width= and width_of= belong to kernel='heat'": wants_heat and recipe.kernel != "heat",
            "width_of= needs width= as the fraction": wants_heat and self.width is None,
            f"kernel={recipe.kernel!r} needs coordinates, not distances": needs_coordinates
            and self.metric == "precomputed",
            f"kernel={recipe.kernel!r} finds its own edges; leave out edges= and radius=": (
                recipe.kernel in SUBSPACE_KERNELS and recipe.edges not in ("knn", "mutual")
            ),
        }
        for message, applies in conflicts.items():
            if applies:
                raise InputError(message)
        return recipe
