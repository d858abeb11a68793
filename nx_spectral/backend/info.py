"""What NetworkX reads on every import, so this file imports nothing."""

MATRICES = "laplacian_matrix", "normalized_laplacian_matrix"
FIEDLER = "algebraic_connectivity", "fiedler_vector", "spectral_bisection", "spectral_ordering"
MEASURES = "conductance", "cut_size", "modularity", "normalized_cut_size", "volume"


def get_info() -> dict[str, object]:
    own_solver = {"additional_docs": "Chooses its own solver: `method` and `seed` have no effect."}
    return {
        "backend_name": "spectral",
        "project": "nx-spectral",
        "package": "nx_spectral",
        "short_summary": "Fast Laplacians, Fiedler vectors and cut measures.",
        "functions": {name: {} for name in MATRICES + MEASURES}
        | dict.fromkeys(FIEDLER, own_solver),
    }
