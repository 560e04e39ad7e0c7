"""Readers of instance files. Each takes a file's name and bytes, and fails with InputError."""

from heuristry.tasks.files.flow_shop import read_flow_shop
from heuristry.tasks.files.folders import is_instance_file
from heuristry.tasks.files.knapsack import read_knapsack
from heuristry.tasks.files.packing import read_packing
from heuristry.tasks.files.routing import read_cvrp, read_op, read_tsp

__all__ = [
    "is_instance_file",
    "read_cvrp",
    "read_flow_shop",
    "read_knapsack",
    "read_op",
    "read_packing",
    "read_tsp",
]
