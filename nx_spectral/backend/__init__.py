"""The NetworkX backend "spectral". Here the rules are NetworkX's, not our own."""
