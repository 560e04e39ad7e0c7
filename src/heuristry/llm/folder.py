"""A model behind a folder: a request is a file, and so is its reply, whenever that comes."""

import asyncio
import contextlib
import fcntl
import signal
import time
from collections.abc import Callable
from pathlib import Path

from heuristry.core import waits
from heuristry.core.logs import log
from heuristry.core.messages import LONGEST_REPLY, TOO_LONG, CallFailure, Prompt, Reply
from heuristry.core.text import decoded

_POLL_SECONDS = 0.1
# A reply is whole once nobody is writing it and it has stopped changing. One that looks
# unfinished is given longer to grow.
QUIET_SECONDS, DOUBTFUL_SECONDS = 1.5, 15.0


async def complete(stem: Path, prompt: Prompt, is_usable: Callable[[Reply], bool]) -> Reply:
    """`stem` is the files' path without `.request.md` and `.reply.md`."""
    request, reply = Path(f"{stem}.request.md"), Path(f"{stem}.reply.md")
    started = changed = time.monotonic()
    seen, found, quiet = None, Reply(""), QUIET_SECONDS
    try:
        _write(request, prompt.text)
        if not reply.exists():
            log.info(f"Give {request} to a model, and save its whole answer as {reply}")
        with waits.waiting("reply", str(reply), since=request.stat().st_mtime):
            while not found.text.strip() or time.monotonic() < changed + quiet:
                await asyncio.sleep(_POLL_SECONDS)
                if (stamp := _stamp(reply, request)) != seen:
                    seen, changed = stamp, time.monotonic()
                    found = Reply(_read(reply) if stamp else "", seconds=changed - started)
                    is_whole = found.text.count("```") % 2 == 0 and is_usable(found)
                    quiet = QUIET_SECONDS if is_whole else DOUBTFUL_SECONDS
    except OSError as error:
        raise CallFailure("fatal", f"Cannot use {error.filename}: {error.strerror}.") from None
    return found


def _write(path: Path, text: str) -> None:
    """By a rename, so that whoever watches the folder never sees a part of it."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        (draft := path.with_name(f".{path.stem}.draft")).write_text(text + "\n", encoding="utf-8")
        draft.replace(path)


def _stamp(reply: Path, request: Path) -> tuple[int, int, int] | None:
    """It changes whenever the reply does. It is None if there is none, or a writer has it open."""
    # A network file system may say of every file that it is being written, even of the request.
    with contextlib.suppress(FileNotFoundError):
        if not _is_being_written(reply) or _is_being_written(request):
            facts = reply.stat()
            return facts.st_ino, facts.st_size, facts.st_mtime_ns
    return None


def _is_being_written(path: Path) -> bool:
    """Linux refuses a read lease on a file that any process has open for writing."""
    with contextlib.suppress(OSError), path.open("rb") as file:
        # Should a writer come while we hold the lease, the notice is a signal that does nothing.
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
        try:
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except BlockingIOError:
            return True
    return False


def _read(path: Path) -> str:
    with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
        if len(content := file.read(LONGEST_REPLY + 1)) > LONGEST_REPLY:
            raise CallFailure("fatal", f"{TOO_LONG} Shorten {path}.")
        return decoded(content)
    return ""
