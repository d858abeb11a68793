"""First partitions: by rounding eigenvectors, and by merging clusters."""
