"""Speed, memory and quality of nx_spectral beside its peers."""
