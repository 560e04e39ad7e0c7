"""What the sandbox and the evaluator cost a compiled solver, on one core.

    python benchmarks/compiled.py

The solver counts the swaps that it prices in its five seconds, for 1,000 customers of `cvrp`,
and prints a solution 20 times a second. What is added is the wall time beyond the solver's own.
"""

import asyncio
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from heuristry.core.messages import Trial
from heuristry.evaluation import compiler
from heuristry.evaluation.pool import WorkerPool
from heuristry.runs.plan import plan_evaluation

ROUNDS, SECONDS = 5, 5
SOLVER = r"""
#include <bits/stdc++.h>
int main(int, char** argv) {
    double capacity, sum = 0; int n, two; std::cin >> capacity >> n;
    std::vector<double> x(n), y(n), d(n * n);
    for (int i = 0; i < n; i++) std::cin >> two >> x[i] >> y[i];
    for (int i = 0; i < n * n; i++) d[i] = hypot(x[i / n] - x[i % n], y[i / n] - y[i % n]);
    std::vector<int> order(n - 1); std::iota(order.begin(), order.end(), 1);
    std::minstd_rand random; long swaps = 0;
    for (double due = 0, now; (now = 1.0 * clock() / CLOCKS_PER_SEC) < 0.98 * atof(argv[1]);) {
        for (int k = 0; k < 1000; k++, swaps++) {
            int &a = order[random() % (n - 1)], &b = order[random() % (n - 1)];
            sum += d[a * n + b]; std::swap(a, b);
        }
        if (now < due) continue;
        for (int i = 0; i < n - 1; i++) printf("%c[%d]", i ? ',' : '[', order[i]);
        puts("]"); fflush(stdout); due = now + 0.05;
    }
    fprintf(stderr, "%ld %g\n", swaps, sum);
}
"""


async def main(folder):
    task, _ = plan_evaluation("cvrp", {"task.size": 1000, "task.count": 1, "task.seconds": SECONDS})
    (folder / "solver.cpp").write_text(SOLVER)
    subprocess.run([compiler.find(), *compiler.FLAGS, "solver.cpp"], cwd=folder, check=True)
    shares, added = [], []
    async with WorkerPool() as pool:
        text = await pool.sample(task)
        await pool.evaluate_or_refuse(
            task, Trial(SOLVER, "train", 0, seconds=0.3)
        )  # This compiles it.
        for _ in range(ROUNDS):
            start = time.perf_counter()
            inside = await pool.evaluate_or_refuse(task, Trial(SOLVER, "train", 0))
            added.append(time.perf_counter() - start - inside.seconds)
            # Side by side on the one core, so that both meet the same disturbances.
            command = folder / "a.out", str(SECONDS), "0"
            inside, outside = await asyncio.gather(
                pool.evaluate_or_refuse(task, Trial(SOLVER, "train", 0)),
                asyncio.to_thread(
                    subprocess.run, command, input=text, capture_output=True, text=True
                ),
            )
            shares.append(int(inside.observations.split()[1]) / int(outside.stderr.split()[0]))
    print(f"Work inside, as a share of outside: {statistics.median(shares):.1%}", end=" ")
    print(f"({min(shares):.1%} to {max(shares):.1%} over {ROUNDS} pairs)")
    print(
        f"Added: {1000 * statistics.median(added):.0f} ms, {statistics.median(added) / SECONDS:.1%}"
    )


if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as place:
        asyncio.run(main(Path(place)))
