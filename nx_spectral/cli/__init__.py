"""The nx-spectral command."""
