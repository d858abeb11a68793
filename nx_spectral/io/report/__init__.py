"""One HTML page on a partition, for readers who run no code."""
