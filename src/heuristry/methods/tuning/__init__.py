"""Tuning a candidate's numbers, with no model, within any search for a heuristic."""
