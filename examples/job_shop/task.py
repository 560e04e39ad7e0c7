"""A dispatching rule for a job shop. orders.csv holds eight weeks of made-up orders."""

import csv
from pathlib import Path

import heuristry


def priority(hours: float, hours_left: float, due: float, now: float) -> float:
    """Rate an operation that waits for a machine; the highest goes first.

    hours is its own duration, and hours_left that of all its order's remaining operations.
    """
    return -due


class JobShop(heuristry.Task):
    description = "Orders pass through the machines of a job shop, each along its own route."
    objective = "mean total tardiness"
    baseline = priority
    baseline_name = "earliest due date"
    solve_inside = True

    def instances(self, split):
        weeks = {}
        with Path("orders.csv").open(encoding="utf-8-sig") as file:
            for row in csv.DictReader(file):
                steps = (step.split(":") for step in row["route"].split())
                route = [(machine, float(hours)) for machine, hours in steps]
                weeks.setdefault(int(row["week"]), []).append((float(row["due"]), route))
        return [orders for week, orders in weeks.items() if (week > 6) == (split != "train")]

    def solve(self, instance, heuristic):
        """A sequence of orders, each appearing once for each of its operations."""
        routes, sequence = [list(route) for _, route in instance], []
        ready, free = [0.0] * len(instance), {}
        while any(routes):
            starts = {n: max(ready[n], free.get(r[0][0], 0)) for n, r in enumerate(routes) if r}
            now = min(starts.values())
            rates = {
                n: heuristic(routes[n][0][1], sum(h for _, h in routes[n]), instance[n][0], now)
                for n, start in starts.items()
                if start == now
            }
            sequence.append(max(rates, key=rates.get))
            machine, hours = routes[sequence[-1]].pop(0)
            ready[sequence[-1]] = free[machine] = now + hours
        return sequence

    def score(self, instance, solution):
        if sorted(solution) != [n for n, (_, route) in enumerate(instance) for _ in route]:
            raise heuristry.InvalidAnswerError("Each operation must be scheduled once.")
        routes, ready, free = [iter(route) for _, route in instance], [0.0] * len(instance), {}
        for order in solution:
            machine, hours = next(routes[order])
            ready[order] = free[machine] = max(ready[order], free.get(machine, 0)) + hours
        late = [end - due for end, (due, _) in zip(ready, instance, strict=True) if end > due]
        return sum(late), f"{len(late)} of {len(instance)} orders were late"
