"""The root of the algorithm tree: the relaxation, then a plain solver run."""

from typing import Any


def solve(job: Any) -> str | None:
    """Return what the run proved: "optimal", "infeasible", "unbounded" or nothing."""
    relaxation = job.relaxation()
    print(f"Relaxation: {relaxation.status}, bound {_shown(relaxation.bound)}")
    result = job.solve()
    print(
        f"Solver: {result.status}, objective {_shown(result.objective)}, "
        f"dual bound {_shown(result.bound)}"
    )
    # A verified incumbent outweighs a proof that was made in floating point.
    refuted = result.status == "infeasible" and job.incumbent is not None
    return None if refuted or result.status == "unfinished" else str(result.status)


def _shown(value: float | None) -> str:
    return "none" if value is None else f"{value:.10g}"
