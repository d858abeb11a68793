"""The public functions and their results: check, convert, call the core, store."""
