"""Local branching: solve among the points that differ from the incumbent in few binaries."""


def solve(job):
    radius = 10
    seconds = job.time_limit / 10
    while job.time_left() > 0:
        before, ball = job.objective, []
        if job.incumbent and radius < len(job.binaries):
            flips = {v: -1 if job.incumbent[v] else 1 for v in job.binaries}
            ones = sum(job.incumbent[v] for v in job.binaries)
            ball = [(flips, "<=", radius - ones)]
        result = job.solve(constraints=ball, time_limit=seconds)
        if result.status != "unfinished" and not ball:
            return
        if job.incumbent is None:
            seconds *= 2
        if job.objective == before:
            # Widen a ball that was searched to the end, and narrow one that was not.
            radius = radius + 5 if result.status == "optimal" else max(2, radius // 2)
