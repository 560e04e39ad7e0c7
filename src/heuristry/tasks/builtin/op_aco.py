"""The orienteering problem, solved by an ant colony."""

import bisect
from typing import Any

import numpy as np
from pydantic import Field

from heuristry.errors import InvalidAnswerError
from heuristry.kernels import op_colony
from heuristry.tasks.answers import subset
from heuristry.tasks.builtin import routing
from heuristry.tasks.builtin.benchmark import labelled
from heuristry.tasks.builtin.colony import Colony, ant_seed, desirability
from heuristry.tasks.builtin.settings import Depots
from heuristry.tasks.files.routing import read_op
from heuristry.tasks.files.text import File
from heuristry.tasks.instance_types import Cities, Prizes
from heuristry.tasks.remarks import remark
from heuristry.tasks.task import Heuristic


class OpAco(Colony, routing.Routing, Depots):
    """Orienteering: edge desirabilities for an ant colony."""

    name = "op-aco"
    description = (
        "An ant colony solves the orienteering problem: collect the most prize on a walk of "
        "limited length from the depot, node 0, and back. Each ant moves to a node from which it "
        "can still get home, with probability proportional to the edge's pheromone times its "
        "desirability. You design the desirability, which is computed once."
    )
    objective = "mean prize collected"
    maximise = True
    baseline_name = "prize over distance"
    baseline = '''
import numpy as np


def heuristics(prize: np.ndarray, distance: np.ndarray, maxlen: float) -> np.ndarray:
    """prize has shape (n,). distance has shape (n, n), and 1e9 on its diagonal.

    Return an (n, n) array of finite, positive desirabilities, high for good edges.
    """
    return prize[np.newaxis, :] / distance
'''
    sets = {"train": (5, [50]), "val": (64, [50, 100, 200]), "test": (64, [50, 100, 200])}
    seeds = {"train": 1234, "val": 3456, "test": 4567}

    ants: int = Field(20, ge=1, le=10_000, description="Ants in the colony.")
    iterations: int = Field(50, ge=1, le=100_000, description="Rounds of building and depositing.")
    limit: float | None = Field(None, gt=0, description="The longest walk, in the file's units.")

    def draw(self, random: np.random.RandomState, size: int) -> Prizes:
        return self._completed(Prizes(Cities(random.rand(size, 2)), None, None))

    def read_file(self, file: File) -> list[Prizes]:
        found = read_op(file)
        if any(instance.prizes is None for instance in found):
            remark(f"{file.name} gives no prizes, so they grow with the distance from the depot.")
        return [self._completed(instance) for instance in found]

    def solve(self, instance: Prizes, heuristic: Heuristic) -> Any:
        cities, prizes, limit = instance.cities, instance.prizes, instance.limit
        assert prizes is not None
        assert limit is not None
        prizes, distances = prizes / (prizes.max() or 1.0), routing.distances(cities, diagonal=1e9)
        answer = heuristic(prizes, distances, limit / routing.unit(cities))
        problem = cities.lengths(), prizes, limit, desirability(answer, distances.shape)
        return op_colony.search(*problem, *self.colony(), ant_seed())

    def score(self, instance: Prizes, solution: Any) -> float:
        assert instance.prizes is not None
        assert instance.limit is not None
        walk = subset(solution, len(instance.cities), "walk")
        length = instance.cities.length(np.append(walk, 0))
        if not walk.size or walk[0] != 0 or length > instance.limit * (1 + 1e-12):
            raise InvalidAnswerError("The walk does not start at the depot, or is too long.")
        return float(instance.prizes[walk].sum())

    def present(self, instance: Prizes, solution: Any) -> Any:
        return {"walk": labelled(solution, instance.cities.labels)}

    def _completed(self, instance: Prizes) -> Prizes:
        """By default, far nodes are worth more, and the limit grows with their number."""
        cities, prizes = self.measured(instance.cities), instance.prizes
        if prizes is None:
            nodes = np.arange(len(cities))
            reach = cities.between(nodes[:1], nodes)
            raw = 1 + np.floor(99 * reach / (reach.max() or 1.0))
            prizes = raw / raw.max()
        usual = (3 + bisect.bisect_left([50, 100, 200, 300], len(cities))) * routing.unit(cities)
        return Prizes(cities, prizes, float(self.limit or instance.limit or usual), instance.name)
