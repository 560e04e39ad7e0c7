"""Language-model agents that design heuristics, on a log that you can replay and resume."""

__version__ = "0.1.0"
