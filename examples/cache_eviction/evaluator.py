"""Compiles the program, and replays its evictions to count the hits."""

import random
import subprocess
import tempfile


def evaluate(program_path):
    draw = random.Random(1)
    keys = [int(draw.paretovariate(0.4)) + 50 * (time // 2000) for time in range(10_000)]
    keys = [key % 100_000 for key in keys]
    with tempfile.TemporaryDirectory() as folder:
        command = ["c++", "-std=c++17", "-o", f"{folder}/cache", program_path]
        if (built := subprocess.run(command, capture_output=True, text=True)).returncode:
            raise SyntaxError(built.stderr[:300])
        trace = " ".join(map(str, keys))
        victims = iter(subprocess.check_output(f"{folder}/cache", input=trace, text=True).split())
    cache, hits = set(), 0
    for key in keys:
        hits += key in cache
        if key not in cache and len(cache) == 32:
            cache.remove(int(next(victims)))
        cache.add(key)
    return {"hit_rate": hits / len(keys)}
