"""How a run's best heuristic stands against the baseline, as a table and in words."""

from collections.abc import Iterator

from heuristry.report.documents import Document
from heuristry.report.text import against, held_out_names, line, number, percent


def scores(task: Document, status: Document) -> tuple[list[str], list[list[str]]]:
    """Headings, and a row each for the best and the baseline."""
    counts = {split: about["count"] for split, about in task["instances"].items()}
    columns = {f"training ({counts['train']})": (status["best"]["objective"], status["baseline"])}
    if fresh := status["fresh_seeds"]:
        columns["on fresh seeds"] = fresh["best"], fresh["baseline"]
    if unseen := status["held_out"]:
        pair = unseen["best"]["objective"], unseen["baseline"]["objective"]
        columns[f"unseen ({counts['test']})"] = pair
    names = f"best, #{status['best']['id']}", f"baseline, {task['baseline_name']}"
    rows = [[name, *(number(pair[n]) for pair in columns.values())] for n, name in enumerate(names)]
    return [task["objective"], *columns], rows


def sentences(task: Document, status: Document) -> Iterator[str]:
    unseen = status["held_out"]
    where, ours, theirs = "training", status["best"]["objective"], status["baseline"]
    if task["instances"]["train"]["names"]:
        yield held_out_names(task)
    if unseen:
        where, ours, theirs = "unseen", unseen["best"]["objective"], unseen["baseline"]["objective"]
        if unseen["best"]["gap_percent"] is not None:
            gaps = [percent(unseen[who]["gap_percent"]) for who in ("best", "baseline")]
            yield f"Its gap on the unseen instances is {gaps[0]}, and the baseline's {gaps[1]}."
    if ours is None:
        yield f"On unseen instances the best candidate failed: {line(unseen['best']['error'], 300)}"
    elif theirs is not None:
        comparison = against(ours, theirs, task["maximise"])
        verdict = " The baseline is better." if "worse" in comparison else ""
        yield f"On {where} instances the best candidate is {comparison} the baseline.{verdict}"
    if (gain := unseen and unseen["gain_percent"]) and gain["low"] is not None and ours != theirs:
        doubt = ", so the difference may be noise" if gain["low"] <= 0 <= gain["high"] else ""
        bounds = f"{percent(gain['low'])} to {percent(gain['high'])}"
        yield f"The paired 95% confidence interval of its gain is {bounds}{doubt}."
