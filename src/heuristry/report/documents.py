"""A run as plain data: what `--json` prints."""

from collections.abc import Iterator, Mapping
from typing import Any

from heuristry.core.gaps import dual_gap, gap
from heuristry.events.codec import as_dict
from heuristry.events.types import Commit, UnseenScore
from heuristry.projections.graph import Candidate
from heuristry.projections.record import Fork, Record
from heuristry.projections.state import State
from heuristry.report import intervals, lineage
from heuristry.runs.records import Snapshot

Document = dict[str, Any]

_IDEA = "status", "text", "parents", "needs", "evidence", "risks"


def status(run: Snapshot) -> Document:
    record, search, spent = run.record, run.state, run.state.budget
    models = search.settings.models.values()
    return {
        "name": run.name,
        "task": search.task.name,
        "method": search.method,
        "models": sorted({model.name for model in models}),
        "state": run.standing,
        "reason": record.stopped.reason if record.stopped else None,
        "evaluations": spent.evaluations,
        "budget": search.settings.budget,
        "patience": search.settings.patience,
        "tuning_trials": spent.trials,
        "model_calls": spent.model_calls,
        "input_tokens": spent.input_tokens,
        "output_tokens": spent.output_tokens,
        "tokens_estimated": spent.estimated,
        "cost_usd": cost(search),
        "possibly_spent_usd": None if cost(search) is None else spent.doubtful_usd,
        "by_model": by_model(search),
        "waiting_for": waiting_for(run),
        "inherited": record.fork and _inherited(record.fork),
        "seconds": record.elapsed,
        "updated": record.time,
        "commits": record.commits,
        "head": record.head,
        "hints": len(search.memory.hints),
        "sandbox": search.settings.sandbox,
        "baseline": search.best.baseline,
        "best": _best(search),
        "bound": search.bound,
        "gap_percent": dual_gap(search.best.objective, search.bound),
        "probes": len(search.tree.probes),
        "fresh_seeds": _fresh_seeds(record),
        "validation": _against_baseline(search, search.validation.scores),
        "held_out": held_out(record),
        "overfitted": is_overfitted(record),
        "warning": search.doubt,
        "held_out_instances": list(search.task.test.names),
    }


def cost(state: State) -> float | None:
    """In USD, or None if a model has no price."""
    has_prices = all(model.input_price is not None for model in state.settings.models.values())
    return state.budget.cost_usd if has_prices and state.budget.priced else None


def by_model(state: State) -> list[Document]:
    """What each model cost and gained. A gain is by how much a candidate beat all before it."""
    rows: dict[str, Document] = {
        name: {"model": name, **_fields(usage, "model_calls", "input_tokens", "output_tokens")}
        | {"cost_usd": usage.cost_usd if usage.priced else None}
        | {"candidates": 0, "valid": 0, "improvements": 0, "gain": 0.0}
        for name, usage in state.budget.by_model.items()
    }
    best = state.best.baseline
    for each in state.graph.in_order():
        is_better = state.best.beats(each.objective, best)
        if each.origin == "model":
            row = rows[state.work.requests[each.key].sent.model or ""]
            row["candidates"] += 1
            row["valid"] += each.objective is not None
            row["improvements"] += is_better
            if is_better and best is not None:
                row["gain"] += state.best.loss(best) - state.best.loss(each.objective)
        best = each.objective if is_better else best
    return [rows[name] for name in sorted(rows)]


def waiting_for(run: Snapshot) -> list[str]:
    """The reply files that the run needs in order to go on."""
    if run.standing == "finished":
        return []
    state = run.state
    lacking = (
        each for each in state.work.open.values() if not each.completed or not each.completed.reply
    )
    return [
        f"{state.settings.models[sent.member].argument}/{sent.call_name(run.name)}.reply.md"
        for sent in (each.sent for each in lacking)
        if sent.member and state.awaits_file(sent)
    ]


def _best(state: State) -> Document | None:
    best = state.best
    return None if best.id is None else {"id": best.id, "objective": best.objective}


def _inherited(fork: Fork) -> Document:
    """The part of the totals that the parent had spent."""
    spent = fork.inherited
    counts = "evaluations", "model_calls", "input_tokens", "output_tokens"
    return {
        "run": fork.parent,
        "commit": fork.commit,
        **_fields(spent, *counts),
        "cost_usd": spent.cost_usd if spent.priced else None,
    }


def replay(record: Record) -> Document:
    """The search as it stood. Nothing in it depends on the order in which results arrived."""
    state = record.state
    position = {key: number for number, key in enumerate(state.work.requests)}
    notes = sorted(state.memory.notes.values(), key=lambda note: position.get(note.key, -1))
    fields = "id", "code", "status", "objective", "description", "error"
    return {
        "commit": record.commits,
        "candidates": [_fields(c, *fields) for c in state.graph.in_order()],
        "edges": [_fields(e, "parents", "child", "kind", "rationale") for e in state.graph.edges()],
        "frontier": list(state.graph.frontier.members) if state.graph.frontier else [],
        "notes": [_fields(note, "key", "author", "audience", "text", "label") for note in notes],
        "ideas": [{"id": name, **_fields(idea, *_IDEA)} for name, idea in state.ideas.items()],
        "best": _best(state),
    }


def held_out(record: Record) -> Document | None:
    return _against_baseline(record.state, record.held_out)


def _against_baseline(state: State, scores: Mapping[int | None, UnseenScore]) -> Document | None:
    """The best's score on a set and the baseline's, once both are in."""
    best = state.best.id
    if best is None or best not in scores or (state.task.baseline and None not in scores):
        return None
    ours, theirs = scores[best], scores.get(None)
    gains = intervals.gains(
        ours.per_instance, theirs.per_instance if theirs else (), state.best.maximise
    )
    if gains and theirs and state.task.is_solver:  # Its instances differ in scale.
        pairs = zip(ours.per_instance, theirs.per_instance, strict=True)
        gains = [-loss for pair in pairs if (loss := gap(*pair, state.best.maximise)) is not None]
    gain = intervals.of_mean(gains) if gains else None
    return {"best": _tested(ours), "baseline": theirs and _tested(theirs), "gain_percent": gain}


def is_overfitted(record: Record) -> bool | None:
    """Whether over half of the best's training gain is lost on unseen instances, beyond noise."""
    state, best = record.state, record.state.best
    unseen = held_out(record) or _against_baseline(state, state.validation.scores)
    if not unseen or best.objective is None or (unseen["baseline"] or {}).get("objective") is None:
        return None
    if unseen["best"]["objective"] is None:
        return True
    loss, gain = gap(best.objective, best.baseline, best.maximise), unseen["gain_percent"]
    if loss is None or gain is None:
        return None
    is_beyond_noise = gain["high"] is None or gain["high"] < -loss
    return loss < 0 and gain["mean"] < -loss / 2 and is_beyond_noise


def _fresh_seeds(record: Record) -> Document | None:
    best = record.state.best.id
    if best is None or not {best, None} <= record.retests.keys():
        return None
    return {"best": record.retests[best], "baseline": record.retests[None]}


def _tested(scored: UnseenScore) -> Document:
    return _fields(scored, "status", "objective", "gap_percent", "error")


def summary(state: State, found: Candidate) -> Document:
    result = "status", "objective", "error", "feedback", "seconds"
    parents, directive = lineage.derivation(state, found)
    validated, challenge = (
        state.validation.scores.get(found.id),
        state.challenges.decided.get(found.id),
    )
    return {
        **_fields(found, "id", "origin", "description", "code", *result),
        "gap_percent": found.result and found.result.gap_percent,
        "validation": validated.objective if validated else None,
        "measures": found.result.measures if found.result else {},
        "edits": found.edits,
        "dropped": bool(found.result and found.result.dropped),
        "challenge": challenge and _fields(challenge, "best", "won", "grounds"),
        "repairs": list(found.repairs),
        "repeats": state.graph.repeats(found),
        "parents": list(parents),
        "directive": directive,
    }


def candidate(state: State, found: Candidate) -> Document:
    node = state.tree.nodes.get(found.id)
    return {
        **summary(state, found),
        "lineage": [
            {"id": each.id, "objective": each.objective, "parents": list(of), "directive": why}
            for each in lineage.ancestors(state, found)
            for of, why in [lineage.derivation(state, each)]
        ],
        "per_instance": list(found.result.per_instance) if found.result else [],
        "instances": instances(state, found),
        "traces": found.result.traces if found.result else (),
        "output": found.result.output if found.result else "",
        "diff": lineage.diff(state, found),
        "observations": node.observations if node else None,
        "artifacts": list(node.artifacts) if node else [],
        "probes": probes(state, found),
        "files": state.task.files_of(found.code) if state.task.editable else {},
    }


def probes(state: State, found: Candidate) -> list[Document]:
    """Those that were run before an experiment, and so all have their results."""
    sent = state.work.requests.get(found.key)
    return [
        _fields(state.tree.probes[key], "key", "purpose", "code")
        | _fields(state.tree.probed[key], "status", "error", "seconds", "output", "objective")
        for key in (sent.sent.context.get("probes", ()) if sent else ())
    ]


def instances(state: State, found: Candidate) -> list[Document]:
    """A candidate's result on each training instance, beside the best's and the baseline's."""
    if not (result := found.result):
        return []
    best, baseline = state.best_candidate, state.baseline
    columns = {
        "seconds": result.times,
        "best": best.result.per_instance if best and best.result else (),
        "baseline": baseline.per_instance if baseline else (),
        "reference": [each and each[0] for each in baseline.references] if baseline else (),
        "gap_percent": result.gaps,
    }
    return [
        {"name": name, "objective": objective}
        | {key: each[n] if n < len(each) else None for key, each in columns.items()}
        for n, (name, objective) in enumerate(
            zip(state.task.train.labels, result.per_instance, strict=False)
        )
    ]


def events(commit: Commit) -> Iterator[Document]:
    for event in commit.events:
        yield {"commit": commit.number, **as_dict(event)}


def _fields(holder: object, *names: str) -> Document:
    return {name: getattr(holder, name) for name in names}
