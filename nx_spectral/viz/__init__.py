"""Colours, layout and pictures."""
