"""Runs and candidates as text for a terminal."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from heuristry.projections.graph import Candidate
from heuristry.projections.state import State
from heuristry.report import documents, lineage, results, tables
from heuristry.report.documents import Document
from heuristry.report.terminal.console import listings, say, source, table
from heuristry.report.text import dollars, line, method_and_models, number, percent
from heuristry.runs.records import Snapshot


def runs(statuses: Sequence[Document]) -> None:
    table(
        ["run", "task", "method", "state", "budget", "best", "baseline", "cost"],
        (
            [
                *(status[key] for key in ("name", "task", "method")),
                status["state"] + ", steered" * bool(status["hints"]),
                f"{status['evaluations']}/{status['budget']}",
                number(status["best"] and status["best"]["objective"]),
                number(status["baseline"]),
                "-" if status["cost_usd"] is None else dollars(status["cost_usd"]),
            ]
            for status in statuses
        ),
    )


def summary(run: Snapshot) -> None:
    name, record, state, status = run.name, run.record, run.standing, documents.status(run)
    say(f"Run {name}: {state}. {status['reason'] or ''}".rstrip())
    say(f"{method_and_models(status)}.")
    doubtful = status["possibly_spent_usd"]
    say(
        f"{status['evaluations']} of {status['budget']} evaluations, {status['model_calls']} model "
        f"calls, {status['input_tokens']:,} tokens in and {status['output_tokens']:,} out"
        f"{' (estimated)' * status['tokens_estimated']}, "
        f"{dollars(status['cost_usd'])}, {status['seconds']:.0f} s."
        + (
            f" Calls whose usage is in doubt may have cost {dollars(doubtful)} more."
            if doubtful
            else ""
        )
    )
    if status["tuning_trials"] and status["models"]:
        say(f"Tuning took {status['tuning_trials']:,} trials more, and no tokens.")
    if status["hints"]:
        say(f"It was steered: an operator gave {status['hints']} hint(s).")
    if inherited := status["inherited"]:
        say(
            f"Inherited from {inherited['run']}: {inherited['evaluations']} of the evaluations, "
            f"{inherited['model_calls']} of the calls, {dollars(inherited['cost_usd'])}."
        )
    for path in status["waiting_for"]:
        say(f"It waits for {path}")
    say()
    if len(status["by_model"]) > 1:
        table(*results.models(status))
        say()
    if status["best"] is None and status["state"] in ("running", "queued"):
        say("There is no valid result yet.")
    elif status["best"] is None:
        say(f"There is no valid result. `heuristry log {name}` shows what happened.")
    else:
        table(*results.scores(record.state, status))
        say("\n".join(["", *results.sentences(record.state.task, status)]))
        if record.state.best.is_mip:
            say(f"Get the solution: heuristry best {name} --solution best.sol")
        if record.state.task.is_solver:
            say(f"Use it: heuristry solve {name} FILE, or heuristry package {name} FOLDER")
        elif len(record.state.task.editable) > 1:
            say(f"Get the files: heuristry best {name} --output FOLDER")
        else:
            say(f"Get the code: heuristry best {name} > best.py")
    if state not in ("finished", "running", "queued"):
        say(f"Go on with: heuristry resume {name}")


def candidate(state: State, found: Candidate) -> None:
    outcome = _outcome(found)
    say(f"Candidate {found.id}: {outcome}" + (" (the best)" if found.id == state.best.id else ""))
    say(found.description)
    if validated := state.validation.scores.get(found.id):
        say(f"Validation: {validated.error or number(validated.objective)}")
    if challenge := state.challenges.decided.get(found.id):
        say(f"It {'became' if challenge.won else 'did not become'} the best: {challenge.grounds}.")
    if found.result and found.result.output:
        say(f"Its standard error ended:\n{found.result.output}")
    if found.repairs:
        say(f"Repairs: {' '.join(found.repairs)}")
    if found.result and found.result.measures:
        say(f"Measures: {results.measures(found.result.measures)}")
    if found.feedback:
        say(f"Feedback: {found.feedback}")
    if found.error:
        say(f"Error: {found.error}")
    for probe in documents.probes(state, found):
        say(f"Before it, {probe['key']}: {probe['purpose']}")
        say("\n".join(filter(None, [probe["output"], probe["error"]])))
    if node := state.tree.nodes.get(found.id):
        say(f"Files: {', '.join(node.artifacts) or 'none'}\nOutput:\n{node.observations}")
    elif (original := state.graph.repeats(found)) is not None:
        say(f"It repeats candidate {original}.")
    say()
    listings(state.task.listings(found.code))
    if instances := documents.instances(state, found):
        say()
        table(*results.instances(instances))
    if ancestors := lineage.ancestors(state, found):
        say("\nLineage:")
        rows = []
        for each in found, *ancestors:
            parents, directive = lineage.derivation(state, each)
            names = " ".join(f"#{parent}" for parent in parents)
            rows.append([f"#{each.id}", _outcome(each), names or "-", directive or "-"])
        table(["candidate", "score", "parents", "directive"], rows)
        say("\nAgainst its parent:")
        source(lineage.diff(state, found) or "No change.", "diff")


def solutions(state: State, stored: Sequence[object]) -> None:
    say("\nSolutions:" if stored else "\nNo solutions of it are stored.")
    for name, solution in zip(state.task.train.labels, stored, strict=False):
        say(f"{name}: {json.dumps(solution)}")


def _outcome(found: Candidate) -> str:
    return number(found.objective) if found.status == "ok" else found.status


def replay(state: State, document: Document) -> None:
    best = document["best"]
    lead = f"the best is #{best['id']}, {number(best['objective'])}" if best else "none is valid"
    say(f"At commit {document['commit']}: {len(document['candidates'])} candidates; {lead}.\n")
    rows = []
    for each in state.graph.in_order():
        edge = each.edge and f"{each.edge.kind} from {' '.join(f'#{n}' for n in each.edge.parents)}"
        rows.append([f"#{each.id}", _outcome(each), edge or "-", line(each.description, 80)])
    table(["candidate", "score", "edge", "idea"], rows)
    if document["frontier"]:
        say(f"\nFrontier: {' '.join(f'#{n}' for n in document['frontier'])}")
    if document["ideas"]:
        say()
        ideas = ([idea["id"], idea["status"], line(idea["text"])] for idea in document["ideas"])
        table(["idea", "status", ""], ideas)
    for key in state.memory.latest.values():
        note = state.memory.notes[key]
        say(f"\nThe last note from {note.author} to {note.audience} ({key}):\n{note.text}")


def exchanges(found: Sequence[Document]) -> None:
    for each in found:
        say(f"\n===== Prompt for {each['key']}, attempt {each['attempt']}, to {each['model']}")
        say(each["prompt"])
        say(f"===== Reply: {each['outcome'] or 'awaited'}. {each['reason'] or ''}".rstrip())
        say(each["reply"] or "")


def audit(report: Document) -> None:
    table(
        ["", ""],
        ([name, report[name]] for name in ("integrity", "invariants", "conformance", "rerun")),
    )
    for finding in report["findings"]:
        say(f"Commit {finding['commit']}, {finding['check']}: {finding['problem']}.")
    for remark in report["remarks"]:
        say(remark)
    say(f"{report['commits']} commits, with head {report['head']}")


def evaluation(result: Document) -> None:
    if result["status"] != "ok":
        say(f"{result['status']}: {result['error']}")
        return
    rows = result["rows"]
    columns: dict[str, Callable[[Document], object]] = {
        "instances": lambda row: row["count"],
        "objective": lambda row: number(row["objective"]),
        "reference": lambda row: number(row["reference"]),
        "gap": lambda row: percent(row["gap_percent"]),
        "baseline": lambda row: number(row["baseline"]),
        "gain": lambda row: percent(row["gain_percent"]),
    }
    shown = {name: cell for name, cell in columns.items() if {cell(row) for row in rows} - {"-", 1}}
    table(["", *shown], ([row["name"], *(cell(row) for cell in shown.values())] for row in rows))
    count, seconds = len(result["per_instance"]), result["seconds"]
    what = f"The mean over {count} instances" if count != 1 else "The objective"
    say(f"\n{what} is {number(result['objective'])}, in {seconds:.2f} s.")
    if result["measures"]:
        say(f"Measures: {results.measures(result['measures'])}")
    if result["feedback"]:
        say(f"Feedback: {result['feedback']}")
    if result["references"]:
        say(f"Gaps are from {' or '.join(result['references'])}.")
    if result["cut_short"]:
        say("The solver ran against the clock, so this score may not repeat.")


def solved(report: Document) -> None:
    rows = (
        [
            it["instance"],
            it["status"],
            number(it["objective"]),
            percent(it["gap_percent"]),
            f"{it['seconds']:.1f}",
        ]
        for it in report["results"]
    )
    table(["instance", "status", "objective", "gap", "CPU s"], rows)
    for each in report["results"]:
        if each["error"]:
            say(each["error"])
    if report["references"]:
        say(f"Gaps are from {' or '.join(report['references'])}.")
    if report["files"]:
        say(f"Wrote {len(report['files'])} files into {Path(report['files'][0]).parent}.")
    elif any(each["status"] == "ok" for each in report["results"]):
        say("Add --output FOLDER to get the solutions.")


def check(report: Document) -> None:
    if report["feasible"]:
        objective, violation = f"{report['objective']:.12g}", f"{report['max_violation']:.2g}"
        say(f"Feasible, with objective {objective}. The largest violation is {violation}.")
    else:
        say(f"Not feasible. {report['reason']}")


def task(outline: Document) -> None:
    say(outline["description"])
    say(f"It {'maximises' if outline['maximise'] else 'minimises'} the {outline['objective']}.\n")
    rows = (
        [key, "" if it["default"] is None else str(it["default"]).lower(), it["description"]]
        for key, it in outline["settings"].items()
    )
    table(["setting", "default", ""], rows)
    say("\nThe baseline:\n")
    source(outline["baseline"])


def comparisons(found: Sequence[Document]) -> None:
    for position, each in enumerate(t for one in found for t in tables.tables(one)):
        say("\n" * bool(position) + each.caption)
        table(each.headings, each.rows)


def tasks(outlines: Sequence[Document]) -> None:
    keys = "name", "function", "summary"
    table(["task", "function", "problem"], ([each[key] for key in keys] for each in outlines))
