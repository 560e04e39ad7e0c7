"""Bytes as text, and text that is safe to show. A packaged solver takes this file along."""

import csv
import io
import re
from collections.abc import Iterable

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def decoded(content: bytes) -> str:
    """As an editor, a shell or Excel saved it: UTF-8, UTF-16 or Windows-1252."""
    if content.isascii():  # Most files are, and need not wait for the library.
        return content.decode()
    from bs4 import UnicodeDammit

    return (
        UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
    )


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Excel needs a byte order mark to show what is not ASCII."""
    csv.writer(table := io.StringIO()).writerows(map(as_cell, row) for row in rows)
    text = table.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def as_cell(cell: object) -> object:
    """With an apostrophe before text that a spreadsheet would run as a formula."""
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + inert(cell)
