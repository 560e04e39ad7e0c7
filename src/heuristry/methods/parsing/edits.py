"""SEARCH/REPLACE blocks, by which a reply changes a program that its prompt showed.

White space need not agree. A block that matches nowhere, or twice, is never guessed at.
"""

import difflib
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from heuristry.methods.parsing.replies import UnusableError

OPENING = re.compile(r"^[ \t]*<{5,9} ?SEARCH[ \t]*$", re.MULTILINE)
_DIVIDER = re.compile(r"^[ \t]*={7}[ \t]*$", re.MULTILINE)
_CLOSING = re.compile(r"^[ \t]*>{5,9} ?REPLACE[ \t]*$", re.MULTILINE)
_BASE = re.compile(r"^[ \t*`]*Base:[ *`]*#(\d{1,9})\b", re.MULTILINE)
GAP = "\0"
MOST_BLOCKS = 200


class Edit(NamedTuple):
    old: list[str]
    new: list[str]


def read(answer: str) -> tuple[list[Edit], str]:
    """The blocks, and the text around them."""
    around, *pieces = OPENING.split(answer)
    if len(pieces) > MOST_BLOCKS:
        raise UnusableError(f"The reply held more than {MOST_BLOCKS} blocks.")
    edits = []
    for number, piece in enumerate(pieces, 1):
        block, *after = _CLOSING.split(piece)
        if len(after) != 1 or len(sides := _DIVIDER.split(block)) != 2:
            raise UnusableError(
                f"Block {number} needs one `=======` line and then one `>>>>>>> REPLACE` line."
            )
        edits.append(Edit(*(side.split("\n")[1:-1] for side in sides)))
        around += f"\n{after[0]}"
    return edits, around


def without_blocks(answer: str) -> str:
    """The answer with `GAP` in the place of each block. `read` must have accepted it."""
    around, *pieces = OPENING.split(answer.replace(GAP, ""))
    return GAP.join([around, *(_CLOSING.split(piece)[1] for piece in pieces)])


def targets(answer: str, programs: Sequence[str], numbers: Sequence[int]) -> Sequence[str]:
    """The program that a line such as `Base: #3` names, or else all of them."""
    named = [int(each) for each in _BASE.findall(answer) if int(each) in numbers]
    return (programs[numbers.index(named[-1])],) if named else programs


def applied(edits: Sequence[Edit], programs: Sequence[str]) -> str:
    """The first of the programs that every block fits, with the blocks applied in turn."""

    def change(program: str) -> str:
        lines = program.split("\n")
        for number, edit in enumerate(edits, 1):
            lines = _with(edit, lines, number)
        return "\n".join(lines)

    return first_fit(programs, change)


def first_fit(programs: Sequence[str], change: Callable[[str], str]) -> str:
    """If the change fits none, the refusal is that of the first program."""
    refusals = []
    for program in programs:
        try:
            return change(program)
        except AmbiguousError:
            raise
        except UnusableError as refusal:
            refusals.append(refusal)
    raise next(iter(refusals), UnusableError("There is no program to edit. Write a whole one."))


class AmbiguousError(UnusableError):
    pass


def _with(edit: Edit, lines: list[str], number: int) -> list[str]:
    old = [line for line in edit.old if line.strip()]
    if not old:
        raise UnusableError(f"The SEARCH part of block {number} is empty.")
    spans = _spans(old, lines, str.rstrip) or _spans(old, lines, _bare)
    text, part = "\n".join(lines), "\n".join(edit.old).strip()
    if len(spans) == 1:
        ((start, end),) = spans
        return [*lines[:start], *_indented(edit.new, old[0], lines[start]), *lines[end:]]
    within = list(re.finditer(rf"(?<![\w.]){re.escape(part)}(?![\w.])", text))
    if not spans and len(within) == 1:
        new = "\n".join(edit.new).strip()
        return f"{text[: within[0].start()]}{new}{text[within[0].end() :]}".split("\n")
    block = f"The SEARCH part of block {number}, which starts `{old[0].strip()[:120]}`,"
    if count := len(spans or within):
        raise AmbiguousError(
            f"{block} matches {count} places. Give enough lines to single one out."
        )
    raise UnusableError(f"{block} matches nowhere. {_why(old, lines)} No block was applied.")


def _spans(old: list[str], lines: list[str], form: Callable[[str], str]) -> list[tuple[int, int]]:
    """Where these lines stand, blank ones aside."""
    places = [n for n, line in enumerate(lines) if line.strip()]
    present, wanted = [form(lines[n]) for n in places], [*map(form, old)]
    starts = (n for n, line in enumerate(present) if line == wanted[0])
    found = (n for n in starts if present[n : n + len(wanted)] == wanted)
    return [(places[n], places[n + len(wanted) - 1] + 1) for n in found]


def _bare(line: str) -> str:
    return "".join(line.split())


def _indented(new: list[str], written: str, actual: str) -> list[str]:
    """Shift the new lines by as much as the old ones were off."""
    theirs, ours = (line[: len(line) - len(line.lstrip())] for line in (written, actual))
    return [
        ours + line.removeprefix(theirs) if line.strip() and line.startswith(theirs) else line
        for line in new
    ]


def _why(old: list[str], lines: list[str]) -> str:
    known = set(map(_bare, lines))
    stray = next((line.strip() for line in old if _bare(line) not in known), None)
    if stray is None:
        return "Its lines are all there, but not together in that order."
    near = difflib.get_close_matches(stray[:300], [line.strip()[:300] for line in lines], n=1)
    return f"The program has no line `{stray[:300]}`." + "".join(
        f" The nearest is `{each}`." for each in near
    )
