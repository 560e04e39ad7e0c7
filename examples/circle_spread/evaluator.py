"""Runs the program in a process of its own, and measures its points."""

import itertools
import json
import math
import subprocess
import sys

from openevolve.evaluation_result import EvaluationResult


def evaluate(program_path):
    done = subprocess.run(
        [sys.executable, program_path], capture_output=True, text=True, timeout=20
    )
    if done.returncode:
        raise RuntimeError(done.stderr.strip().splitlines()[-1])
    points = json.loads(done.stdout.splitlines()[-1])
    if len(points) != 20 or not all(math.hypot(*point) <= 1 + 1e-9 for point in points):
        raise ValueError("there must be 20 points, all in the disc")
    closest = min(itertools.combinations(points, 2), key=lambda pair: math.dist(*pair))
    return EvaluationResult(
        metrics={"combined_score": math.dist(*closest)},
        artifacts={"closest pair": str([[round(x, 2) for x in point] for point in closest])},
    )
