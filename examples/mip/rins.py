"""RINS: fix the integer variables on which the incumbent and the relaxation agree, and solve."""

import random


def solve(job):
    chance = random.Random(job.seed)
    relaxed = job.relaxation().values
    share = 1.0
    seconds = job.time_limit / 10
    while job.time_left() > 0:
        agreed = []
        if job.incumbent and relaxed:
            agreed = [v for v in job.integers if abs(job.incumbent[v] - relaxed[v]) < 1e-6]
        # There is only one relaxation here, so vary the neighbourhood by fixing a sample.
        held = chance.sample(agreed, int(share * len(agreed)))
        result = job.solve(fix=held, time_limit=seconds)
        if result.status != "unfinished" and not held:
            return
        if job.incumbent is None:
            seconds *= 2
        share = share * 0.9 if result.status == "optimal" else min(1.0, share * 1.05)
