"""Inside the sandbox: load the candidate, and answer calls to it."""

import __future__

import ast
import contextlib
import functools
import inspect
import json
import math
import os
import pickle
import random
import re
import sys
import threading
import traceback
import types
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from heuristry.errors import InvalidAnswerError
from heuristry.sandbox import wire

CHANNEL = 3

_FILENAME = "<candidate>"
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag  # They may name the task's own classes.
_LIBRARIES = "<", sys.prefix, sys.base_prefix, __file__.rpartition("/sandbox/")[0]
_LONGEST_MESSAGE = 400


class _Guest:
    """The requests that the host may make, by name."""

    def __init__(self) -> None:
        self.code = ""
        self.in_words = False
        self._failure: BaseException | None = None
        self._function: Callable[..., Any]

    def load(
        self,
        code: str,
        names: Sequence[str],
        seed: int,
        adapter: bytes | None,
        together: bool = False,
    ) -> None:
        """Run the program afresh, as if this process had never seen it."""
        self.code = code
        random.seed(seed)
        np.random.seed(seed)
        np.random.default_rng = _seeded_default_rng(seed)
        module = sys.modules["candidate"] = types.ModuleType("candidate")
        vars(module).update(np=np, math=math)  # Published heuristics count on these.
        exec(_compiled(code), vars(module))
        self._function = (_by_name if together else _find)(vars(module), names)
        if adapter:
            self._function = pickle.loads(adapter)(self._function)

    def call(self, arguments: tuple[object, ...], named: dict[str, object]) -> object:
        return self._function(*arguments, **named)

    def solve(self, *arguments: object) -> None:
        """Hand the host each solution that the function yields, or the one that it returns."""
        found = self._function(*arguments)
        for solution in found if inspect.isgenerator(found) else [found]:
            ask_host(f"{json.dumps(solution, default=_listed)}\n".encode())

    def execute(self, command: list[str], source: str) -> None:
        """Become a compiled program, which reads the file `source` and prints to the host."""
        os.dup2(os.open(source, os.O_RDONLY), 0)
        os.dup2(CHANNEL, 1)
        os.set_inheritable(CHANNEL, False)
        os.execve(command[0], command, {})

    def one_by_one(self) -> None:
        """From now on, exchange one machine word a call, until either side sends NO_WORD."""
        self.in_words = True

    def answer_words(self) -> None:
        word, function = wire.WORD, self._function
        self.in_words = False
        try:
            while (question := os.read(CHANNEL, word.size)) != wire.NO_WORD:
                os.write(CHANNEL, word.pack(function(*word.unpack(question))))
        except BaseException as error:
            self._failure = error
            os.write(CHANNEL, wire.NO_WORD)

    def outcome(self) -> None:
        """Whatever ended the bare words early."""
        if self._failure:
            raise self._failure


class _Channel:
    def __init__(self) -> None:
        self._requests = open(CHANNEL, "rb", closefd=False)  # noqa: SIM115
        self.turn = threading.Lock()

    def receive(self) -> Any:
        return pickle.load(self._requests)

    def send(self, packed: bytes) -> None:
        data = memoryview(wire.frame(packed))
        while data:
            data = data[os.write(CHANNEL, data) :]


_channel = functools.cache(_Channel)


def serve() -> None:
    guest, channel = _Guest(), _channel()
    # A fork copies each page that it first writes to. This does that before any clock starts.
    _Guest().load("def f(x): return 1 / x", ["f"], 0, None)
    wire.pack(1 / pickle.loads(pickle.dumps(np.ones((50, 50)))))
    with contextlib.suppress(EOFError):
        while True:
            name, arguments = channel.receive()
            try:
                answer = wire.pack(("ok", getattr(guest, name)(*arguments)))
            except InvalidAnswerError as error:
                answer = wire.pack(("invalid", _steady(str(error))))
            except BaseException as error:
                answer = wire.pack(("error", _explain(error, guest.code)))
            with channel.turn:
                channel.send(answer)
            if guest.in_words:
                guest.answer_words()


def ask_host(question: object) -> Any:
    """Put plain data to the host, from any thread, in the middle of a call."""
    packed, channel = wire.pack(("question", question)), _channel()
    with channel.turn:
        channel.send(packed)
        return channel.receive()


def _listed(value: Any) -> Any:
    if not isinstance(value, np.ndarray | np.generic | set | range):
        raise InvalidAnswerError(
            f"The solution holds a {type(value).__name__}, which is no JSON data."
        )
    return list(value) if isinstance(value, set | range) else value.tolist()


@functools.cache
def _compiled(code: str) -> types.CodeType:
    compiled: types.CodeType = compile(
        code, _FILENAME, "exec", _LAZY_ANNOTATIONS, dont_inherit=True
    )
    return compiled


def _seeded_default_rng(seed: int, real: Any = np.random.default_rng) -> Any:
    """`default_rng()` would draw on the system's entropy, and no score could be repeated."""
    fresh = np.random.SeedSequence(seed)
    return lambda seed=None: real(fresh.spawn(1)[0] if seed is None else seed)


def _find(namespace: dict[str, Any], names: Sequence[str]) -> Callable[..., Any]:
    """The function by one of its names, else with a suffix such as `_v2`, else the only one."""
    exact = [namespace[name] for name in names if callable(namespace.get(name))]
    own = {
        name: value
        for name, value in namespace.items()
        if callable(value) and getattr(value, "__module__", None) == "candidate"
        if not inspect.isclass(value)
    }
    suffixed = [value for name in names for key, value in own.items() if key.startswith(name)]
    found = exact[:1] or suffixed[-1:] or [*own.values()]
    if len(found) != 1:
        raise NameError(f"the program defines no function `{names[0]}`")
    function: Callable[..., Any] = found[0]
    return function


def _by_name(namespace: dict[str, Any], names: Sequence[str]) -> Callable[..., Any]:
    if missing := [name for name in names if not callable(namespace.get(name))]:
        raise NameError(f"the program defines no function `{missing[0]}`")
    return lambda name, /, *arguments, **named: namespace[name](*arguments, **named)


def _explain(error: BaseException, code: str) -> str:
    """The error and where it arose, in words that no formatting of the code would change."""
    if isinstance(error, SyntaxError) and error.filename == _FILENAME:
        line = code.split("\n")[(error.lineno or 1) - 1 :][:1]
        return _steady(f"SyntaxError: {error.msg}, in `{''.join(line).strip()[:160]}`")
    if isinstance(error, SystemExit):
        return "The program called exit() instead of returning an answer."
    if isinstance(error, MemoryError):
        text = "MemoryError: the program went past its memory limit"
    else:
        text = _steady(f"{type(error).__name__}: {error}").rstrip(".: ")
    frames = list(traceback.walk_tb(error.__traceback__))
    lines = [line for frame, line in frames if frame.f_code.co_filename == _FILENAME]
    if not lines:  # It may have arisen in a `solve` of the user's that runs in here.
        # Code that was sent by value has lost its file name, but its globals have not.
        places = [(frame.f_globals.get("__file__", "<"), line) for frame, line in frames]
        own = [(file, line) for file, line in places if not file.startswith(_LIBRARIES)]
        return f"{text}, in {own[-1][0].rpartition('/')[2]}, line {own[-1][1]}" if own else text
    statements = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.stmt)]
    around = [node for node in statements if node.lineno <= lines[-1] <= (node.end_lineno or 0)]
    source = ast.unparse(around[-1]).partition("\n")[0] if around else ""
    return f"{text}, in `{source[:160]}`"


def _steady(message: str) -> str:
    """Short, and free of the addresses and temporary paths that differ from run to run."""
    message = re.sub(r"/\S*/heuristry-\w+/(scratch|inputs)", ".", message[: 4 * _LONGEST_MESSAGE])
    message = re.sub(r" at 0x[0-9a-f]+", "", " ".join(message.split()))
    return message.encode(errors="replace").decode()[:_LONGEST_MESSAGE]
