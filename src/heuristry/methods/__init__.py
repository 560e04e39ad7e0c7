"""The search methods, and the pure step that drives any of them."""

from typing import Any

from heuristry.methods.automip import AUTOMIP
from heuristry.methods.method import Method
from heuristry.methods.pathwise import PATHWISE
from heuristry.methods.sample import SAMPLE
from heuristry.methods.simpleevol import SIMPLEEVOL
from heuristry.methods.tune import TUNE

METHODS: dict[str, Method[Any]] = {
    method.name: method for method in (SIMPLEEVOL, PATHWISE, AUTOMIP, SAMPLE, TUNE)
}
