"""The shipped solvers, beside the best of six samples and a solver that anyone can download.

    pip install pyvrp ortools
    python benchmarks/designed.py DATA [--seconds 5] [--seeds 5] [--problems cvrp vrptw job-shop]

DATA has the folders cvrp-x, vrptw and job-shop, with public instances and their best known values.
Every solution is checked by the problem's own checker. The sides take turns, one run to a core.
An interval is 95%, over the seeds: it speaks of these instances, and of no others.
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import sys
from pathlib import Path

import numpy as np
from scipy import stats

from heuristry.audit.archive import Archive
from heuristry.core.machine import workers
from heuristry.core.messages import Trial
from heuristry.evaluation.pool import WorkerPool
from heuristry.events.codec import decode
from heuristry.projections.record import Record
from heuristry.runs.plan import plan_evaluation
from heuristry.tasks.builtin.catalogue import built_in

HERE = Path(__file__).parent
FILES = {
    "cvrp": ["cvrp-x/*.vrp"],
    "vrptw": ["vrptw/*.vrp"],
    "job-shop": ["job-shop/abz[7-9]", "job-shop/swv*", "job-shop/ta*", "job-shop/yn*"],
}
PEER, SAMPLE, EQUAL, SHIPPED = "peer", "best sample", "search, equal tokens", "shipped"


def opened(path, tokens=float("inf")):
    """A run, as it stood just before it had spent more than so many tokens."""
    with contextlib.closing(Archive(path)) as archive:
        commits = list(decode(archive.entries()))
    record = Record(commits[0])
    for count, commit in enumerate(commits[1:], 1):
        record.fold(commit)
        if spent(record) > tokens:
            return Record.of(commits[:count])
    return record


def spent(record):
    return record.state.budget.input_tokens + record.state.budget.output_tokens


def entrants(problem):
    search = HERE.parent / f"examples/runs/{problem}.zip"
    sample = opened(HERE / f"samples/{problem}.zip")
    return {SAMPLE: sample, EQUAL: opened(search, 1.15 * spent(sample)), SHIPPED: opened(search)}


async def peer_gap(problem, file, seconds, seed):
    command = sys.executable, HERE / "peers.py", problem, file, seconds, seed
    process = await asyncio.create_subprocess_exec(*map(str, command), stdout=-1)
    solution = json.loads((await process.communicate())[0])
    checker = built_in(problem)()
    instance = checker.load(file)
    return 100 * (checker.score(instance, solution) / checker.reference(instance)[0] - 1)


async def own_gap(pool, problem, file, seconds, seed, code):
    task, _ = plan_evaluation(problem, {"task.hold_out": 0, "instances": [file]})
    result = await pool.evaluate_or_refuse(task, Trial(code, "train", seed, seconds=seconds))
    if result.status != "ok":
        raise SystemExit(result.error)
    return result.gap_percent


async def contest(problem, files, codes, seconds, seeds):
    """Each side's gaps, by seed and file."""
    gaps = {side: np.zeros((seeds, len(files))) for side in codes}
    turns = itertools.product(range(seeds), enumerate(files), codes.items())

    async def lane():
        for seed, (n, file), (side, code) in turns:
            given = problem, file, seconds, seed
            found = own_gap(pool, *given, code) if code else peer_gap(*given)
            gaps[side][seed, n] = await found

    async with WorkerPool() as pool:
        await asyncio.gather(*(lane() for _ in range(workers())))
    return gaps


def interval(values):
    half = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return f"{values.mean():.3f} ± {half:.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--seeds", type=int, default=5, choices=range(2, 100), metavar="N")
    parser.add_argument("--problems", nargs="+", default=[*FILES], choices=FILES)
    parser.add_argument("--final", action="store_true", help="Leave out the equal-token search.")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="Take each Nth file.")
    options = parser.parse_args()
    for problem in options.problems:
        files = sorted(file for pattern in FILES[problem] for file in options.data.glob(pattern))
        files, runs = files[:: options.every], entrants(problem)
        if options.final:
            del runs[EQUAL]
        codes = {PEER: None} | {side: run.state.best_candidate.code for side, run in runs.items()}
        gaps = asyncio.run(contest(problem, files, codes, options.seconds, options.seeds))
        print(f"\n{problem}, {options.seconds:g} s, {options.seeds} seeds. Gaps in percent.")
        print(f"{'':22}{'mean':>16}{'of peer':>9}{'of sample':>10}{'tokens':>9}", end=" ")
        print(*(f"{file.stem[:11]:>11}" for file in files))
        for side, found in gaps.items():
            peer, sample = (found.mean() / gaps[other].mean() for other in (PEER, SAMPLE))
            tokens = spent(runs[side]) if side in runs else ""
            print(f"{side:22}{interval(found.mean(axis=1)):>16}{peer:9.3f}{sample:10.2f}", end="")
            print(f"{tokens:>9}", *(f"{gap:11.3f}" for gap in found.mean(axis=0)), flush=True)


if __name__ == "__main__":
    main()
