"""Taking a reply apart: the final answer, its fenced blocks and its prose."""

import contextlib
import json
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from heuristry.core.messages import Reply

LONGEST_ANSWER = 200_000

_TAGS = "think|thinking|thought|reasoning"
_THINKING_ENDS = re.compile(
    rf"</(?:{_TAGS})>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>", re.IGNORECASE
)
_THINKING_STARTS = re.compile(rf"<(?:{_TAGS})>|\[THINK\]|◁think▷|<\|channel\|>analysis", re.I)
_IN_CODE = re.compile(r"    +(?:.* )?(?:#|//) |    +[^\"]*\"[^\"]*$")
_JSON_STARTS = re.compile(r"\s*(```|\{)")
_OPENING = re.compile(r"(`{3,9}|~{3,9})[ \t]*([\w+#.-]*)[^`]{0,80}$")


class UnusableError(Exception):
    """A reply that cannot serve. The model is shown the message when it is asked again."""

    @classmethod
    def of_fault(cls, error: Exception) -> "UnusableError":
        return cls(f"The program that reads replies failed on it, with {type(error).__name__}.")


@dataclass(frozen=True, slots=True)
class Block:
    language: str
    text: str


def final_answer(reply: Reply, start: re.Pattern[str] | None = None) -> str:
    """The reply without its thinking, whose opening tag a server may have eaten.

    So a reply that was cut off with no tag in it may be all thinking. `start` is how an answer
    would begin, by which it is told from thoughts.
    """
    text = reply.text.replace("\r\n", "\n").replace("\r", "\n")
    *ended, last = (_cut(_THINKING_STARTS, stretch) for stretch in _cut(_THINKING_ENDS, text))
    answer = last[0] if last[0].strip() else "".join(each[0] for each in ended if len(each) > 1)
    is_thinking = reply.cut_off and not ended and start and not start.match(answer)
    if is_thinking or not answer.strip():
        ending = "was cut off before the answer began" if reply.cut_off else "held no answer"
        raise UnusableError(f"The reply {ending}.")
    if len(answer) > LONGEST_ANSWER:
        raise UnusableError(f"The answer was longer than {LONGEST_ANSWER:,} characters.")
    return answer


def _cut(tags: re.Pattern[str], text: str) -> list[str]:
    """Split at the tags, but for those that code merely mentions, in quotes or a comment."""
    pieces, start = [], 0
    for tag in tags.finditer(text):
        line = text[max(start, tag.start() - 200) : tag.start()].rpartition("\n")[2]
        is_quoted = line[-1:] in tuple("\"'`") and text.startswith(line[-1], tag.end())
        if not (is_quoted and not line.endswith("```")) and not _IN_CODE.match(line):
            pieces.append(text[start : tag.start()])
            start = tag.end()
    return [*pieces, text[start:]]


def split(answer: str) -> list[str | Block]:
    """Stretches of prose and fenced blocks, in order."""
    parts: list[str | Block] = []
    lines: list[str] = []
    fence, language, margin = "", "", 0
    for line in answer.split("\n"):
        if not fence and (opening := _OPENING.search(line)):
            parts.append("\n".join([*lines, line[: opening.start()]]))
            fence, language, lines, margin = opening[1], opening[2].lower(), [], _margin(line)
        elif fence and _closes(line, fence, margin):
            lines.append(line[: line.index(fence)])
            parts.append(Block(language, _dedented("\n".join(lines))))
            fence, lines = "", []
        else:
            lines.append(line)
    rest = "\n".join(lines)
    return [*parts, Block(language, _dedented(rest)) if fence else rest]


def _closes(line: str, fence: str, margin: int) -> bool:
    """A fence that is indented further, or is in a comment or a string, is part of the code."""
    before, found, after = line.partition(fence)
    if not before.strip():
        return bool(found) and len(before) < margin + 4
    is_plain = not re.search(r"#|//", before) and before.count('"') % 2 == 0
    return bool(found) and is_plain and not after.strip(f"{fence[0]} \t")


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())


def _dedented(code: str) -> str:
    return textwrap.dedent(code) if code.lstrip("\n")[:1].isspace() else code


def prose(reply: Reply, words: int) -> str:
    """The answer without code, cut at twice the `words` that were asked for."""
    as_long_as_asked = re.compile(rf"(?s).{{0,{50 * words + 4000}}}\Z")
    text = "\n".join(
        part for part in split(final_answer(reply, as_long_as_asked)) if isinstance(part, str)
    )
    if not text.strip():
        raise UnusableError("The reply held only code, where prose was asked for.")
    return shorten(re.sub(r"\n{3,}", "\n\n", text).strip(), 2 * words)


def json_object(reply: Reply, field: str) -> dict[str, Any]:
    """The last JSON object that has `field`, even in the prose of a server that ignores schemas."""
    answer, found = final_answer(reply, _JSON_STARTS), None
    for start in [brace.start() for brace in re.finditer(r'\{\s*"', answer)][-200:]:
        with contextlib.suppress(ValueError, RecursionError):
            value = json.JSONDecoder(strict=False).raw_decode(answer, start)[0]
            found = value if field in value else found
    if found is None:
        ending = "was cut off before the end of its" if reply.cut_off else "held no"
        raise UnusableError(f'The reply {ending} JSON object with "{field}".')
    # An escape such as \ud800 is valid JSON, but cannot be stored.
    return dict(json.loads(json.dumps(found, ensure_ascii=False).encode(errors="replace")))


def text_field(fields: Any, name: str, words: int) -> str:
    text = fields.get(name) if isinstance(fields, dict) else None
    if not isinstance(text, str) or not text.strip():
        raise UnusableError(f'A "{name}" was missing or empty.')
    return shorten(" ".join(text.split()), words)


def choice_field(fields: Any, name: str, choices: Sequence[str]) -> str:
    choice = str(fields.get(name)).strip().lower() if isinstance(fields, dict) else None
    if choice is None or choice not in choices:
        raise UnusableError(f'"{name}" must be one of {json.dumps(choices)}.')
    return choice


def shorten(text: str, words: int) -> str:
    """At most `words` words, with their line breaks, and no more characters than words need."""
    start = text[: 20 * words]
    rest = start.split(None, words)[words:]
    end = len(start.removesuffix("".join(rest)).rstrip())
    return text[:end] + (" ..." if text[end:].strip() else "")
