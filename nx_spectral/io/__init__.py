"""Graph files. Each reader gives a `Network`, and each writer takes an `Export`."""
