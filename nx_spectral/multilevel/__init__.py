"""Coarsening, shared by the multigrid solver and the refinement of cuts."""
