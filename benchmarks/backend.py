"""NetworkX's functions on the backend, conversion included, against NetworkX's own."""

from functools import partial

import networkx as nx

from .measure import Table, capped, fastest, timed

FIEDLER = nx.fiedler_vector, nx.algebraic_connectivity, nx.spectral_bisection, nx.spectral_ordering


def backend(settings):
    """The four functions of the Fiedler family share their solvers, so NetworkX's is timed once."""
    columns = "over the default", "over the best method", "matrices", "cut_size", "modularity"
    table = Table(
        "Speed-ups of the backend", "graph", "slowest of the Fiedler family (s)", *columns
    )
    for case in settings.cases(lambda case: 10_000 <= case.A.shape[0] < 200_000):
        G = case.largest_component().to_networkx()
        half = set(range(len(G) // 2))

        def speed_up(function, *args, G=G):
            theirs, ours = (
                timed(partial(function, G, *args, backend=name))[0]
                for name in ("networkx", "spectral")
            )
            return theirs / ours

        ours = max(timed(partial(function, G, backend="spectral"))[0] for function in FIEDLER)
        own = partial(nx.fiedler_vector, G, seed=0, backend="networkx")
        default = min(capped(own, settings.cap, 1)[0], settings.cap)
        methods = {
            method: partial(own, method=method) for method in ("lobpcg", "tracemin_lu", "lanczos")
        }
        best = fastest(methods, default)[1]
        matrices = min(speed_up(nx.laplacian_matrix), speed_up(nx.normalized_laplacian_matrix))
        measures = (
            speed_up(nx.cut_size, half),
            speed_up(nx.community.modularity, [half, set(G) - half]),
        )
        table.add(case.name, ours, default / ours, best / ours, matrices, *measures)
    table.summarise(*columns)


SUITES = [backend]
