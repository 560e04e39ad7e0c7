"""Fix-and-optimise: free a window of integer variables, hold the rest, and solve."""

import random


def solve(job):
    chance = random.Random(job.seed)
    count = len(job.integers)
    size = max(1, count // 5)
    seconds = job.time_limit / 10
    while job.time_left() > 0:
        # Neighbours in the file often belong together: one machine, say, or one period.
        first = chance.randrange(max(1, count))
        held = (job.integers[first:] + job.integers[:first])[size:] if job.incumbent else []
        result = job.solve(fix=held, time_limit=seconds)
        if result.status != "unfinished" and not held:
            return
        if job.incumbent is None:
            seconds *= 2
        # Widen a window that was searched to the end, and narrow one that was not.
        size = size + 1 + size // 10 if result.status == "optimal" else max(1, size * 4 // 5)
