"""Who may write a run. A lease picks the writer; its claim fences all earlier ones."""

import contextlib
import json
import os
import secrets
import socket
import threading
from collections.abc import Callable
from pathlib import Path

import psutil

from heuristry.errors import FencedError, StoreError
from heuristry.events.log import Log

SECONDS = 10

# KEYS: lease, writer. ARGV: claim, the dead claim that may be displaced, seconds.
_ACQUIRE = """
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] and holder ~= ARGV[2] then return false end
redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[3])
redis.call('HSET', KEYS[2], 'claim', ARGV[1])
return redis.call('HINCRBY', KEYS[2], 'epoch', 1)
"""
_RENEW = """
if redis.call('HGET', KEYS[2], 'claim') ~= ARGV[1] then return false end
return redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
"""
_RELEASE = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end"


def has_writer(log: Log) -> bool:
    return is_live(log.store.call("GET", log.key("lease")))


def is_live(claim: bytes | None) -> bool:
    return claim is not None and not _is_dead(claim)


def new_claim() -> str:
    return json.dumps([_machine(), os.getpid(), _age(psutil.Process()), secrets.token_hex(8)])


class Lease:
    """Held from creation until `release`. `on_loss` is called, on a thread, after a takeover."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self.on_loss: Callable[[], object] = lambda: None
        self.claim = new_claim()
        holder = log.store.call("GET", log.key("lease"))
        dead = holder if holder and _is_dead(holder) else ""
        self.epoch: int = self._run(_ACQUIRE, dead, SECONDS)
        if not self.epoch:
            raise FencedError(
                f"Run {log.name} is being written by another process. Stop that one first; "
                f"if it is frozen, or died on another machine, try again in {SECONDS} seconds."
            )
        self._released = threading.Event()
        self._keeper = threading.Thread(target=self._keep, daemon=True)
        self._keeper.start()

    def release(self) -> None:
        self._released.set()
        self._keeper.join()
        with contextlib.suppress(StoreError):
            self._run(_RELEASE)

    def _keep(self) -> None:
        while not self._released.wait(SECONDS / 4):
            with contextlib.suppress(StoreError):  # The next commit reports an outage.
                if not self._run(_RENEW, SECONDS):
                    self.on_loss()
                    return

    def _run(self, script: str, *arguments: str | bytes | int) -> int:
        keys = self._log.key("lease"), self._log.key("writer")
        answer: int = self._log.store.call("EVAL", script, 2, *keys, self.claim, *arguments)
        return answer


def _machine() -> str:
    """Equal only where process ids mean the same: one boot of one host, one container."""
    if not Path("/proc/self/ns/pid").exists():
        return socket.gethostname()
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return f"{socket.gethostname()} {boot} {Path('/proc/self/ns/pid').readlink()}"


def _age(process: psutil.Process) -> float:
    """Seconds from boot to the process's start, which setting the clock does not change."""
    return process.create_time() - psutil.boot_time()


def _is_dead(claim: bytes) -> bool:
    machine, pid, age, _ = json.loads(claim)
    if machine != _machine():
        return False
    try:
        process = psutil.Process(pid)
        return process.status() == psutil.STATUS_ZOMBIE or abs(_age(process) - age) > 2
    except psutil.NoSuchProcess:
        return True
    except psutil.AccessDenied:
        return False
