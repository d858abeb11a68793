"""Hagen and Kahng's ratio cut: Σ cut/size."""

from .normalized_cut import NormalizedCut


class RatioCut(NormalizedCut):
    description = "Least ratio cut"
    by_volume = False
