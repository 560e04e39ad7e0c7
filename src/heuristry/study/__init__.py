"""Comparing runs, and running grids of them."""
