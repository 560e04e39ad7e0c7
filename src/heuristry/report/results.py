"""How a run's best stands against the baseline, as a table and in words."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from heuristry.core.description import TaskDescription
from heuristry.core.races import deficits
from heuristry.projections.graph import Candidate
from heuristry.projections.state import State
from heuristry.report.documents import Document
from heuristry.report.text import against, dollars, held_out_names, line, number, percent


def scores(state: State, status: Document) -> tuple[list[str], list[list[str]]]:
    """Headings, and a row each for the best and the baseline."""
    if state.best.is_mip:
        return _incumbents(state)
    task = state.task
    columns = {f"training ({task.train.count})": (status["best"]["objective"], status["baseline"])}
    if fresh := status["fresh_seeds"]:
        columns["on fresh seeds"] = fresh["best"], fresh["baseline"]
    sets = {
        f"validation ({task.val.count})": "validation",
        f"unseen ({task.test.count})": "held_out",
    }
    for heading, key in sets.items():
        if scored := status[key]:
            columns[heading] = (
                scored["best"]["objective"],
                (scored["baseline"] or {}).get("objective"),
            )
    baseline = f"baseline, {task.baseline_name}".removesuffix(", the baseline")
    names = f"best, #{status['best']['id']}", baseline
    rows = [[name, *(number(pair[n]) for pair in columns.values())] for n, name in enumerate(names)]
    return [task.objective, *columns], rows[: 1 + bool(task.baseline)]


def _incumbents(state: State) -> tuple[list[str], list[list[str]]]:
    """The experiments of a MIP run that moved the incumbent."""
    rows = []
    for node in state.graph.pick(sorted(state.tree.improvers & state.graph.candidates.keys())):
        how = f"{node.edge.kind} from #{node.edge.parents[0]}" if node.edge else "root"
        objective = state.best.objective if node.id == state.best.id else node.objective
        idea = node.edge.rationale if node.edge else node.description
        rows.append([f"#{node.id}", how, number(objective), line(idea, 70)])
    return ["experiment", "edge", "objective", "idea"], rows


def sentences(task: TaskDescription, status: Document) -> Iterator[str]:
    if task.kind == "mip":
        objective, root = status["best"]["objective"], status["baseline"]
        yield f"The best verified objective is {number(objective)}."
        if root is not None:
            yield f"It is {against(objective, root, task.maximise)} the plain solver run's."
        if (bound := status["bound"]) is not None:
            gap = status["gap_percent"]
            words = "" if gap is None else f", a gap of {gap:.3g}%"
            yield f"The dual bound is {number(bound)}{words}."
        return
    if status["warning"]:
        yield status["warning"]
    unseen = status["held_out"]
    where, ours, theirs = "training", status["best"]["objective"], status["baseline"]
    if task.train.names:
        yield held_out_names(task.test.names)
    if status["validation"] and not task.is_solver:
        yield "The best was chosen by its validation score."
    if unseen:
        baseline = unseen["baseline"] or {}
        where, ours, theirs = "unseen", unseen["best"]["objective"], baseline.get("objective")
        # If the baseline is the reference, the next sentence says it all.
        if unseen["best"]["gap_percent"] is not None and baseline.get("gap_percent") != 0:
            other = f", and the baseline's {percent(baseline['gap_percent'])}" if baseline else ""
            own = percent(unseen["best"]["gap_percent"])
            yield f"The best's gap to the unseen instances' reference values is {own}{other}."
    if ours is None:
        yield f"On unseen instances the best candidate failed: {line(unseen['best']['error'], 300)}"
    elif theirs is not None:
        comparison = against(ours, theirs, task.maximise)
        result = " The baseline is better." if "worse" in comparison else ""
        yield f"On {where} instances the best candidate is {comparison} the baseline.{result}"
    if (gain := unseen and unseen["gain_percent"]) and gain["low"] is not None and ours != theirs:
        doubt = ", so the difference may be noise" if gain["low"] <= 0 <= gain["high"] else ""
        bounds = f"{percent(gain['low'])} to {percent(gain['high'])}"
        yield f"The paired 95% confidence interval of its gain is {bounds}{doubt}."
    if status["overfitted"]:
        cure = "more training instances" + ", or with method.select=val" * (not task.val.count)
        yield (
            "The best looks overfitted: most of its gain in training does not carry over to other "
            f"instances. Try again with {cure}."
        )


def measures(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {number(value)}" for name, value in values.items())


def fate(state: State, found: Candidate) -> str:
    """How a whole solver has fared. One that is "not confirmed" lost when it was scored again."""
    if found.objective is None or not found.result:
        return "failed" if found.result else "pending"
    if not (challenge := state.challenges.decided.get(found.id)):
        return "under test" if state.task.is_solver else "scored"
    if challenge.won or found.result.dropped or found.result.copy_of is not None:
        return (
            "new best" if challenge.won else "dropped early" if found.result.dropped else "repeat"
        )
    return "not confirmed" if challenge.again or found.id in state.validation.scores else "behind"


def gaps(state: State, found: Candidate) -> list[tuple[str, str]]:
    """A whole solver's result on each instance, and whether it is "ahead" of the best it met."""
    if not (result := found.result):
        return []
    challenge = state.challenges.decided.get(found.id)
    rival = state.rival(challenge.best if challenge else state.best.id)
    behind = deficits(result, rival, rival.maximise) if rival else []
    texts = map(percent, result.gaps) if result.gaps else map(number, result.per_instance)
    return [
        (text, "" if not by else "behind" if by > 0 else "ahead")
        for text, by in itertools.zip_longest(texts, behind)
    ]


def instances(rows: list[Document], without: str = "") -> tuple[list[str], list[list[str]]]:
    """Headings, and a row for each training instance, without the columns that are empty."""
    forms: dict[str, tuple[str, Callable[[Any], str]]] = {
        "instance": ("name", line),
        "objective": ("objective", number),
        "CPU s": ("seconds", "{:.3g}".format),
        **{name: (name, number) for name in ("best", "baseline", "reference")},
        "gap": ("gap_percent", percent),
    }
    shown = {name: it for name, it in forms.items() if any(row[it[0]] is not None for row in rows)}
    shown.pop(without, None)
    return list(shown), [[form(row[key]) for key, form in shown.values()] for row in rows]


def models(status: Document) -> tuple[list[str], list[list[str]]]:
    """Headings, and a row for each model with what it cost and gained."""
    return ["model", "calls", "tokens", "cost", "candidates", "valid", "new bests", "gain"], [
        [
            line(each["model"], 60),
            *(
                f"{n:,}"
                for n in (each["model_calls"], each["input_tokens"] + each["output_tokens"])
            ),
            dollars(each["cost_usd"]),
            *(str(each[key]) for key in ("candidates", "valid", "improvements")),
            number(each["gain"]),
        ]
        for each in status["by_model"]
    ]
