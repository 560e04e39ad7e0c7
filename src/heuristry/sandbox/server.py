"""The sandbox server: a warm process with no secrets, which forks one confined guest at a time.

The host asks for a guest, and is given its process id and a socket to it. Later it sends a byte
that ends the guest, and hears how that ended. If the host dies, the server cleans up and goes.
"""

import contextlib
import gc
import importlib
import json
import os
import resource
import select
import signal
import socket
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any, NoReturn

from heuristry.core.processes import describe_exit, die_with, end_descendants
from heuristry.sandbox import folders, guest
from heuristry.sandbox.confinement import Confinement, UnavailableError, mechanism
from heuristry.sandbox.wire import Limits

_MB = 1 << 20
_MOST_FILES = 10_000
_WATCH_SECONDS = 0.1
_IDLE_SECONDS = 0.005
_HAS_ENDED = os.WEXITED | os.WNOHANG | os.WNOWAIT


class _Server:
    def __init__(self, host: socket.socket, root: Path, limits: Limits, bwrap: str) -> None:
        self._host = host
        self._limits = limits
        self._output = root / "output"
        self._scratch = root / "scratch"
        self._walls = (
            Confinement(self._scratch, root / "inputs", limits, bwrap) if limits.confined else None
        )
        os.environ["TMPDIR"] = os.environ["HOME"] = tempfile.tempdir = str(self._scratch)
        if self._walls:
            self._try_the_walls(self._walls)
        self.family = None
        if limits.processes:
            from heuristry.sandbox.family import Family

            try:
                self.family = Family(self._scratch, limits.confined)
            except OSError:
                raise UnavailableError("a compiler or an evaluator needs Linux 5.0") from None

    def serve(self) -> None:
        importlib.import_module("cloudpickle")  # Every adapter needs it.
        gc.freeze()  # A collection in a fork would copy every page.
        while True:
            # A search now waits for its model, which is the time to make the next guest ready.
            is_idle = not select.select([self._host], [], [], _IDLE_SECONDS)[0]
            spare = self._fork() if is_idle else None
            if not (request := self._host.recv(1 << 16)):
                return
            cold = [module for module in json.loads(request) if module not in sys.modules]
            if spare and (cold or os.waitid(os.P_PID, spare[0], _HAS_ENDED)):
                _end(spare[0])
                spare[1].close()
                spare = None
            for module in cold:
                with contextlib.suppress(Exception):  # The guest will meet the error itself.
                    importlib.import_module(module)
            self._output.write_bytes(b"")
            ending = self._watch(*spare or self._fork())
            self._host.sendall(json.dumps(ending).encode() + b"\n")

    def _fork(self) -> tuple[int, socket.socket]:
        """A confined process that awaits its program, and the socket to it."""
        (ours, theirs), server = socket.socketpair(), os.getpid()
        with theirs:
            if not (pid := os.fork()):
                self._become_guest(theirs.fileno(), server)
        return pid, ours

    def _become_guest(self, channel: int, server: int) -> NoReturn:
        try:
            os.setpgid(0, 0)
            die_with(server)
            os.chdir(self._scratch)
            sys.dont_write_bytecode = True
            sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
            self._limit()
            output = os.open(self._output, os.O_WRONLY | os.O_CREAT, 0o600)
            if self._walls:
                self._walls.enter()
            for source, target in (output, 1), (output, 2), (channel, guest.CHANNEL):
                os.dup2(source, target)
            os.closerange(guest.CHANNEL + 1, 1024)
            guest.serve()
        finally:
            os._exit(0)

    def _limit(self) -> None:
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)  # Python would turn it into an exception.
        # Runtimes such as Java's reserve far more addresses than they will use.
        memory = resource.RLIMIT_DATA if self.family else resource.RLIMIT_AS
        for name, wanted in {
            memory: self._limits.memory_mb * _MB,
            resource.RLIMIT_FSIZE: self._limits.file_mb * _MB,
            resource.RLIMIT_NOFILE: 1024 if self.family else 128,
            resource.RLIMIT_CORE: 0,
        }.items():
            hard = resource.getrlimit(name)[1]
            limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(name, (limit, limit))

    def _watch(self, pid: int, channel: socket.socket) -> str:
        """Hand the guest over, wait for the host's word, then end it and say what it died of."""
        family, excess, due = self.family, None, time.monotonic() + _WATCH_SECONDS
        try:
            with channel:
                socket.send_fds(self._host, [str(pid).encode()], [channel.fileno()])
            while self._host not in (ready := self._wait()):
                if family and ready:
                    family.grant()
                if not excess and time.monotonic() > due:
                    due = time.monotonic() + _WATCH_SECONDS
                    if excess := self._excess():
                        _kill(pid)
            self._host.recv(1)
        finally:
            code = _end(pid)
            if family:
                end_descendants()
        if excess:
            return excess
        if code == -signal.SIGXFSZ:
            return f"printed, or wrote to one file, more than {self._limits.file_mb} MB"
        return describe_exit(code)

    def _wait(self) -> list[Any]:
        requests: list[Any] = self.family.requests if self.family else []
        return select.select([self._host, *requests], [], [], _WATCH_SECONDS)[0]

    def _excess(self) -> str | None:
        if self._overfull():
            return f"filled its folder past {self._limits.scratch_mb} MB or {_MOST_FILES} files"
        return self.family.excess(self._limits.memory_mb) if self.family else None

    def _overfull(self) -> bool:
        size = count = 0
        try:
            for folder, inner, files in os.walk(self._scratch):
                count += len(inner) + len(files)
                if count > _MOST_FILES:
                    return True
                for name in files:
                    with contextlib.suppress(OSError):
                        size += Path(folder, name).lstat().st_size
        except RecursionError:
            return True
        return size > self._limits.scratch_mb * _MB

    def _try_the_walls(self, walls: Confinement) -> None:
        if not (pid := os.fork()):
            try:
                walls.enter()
                os._exit(0)
            finally:
                os._exit(1)
        if os.waitpid(pid, 0)[1]:
            raise UnavailableError(f"the kernel refuses {mechanism()} or seccomp")


def _end(pid: int) -> int:
    _kill(pid)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _kill(pid: int) -> None:
    """End a guest that has not been reaped, and any process that it started."""
    os.kill(pid, signal.SIGKILL)
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def main() -> None:
    warnings.simplefilter("ignore")
    host = socket.socket(fileno=int(sys.argv[1]))
    limits = Limits(**json.loads(sys.argv[2]))
    root = Path(sys.argv[3])
    try:
        server = _Server(host, root, limits, sys.argv[4])
        with contextlib.closing(server.family) if server.family else contextlib.nullcontext():
            host.sendall(b"null\n")
            server.serve()
    except UnavailableError as error:
        host.sendall(json.dumps(str(error)).encode() + b"\n")
    except ConnectionError:
        pass
    finally:
        folders.remove(root)


if __name__ == "__main__":
    main()
