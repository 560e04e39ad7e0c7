"""How far an objective is from a reference or from a bound."""


def gap(objective: float, reference: float | None, maximise: bool) -> float | None:
    """In percent, and positive when the objective is the worse."""
    if not reference:
        return None
    return 100 * (reference - objective if maximise else objective - reference) / abs(reference)


def dual_gap(objective: float | None, bound: float | None) -> float | None:
    """In percent of the objective, as MIP solvers give it."""
    if objective is None or bound is None or (bound and not objective):
        return None
    return 100 * abs(objective - bound) / (abs(objective) or 1)
