"""The algorithms, each a sequence of the steps in the other folders."""
