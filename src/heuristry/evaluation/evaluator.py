"""What evaluators of tasks and of problems share: instances, references and the trusted scorer."""

import math
import random
import tempfile
from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np

from heuristry.core.messages import Trial
from heuristry.core.solutions import restored
from heuristry.errors import HeuristryError, InputError, InvalidAnswerError
from heuristry.evaluation.shards import measured
from heuristry.sandbox import folders
from heuristry.tasks.definition import Definition
from heuristry.tasks.files.folders import each_read
from heuristry.tasks.instances import draw, name_of, parted
from heuristry.tasks.layout import read_json
from heuristry.tasks.pictures import as_svg
from heuristry.tasks.spec import GIVEN, NO_VALIDATION, SPLITS, TEST_INSTANCES, TaskSpec

if TYPE_CHECKING:
    from heuristry.evaluation.task_file import OwnFile

DefinitionT = TypeVar("DefinitionT", bound=Definition)


class Outcome(NamedTuple):
    """What a scorer says of one solution."""

    objective: float
    feedback: str
    measures: dict[str, float]


class Evaluator(Generic[DefinitionT]):
    validates_by_default = False

    def __init__(self, spec: TaskSpec, task: DefinitionT, own: "OwnFile | None" = None) -> None:
        self.own = own
        self._spec = spec
        self._task = task
        self._validates = self.validates_by_default if spec.validates is None else spec.validates
        self._splits: dict[str, Sequence[Any]] = {}
        self._names: dict[int, str] = {}  # Of the instances from files, by their identity.
        self._references: dict[tuple[str, int], tuple[float, str] | None] = {}
        if given := self._given():
            self._splits = parted(given, getattr(task, "hold_out", 0), self._validates)

    def discover(self) -> dict[str, bytes]:
        """The user's source, and what it reads in its folder to make and to score instances."""
        assert self.own
        return self.own.discover(self._sets, self._rehearse)

    def rescore(self, split: str, solutions: Sequence[Any]) -> list[float] | None:
        pairs = zip(self._instances(split), solutions, strict=False)
        try:
            return [self._result(instance, restored(solution))[0] for instance, solution in pairs]
        except Exception:  # A doctored solution can break a scorer in any way.
            return None

    def references(self, split: str, count: int) -> list[float | None]:
        found = (self._reference(split, number) for number in range(count))
        return [each[0] if each else None for each in found]

    def pictures(self, split: str, number: int, solutions: Sequence[Any]) -> list[dict[str, Any]]:
        """Of each stored solution of one instance: its objective and, as SVG, its picture."""
        if type(self._task).picture is Definition.picture:
            return []
        instance, plain = self._instances(split)[number], [*map(restored, solutions)]
        objectives = [self._result(instance, each).objective for each in plain]
        drawn = as_svg([partial(self._task.picture, deepcopy(instance), each) for each in plain])
        return [
            {"instance": self._name(split, number), "objective": objective, "svg": svg}
            for objective, svg in zip(objectives, drawn, strict=True)
        ]

    def _rehearse(self) -> None:
        """Use the user's code once, only to see which files that opens."""

    def _given(self) -> list[Any]:
        """The instances in the user's files, which replace the task's own."""
        if not (files := self._spec.given_files):
            return []
        with tempfile.TemporaryDirectory(prefix="heuristry-") as folder:
            folders.fill(
                Path(folder), {Path(name).name: content for name, content in files.items()}
            )
            names = (Path(name).name for name in files if name.startswith(GIVEN))
            return [it for _, it in each_read(names, lambda name: self._loaded(Path(folder, name)))]

    def _loaded(self, path: Path) -> Any:
        try:
            instance = getattr(self._task, "load", read_json)(path)
        except HeuristryError:
            raise
        except Exception as error:
            how = self.own.fault(error) if self.own else repr(error)
            raise InputError(f"Cannot read {path.name} as an instance. It fails in {how}") from None
        instance = self._fitted(instance, path.name)
        self._names[id(instance)] = path.stem
        return instance

    def _fitted(self, instance: Any, file: str) -> Any:
        return instance

    def _sets(self) -> dict[str, Sequence[Any]]:
        """The instances that a run uses, by split."""
        sets = {
            split: self._instances(split)[:TEST_INSTANCES]
            for split in (("val", "test") if self._validates else ("test",))
        }
        if not sets.get("val"):
            sets.pop("val", None)
            if self._spec.validates:
                raise InputError(NO_VALIDATION)
        return {"train": self._instances("train"), **sets}

    def _trial_instances(self, trial: Trial) -> Sequence[Any]:
        if not (instances := self._instances(trial.split)[: trial.count]):
            raise InputError(f"The {trial.split} split of these instances is empty.")
        return instances

    def _own_name(self, instance: Any) -> str:
        return self._names.get(id(instance)) or name_of(instance)

    def _name(self, split: str, number: int) -> str:
        return self._own_name(self._instances(split)[number]) or f"{split}-{number + 1}"

    def _reference(self, split: str, number: int) -> tuple[float, str] | None:
        if (split, number) not in self._references:
            found = self._task.reference(self._instances(split)[number])
            self._references[split, number] = (float(found[0]), str(found[1])) if found else None
        return self._references[split, number]

    def _result(self, instance: Any, solution: Any) -> Outcome:
        result: Any = self._task.score(instance, solution)
        objective, *more = result if isinstance(result, tuple) else (result,)
        named = {k: v for each in more if isinstance(each, Mapping) for k, v in each.items()}
        words = [str(each) for each in more if each and not isinstance(each, Mapping)]
        words += [f"{name}: {value}" for name, value in named.items() if not measured({0: value})]
        is_number = hasattr(objective, "__float__") and np.ndim(objective) == 0
        if not is_number or not math.isfinite(objective):
            raise InvalidAnswerError(
                f"The score is {str(objective)[:60]}, which is no finite number."
            )
        return Outcome(float(objective), " ".join("; ".join(words).split()), measured(named))

    def _instances(self, split: str) -> Sequence[Any]:
        if split not in self._splits:
            self._splits[split] = draw(self._task, split)
        return self._splits[split]


def seeded(trial: Trial, number: int) -> int:
    """Seed the solver for one instance, and give the candidate a seed that tells nothing of it."""
    key = [trial.seed, SPLITS.index(trial.split), number]
    solver, candidate = np.random.SeedSequence(key).generate_state(2).tolist()
    random.seed(solver)
    np.random.seed(solver)
    return int(candidate)
