"""Graph files. Each reader gives a `Network`, which `read` finishes."""
