"""Commands that compare runs, and run grids of them."""

import math
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from heuristry.cli import common
from heuristry.errors import HeuristryError, InputError

if TYPE_CHECKING:
    from heuristry.report.documents import Document
    from heuristry.study.grid import Cell, Study

app = typer.Typer()

Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
Output = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a page too.")]


@app.command(epilog="Example: heuristry compare tsp-aco-1 tsp-aco-2 --size 50 --size 100")
def compare(
    names: Annotated[list[str], typer.Argument(metavar="RUN...", help="Runs of one task.")],
    size: Annotated[
        list[int] | None,
        typer.Option(metavar="N", help="Score each best at this size. May be repeated."),
    ] = None,
    target: Annotated[
        float | None,
        typer.Option(metavar="OBJECTIVE", help="Count evaluations to this. [default: baseline]"),
    ] = None,
    output: Output = None,
    as_csv: Csv = False,
    as_json: common.Json = False,
) -> None:
    """Compare runs by method and model, with confidence intervals."""
    import asyncio

    from heuristry import runs
    from heuristry.events.store import Store
    from heuristry.study import comparison, outcomes

    if target is not None and not math.isfinite(target):
        raise InputError("--target must be a finite number.")
    with Store() as store:
        logs = [runs.existing(store, name) for name in dict.fromkeys(names)]
        found = asyncio.run(outcomes.gather(logs, size or ()))
    document = comparison.compare(comparison.grouped(found), target, {})
    _present([document], document if as_json else None, as_csv)
    _write_page(output, "Comparison", [document])


@app.command(epilog="Example: heuristry study examples/studies/local.toml")
def study(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The grid of runs.")],
    max_cost: Annotated[
        float | None, typer.Option(metavar="USD", help="A hard cap on the whole study.")
    ] = None,
    estimate: Annotated[bool, typer.Option("--estimate", help="Only estimate the cost.")] = False,
    output: Output = None,
    as_csv: Csv = False,
    as_json: common.Json = False,
) -> None:
    """Run a grid of searches, or what is left of it, and compare them."""
    import asyncio

    from heuristry.events.store import Store
    from heuristry.report.progress import Ticker
    from heuristry.study import findings, grid, running

    design, cells = grid.read(file, max_cost)
    again = shlex.join(["heuristry", *sys.argv[1:]])
    common.log_plainly()
    with Store() as store:
        runner = running.Runner(store, design, cells)
        asyncio.run(runner.check())
        forecast = _forecast(design, cells, to_stdout=estimate and not as_json)
        if estimate:
            if as_json:
                common.print_json(forecast)
            return
        if forecast["cost_usd"] and design.max_cost is None:
            raise InputError("This study costs money, so it needs a cap. Give --max-cost.")
        common.until_signalled(runner.run(Ticker()), lambda: again)
        left = [cell for cell in cells if not runner.is_done(cell)]
        done = [cell for cell in cells if cell.name in runner.records and runner.is_done(cell)]
        by_task = filter(None, ([c for c in done if c.task == task] for task in design.tasks))
        found = [
            common.until_signalled(findings.of_task(store, design, each), lambda: again)
            for each in by_task
        ]
    spent = sum(map(runner.spent, runner.records))
    whole = {"name": design.name, "estimate": forecast, "cost_usd": spent, "tasks": found}
    _present(found, whole | {"unfinished": [c.name for c in left]} if as_json else None, as_csv)
    _write_page(output, f"Study: {design.name}", found)
    if left:
        stopped = record.stopped if (record := runner.records.get(left[0].name)) else None
        cure = f"{left[0].name}: {stopped.reason if stopped else 'not begun.'}\nGo on with: {again}"
        if runner.is_capped(left[0]):
            cure = f"${spent:.4f} of ${design.max_cost:g} is spent. To go on, raise --max-cost."
        raise HeuristryError(f"{len(left)} of {len(cells)} runs are unfinished. {cure}")


def _forecast(design: "Study", cells: "list[Cell]", to_stdout: bool) -> "Document":
    from heuristry.report.text import dollars
    from heuristry.study.grid import TOKENS_IN, TOKENS_OUT

    calls, cost = map(sum, zip(*(cell.estimate() for cell in cells), strict=True))
    cap = "" if design.max_cost is None else f" The cap is {dollars(design.max_cost)}."
    print(
        f"{len(cells)} runs, with about {calls:,.0f} model calls. At {TOKENS_IN:,} tokens in and "
        f"{TOKENS_OUT:,} out a call, they would cost {dollars(cost)} in all.{cap}",
        file=sys.stdout if to_stdout else sys.stderr,
    )
    return {"runs": len(cells), "model_calls": round(calls), "cost_usd": cost}


def _write_page(file: Path | None, title: str, comparisons: "list[Document]") -> None:
    if file:
        from heuristry.pages import overviews

        common.write(file, overviews.comparisons(title, comparisons).encode())


def _present(comparisons: "list[Document]", json: "Document | None", as_csv: bool) -> None:
    from heuristry.report import tables, terminal

    if json:
        common.print_json(json)
    elif as_csv:
        sys.stdout.write(tables.as_csv(comparisons))
    else:
        for number, table in enumerate(t for each in comparisons for t in tables.tables(each)):
            terminal.say("\n" * bool(number) + table.caption)
            terminal.table(table.headings, table.rows)
