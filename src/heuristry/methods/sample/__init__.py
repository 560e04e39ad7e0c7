"""Sample: independent candidates from one prompt, with no feedback.

It is the yardstick for the other methods: did searching beat asking?
"""

from pydantic import Field

from heuristry.methods.candidates import read_candidate
from heuristry.methods.method import Decisions, Job, Method, MethodSettings, Request
from heuristry.projections.state import State


class Settings(MethodSettings):
    batch: int = Field(8, ge=1, le=256, description="Candidates written at once.")


def decide(state: State, settings: Settings) -> Decisions:
    first = state.work.next_candidate
    issued = (first - 1) % settings.batch
    if not issued and (state.work.open or state.graph.unscored):
        return []
    return [Request(f"write/{first + n}", "write") for n in range(settings.batch - issued)]


SAMPLE = Method(
    name="sample",
    revision=1,
    settings=Settings,
    decide=decide,
    jobs={
        "write": Job("generator", "templates/first.jinja", read_candidate, writes_candidate=True)
    },
)
