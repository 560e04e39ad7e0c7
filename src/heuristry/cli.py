"""The `heuristry` command. Each command imports what it needs when it runs, so help is quick."""

import gc
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from heuristry import __version__
from heuristry.commands import copy, launch, machine, read, research, score, steer, study
from heuristry.commands.stopping import watched_output
from heuristry.errors import HeuristryError, InputError
from heuristry.report.text import inert

_PURPOSES = {
    "Solve your instances": "solve package check",
    "Describe a problem of your own": "new tasks evaluate",
    "Search for a solver": "run resume pause hint serve submit",
    "See what a search found": "runs status best show report log",
    "Check a search, or go back in it": "audit replay fork",
    "Do research on methods": "compare study prompts method",
    "Look after your runs and your machine": "export import archive rm doctor",
}


class _ByPurpose(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for purpose, names in _PURPOSES.items():
            rows = [(f"{it:8}", self.commands[it].get_short_help_str(200)) for it in names.split()]
            with formatter.section(purpose):
                formatter.write_dl(rows)


app = typer.Typer(
    cls=_ByPurpose,
    help="Language models design a solver for your problem, on a log that you can audit.",
    epilog="Example: heuristry solve cvrp stops.csv --output routes",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # They would print local variables, such as a key.
)
for commands in launch, score, read, study, copy, steer, research, machine:
    app.add_typer(commands.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"heuristry {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    # Nothing here multiplies large matrices, and BLAS threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def main() -> None:
    gc.set_threshold(50_000)  # With Python's 700, half of reading a long log goes into collecting.
    with watched_output():
        try:
            app(prog_name="heuristry")
        except HeuristryError as error:
            print(inert(str(error)), file=sys.stderr)
            sys.exit(2 if isinstance(error, InputError) else 1)
