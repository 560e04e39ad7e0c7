"""The problems that heuristics are designed for, and how a heuristic is scored on them."""
