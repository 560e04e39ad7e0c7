"""Checks of a stored run, and the file that a run is exported to."""
