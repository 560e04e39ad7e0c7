"""A comparison as tables, for a terminal or a page, and as CSV."""

import csv
import io
from collections.abc import Iterator
from typing import NamedTuple

from heuristry.core.options import flatten
from heuristry.core.text import as_cell
from heuristry.report.documents import Document
from heuristry.report.text import dollars, number, span


class Table(NamedTuple):
    caption: str
    headings: list[str]
    rows: list[list[str]]


def tables(comparison: Document) -> Iterator[Table]:
    groups = comparison["groups"]
    yield _quality(comparison)
    yield _effort(comparison)
    shares = groups[0]["best_by_percent_of_budget"]
    yield Table(
        "The mean best training score, as the budget is spent.",
        ["", *(f"{share}%" for share in shares)],
        [[g["name"], *map(number, g["best_by_percent_of_budget"].values())] for g in groups],
    )
    if "ice" in comparison:
        yield Table(
            "AHI rises with a method's machinery. MRGI is its cut in the other methods' gaps.",
            ["", "AHI", "MRGI"],
            [[g["name"], _fixed(g["ahi"], 3), _fixed(g["mrgi_percent"], 1, "%")] for g in groups],
        )
    if comparison.get("ice"):
        yield Table(
            "ICE: how fast quality rises with the model's capability. It is a trend, not a cause.",
            ["", "slope", "chance that it is steeper than"],
            [
                [each["arm"], span(each["slope"], ""), _chances(each["chance_above"])]
                for each in comparison["ice"]
            ],
        )


def _quality(comparison: Document) -> Table:
    direction = "higher" if comparison["maximise"] else "lower"
    return Table(
        f"{comparison['task']}: {comparison['objective']}, {direction} is better. The 95% "
        "intervals are over runs, or with one run, over instances.",
        ["", "set", "runs", "objective", "gap", "gain on the baseline", "lead", "over"],
        [
            [
                group["name"],
                each["set"],
                f"{each['runs']} of {len(group['runs'])}",
                number(each["objective"]),
                *(span(each[f"{key}_percent"]) for key in ("gap", "gain", "lead")),
                group["versus"] if each["lead_percent"] else "-",
            ]
            for group in comparison["groups"]
            for each in group["sets"]
        ],
    )


def _effort(comparison: Document) -> Table:
    target = comparison["target"]
    goal = "beat the baseline" if target is None else f"reach {number(target)}"
    return Table(
        "What a run took, on average.",
        ["", "evaluations", "trials", "valid", f"to {goal}", "calls", "tokens", "cost", "time"],
        [
            [
                g["name"],
                _fixed(g["evaluations"], 0),
                _fixed(g["tuning_trials"], 0),
                _fixed(g["valid_percent"], 0, "%"),
                f"{_fixed(g['evaluations_to_target'], 1)} ({g['reached']} of {len(g['runs'])})",
                _fixed(g["model_calls"], 0),
                _fixed(g["input_tokens"] + g["output_tokens"], 0),
                dollars(g["cost_usd"]),
                _fixed(g["seconds"], 0, " s"),
            ]
            for g in comparison["groups"]
        ],
    )


def _fixed(value: float | None, digits: int, unit: str = "") -> str:
    return "-" if value is None else f"{value:,.{digits}f}{unit}"


def _chances(chances: dict[str, float]) -> str:
    return ", ".join(f"{arm} {chance:.0%}" for arm, chance in chances.items())


def as_csv(comparisons: list[Document]) -> str:
    """A row for each group and set."""
    rows = [
        flatten(
            {"task": comparison["task"]}
            | {key: value for key, value in group.items() if key not in ("sets", "curves")}
            | {"models": " ".join(group["models"]), "runs": len(group["runs"])}
            | {
                "scored_runs" if key == "runs" else key: value
                for key, value in each.items()
                if key != "by_run"
            }
        )
        for comparison in comparisons
        for group in comparison["groups"]
        for each in group["sets"] or [{}]
    ]
    text = io.StringIO()
    columns = list(dict.fromkeys(key for row in rows for key in row))
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(column.removesuffix(".name") for column in columns)
    writer.writerows([as_cell(row.get(column)) for column in columns] for row in rows)
    return text.getvalue()
