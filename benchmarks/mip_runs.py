"""Sets AutoMIP runs beside plain HiGHS and plain SCIP, each given as much time as the whole run.

    python benchmarks/mip_runs.py RUN...

A run's time is the sum of the limits of its root, experiments and probes. That is more than they
used if a target ended one early, which a plain solver should not pay for. The model's time is not
counted. Each plain solver has one thread and one go.
"""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

from mip_examples import best_verified

from heuristry.core.machine import cores
from heuristry.evaluation.mip.toolkit import Job
from heuristry.events.codec import decode
from heuristry.projections.record import Record
from heuristry.runs import records
from heuristry.tasks.mip.instance import Instance


def shown(objective):
    return "none" if objective in (None, float("inf")) else f"{objective:.8g}"


def scip(job):
    job.is_milp = False  # So the toolkit passes over HiGHS.
    job.solve()


def plain(program, name, content, seconds):
    instance = Instance(name, content)
    if program is not scip and not instance.arrays.is_milp:
        return "-"
    return shown(best_verified(instance, program, seconds, 0))


def main(names):
    print("| Instance | Experiments | Probes | Tokens | Seconds | Root | AutoMIP | HiGHS | SCIP |")
    print("|---" * 9 + "|")
    rows = []
    with ProcessPoolExecutor(cores(), multiprocessing.get_context("spawn")) as pool:
        for name in names:
            with records.opened(name) as log:
                state = Record.of(decode(log.entries())).state
                content = log.blob(state.task.files[state.task.name])
            parts = *state.graph.in_order(), *state.tree.probed.values()
            spent, model, limits = state.budget, state.task.name, state.task.settings
            used = sum(part.seconds for part in parts)
            allowed = limits["root_time"] + limits["timeout"] * spent.evaluations
            allowed += limits["probe_time"] * len(state.tree.probes)
            seconds = max(used, allowed) * limits["threads"]
            facts = model, spent.evaluations, len(state.tree.probes)
            facts += spent.input_tokens + spent.output_tokens, f"{used:.0f} of {seconds:.0f}"
            facts += tuple(map(shown, (state.best.baseline, state.best.objective)))
            rivals = [pool.submit(plain, it, model, content, seconds) for it in (Job.solve, scip)]
            rows.append((facts, rivals))
        for facts, rivals in rows:
            print("|", *(f"{it} |" for it in (*facts, *(r.result() for r in rivals))), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
