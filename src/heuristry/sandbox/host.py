"""The trusted side of the sandbox."""

import contextlib
import dataclasses
import json
import os
import pickle
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from typing import Any

from heuristry.errors import TaskError
from heuristry.messages import Status
from heuristry.sandbox import wire

_SERVER = sys.executable, "-P", "-m", "heuristry.sandbox.server"
_ENVIRONMENT = {
    "PATH": os.defpath,
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}
# What Python and NumPy may need in order to start at all.
_INHERITED = "LD_LIBRARY_PATH", "PYTHONPATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"
# SciPy takes a third of a second to import, so the server does that once for all its forks.
_SCIPY = re.compile(r"\b(?:spatial|sparse|special|stats|optimize|linalg|cluster|ndimage)\b")


class CandidateError(BaseException):
    """The candidate failed. It is no Exception, so that a task's own handlers let it through."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


class SandboxLostError(BaseException):
    """The sandbox server died, so nothing is known about the candidate."""


class Sandbox:
    """A sandbox server, which holds one guest at a time."""

    def __init__(self, limits: wire.Limits) -> None:
        self.limits = limits
        self._control, theirs = socket.socketpair()
        self._said = self._control.makefile("rb")
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        with theirs:
            arguments = str(theirs.fileno()), json.dumps(dataclasses.asdict(limits))
            self._server = subprocess.Popen(
                [*_SERVER, *arguments, tempfile.gettempdir()],
                env=_ENVIRONMENT | inherited,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                cwd="/",
                start_new_session=True,
            )
        if obstacle := self._hear():
            self.close()
            raise TaskError(
                f"This system cannot confine model-written code: {obstacle}. `--sandbox off` runs "
                "it anyway, in a process with limits but with access to your files and network."
            )

    @contextlib.contextmanager
    def guest(self, code: str, seconds: float) -> Iterator["Guest"]:
        """A fresh process for `code`, which has `seconds` from now."""
        warm = [f"scipy.{name}" for name in set(_SCIPY.findall(code))] if "scipy" in code else []
        ours, theirs = socket.socketpair()
        with ours, theirs:
            try:
                socket.send_fds(self._control, [json.dumps(warm).encode()], [theirs.fileno()])
            except OSError as error:
                raise SandboxLostError from error
            theirs.close()
            ended = False
            try:
                yield Guest(ours, code, seconds)
            except _HungUpError:
                ended = True
                raise CandidateError("error", f"The program {self._end_guest()}.") from None
            finally:
                if not ended:
                    self._end_guest()

    def close(self) -> None:
        self._said.close()
        self._control.close()
        self._server.wait()

    def _end_guest(self) -> str | None:
        with contextlib.suppress(OSError):
            self._control.sendall(b".")
        return self._hear()

    def _hear(self) -> str | None:
        try:
            said: str | None = json.loads(self._said.readline())
        except (OSError, ValueError) as error:
            raise SandboxLostError from error
        return said


class _HungUpError(BaseException):
    """The guest closed its socket, most likely by dying."""


class Guest:
    """A candidate in its own process. Nothing that it sends is trusted."""

    def __init__(self, channel: socket.socket, code: str, seconds: float) -> None:
        self._channel = channel
        self._code = code
        self._buffer = bytearray()
        self._deadline = time.monotonic() + seconds

    def load(self, names: Sequence[str], seed: int, adapter: bytes | None = None) -> None:
        """Start the program afresh. `adapter` is a pickled function that wraps the candidate's."""
        self._ask("load", (self._code, names, seed, adapter))

    def __call__(self, *arguments: object) -> Any:
        return self._ask("call", arguments)

    def time_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise CandidateError("timeout", "")
        return left

    def _ask(self, name: str, arguments: tuple[object, ...]) -> Any:
        try:
            self._channel.settimeout(self.time_left())
            self._channel.sendall(pickle.dumps((name, arguments)))
            (size,) = wire.HEADER.unpack(self._read(wire.HEADER.size))
            if size > wire.LONGEST_ANSWER:
                raise CandidateError("invalid", "The answer is larger than 256 MB.")
            data = self._read(size)
        except TimeoutError:
            raise CandidateError("timeout", "") from None
        except OSError:
            raise _HungUpError from None
        try:
            status, value = wire.unpack(data)
            if status == "ok":
                return value
        except (ValueError, TypeError, OverflowError):
            raise CandidateError("invalid", "The answer is not plain data.") from None
        message = value[:600] if isinstance(value, str) else "The answer is not plain data."
        raise CandidateError("error" if status == "error" else "invalid", message)

    def _read(self, size: int) -> bytearray:
        while len(self._buffer) < size:
            if self._buffer:  # Or a trickle of bytes would outlast the deadline.
                self._channel.settimeout(self.time_left())
            received = self._channel.recv(1 << 16)
            if not received:
                raise _HungUpError
            self._buffer += received
        data = self._buffer[:size]
        del self._buffer[:size]
        return data
