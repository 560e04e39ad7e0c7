"""Groups of runs side by side: did a method do better than sampling, and by more than noise?"""

import statistics
from collections.abc import Mapping, Sequence

from heuristry.core.messages import EvaluationResult
from heuristry.errors import InputError
from heuristry.report import intervals
from heuristry.report.documents import Document
from heuristry.report.intervals import Interval
from heuristry.study.outcomes import Outcome

Results = Sequence[EvaluationResult]
Groups = Mapping[str, Sequence[Outcome]]

_SPENDING = "evaluations", "tuning_trials", "model_calls", "input_tokens", "output_tokens"
_CHECKPOINTS = 10, 25, 50, 100


def grouped(outcomes: Sequence[Outcome]) -> Groups:
    """By method and model, and within those by any setting in which runs differ."""
    families: dict[str, list[Outcome]] = {}
    for each in outcomes:
        families.setdefault(", ".join([each.state.method, *each.status["models"]]), []).append(each)
    groups: dict[str, list[Outcome]] = {}
    for family, members in families.items():
        choices = [each.choices() for each in members]
        keys = sorted({key for each in choices for key in each})
        varied = [key for key in keys if len({each.get(key) for each in choices}) > 1]
        for member, chosen in zip(members, choices, strict=True):
            settings = [f"{key}={str(chosen.get(key)).lower()}" for key in varied]
            groups.setdefault(", ".join([family, *settings]), []).append(member)
    for members in groups.values():
        _require_distinct(members)
    return groups


def _require_distinct(members: Sequence[Outcome]) -> None:
    """Copies of one search would pass for evidence that its result repeats."""
    seen: dict[object, str] = {}
    for each in members:
        search = each.state.settings.seed, *(c.code for c in each.state.graph.in_order())
        if (first := seen.setdefault(search, each.status["name"])) != each.status["name"]:
            raise InputError(f"{first} and {each.status['name']} are one search. Leave one out.")


def compare(groups: Groups, target: float | None, rivals: Mapping[str, str]) -> Document:
    """With no `target`, a run must beat its baseline on the training set.

    A group that is not in `rivals` is held against sampling, or else against the first.
    """
    first = next(iter(groups.values()))[0].state
    sampled = [name for name, members in groups.items() if members[0].state.method == "sample"]
    sets = list(dict.fromkeys(s for g in groups.values() for each in g for s in each.scores))
    found = []
    for name, members in groups.items():
        models = members[0].status["models"]
        alike = [each for each in sampled if groups[each][0].status["models"] == models]
        rival = rivals.get(name) or next(iter(alike + sampled + list(groups)))
        scores = [_scores(s, members, [] if rival == name else groups[rival]) for s in sets]
        about = {"name": name, "method": members[0].state.method, "models": models}
        found.append(about | {"versus": rival, "sets": scores} | _effort(members, target))
    facts = {"objective": first.task.objective, "maximise": first.task.maximise}
    return {"task": first.task.name, **facts, "target": target, "groups": found}


def _scores(name: str, members: Sequence[Outcome], rivals: Sequence[Outcome]) -> Document:
    """Intervals are over runs. With one run they are over instances, and speak only of its code."""
    pairs = [each.scores[name] for each in members if name in each.scores]
    ours, maximise = [pair[0] for pair in pairs], members[0].state.best.maximise
    theirs = [each.scores[name][0] for each in rivals if name in each.scores]
    if any(baseline.objective is None for _, baseline in pairs):
        gains = []
    elif len(pairs) == 1 and ours[0].per_instance:
        gains = intervals.gains(ours[0].per_instance, pairs[0][1].per_instance, maximise)
    else:
        gains = intervals.gains(_objectives(ours), _objectives([p[1] for p in pairs]), maximise)
    return {
        "set": name,
        "runs": len(pairs),
        "objective": statistics.mean(_objectives(ours)) if ours else None,
        "gap_percent": _gap(ours),
        "by_run": [{"objective": it.objective, "gap_percent": it.gap_percent} for it in ours],
        "gain_percent": intervals.of_mean(gains) if gains else None,
        "lead_percent": _lead(ours, theirs, maximise) if ours and theirs else None,
    }


def _gap(results: Results) -> Interval | None:
    gaps = [each.gap_percent for each in results if each.gap_percent is not None]
    if len(gaps) == 1 and (own := results[0].gaps):
        shift = gaps[0] - statistics.mean(own)  # Some tasks' gap is that of the means.
        return intervals.of_mean([gap + shift for gap in own])
    return intervals.of_mean(gaps) if gaps else None


def _lead(ours: Results, theirs: Results, maximise: bool) -> Interval | None:
    if len(ours) == len(theirs) == 1 and ours[0].per_instance:
        gains = intervals.gains(ours[0].per_instance, theirs[0].per_instance, maximise)
        return intervals.of_mean(gains) if gains else None
    if not (scale := abs(statistics.mean(_objectives(theirs))) / (100 if maximise else -100)):
        return None
    return intervals.of_difference(*([o / scale for o in _objectives(v)] for v in (ours, theirs)))


def _objectives(results: Results) -> list[float]:
    return [each.objective for each in results if each.objective is not None]


def _effort(members: Sequence[Outcome], target: float | None) -> Document:
    """Means over the runs."""
    written = [c for m in members for c in m.state.graph.in_order() if c.origin == "model"]
    scored = [each.status == "ok" for each in written if each.status != "pending"]
    arrivals = [n for each in members if (n := _arrival(each, target)) is not None]
    costs = [each.status["cost_usd"] for each in members]
    budget = max(each.status["budget"] for each in members)
    return {
        "runs": [each.status["name"] for each in members],
        "valid_percent": 100 * statistics.mean(scored) if scored else None,
        "reached": len(arrivals),
        "evaluations_to_target": statistics.mean(arrivals) if arrivals else None,
        **{key: statistics.mean(m.status[key] for m in members) for key in (*_SPENDING, "seconds")},
        "cost_usd": None if None in costs else statistics.mean(costs),
        "best_by_percent_of_budget": {
            str(share): _mean_best(members, budget * share / 100) for share in _CHECKPOINTS
        },
        "curves": {m.status["name"]: [step._asdict() for step in m.curve] for m in members},
    }


def _arrival(outcome: Outcome, target: float | None) -> int | None:
    best = outcome.state.best
    for step in outcome.curve:
        has_baseline = target is None and best.baseline is not None
        if has_baseline and best.beats(step.objective, best.baseline):
            return step.evaluations
        if target is not None and not best.beats(target, step.objective):
            return step.evaluations
    return None


def _mean_best(members: Sequence[Outcome], evaluations: float) -> float | None:
    """None until every run has a valid candidate."""
    bests = []
    for each in members:
        reached = [step.objective for step in each.curve if step.evaluations <= evaluations]
        if not reached or reached[-1] is None:
            return None
        bests.append(reached[-1])
    return statistics.mean(bests)
