"""EVOLVE-BLOCK markers: the text outside them is always the initial program's."""

import re
import textwrap

from heuristry.methods.method import UnusableError

START = "EVOLVE-BLOCK-START"
_MARKER = re.compile(r"^(.*EVOLVE-BLOCK-(?:START|END).*\n)", re.MULTILINE)


def splice(initial: str, written: str) -> str:
    """The initial program, with its regions as the model wrote them."""
    written = written.strip("\n").rstrip() + "\n"
    # Text and markers alternate, so the regions are every fourth piece from the third.
    pieces, theirs = _MARKER.split(initial.removesuffix("\n") + "\n"), _MARKER.split(written)
    if len(pieces) == 1:
        return written
    if len(theirs) == len(pieces):
        new = theirs[2::4]
    elif len(pieces) == 5 and len(theirs) == 1:
        new = [_without_frame(written, pieces[0], pieces[4])]
    else:
        count = len(pieces) // 4
        raise UnusableError(
            f"The code must hold all {count} regions, each between its two markers."
        )
    pieces[2::4] = map(_indented_like, pieces[2::4], new)
    return "".join(pieces)


def _without_frame(written: str, before: str, after: str) -> str:
    """A model that leaves the markers out may have written the region, or the whole file."""
    lines = written.splitlines()
    for frame, end in (before.splitlines(), 0), (after.splitlines()[::-1], -1):
        wanted = [line.strip() for line in frame if line.strip()]
        present = [line.strip() for line in (lines[::-1] if end else lines) if line.strip()]
        if wanted and present[: len(wanted)] == wanted and len(present) > len(wanted):
            for _ in wanted:
                while not lines.pop(end).strip():
                    pass
    return "\n".join(lines).strip("\n") + "\n"


def _indented_like(old: str, new: str) -> str:
    def margin(text: str) -> str:
        found = re.search(r"^([ \t]*)\S", text, re.MULTILINE)
        return found[1] if found else ""

    return new if margin(new) or not margin(old) else textwrap.indent(new, margin(old))
