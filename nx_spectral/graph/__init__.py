"""From NetworkX or SciPy to one checked sparse form, and results back onto the nodes."""
