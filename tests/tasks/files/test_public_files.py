"""The public libraries load, and measure what their publishers state."""

import csv
import dataclasses
import os
from pathlib import Path

import numpy as np
import pytest

from heuristry.tasks.files.flow_shop import read_flow_shop
from heuristry.tasks.files.folders import is_instance_file
from heuristry.tasks.files.knapsack import read_knapsack
from heuristry.tasks.files.packing import read_packing
from heuristry.tasks.files.routing import read_cvrp, read_tsp
from heuristry.tasks.files.text import File

DATA = os.environ.get("HEURISTRY_TEST_DATA", "")
pytestmark = pytest.mark.skipif(not DATA, reason="HEURISTRY_TEST_DATA names no public instances")


def library(folder, read):
    """Each instance, with its row of the library's table."""
    paths = [path for path in Path(DATA, folder).iterdir() if is_instance_file(path.name)]
    loaded = {path.stem: read(File(path.name, path.read_bytes())) for path in paths}
    rows = list(csv.DictReader(Path(DATA, folder, "best-known.csv").read_text().splitlines()))
    assert len({instance.name for some in loaded.values() for instance in some}) == len(rows) > 0
    stems = [Path(row.get("file", row["name"])).stem for row in rows]
    return [(loaded[s][int(row.get("index", 0))], row) for s, row in zip(stems, rows, strict=True)]


def shortest_tour(cities):
    """By Held and Karp's recursion, over the subsets of all nodes but the last."""
    nodes = np.arange(len(cities))
    lengths, last = cities.between(nodes[:, None], nodes[None, :]), nodes[-1]
    subsets = np.arange(1 << last)
    best = np.full((len(subsets), last), np.inf)
    best[1 << nodes[:-1], nodes[:-1]] = lengths[last, :-1]
    for size in range(2, last + 1):
        layer = subsets[np.bitwise_count(subsets) == size]
        for end in range(last):
            ending = layer[layer >> end & 1 == 1]
            best[ending, end] = (best[ending ^ 1 << end] + lengths[:-1, end]).min(axis=1)
    return (best[-1] + lengths[:-1, last]).min()


def test_tsplib():
    solved = 0
    for cities, row in library("tsplib", read_tsp):
        assert len(cities) == int(row["nodes"])
        if len(cities) <= 17:
            assert shortest_tour(cities) == int(row["best_known"])
            solved += 1
    assert solved


def test_cvrplib_solutions_cost_what_is_stated():
    for deliveries, row in library("cvrplib", read_cvrp):
        lines = Path(DATA, "cvrplib", f"{row['name']}.sol").read_text().splitlines()
        routes = [np.array(line.split(":")[1].split(), int) for line in lines if "Route" in line]
        cities = deliveries.cities
        if row["distance_convention"] == "exact":
            cities = dataclasses.replace(cities, metric="euclidean")
        cost = sum(cities.length(np.pad(route, 1)) for route in routes)
        assert cost == pytest.approx(float(row["best_known"]), abs=0.005)
        assert max(deliveries.demands[route].sum() for route in routes) <= deliveries.capacity
        assert deliveries.capacity == int(row["capacity"])


def test_taillard():
    for shop, row in library("taillard", read_flow_shop):
        assert shop.times.shape == (int(row["jobs"]), int(row["machines"]))
        assert shop.best_known == int(row["upper_bound"])


def test_or_library_knapsacks():
    for knapsack, row in library("orlib-mkp", read_knapsack):
        assert knapsack.weights.shape == (int(row["items"]), int(row["constraints"]))
        assert knapsack.best_known is None
        # Chu and Beasley made each capacity a quarter, a half or three quarters of its weights.
        tightness = (1 + int(row["index"]) // 10) / 4
        assert knapsack.capacities == pytest.approx(tightness * knapsack.weights.sum(0), abs=1)


def test_or_library_packings():
    for packing, row in library("orlib-bpp", read_packing):
        assert len(packing.sizes) == int(row["items"])
        assert packing.capacity * packing.unit == pytest.approx(float(row["capacity"]))
        assert -(-packing.sizes.sum() // packing.capacity) == int(row["l1_bound"])
        assert packing.best_known == int(row["best_known"])
