"""Makes the table of reference lengths that gaps on the drawn TSP and CVRP sets are measured from.

    pip install elkai pyvrp
    python benchmarks/make_references.py [LARGEST_SIZE]

It adds what the table lacks, smallest first, and can be stopped at any time. Each entry is the
length of a solution that the task itself has checked.
"""

import json
import sys
from pathlib import Path

import elkai
import numpy as np
import pyvrp
from pyvrp.stop import MaxIterations

from heuristry.tasks.builtin import routing
from heuristry.tasks.builtin.catalogue import built_in

TABLE = Path(routing.__file__).with_name("references.json")
SCALE = 10**6  # Both solvers take integer distances.
GLS = built_in("tsp-gls")(iterations=3000)
LKH_RUNS = 10  # Fewer above 100 nodes.
PYVRP_ITERATIONS_A_CUSTOMER = 40


def integer_lengths(cities):
    return np.round(cities.lengths() * SCALE).astype(np.int64)


def tour(cities):
    runs = LKH_RUNS if len(cities) <= 100 else 2
    found = elkai.DistanceMatrix(integer_lengths(cities).tolist()).solve_tsp(runs=runs)[:-1]
    return min(found, searched(cities), key=lambda each: GLS.score(cities, each))


def searched(cities):
    """LKH now and then misses an optimum that guided local search finds."""
    return GLS.solve(cities, lambda distances: distances)


def routes(instance):
    model = pyvrp.Model()
    places = [model.add_location(x, y) for x, y in instance.cities.coordinates]
    model.add_depot(places[0])
    for place, demand in zip(places[1:], instance.demands[1:], strict=True):
        # Loads are scaled like lengths, so that the solver's penalties suit them.
        model.add_client(place, delivery=int(demand) * SCALE // 100)
    model.add_vehicle_type(len(places), capacity=int(instance.capacity) * SCALE // 100)
    lengths = integer_lengths(instance.cities)
    data = model.data().replace(distance_matrices=[lengths], duration_matrices=[0 * lengths])
    stop = MaxIterations(PYVRP_ITERATIONS_A_CUSTOMER * (len(places) - 1))
    best = pyvrp.solve(data, stop, seed=0, collect_stats=False).best
    found = [[visit.idx + 1 for visit in route if visit.is_client()] for route in best.routes()]
    return {"routes": found, "padding": 0}


def main(largest):
    table = json.loads(TABLE.read_text())
    sets = [
        (size, split, name)
        for name in ("tsp-construct", "tsp-aco", "tsp-gls", "cvrp-aco")
        for split, (_, sizes) in built_in(name).sets.items()
        for size in sizes
        if size <= largest
    ]
    for size, split, name in sorted(sets):
        task = built_in(name)(size=size)
        for instance in task.instances(split):
            if name == "cvrp-aco":
                data, solve = (
                    (instance.cities.coordinates, instance.demands, instance.capacity),
                    routes,
                )
            else:
                data, solve = (instance.coordinates,), tour
            if (key := routing.table_key(*data)) not in table:
                table[key] = round(task.score(instance, solve(instance)), 7)
        TABLE.write_text(json.dumps(table, indent=0) + "\n")
        print(name, split, size, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
