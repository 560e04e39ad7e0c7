"""The `job` that an experiment receives.

This file goes into the sandbox as source text, so it imports nothing from this package.
"""

import contextlib
import json
import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

API = """\
Define `solve(job)`. A solution is a dict {variable name: value}.

job.incumbent: the best solution so far, kept up to date, or None
job.objective: its objective, or None
job.maximise: True if higher is better
job.names, job.integers, job.binaries: lists of variable names
job.time_left(): seconds left; return before it reaches 0
job.solve(fix=None, constraints=None, time_limit=None): runs a solver from the incumbent and \
submits every solution found. Returns a result.
  fix: {name: value}, or a list of names to hold at their incumbent values
  constraints: extra rows for this call, like [({name: coefficient}, "<=", 5)]; also ">=", "=="
  time_limit: seconds; by default, all that is left
job.relaxation(time_limit=None): solves without integrality, cached. Returns a result.
job.submit(values): hands in your own solution; omitted variables are 0. Returns True if feasible.

A result has .status ("optimal", "infeasible", "unbounded" or "unfinished") and .values \
(a solution), .objective, .bound, each of which may be None.

The linear part, with columns in the order of job.names:
job.c, job.offset: objective c @ x + offset
job.A, job.row_lower, job.row_upper: SciPy CSR matrix and its row limits
job.lower, job.upper, job.is_integer: NumPy vectors
job.vector(values): a solution as a NumPy vector

job.model_path, job.workdir, job.time_limit, job.threads, job.seed: the model file, a folder \
that later experiments inherit, and your allowance
"""

Floats = NDArray[np.float64]
Values = dict[str, float]
HandIn = Callable[[Values], tuple[float | None, str | None]]

_INFINITY = 1e20
# SCIP's readers add these variables to stand for parts of the objective.
_OBJECTIVE_CONSTANTS = ("objconstvar", "objconstant")
_OBJECTIVE_TERMS = ("nlobjvar", "quadobjvar", "qmatrixvar")
_STATUSES = {
    "optimal": "optimal",
    "infeasible": "infeasible",
    "unbounded": "unbounded",
    "inforunbd": "no optimum",
    "kOptimal": "optimal",
    "kInfeasible": "infeasible",
    "kUnbounded": "unbounded",
    "kUnboundedOrInfeasible": "no optimum",
}


class Arrays:
    """The linear part of a model that SCIP has read, over the variables that its file declares.

    The checker builds on this class too, so that both sides agree on names and order.
    """

    def __init__(self, scip: Any, content: bytes) -> None:
        constraints = scip.getConss()
        indicators = [c for c in constraints if c.getConshdlrName() == "indicator"]
        conditional = {scip.getLinearConsIndicator(c).ptr() for c in indicators}
        linear = [c for c in constraints if c.isLinear() and c.ptr() not in conditional]

        self.maximise: bool = scip.getObjectiveSense() == "maximize"
        self.is_milp = all(c.isLinear() for c in constraints)
        self.offset: float = scip.getObjoffset()
        self.objective_term: str | None = None
        self.auxiliaries = {scip.getSlackVarIndicator(c).name for c in indicators}
        variables = sorted(scip.getVars(), key=lambda v: v.getIndex())
        for v in variables:
            if v.name in _OBJECTIVE_CONSTANTS + _OBJECTIVE_TERMS and v.name.encode() not in content:
                self.auxiliaries.add(v.name)
                if v.name in _OBJECTIVE_TERMS:
                    self.objective_term = v.name
                else:
                    self.offset += v.getObj() * v.getLbOriginal()
        variables = [v for v in variables if v.name not in self.auxiliaries]

        self.names: list[str] = [v.name for v in variables]
        self._columns = {name: column for column, name in enumerate(self.names)}
        self.c = np.array([v.getObj() for v in variables], float)
        self.lower = _limits(v.getLbOriginal() for v in variables)
        self.upper = _limits(v.getUbOriginal() for v in variables)
        self.is_integer = np.array([v.vtype() in ("BINARY", "INTEGER") for v in variables], bool)
        self.is_binary = self.is_integer & (self.lower >= 0) & (self.upper <= 1)
        self.row_names: list[str] = [c.name for c in linear]
        self.A = self.matrix(scip, linear)
        self.row_lower = _limits(map(scip.getLhs, linear))
        self.row_upper = _limits(map(scip.getRhs, linear))

    def column(self, name: str) -> int | None:
        """Spaces in the names of a fixed MPS file are read as underscores."""
        column = self._columns.get(name)
        return self._columns.get(name.replace(" ", "_")) if column is None else column

    def matrix(self, scip: Any, linear: list[Any]) -> Any:
        """The coefficients of linear constraints, without those of auxiliary variables."""
        starts, columns, coefficients = [0], [], []
        for row in linear:
            for v, coefficient in zip(scip.getConsVars(row), scip.getConsVals(row), strict=True):
                if v.name not in self.auxiliaries:
                    columns.append(self._columns[v.name])
                    coefficients.append(coefficient)
            starts.append(len(columns))
        shape = len(linear), len(self.names)
        matrix = sparse.csr_matrix((coefficients, columns, starts), shape, float)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix

    def snapped(self, x: Floats) -> Floats:
        """The point moved inside its bounds, with its integer variables made whole."""
        x = np.clip(x, self.lower, self.upper)
        return np.where(self.is_integer, np.round(x), x) + 0.0


@dataclass(frozen=True)
class Result:
    status: str = "unfinished"
    values: Values | None = None
    objective: float | None = None
    bound: float | None = None

    def __bool__(self) -> bool:
        return self.values is not None


@dataclass(frozen=True)
class _Subproblem:
    """How one solver run differs from the model."""

    lower: Floats
    upper: Floats
    deadline: float
    rows: Sequence[tuple[Floats, float, float]] = ()
    start: Floats | None = None
    relaxed: bool = False
    feasibility_only: bool = False


# The status, the best point, its objective and the dual bound, as a solver reports them.
_Outcome = tuple[str, Floats | None, float | None, float | None]


class Job(Arrays):
    """One experiment's model, allowance and solvers. `API` describes it."""

    def __init__(
        self,
        model_path: str,
        workdir: str,
        incumbent: Values | None,
        time_limit: float,
        threads: int,
        seed: int,
        hand_in: HandIn,
    ) -> None:
        self._deadline = time.monotonic() + time_limit
        self.model_path = model_path
        self.workdir = workdir
        self.time_limit = time_limit
        self.threads = threads
        self.seed = seed
        super().__init__(self._read(), Path(model_path).read_bytes())
        self.integers = [self.names[j] for j in np.flatnonzero(self.is_integer)]
        self.binaries = [self.names[j] for j in np.flatnonzero(self.is_binary)]

        self._hand_in = hand_in
        self._lock = threading.Lock()
        self._runs = 0
        # A program may edit job.incumbent in place, so the solvers start from a copy.
        self._best = None if incumbent is None else self.vector(incumbent)
        self.incumbent = None if self._best is None else self._named(self._best)
        self.objective: float | None = None
        if self._best is not None and self.objective_term:
            self._verify(self._best)
        elif self._best is not None:
            self.objective = float(self.c @ self._best + self.offset)

    def time_left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def vector(self, values: Any) -> Floats:
        values = values.values if isinstance(values, Result) else values
        if isinstance(values, Mapping):
            x = np.zeros(len(self.names))
            for key, value in values.items():
                if key not in self.auxiliaries:
                    x[self._position(key)] = value
            return x
        with contextlib.suppress(TypeError, ValueError):
            if values is not None:
                return np.array(values, float).reshape(len(self.names))
        raise ValueError(
            f"Expected {{name: value}} or {len(self.names)} numbers in the order of job.names, "
            f"but got {values!r:.60}."
        )

    def submit(self, values: Any) -> bool:
        values = values.values if isinstance(values, Result) else values
        if values is None:
            return False
        try:
            x = self.vector(values)
        except (TypeError, ValueError):
            if not isinstance(values, Mapping):
                raise
            # The checker words the reason, and so the next prompt gets it.
            self._hand_in({self._label(key): _plain(value) for key, value in values.items()})
            return False
        return self._verify(x) is not None

    def solve(
        self, fix: Any = None, constraints: Any = None, time_limit: float | None = None
    ) -> Result:
        problem = self._fixing(self._whole(time_limit), self._fixed(fix))
        problem = replace(problem, rows=self._rows(constraints))
        best = Result()
        last: Floats | None = None
        last_passed = False

        def found(x: Floats) -> None:
            nonlocal best, last, last_passed
            if last is None or not np.array_equal(x, last):
                objective = self._verify(x)
                last, last_passed = x, objective is not None
                if last_passed:
                    best = Result(values=self._named(self.snapped(x)), objective=objective)

        status, x, _, bound = self._run(problem, found)
        if status == "no optimum":
            status, x, _, _ = self._run(replace(problem, feasibility_only=True), found)
            status = {"optimal": "unbounded", "infeasible": "infeasible"}.get(status, "unfinished")
        if x is not None:
            found(x)
            if not last_passed:
                # Solvers lean on the integrality tolerance, which the checker does not allow.
                # Such a point proves nothing, but its integer part is often good.
                status = "unfinished" if status == "optimal" else status
                whole = {int(j): x[j] for j in np.flatnonzero(self.is_integer)}
                repair = replace(self._fixing(problem, whole), start=None, deadline=self._deadline)
                if (x := self._run(_shortened(repair), found)[1]) is not None:
                    found(x)
        return replace(best, status=status, bound=bound)

    def relaxation(self, time_limit: float | None = None) -> Result:
        cache = Path(self.workdir, "relaxation.json")
        with contextlib.suppress(OSError, TypeError, ValueError):
            saved = Result(**json.loads(cache.read_bytes()))
            return replace(saved, values=self._named(self.vector(saved.values)))
        # A nonconvex relaxation can be as hard as the model, and must not take all the time.
        problem = self._whole(self.time_left() / 3 if time_limit is None else time_limit)
        status, x, objective, bound = self._run(replace(problem, relaxed=True), lambda x: None)
        if x is None or status in ("unbounded", "no optimum"):
            return Result("unfinished" if status == "no optimum" else status, bound=bound)
        result = Result(status, self._nonzero(x), objective, bound)
        cache.write_text(json.dumps(asdict(result)))
        return replace(result, values=self._named(x))

    def _verify(self, x: Floats) -> float | None:
        with self._lock:
            objective, _ = self._hand_in(self._nonzero(x))
            sign = -1 if self.maximise else 1
            if objective is not None and (
                self.objective is None or sign * objective < sign * self.objective
            ):
                self._best, self.objective = self.snapped(x), objective
                self.incumbent = self._named(self._best)
        return objective

    def _named(self, x: Floats) -> Values:
        return dict(zip(self.names, x.tolist(), strict=True))

    def _nonzero(self, x: Floats) -> Values:
        return {self.names[j]: float(x[j]) for j in np.flatnonzero(x)}

    def _position(self, key: Any) -> int:
        if isinstance(key, str) and (column := self.column(key)) is not None:
            return column
        if isinstance(key, Integral) and 0 <= int(key) < len(self.names):
            return int(key)
        raise ValueError(
            f"There is no variable {key!r:.60}. Take names from job.names, "
            f"such as {self.names[0]!r}."
        )

    def _label(self, key: Any) -> str:
        with contextlib.suppress(ValueError):
            return self.names[self._position(key)]
        return str(key)

    def _fixed(self, fix: Any) -> dict[int, float]:
        fix = fix.values if isinstance(fix, Result) else fix
        if fix is None:
            return {}
        if isinstance(fix, Mapping):
            fixed = {self._position(key): _plain(value) for key, value in fix.items()}
            if all(isinstance(value, float) and math.isfinite(value) for value in fixed.values()):
                return fixed
        elif isinstance(fix, Iterable):
            keys: list[Any] = [fix] if isinstance(fix, str) else list(fix)
            if len(keys) == len(self.names) and all(isinstance(k, bool | np.bool_) for k in keys):
                keys = np.flatnonzero(keys).tolist()
            columns = [self._position(key) for key in keys]
            return {} if self._best is None else {j: self._best[j] for j in columns}
        raise ValueError("fix must be {name: finite number} or a list of names.")

    def _rows(self, constraints: Any) -> list[tuple[Floats, float, float]]:
        match constraints:
            case None:
                constraints = []
            case [_, str() | Real(), _]:
                constraints = [constraints]
        usage = 'constraints must be a list like [({name: coefficient}, "<=", 5)].'
        if not isinstance(constraints, Iterable):
            raise ValueError(usage)
        rows = []
        for constraint in constraints:
            match constraint:
                case [terms, "<=" | ">=" | "==" | "=" as sense, Real() as side]:
                    lower = -math.inf if sense == "<=" else float(side)
                    upper = math.inf if sense == ">=" else float(side)
                case [terms, Real() as least, Real() as most]:
                    lower, upper = float(least), float(most)
                case _:
                    raise ValueError(usage)
            coefficients = self.vector(terms)
            if not np.isfinite(coefficients).all() or math.isnan(lower) or math.isnan(upper):
                raise ValueError("A constraint holds NaN or an infinite coefficient.")
            rows.append((coefficients, lower, upper))
        return rows

    def _whole(self, seconds: float | None) -> _Subproblem:
        wanted = math.inf if seconds is None else time.monotonic() + seconds
        return _Subproblem(self.lower, self.upper, min(self._deadline, wanted))

    def _fixing(self, problem: _Subproblem, fixed: dict[int, float]) -> _Subproblem:
        columns = list(fixed)
        start = np.zeros(len(self.names)) if self._best is None else self._best.copy()
        start[columns] = list(fixed.values())
        start = self.snapped(start)
        lower, upper = problem.lower.copy(), problem.upper.copy()
        lower[columns] = upper[columns] = start[columns]
        return replace(
            problem, lower=lower, upper=upper, start=None if self._best is None else start
        )

    def _run(self, problem: _Subproblem, found: Callable[[Floats], None]) -> _Outcome:
        if time.monotonic() >= problem.deadline:
            return "unfinished", None, None, None
        # A call that is repeated should search afresh.
        seed = (self.seed + self._runs) % 2**30
        self._runs += 1
        run = self._run_highs if self.is_milp else self._run_scip
        status, x, objective, bound = run(problem, found, seed)
        finite = bound is not None and abs(bound) < _INFINITY
        return _STATUSES.get(status, "unfinished"), x, objective, bound if finite else None

    def _run_highs(
        self, problem: _Subproblem, found: Callable[[Floats], None], seed: int
    ) -> _Outcome:
        import highspy

        highs = highspy.Highs()
        # HiGHS refuses to run if an earlier run had another number of threads.
        highs.resetGlobalScheduler(True)
        options = {"output_flag": False, "threads": self.threads, "random_seed": seed}
        for option, value in (options | {"mip_rel_gap": 0.0, "mip_abs_gap": 0.0}).items():
            highs.setOptionValue(option, value)

        integer = self.is_integer & (not problem.relaxed)
        lp = highspy.HighsLp()
        lp.num_row_, lp.num_col_ = self.A.shape
        lp.sense_ = highspy.ObjSense.kMaximize if self.maximise else highspy.ObjSense.kMinimize
        lp.col_cost_, lp.offset_ = self.c * (not problem.feasibility_only), self.offset
        lp.col_lower_, lp.col_upper_ = problem.lower, problem.upper
        lp.row_lower_, lp.row_upper_ = self.row_lower, self.row_upper
        lp.integrality_ = [highspy.HighsVarType(kind) for kind in integer.astype(int).tolist()]
        matrix = lp.a_matrix_
        matrix.format_ = highspy.MatrixFormat.kRowwise
        matrix.start_, matrix.index_, matrix.value_ = self.A.indptr, self.A.indices, self.A.data
        if highs.passModel(lp) == highspy.HighsStatus.kError:
            return self._run_scip(problem, found, seed)  # It takes coefficients above 1e15.
        for coefficients, lower, upper in problem.rows:
            columns = np.flatnonzero(coefficients)
            highs.addRow(lower, upper, len(columns), columns, coefficients[columns])
        if problem.start is not None and integer.any():
            highs.setSolution(len(self.names), np.arange(len(self.names)), problem.start)
        highs.cbMipImprovingSolution += lambda event: found(np.array(event.data_out.mip_solution))
        highs.setOptionValue("time_limit", max(0.0, problem.deadline - time.monotonic()))
        highs.run()

        status, info = highs.getModelStatus().name, highs.getInfo()
        objective = info.objective_function_value
        bound = info.mip_dual_bound if integer.any() else objective
        if status != "kOptimal" and not (integer.any() and status == "kTimeLimit"):
            bound = None
        if info.primal_solution_status != highspy.SolutionStatus.kSolutionStatusFeasible:
            return status, None, None, bound
        return status, np.array(highs.getSolution().col_value), objective, bound

    def _run_scip(
        self, problem: _Subproblem, found: Callable[[Floats], None], seed: int
    ) -> _Outcome:
        import pyscipopt

        scip = self._read()
        by_name = {v.name: v for v in scip.getVars()}
        variables = [by_name[name] for name in self.names]
        if problem.relaxed:
            for constraint in scip.getConss():
                if not constraint.isLinear() and not constraint.isNonlinear():
                    scip.delCons(constraint)
            for j in np.flatnonzero(self.is_integer):
                scip.chgVarType(variables[j], "C")
        for j in np.flatnonzero(problem.lower == problem.upper):
            scip.chgVarLb(variables[j], problem.lower[j])
            scip.chgVarUb(variables[j], problem.upper[j])
        for coefficients, lower, upper in problem.rows:
            terms = (coefficients[j] * variables[j] for j in np.flatnonzero(coefficients))
            sides = max(lower, -_INFINITY), min(upper, _INFINITY)
            scip.addCons(pyscipopt.ExprCons(pyscipopt.quicksum(terms), *sides))
        if problem.feasibility_only:
            scip.setObjective(0)
        if problem.start is not None:
            self._start_scip(scip, by_name, problem.start)

        def best() -> Floats:
            solution = scip.getBestSol()
            return np.array([scip.getSolVal(solution, v) for v in variables])

        events = [pyscipopt.SCIP_EVENTTYPE.BESTSOLFOUND]
        scip.attachEventHandlerCallback(lambda *_: found(best()), events)
        scip.setParam("misc/catchctrlc", False)
        # SCIP's points often lie at the very edge of its tolerance, so keep that inside ours.
        scip.setParam("numerics/feastol", 1e-7)
        scip.setParam("randomization/randomseedshift", seed)
        scip.setParam("limits/time", max(0.0, problem.deadline - time.monotonic()))
        scip.optimize()
        point = (best(), scip.getPrimalbound()) if scip.getNSols() else (None, None)
        outcome = scip.getStatus(), *point, scip.getDualbound()
        scip.freeProb()  # The event handler's cycle would keep the whole search tree alive.
        return outcome

    def _start_scip(self, scip: Any, variables: dict[str, Any], x: Floats) -> None:
        values = self._named(x)
        for name in self.auxiliaries:
            values[name] = variables[name].getLbOriginal()
        if self.objective_term:
            values[self.objective_term] = (self.objective or 0.0) - self.c @ x - self.offset
        for constraint in scip.getConss():
            if constraint.getConshdlrName() == "indicator":
                row = scip.getLinearConsIndicator(constraint)
                activity = (self.matrix(scip, [row]) @ x)[0]
                slack = max(0.0, activity - scip.getRhs(row), scip.getLhs(row) - activity)
                values[scip.getSlackVarIndicator(constraint).name] = slack
        solution = scip.createSol()
        for name, value in values.items():
            scip.setSolVal(solution, variables[name], value)
        scip.addSol(solution)

    def _read(self) -> Any:
        import pyscipopt

        scip = pyscipopt.Model()
        scip.hideOutput()
        scip.readProblem(self.model_path)
        return scip


def _limits(limits: Iterable[float]) -> Floats:
    array = np.fromiter(limits, float)
    return np.where(np.abs(array) >= _INFINITY, np.copysign(np.inf, array), array)


def _plain(value: Any) -> Any:
    try:
        return float(value)
    except (TypeError, ValueError):
        return f"{value!r:.60}"


def _shortened(problem: _Subproblem) -> _Subproblem:
    """A repair is worth a tenth of the time that is left."""
    now = time.monotonic()
    return replace(problem, deadline=now + (problem.deadline - now) / 10)
