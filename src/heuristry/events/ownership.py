"""Which machine may run the server of a store, in a home folder that several machines share.

File locks cannot decide it: on Lustre and NFS they may be refused, or hold on one machine only.
So a machine takes its turn by creating `owner.N` with the next number, which only one can do. Its
keeper then touches that file every second, and marks it free at the end. No two clocks are ever
compared: an owner is dead if its file is seen to stand still.
"""

import contextlib
import fcntl
import shutil
import socket
import time
from collections.abc import Iterator
from os import fstat, fsync
from pathlib import Path
from typing import NamedTuple

from heuristry.core.logs import log
from heuristry.errors import StoreError
from heuristry.events.keeper import FREE

SILENCE_SECONDS = 10
_LOCK_SECONDS = 2


class Owner(NamedTuple):
    turn: int = 0
    node: str = FREE  # It is the same for all who share this host's socket and locks.
    host: str = ""
    touched: int = 0


@contextlib.contextmanager
def taken(folder: Path, node: str) -> Iterator[tuple[Path, int]]:
    """Take the store. Gives the file that names its owner, and a lock for the server to hold."""
    with (folder / "server.lock").open("ab") as lock:
        _lock(folder, lock.fileno())
        last = _vacated(folder, node)
        file = folder / f"owner.{last.turn + 1}"
        try:
            with file.open("x") as record:
                record.write(f"{node} {socket.gethostname()}")
        except FileExistsError:
            raise _in_use(folder) from None
        if _owner(folder).turn != last.turn + 1:  # Others have come and gone meanwhile.
            raise _in_use(folder)
        for old in set(folder.glob("owner.*")) - {file}:
            old.unlink(missing_ok=True)
        if last.node not in (FREE, node):
            _fence(folder)
        yield file, lock.fileno()


def _lock(folder: Path, lock: int) -> None:
    """A second guard, where locks work. It is also the one that the first release knows."""
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise _in_use(folder) from None
        except OSError:
            return None
        time.sleep(0.05)


def _vacated(folder: Path, node: str) -> Owner:
    """The last owner, once it is gone. For `node` itself, the caller's local lock proves that."""
    first, deadline = _owner(folder), time.monotonic() + SILENCE_SECONDS
    while (owner := _owner(folder)).node not in (FREE, node):
        if owner != first:
            raise _in_use(folder)
        if time.monotonic() > deadline:
            log.warning(f"The store's server on {owner.host} has died. This machine takes over.")
            break
        time.sleep(0.1)
    return owner


def _owner(folder: Path) -> Owner:
    while turns := [int(it.suffix[1:]) for it in folder.glob("owner.*") if it.suffix[1:].isdigit()]:
        # Opening a file is what makes NFS ask its server.
        with (
            contextlib.suppress(FileNotFoundError),
            (folder / f"owner.{max(turns)}").open() as file,
        ):
            node, _, host = file.read().partition(" ")
            return Owner(max(turns), node, host, fstat(file.fileno()).st_mtime_ns)
    return Owner()


def _fence(folder: Path) -> None:
    """The old server may only be frozen. If it wakes, it writes to a file that nobody reads."""
    for file in folder.glob("appendonlydir/*.incr.aof"):
        with file.open("rb") as old, (folder / "copy").open("wb") as new:
            shutil.copyfileobj(old, new)
            new.flush()
            fsync(new.fileno())
        (folder / "copy").replace(file)


def _in_use(folder: Path) -> StoreError:
    owner = _owner(folder)
    where = "another process" if owner.node == FREE or not owner.host else f"the host {owner.host}"
    return StoreError(
        f"The store in {folder} is in use by {where}, and only one machine can serve it at a time. "
        "Run this command there, or wait until its commands have ended. To work on several "
        "machines at once, give each its own HEURISTRY_HOME, or all one HEURISTRY_REDIS_URL."
    )
