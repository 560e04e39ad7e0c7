"""Finding the program and its description in a reply.

Code that parses and defines the wanted name is taken as written. Only other code is repaired.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from heuristry.core.description import TaskDescription
from heuristry.core.messages import Reply
from heuristry.methods.parsing import edits, elisions, programs, projects, regions, repairs
from heuristry.methods.parsing.replies import Block, UnusableError, final_answer, shorten, split

_DESCRIPTION_WORDS = 100
_DEFINITION = re.compile(r"^def (\w+)[ \t]*\(", re.MULTILINE)
_CODE_STARTS = re.compile(r"^(?:import \w|from [\w.]+ import |def \w+\(|@\w|\w+ = )", re.MULTILINE)
_LABEL = re.compile(
    r"^[ \t#*_]{0,9}(?:description|probe(?=[ *_]*:))[ *_]{0,4}(?::[ *_]{0,4}|$)",
    re.I | re.MULTILINE,
)
_ANSWER_STARTS = re.compile(r"[\s#*_]*(description|probe:|```|~~~|<{5})", re.IGNORECASE)
_KIND = re.compile(r"^[*_]{0,3}(description|probe)[*_]{0,3}:", re.IGNORECASE | re.MULTILINE)
_LEAD_IN = re.compile(r"(?:^|(?<=[.!?])\s)[^.!?]{0,120}:$")


class Program(NamedTuple):
    code: str
    description: str
    repairs: tuple[str, ...] = ()
    edits: int = 0
    is_probe: bool = False


def program(
    reply: Reply, task: TaskDescription, shown: Sequence[str] = (), numbers: Sequence[int] = ()
) -> Program:
    """Edits change one of the programs `shown`, which the reply may name by its number."""
    has_edits = edits.OPENING.search(answer := final_answer(reply, _ANSWER_STARTS))
    if reply.cut_off and (has_edits or len(task.editable) > 1):
        raise UnusableError("The reply was cut off inside its edits.")
    if has_edits or len(task.editable) > 1:
        return _edited(answer, task, edits.targets(answer, shown, numbers))
    if task.function is None:
        return extract_program(reply, task.baseline, task.language)
    if task.is_solver and task.language == "cpp":
        return _extract_solver(reply)
    if task.functions:
        return _extract_all(reply, task.functions)
    return extract(reply, task.function, task.arity)


def _edited(answer: str, task: TaskDescription, shown: Sequence[str]) -> Program:
    blocks, around = edits.read(answer)
    if len(task.editable) > 1 or task.settings.get("editable"):
        code = projects.changed(answer, task, shown)
    else:
        code = edits.applied(blocks, shown)
        code = regions.splice(task.baseline, code) if task.function is None else code
        elisions.require_whole(code, "".join(shown))
    parts = split(around)
    return Program(code, _description(parts, len(parts)), edits=len(blocks))


def _extract_all(reply: Reply, functions: Sequence[str]) -> Program:
    """For each function, the last block that defines it."""
    parts, places = _parts(reply), set()
    blocks = {n: part.text for n, part in enumerate(parts) if isinstance(part, Block)}
    for function in functions:
        if not (found := [n for n, text in blocks.items() if programs.defines(text, function)]):
            raise UnusableError(f"The reply held no code block with the function `{function}`.")
        places.add(found[-1])
    code = "\n\n\n".join(blocks[n].strip("\n").rstrip() for n in sorted(places)) + "\n"
    elisions.require_whole_python(code)
    return Program(code, _description(parts, min(places)))


def is_probe(reply: Reply) -> bool:
    """Whether the last label in the reply's prose is `Probe:`, and not `Description:`."""
    parts = split(final_answer(reply, _ANSWER_STARTS))
    labels = [it for part in parts if isinstance(part, str) for it in _KIND.findall(part)]
    return bool(labels) and labels[-1].lower() == "probe"


def _extract_solver(reply: Reply) -> Program:
    parts = _parts(reply)
    whole = [
        part for part in parts if isinstance(part, Block) and re.search(r"\bmain\s*\(", part.text)
    ]
    if not whole:
        raise UnusableError("The reply held neither a C++ program with `main` nor an edit.")
    elisions.require_whole(code := whole[-1].text.strip("\n") + "\n", "")
    return Program(code, _description(parts, parts.index(whole[-1])))


def extract(reply: Reply, function: str, arity: int) -> Program:
    """The last block that defines `function`, or failing that, some other function."""
    parts = _parts(reply)
    if not any(isinstance(part, Block) and _DEFINITION.search(part.text) for part in parts):
        parts = [piece for part in parts for piece in _unfenced(part)]
    blocks = [part for part in parts if isinstance(part, Block)]
    written = [b for b in blocks if not programs.is_stub(b.text) or elisions.marks(b.text)]
    named = [block for block in written if programs.defines(block.text, function)]
    defining = [block for block in written if _DEFINITION.search(block.text)]
    alike = [block for block in defining if f"def {function}" in block.text]
    if not (found := named or alike or defining):
        raise UnusableError(f"The reply held no code block with the function `{function}`.")
    others = [block.text for block in blocks if block is not found[-1]]
    code, done = repairs.repaired(found[-1].text, others, function, arity)
    elisions.require_whole_python(code)
    return Program(code, _description(parts, parts.index(found[-1])), done)


def extract_program(reply: Reply, initial: str, language: str) -> Program:
    """A whole program, in any language. Only its marked regions are new."""
    parts = _parts(reply)
    blocks = [part for part in parts if isinstance(part, Block) and part.text.strip()]
    if not blocks:
        raise UnusableError("The reply held no code block.")
    marked = [block for block in blocks if regions.START in block.text]
    tagged = [block for block in blocks if block.language == language] or blocks
    # A short block after a long one shows how to use it, or what it prints.
    longest = max(len(block.text) for block in tagged)
    block = (marked or [block for block in tagged if 3 * len(block.text) > longest])[-1]
    code = regions.splice(initial, block.text)
    elisions.require_whole(code, initial)
    return Program(code, _description(parts, parts.index(block)))


def _parts(reply: Reply) -> list[str | Block]:
    """A reply that was cut off serves only if its answer had begun, and its code had ended."""
    parts = split(answer := final_answer(reply, _ANSWER_STARTS))
    if reply.cut_off and (isinstance(parts[-1], Block) or len(parts) == 1):
        where = "inside" if _DEFINITION.search(answer) or len(parts) > 1 else "before"
        raise UnusableError(f"The reply was cut off {where} the code.")
    return parts


def _unfenced(part: str | Block) -> list[str | Block]:
    """Split prose around the code that stands in it without a fence."""
    if isinstance(part, Block) or not (definition := _DEFINITION.search(part)):
        return [part]
    starts = [start.start() for start in _CODE_STARTS.finditer(part, 0, definition.end())]
    for start in starts[-20:]:
        code = _parsable_start(part[start:])
        if _DEFINITION.search(code):
            rest = part[start + len(code) :]
            # Code that breaks off in mid-statement is not followed by prose.
            if not rest.lstrip("\n").startswith((" ", "\t")):
                return [part[:start], Block("", code), rest]
    return [part[: definition.start()], Block("", part[definition.start() :])]


def _parsable_start(code: str) -> str:
    lines = code.split("\n")
    for _ in range(20):
        error = programs.syntax_error("\n".join(lines))
        if error is None:
            return "\n".join(lines)
        lines = lines[: min(error.lineno or len(lines), len(lines)) - 1]
    return ""


def _description(parts: list[str | Block], position: int) -> str:
    before = [part for part in parts[:position] if isinstance(part, str)]
    after = [part for part in parts[position:] if isinstance(part, str)]
    labelled = [_LABEL.split(text)[-1] for text in [*before[::-1], *after] if _LABEL.search(text)]
    paragraphs = [
        *(paragraph for text in labelled for paragraph in _paragraphs(text)),
        *(paragraph for text in reversed(before) for paragraph in reversed(_paragraphs(text))),
        *(paragraph for text in after for paragraph in _paragraphs(text)),
    ]
    for paragraph in paragraphs:
        # Drop "Here is the code:" and headings, but not an idea that ends in a colon.
        text = _LEAD_IN.sub("", paragraph) or (paragraph if len(paragraph) > 60 else "")
        if text:
            return shorten(text, _DESCRIPTION_WORDS)
    return "No description."


def _paragraphs(text: str) -> list[str]:
    text = re.sub(r"^#.*$", "", text.replace("**", ""), flags=re.MULTILINE)
    return [" ".join(piece.split()).strip('"') for piece in text.split("\n\n") if piece.strip()]
