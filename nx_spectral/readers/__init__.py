"""Read graphs and tables from files. Each format gives a `Network`; `read` finishes it."""
