"""The processor at hand, as a compiled solver and its author see it."""

import functools
import platform
import re
from pathlib import Path

_VECTORS = "avx2", "avx512f", "avx512bw", "avx512vl", "asimd", "sve"


@functools.cache
def processor() -> str:
    """A binary is built for the processor at hand, and serves only where this is the same."""
    facts = Path("/proc/cpuinfo")
    features = re.findall(
        r"(?m)^(?:flags|Features)\b.*", facts.read_text() if facts.exists() else ""
    )
    return " ".join([platform.platform(), *features[:1]])


def hardware() -> str:
    """What the author of a fast program would ask about this processor."""
    words = processor().split()
    facts = [platform.machine(), *(name for name in _VECTORS if name in words)]
    for cache in sorted(Path("/sys/devices/system/cpu/cpu0/cache").glob("index*/size")):
        level, kind = ((cache.parent / name).read_text().strip() for name in ("level", "type"))
        facts += [f"{cache.read_text().strip()} of L{level} cache"] * (kind != "Instruction")
    return ", ".join(facts)


def fallback_flags(code: str) -> dict[str, str]:
    """The flags that reach a program's branches for lesser processors, by what those lack."""
    lacking = {"AVX": "-mno-avx", "AVX-512": "-mno-avx512f"}
    has = processor().split()
    return {
        name: flag
        for name, flag in lacking.items()
        if flag.removeprefix("-mno-") in has and "intrin.h" in code
    }
