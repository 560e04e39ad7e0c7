"""Reading a reply that changes a program of several files.

A file's path stands on the line above its edits, or above a code block that replaces it whole.
Files that the reply does not name stay as they are.
"""

import re
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from heuristry.core import bundles
from heuristry.core.description import TaskDescription
from heuristry.methods.parsing import edits, elisions, regions
from heuristry.methods.parsing.replies import Block, UnusableError, split

_FENCE = re.compile(r"\s*(`{3,}|~{3,})[\w+#.-]*\s*")
_LABEL = re.compile(r"(?i)^(?:file(?:name)?|path|edit)[*_ ]*:")
_PATH = re.compile(r"[\w./-]*\w\.\w{1,8}")
_Change = tuple[str | None, edits.Edit | str]  # The file if it is named, and an edit or its text.


def changed(answer: str, task: TaskDescription, shown: Sequence[str]) -> str:
    """The first of the programs `shown` that every change fits, with the changes made."""
    (blocks, _), rest = edits.read(answer), edits.without_blocks(answer)
    changes: list[_Change] = []
    for before, part in pairwise(split(rest)):
        text = part.text if isinstance(part, Block) else edits.GAP
        if edits.GAP not in text and (name := _named(str(before), task)):
            changes.append((name, text))
    name = None
    for block, above in zip(blocks, rest.split(edits.GAP), strict=False):
        changes.append((name := _named(above, task) or name, block))
    if not changes:
        raise UnusableError("The reply held no edit, and no code block below a file's path.")
    return edits.first_fit(shown, partial(_applied, changes, task))


def _named(above: str, task: TaskDescription) -> str | None:
    """The editable file whose path is the last line, fences and decoration aside."""
    lines = [line for line in above.split("\n") if line.strip() and not _FENCE.fullmatch(line)]
    bare = _LABEL.sub("", "".join(lines[-1:]).strip(" \t#*`=<>-").removeprefix("// "))
    name = bare.strip(" \t*`'\":").removeprefix("./")
    if name not in task.editable and (name in task.files or _PATH.fullmatch(name)):
        raise UnusableError(f"{name[:200]} may not be changed, only {', '.join(task.editable)}.")
    return name if name in task.editable else None


def _applied(changes: Sequence[_Change], task: TaskDescription, program: str) -> str:
    files, initial = task.files_of(program), task.files_of(task.baseline)
    for name, change in changes:
        if name is None:
            assert isinstance(change, edits.Edit)
            name = _only_fit(change, files)
        try:
            text = change if isinstance(change, str) else edits.applied([change], [files[name]])
        except UnusableError as refusal:
            raise type(refusal)(f"In {name}: {refusal}".replace("block 1", "a block")) from None
        elisions.require_whole(text, files[name])
        if any(bundles.heading(each) in f"{text}\n" for each in files) and len(files) > 1:
            raise UnusableError("No file may hold a line of the form `==> PATH <==`.")
        files[name] = text
    for name in [name for name, text in files.items() if text != initial[name]]:
        files[name] = regions.splice(initial[name], files[name])
    return bundles.joined(files)


def _only_fit(change: edits.Edit, files: dict[str, str]) -> str:
    def fits(text: str) -> bool:
        try:
            edits.applied([change], [text])
        except UnusableError as refusal:
            return isinstance(refusal, edits.AmbiguousError)
        return True

    if len(found := [name for name, text in files.items() if fits(text)]) != 1:
        raise UnusableError("Put the file's path on the line above each `<<<<<<< SEARCH`.")
    return found[0]
