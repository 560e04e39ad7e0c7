"""What the service shows over HTTP. Nothing here changes a run."""

import asyncio
import functools
import json
from collections.abc import AsyncIterator, Collection
from typing import Any, cast

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from heuristry import __version__
from heuristry.audit import evidence
from heuristry.errors import HeuristryError, InputError
from heuristry.events import queue
from heuristry.events.lease import has_writer
from heuristry.events.log import Log
from heuristry.events.store import Store
from heuristry.report import documents
from heuristry.report.html import overviews
from heuristry.report.html.overviews import Dashboard
from heuristry.report.html.views import View
from heuristry.report.listing import Listing
from heuristry.runs import records


def application(store: Store, serving: Collection[str], stopping: asyncio.Event) -> Starlette:
    listing = Listing(store)
    dashboard = Dashboard(store, listing)
    listed: list[Any] = [None, None]

    def all_runs(request: Request) -> Response:
        """The answer is made again only when a run has changed."""
        if (statuses := listing.statuses()) is not listed[0]:
            listed[:] = statuses, _json(statuses)
        return cast(Response, listed[1])

    @functools.lru_cache(maxsize=100)
    def status_at(name: str, head: str, is_live: bool) -> documents.Document:
        return documents.status(records.load(Log(store, name)))

    def status_of(name: str) -> documents.Document:
        log = records.existing(store, name)
        return status_at(name, log.head(), has_writer(log))

    def health(request: Request) -> Response:
        counts = {"serving": len(serving), "in_queue": len(queue.names(store))}
        return JSONResponse({"status": "ok", "version": __version__, **counts})

    @functools.lru_cache(maxsize=8)
    def view_named(name: str) -> View:
        return View(Log(store, name))

    def view_of(request: Request) -> View:
        return view_named(records.existing(store, request.path_params["name"]).name)

    def view_summary(request: Request) -> Response:
        gather = functools.partial(evidence.gather, request.path_params["name"])
        return HTMLResponse(view_of(request).summary(gather))

    def view_details(request: Request) -> Response:
        return HTMLResponse(view_of(request).details(request.path_params["number"]))

    def one_run(request: Request) -> Response:
        return _json(status_of(request.path_params["name"]))

    def events(request: Request) -> Response:
        log = records.existing(store, request.path_params["name"])
        seen = request.headers.get("last-event-id", "0")
        stream = _stream(log, int(seen) if seen.isdecimal() else 0, stopping)
        return StreamingResponse(stream, media_type="text/event-stream")

    return Starlette(
        routes=[
            Route("/health", health),
            Route("/runs", all_runs),
            Route("/runs/{name}", one_run),
            Route("/runs/{name}/events", events),
            Route("/", lambda request: HTMLResponse(dashboard.page())),
            Route("/rows", lambda request: _news(dashboard, request)),
            Route("/view/{name}", lambda request: HTMLResponse(view_of(request).live())),
            Route("/view/{name}/data", lambda request: _news(view_of(request), request)),
            Route("/view/{name}/summary", view_summary),
            Route("/view/{name}/{number:int}", view_details),
        ],
        # A foreign page can point its own host name at loopback, but cannot change this header.
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])],
        exception_handlers={HeuristryError: _refusal},
    )


async def _stream(log: Log, seen: int, stopping: asyncio.Event) -> AsyncIterator[str]:
    """A message for each event. The last of a commit carries its number, to reconnect with."""
    follower = records.Follower(log)
    while not follower.is_over and not stopping.is_set():
        for commit in await asyncio.to_thread(follower.news):
            if commit.number > seen:
                messages = [f"data: {json.dumps(event)}\n" for event in documents.events(commit)]
                yield "\n".join(messages) + f"id: {commit.number}\n\n"
        await asyncio.sleep(records.POLL_SECONDS)


def _news(page: Dashboard | View, request: Request) -> Response:
    news = page.data(request.query_params.get("seen", ""))
    return Response(status_code=204) if news is None else _json(news)


def _json(document: object) -> Response:
    """In ASCII, since a file's name need not be UTF-8."""
    return Response(json.dumps(document), media_type="application/json")


def _refusal(request: Request, error: Exception) -> Response:
    status = 404 if isinstance(error, InputError) else 503
    if request.headers.get("accept", "").startswith("text/html"):
        return HTMLResponse(overviews.refusal(str(error)), status)
    return JSONResponse({"error": str(error)}, status)
