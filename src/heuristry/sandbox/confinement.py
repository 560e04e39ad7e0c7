"""The walls: Landlock for files, and a seccomp allow-list for everything else.

Both are prepared once, in the sandbox server, so that a fork only has to step inside.
"""

import ctypes
import errno
import site
import struct
import sys
import sysconfig
import tempfile
import termios
from collections.abc import Iterator
from pathlib import Path

_ALLOWED_CALLS = """
    access arch_prctl brk chdir clock_getres clock_gettime clock_nanosleep close close_range dup
    dup2 dup3 epoll_create1 epoll_ctl epoll_pwait epoll_wait eventfd2 exit exit_group faccessat
    faccessat2 fadvise64 fchdir fdatasync fstat fstatfs fsync ftruncate futex get_mempolicy getcpu
    getcwd getdents64 getegid geteuid getgid getitimer getpid getppid getrandom getrlimit getrusage
    gettid gettimeofday getuid lseek lstat madvise mbind membarrier mincore mkdir mkdirat mmap
    mprotect mremap munmap nanosleep newfstatat open openat pipe pipe2 poll ppoll pread64 pselect6
    pwrite64 read readlink readlinkat readv rename renameat renameat2 restart_syscall rmdir rseq
    rt_sigaction rt_sigprocmask rt_sigreturn sched_getaffinity sched_yield select sendfile
    set_robust_list set_tid_address setitimer alarm sigaltstack stat statfs statx sysinfo time
    times uname unlink unlinkat write writev
"""
_SYSTEM = "/usr/lib", "/usr/lib64", "/usr/local/lib", "/lib", "/lib64", "/etc/ld.so.cache"
_MACHINE_FACTS = "/sys/devices/system/cpu", "/proc/cpuinfo", "/proc/meminfo", "/dev/urandom"
_CLONE_THREAD = 0x10000
_O_ACCESS_AND_TRUNC, _O_TRUNC = 0o1003, 0o1000
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 22, 2


class UnavailableError(Exception):
    """This system cannot confine a process."""


class Confinement:
    def __init__(self, scratch: Path) -> None:
        if sys.platform != "linux":
            raise UnavailableError("it needs Linux")
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._files = _file_rules(scratch)
        code = _call_filter()
        self._code = ctypes.create_string_buffer(code)
        self._program = struct.pack("HP", len(code) // 8, ctypes.addressof(self._code))

    def enter(self) -> None:
        """Confine this process for good. It must have one thread."""
        ctypes.set_errno(0)  # The landlock package takes any errno for a failure.
        self._files.apply()
        if self._libc.prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, self._program, 0, 0):
            raise UnavailableError("the kernel refuses a seccomp filter")


def _file_rules(scratch: Path):  # type: ignore[no-untyped-def]
    from landlock import FSAccess, LandlockError, Ruleset

    try:
        rules = Ruleset()
    except LandlockError as error:
        raise UnavailableError(
            "the kernel offers no Landlock, which Linux has had since 5.13"
        ) from error
    read, listing = FSAccess.READ_FILE, FSAccess.READ_DIR
    for root in _libraries():
        if root.is_dir():
            rules.allow(root, rules=listing)
        rules.allow(*_without_own_package(root), rules=read)
    rules.allow("/dev/null", rules=read | FSAccess.WRITE_FILE)
    special = FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK | FSAccess.MAKE_SOCK | FSAccess.MAKE_FIFO
    rules.allow(scratch, rules=FSAccess.all() & ~(special | FSAccess.MAKE_SYM | FSAccess.EXECUTE))
    return rules


def _libraries() -> set[Path]:
    """Python, its packages and the system's libraries: not the folders around them."""
    paths = sysconfig.get_paths()
    python = [paths[name] for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    python += [*site.getsitepackages(), f"{sys.base_prefix}/lib"]
    python += [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    found = map(Path, (*python, *_SYSTEM, *_MACHINE_FACTS))
    return {path.resolve() for path in found if path.exists()}


def _without_own_package(root: Path) -> Iterator[Path]:
    """Cover `root` but for heuristry itself, whose tasks could make the test instances."""
    own = Path(__file__).resolve().parents[1]
    if not own.is_relative_to(root):
        yield root
    elif root != own:
        for entry in root.iterdir():
            if not entry.is_symlink():
                yield from _without_own_package(entry)


def _call_filter() -> bytes:
    import fcntl

    from landlock import landlock_abi_version

    try:
        import pyseccomp as seccomp
    except (RuntimeError, OSError) as error:
        raise UnavailableError("libseccomp is not installed (Debian: libseccomp2)") from error

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: tuple[int, ...]) -> None:
        calls.add_rule(seccomp.ALLOW, name, *(seccomp.Arg(*c) for c in conditions))

    # Older Landlock misses a read-only open that truncates.
    opens = {"open": 1, "openat": 2} if landlock_abi_version() < 3 else {}
    for name in set(_ALLOWED_CALLS.split()) - set(opens):
        allow(name)
    for name, flags in opens.items():
        allow(name, (flags, seccomp.MASKED_EQ, _O_TRUNC, 0))
        for writable in 1, 2:
            allow(name, (flags, seccomp.MASKED_EQ, _O_ACCESS_AND_TRUNC, _O_TRUNC | writable))
    # Threads but no processes. clone3 hides its flags, so the C library is sent back to clone.
    allow("clone", (0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    allow("prlimit64", (0, seccomp.EQ, 0), (2, seccomp.EQ, 0))  # Read its own limits.
    for command in "F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL":
        allow("fcntl", (1, seccomp.EQ, getattr(fcntl, command)))  # F_SETOWN could send signals.
    for request in termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.TCGETS:
        allow("ioctl", (1, seccomp.EQ, request))
    with tempfile.TemporaryFile() as file:
        calls.export_bpf(file)
        file.seek(0)
        return file.read()
