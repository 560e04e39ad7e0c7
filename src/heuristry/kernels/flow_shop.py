"""NEH and a first-improvement sweep for the permutation flow shop.

`heads[p, k]` is when machine k finishes the jobs before position p, and `tails[p, k]` is how
long those from p on take once machine k starts on them. A trial is priced from the two, so only
the positions that it changes are scheduled again (Taillard, 1990).

A heuristic may write negative times. Machines are then still free from time 0, and the makespan
is the latest at which any of them finishes the last job.
"""

import numpy as np

from .arrays import Floats, Integers
from .ranking import ascending

EPSILON = 2.0**-52


# pythran export makespan(float[:,:] order(C), int64[:])
def makespan(times: Floats, sequence: Integers) -> float:
    for fault in times_fault(times), sequence_fault(sequence, len(times)):
        if fault:
            raise ValueError(fault)

    finish = np.zeros(times.shape[1])
    for job in sequence:
        advance(finish, finish, times[job])
    return float(finish.max())


# pythran export neh(float[:,:] order(C))
def neh(times: Floats) -> Integers:
    """Insert the jobs, longest first, each at the earliest position of least makespan."""
    fault = times_fault(times)
    if fault:
        raise ValueError(fault)

    n, m = times.shape
    keys = np.zeros(n)
    for job in range(n):
        for k in range(m):
            keys[job] -= times[job, k]
    order = ascending(keys)
    sequence = np.empty(n, np.int64)
    heads, tails = np.zeros((n + 1, m)), np.zeros((n + 1, m))
    for size in range(n):
        fill_heads(heads, times, sequence, 0, size)
        fill_tails(tails, times, sequence, size)
        sequence[size] = order[size]
        best, least = 0, np.inf
        for position in range(size + 1):
            span = span_with(heads[position], times[sequence[size]], tails[position])
            if span < least:
                best, least = position, span
        move(sequence, size, best)
    return sequence


# pythran export sweep(float[:,:] order(C), int64[:], float, int64[:])
def sweep(times: Floats, sequence: Integers, threshold: float, positions: Integers) -> Integers:
    """The sequence after one pass of swaps, then one of insertions, from each of `positions`.

    A trial whose makespan is below the threshold is accepted at once, and becomes the threshold.
    """
    n, m = times.shape
    for fault in times_fault(times), sequence_fault(sequence, n):
        if fault:
            raise ValueError(fault)
    for position in positions:
        if not 0 <= position < n:
            raise ValueError("every position must lie within the sequence")

    current = sequence.copy()
    heads, tails = np.zeros((n + 1, m)), np.zeros((n + 1, m))
    fill_heads(heads, times, current, 0, n)
    fill_tails(tails, times, current, n)
    noise = rounding_noise(times, heads[n].max())
    bar = threshold - noise
    for i in positions:
        bar = try_swaps(current, i, times, heads, tails, bar, noise)
    for i in positions:
        bar = try_insertions(current, i, times, heads, tails, bar, noise)
    return current


def times_fault(times: Floats) -> str:
    n, m = times.shape
    if n < 1 or m < 1:
        return "times must have a row for each job and a column for each machine"
    if not np.all(np.isfinite(times)):
        return "times must be finite"
    return ""


def sequence_fault(sequence: Integers, n: int) -> str:
    fault = "the sequence must hold every job once"
    if len(sequence) != n:
        return fault
    seen = np.zeros(n, np.int64)
    for job in sequence:
        if not 0 <= job < n or seen[job]:
            return fault
        seen[job] = 1
    return ""


def rounding_noise(times: Floats, span: float) -> float:
    """How far two ways of summing one makespan can differ: not at all, for whole numbers."""
    n, m = times.shape
    longest, exact = 0.0, True
    for job in range(n):
        for k in range(m):
            time = times[job, k]
            longest = max(longest, time)
            exact = exact and abs(time) * EPSILON * (n + m) <= 2.0 and time == int(time)
    error = EPSILON * (n + m)
    return 0.0 if exact else error * abs(span) + error * (n + m) * longest


def try_swaps(
    sequence: Integers,
    i: int,
    times: Floats,
    heads: Floats,
    tails: Floats,
    bar: float,
    noise: float,
) -> float:
    """Swap position i with each later one that brings the makespan under the bar; the new bar.

    A makespan is a longest path, so any path bounds it from below. Those that leave position i
    on the critical machine are extended by one job a trial, and rule out most swaps.
    """
    n, m = times.shape
    front, between = np.empty(m), np.empty(m)
    critical = open_paths(between, heads[i + 1], tails[i + 1])
    for j in range(i + 1, n):
        early, late = sequence[j], sequence[i]
        advance(front, heads[i], times[early])
        if front[critical] + span_with(between, times[late], tails[j + 1]) < bar:
            for position in range(i + 1, j):
                advance(front, front, times[sequence[position]])
            span = span_with(front, times[late], tails[j + 1])
            if span < bar:
                bar = span - noise
                sequence[i], sequence[j] = early, late
                fill_heads(heads, times, sequence, i, n)
                fill_tails(tails, times, sequence, j + 1)
                critical = open_paths(between, heads[i + 1], tails[i + 1])
                for position in range(i + 1, j):
                    advance(between, between, times[sequence[position]])
        advance(between, between, times[sequence[j]])
    return bar


def open_paths(lengths: Floats, head: Floats, tail: Floats) -> int:
    """Start paths from the machine on which the critical path crosses, and return that machine."""
    critical = 0
    for k in range(len(lengths)):
        lengths[k] = -np.inf
        if head[k] + tail[k] > head[critical] + tail[critical]:
            critical = k
    lengths[critical] = 0.0
    return critical


def try_insertions(
    sequence: Integers,
    i: int,
    times: Floats,
    heads: Floats,
    tails: Floats,
    bar: float,
    noise: float,
) -> float:
    """Move whatever is at position i to each position that gets under the bar; the new bar."""
    n, m = times.shape
    # For each target, the tail (before i) or the head (from i on) that the removal changes.
    shortened = np.empty((n, m))
    remove(shortened, sequence, i, times, heads, tails)
    for j in range(n):
        if j < i:
            span = span_with(heads[j], times[sequence[i]], shortened[j])
        else:
            span = span_with(shortened[j], times[sequence[i]], tails[j + 1])
        if span < bar:
            bar = span - noise
            move(sequence, i, j)
            fill_heads(heads, times, sequence, min(i, j), n)
            fill_tails(tails, times, sequence, max(i, j) + 1)
            remove(shortened, sequence, i, times, heads, tails)
    return bar


def remove(
    shortened: Floats, sequence: Integers, i: int, times: Floats, heads: Floats, tails: Floats
) -> None:
    """Without the job at position i: the tails before that position, and the heads from it on."""
    n, m = times.shape
    for k in range(m):
        shortened[i, k] = tails[i + 1, k]
    for j in range(i - 1, -1, -1):
        retreat(shortened[j], shortened[j + 1], times[sequence[j]])
    for k in range(m):
        shortened[i, k] = heads[i, k]
    for j in range(i + 1, n):
        advance(shortened[j], shortened[j - 1], times[sequence[j]])


def move(sequence: Integers, origin: int, target: int) -> None:
    job = sequence[origin]
    for position in range(origin, target):
        sequence[position] = sequence[position + 1]
    for position in range(origin, target, -1):
        sequence[position] = sequence[position - 1]
    sequence[target] = job


def fill_heads(heads: Floats, times: Floats, sequence: Integers, start: int, end: int) -> None:
    for position in range(start, end):
        advance(heads[position + 1], heads[position], times[sequence[position]])


def fill_tails(tails: Floats, times: Floats, sequence: Integers, end: int) -> None:
    for position in range(end - 1, -1, -1):
        retreat(tails[position], tails[position + 1], times[sequence[position]])


def advance(after: Floats, head: Floats, job: Floats) -> None:
    """The head that follows from scheduling one more job. The two may be one array."""
    clock = -np.inf
    for k in range(len(job)):
        clock = max(clock, head[k]) + job[k]
        after[k] = clock


def retreat(before: Floats, tail: Floats, job: Floats) -> None:
    """The tail that follows from putting one more job in front."""
    clock = -np.inf
    for k in range(len(job) - 1, -1, -1):
        clock = max(clock, tail[k]) + job[k]
        before[k] = clock


def span_with(head: Floats, job: Floats, tail: Floats) -> float:
    """The makespan with this job between a head and a tail."""
    clock = span = -np.inf
    for k in range(len(job)):
        clock = max(clock, head[k]) + job[k]
        span = max(span, clock + tail[k])
    return span
