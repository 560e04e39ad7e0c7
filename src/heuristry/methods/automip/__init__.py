"""AutoMIP (arXiv 2609.39360): long research on one instance, with an idea pool and a tree."""

from heuristry.methods.automip import experiments
from heuristry.methods.automip.jobs import JOBS
from heuristry.methods.automip.search import decide, solved, violation
from heuristry.methods.automip.settings import Settings
from heuristry.methods.engine.method import MethodSpec, ModelStructure

AUTOMIP = MethodSpec(
    name="automip",
    settings=Settings,
    decide=decide,
    violation=violation,
    verification=experiments,
    structure=lambda settings: ModelStructure(components=2, call_kinds=4, calls_per_candidate=3),
    jobs=JOBS,
    solved=solved,
    revision_1_settings={"probes": 0, "rank": False},
)
