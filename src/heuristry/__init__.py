"""Language-model agents that design heuristics, on a log that you can replay and resume."""

import lazy_loader

__version__ = "0.2.0"

# The stub beside this file lists the names. Each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
