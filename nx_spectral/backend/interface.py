"""What NetworkX's dispatcher calls. Nothing heavy is imported until a function is served."""

import sys
from collections.abc import Callable, Sized
from dataclasses import dataclass
from importlib import import_module
from typing import Any, ClassVar

import networkx as nx

from .info import FIEDLER, MATRICES, MEASURES

# The fewest nodes at which we are faster: with our libraries loaded, and counting their loading.
LEAST_NODES = {"fiedler": (20, 2000), "matrices": (100, 20_000), "measures": (1000, 300_000)}
# We read the whole graph, and NetworkX only the rows that it is asked about.
LEAST_SHARE = 0.4


@dataclass
class SpectralGraph:
    """A handle on a NetworkX graph, which each call reads afresh and so never finds stale."""

    __networkx_backend__: ClassVar[str] = "spectral"
    graph: nx.Graph

    def is_directed(self) -> bool:
        return self.graph.is_directed()

    def is_multigraph(self) -> bool:
        return self.graph.is_multigraph()


def convert_from_nx(G: nx.Graph, *_: object, **__: object) -> SpectralGraph:
    return SpectralGraph(G)


def convert_to_nx(result: object, *, name: str | None = None) -> object:
    return result.graph if isinstance(result, SpectralGraph) else result


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """True, or the reason why NetworkX itself would be faster."""
    G, family = args[0] if args else kwargs["G"], _FAMILY[name]
    loaded = ("numba" if family == "fiedler" else "scipy.sparse") in sys.modules
    if len(G) < LEAST_NODES[family][not loaded]:
        return "the graph is small"
    if name == "volume":
        return "summing a few degrees needs no matrix"
    if family == "fiedler" or name == "modularity":
        return True
    nodes = args[1] if len(args) > 1 else kwargs.get("S", kwargs.get("nodelist"))
    if nodes is None or (isinstance(nodes, Sized) and len(nodes) >= LEAST_SHARE * len(G)):
        return True
    return "the set of nodes is small"


def _served(name: str) -> Callable[..., Any]:
    def serve(G: SpectralGraph, *args: Any, **kwargs: Any) -> Any:
        # The handle saves no work, and NetworkX would warn each time that it found it cached.
        (getattr(G.graph, "__networkx_cache__", None) or {}).get("backends", {}).pop(
            "spectral", None
        )
        adapters = import_module(f".{_FAMILY[name]}", __package__)
        return getattr(adapters, name)(G.graph, *args, **kwargs)

    return serve


_FAMILY = (
    dict.fromkeys(FIEDLER, "fiedler")
    | dict.fromkeys(MATRICES, "matrices")
    | dict.fromkeys(MEASURES, "measures")
)
globals().update({name: _served(name) for name in _FAMILY})
