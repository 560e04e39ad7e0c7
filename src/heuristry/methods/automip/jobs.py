"""What AutoMIP asks of each role, and the events that the answers give."""

from dataclasses import replace
from typing import Any

from heuristry.events.types import (
    EdgeAdded,
    Event,
    IdeaRecorded,
    NoteWritten,
    ProbeWritten,
    WorkOrdered,
)
from heuristry.methods.automip.experiments import PROBE
from heuristry.methods.engine import questions
from heuristry.methods.engine.candidates import record_program, write_program
from heuristry.methods.engine.method import Context, Job
from heuristry.methods.engine.questions import Compress, ReviewExperiment, WriteProgram
from heuristry.methods.parsing.extraction import Program
from heuristry.projections.state import State


def _propose_directions(state: State, context: Context) -> questions.ProposeDirections:
    least, most = context["counts"]
    return questions.ProposeDirections(least, most, context["needs"])


def _pool(state: State, request: WorkOrdered, directions: list[questions.Direction]) -> list[Event]:
    """The policy screens its own directions. One that repeats another is screened out here."""
    seen = {idea.text.lower() for idea in state.ideas.values()}
    ideas: list[Event] = []
    for number, (text, is_kept, needs, evidence, risks) in enumerate(directions, 1):
        name = f"{request.context['node']}.{number}"
        status = "unused" if is_kept and text.lower() not in seen else "screened_out"
        ideas.append(IdeaRecorded(name, status, text, (), needs, evidence, risks))
        seen.add(text.lower())
    return ideas


def _rank(state: State, context: Context) -> questions.RankDirections:
    return questions.RankDirections(tuple(context["ideas"]))


def _ranking(state: State, request: WorkOrdered, ranking: questions.Ranking) -> list[Event]:
    return [NoteWritten(request.key, "policy", "tree", ranking.reason, " ".join(ranking.ideas))]


def _write(state: State, context: Context) -> WriteProgram:
    """An edit changes the last probe if it fits that, and otherwise the parent."""
    is_shown = context["kind"] == "refine" or "probes" in context
    question = write_program(state, context["parent"] if is_shown else None)
    probes = [state.tree.probes[key].code for key in context.get("probes", ())]
    shown = (*probes[-1:], *question.shown)
    return replace(question, shown=shown, probes_left=context.get("probes_left"))


def _node(state: State, request: WorkOrdered, program: Program) -> list[Event]:
    """The node is registered, with its edge, before it runs. A probe is no node."""
    assert request.candidate is not None
    context, number = request.context, request.candidate
    if program.is_probe:
        key, after = f"{PROBE}/{number}.{len(context['probes']) + 1}", state.tree.current
        return [ProbeWritten(key, request.key, number, after, program.code, program.description)]
    plan = state.memory.notes.get(context["plan"]) or state.ideas[context["idea"]]
    edge = EdgeAdded((context["parent"],), request.candidate, context["kind"], plan.text)
    return [*record_program(state, request, program), edge]


def _review(state: State, request: WorkOrdered, review: questions.Review) -> list[Event]:
    return [NoteWritten(request.key, "critic", "policy", review.text, review.finding)]


def _move(state: State, request: WorkOrdered, move: questions.Move) -> list[Event]:
    return [NoteWritten(request.key, "policy", "generator", move.plan, move.kind)]


def _digest(state: State, request: WorkOrdered, notes: questions.Notes) -> list[Event]:
    return [NoteWritten(request.key, "compressor", "pool", notes.text)]


JOBS: dict[str, Job[Any]] = {
    "digest": Job("compressor", "automip/digest.jinja", lambda *_: Compress(300), _digest),
    "pool": Job("policy", "automip/pool.jinja", _propose_directions, _pool),
    "rank": Job("policy", "automip/rank.jinja", _rank, _ranking),
    "write": Job("generator", "automip/write.jinja", _write, _node),
    "review": Job("critic", "automip/review.jinja", lambda *_: ReviewExperiment(), _review),
    "propose": Job("policy", "automip/propose.jinja", lambda *_: questions.ChooseMove(), _move),
}
