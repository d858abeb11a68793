"""How the loops run: compilation, vector registers, threads and progress."""
