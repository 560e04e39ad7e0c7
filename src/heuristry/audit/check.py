"""What a check comes to."""

from dataclasses import dataclass, field

from heuristry.events import types


@dataclass
class Check:
    """`findings` are failures, each at a commit. `unchecked` says what could not be checked.

    The `unrepeatable` scores came out otherwise in a rerun, which is no failure.
    """

    findings: list[tuple[int, str]] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    unrepeatable: list[tuple[int, str]] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        return "failed" if self.findings else "not checked" if self.unchecked else "ok"


Score = types.BaselineScored | types.CandidateEvaluated | types.UnseenScore
