"""The service, and the commands that steer a run from another terminal."""

from typing import Annotated

import typer

from heuristry.cli import common

app = typer.Typer()


@app.command(epilog="Example: heuristry serve --port 8642 --rate 500")
def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="On 127.0.0.1; 0 picks a free one.")
    ] = 8642,
    runs: Annotated[int, typer.Option(min=1, metavar="N", help="The most runs at once.")] = 100,
    concurrency: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most calls at once to an endpoint.")
    ] = None,
    rate: Annotated[
        float | None, typer.Option(min=0.01, metavar="N", help="The most calls a minute to one.")
    ] = None,
    drain: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="After SIGTERM, the wait for results.")
    ] = 20,
    dask: common.Dask = None,
) -> None:
    """Work on submitted runs, until stopped."""
    import asyncio

    from heuristry.actors.team import TeamSettings
    from heuristry.events.store import Store
    from heuristry.llm.models import Ceiling
    from heuristry.service import process

    process.log_as_json()
    reason = "Its service stopped, and the next will go on with it."
    terms = TeamSettings(
        True, "queued", reason, drain, Ceiling(concurrency, rate), None if dask == "off" else dask
    )
    with Store() as store:
        asyncio.run(process.serve(store, port, runs, terms))


@app.command(epilog="Example: heuristry pause tsp-aco-1")
def pause(name: common.Run, as_json: common.Json = False) -> None:
    """Stop a run once the calls that it has paid for are in."""
    from heuristry import runs, steering
    from heuristry.events.store import Store
    from heuristry.report import documents

    with Store() as store:
        log = runs.existing(store, name)
        steering.pause(log)
        status = documents.status(name, *runs.load(log))
    if as_json:
        common.print_json(status)
    elif status["state"] == "running":
        print(f"Run {name} will pause when the work in flight is done.")
    else:
        print(f"Run {name}: {status['state']}.")


@app.command(epilog='Example: heuristry hint tsp-aco-1 "Try ranks instead of distances."')
def hint(
    name: common.Run,
    text: Annotated[str, typer.Argument(help="Your advice.")],
    as_json: common.Json = False,
) -> None:
    """Put advice into the prompts of a run's next step."""
    from heuristry import runs, steering
    from heuristry.events.store import Store

    with Store() as store:
        steering.hint(runs.existing(store, name), text)
    common.confirm(f"The next step of {name} will get the hint.", {"name": name}, as_json)
