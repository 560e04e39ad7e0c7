"""A CSV file, whose columns are found by meaning."""

from itertools import islice

from heuristry.tasks.files.columns import known, matching, plain
from heuristry.tasks.files.delimited import (
    Row,
    decimal_marks,
    delimiter_of,
    is_number,
    rows_of,
    with_point,
)
from heuristry.tasks.files.text import File, Text

_DEEPEST_HEADER = 20


class Table:
    """`names` are the headings in plain form. Without a header they are empty, until assumed."""

    def __init__(self, file: File, things: str, most: int) -> None:
        self.file, delimiter = file, delimiter_of(file)
        rows = list(islice(rows_of(file, delimiter), _DEEPEST_HEADER + most + 1))
        self.header, self.rows = _part(rows)
        if len(self.rows) > most:
            raise file.fault(f"there are more than {most:,} {things}, which is the limit")
        self.names = [plain(cell.text) for cell in self.header]
        self.width = len(self.header or (rows and rows[0]))
        for row in self.rows:
            # Only a header and a visible delimiter show which cells a short row lacks.
            if len(row) > self.width or (
                len(row) < self.width and (delimiter == " " or not self.header)
            ):
                first = (self.header or rows[0])[0].line
                raise row[0].fault(
                    f"the row has {len(row)} cells, but line {first} has {self.width}"
                )
            row += [Text(file.name, row[0].line, "")] * (self.width - len(row))
        if not self.rows:
            raise file.fault(f"there are no {things}")
        self.marks = decimal_marks(self.rows, delimiter)
        self._expect_one_instance()

    def _expect_one_instance(self) -> None:
        for cell in self.rows[-1][:2]:
            if plain(cell.text) in ("total", "totals", "grand total", "sum"):
                raise cell.fault("this looks like a row of totals. Remove it")
        if len({cell.text for cell in self.texts("instance")}) > 1:
            raise self.file.fault("the instance column varies. Put each instance in its own file")

    def assume(self, *layouts: tuple[str, ...]) -> None:
        """Without a header, take the one layout that fits, after any names or row numbers."""
        if self.header:
            return
        first = [row[0].text for row in self.rows]
        are_names = not any(map(is_number, first))
        fitting = [] if are_names else list(layouts)
        if are_names or is_numbering(first):
            fitting += [("id", *layout) for layout in layouts]
        fitting = [layout for layout in fitting if len(layout) == self.width]
        if len(fitting) != 1:
            raise self.file.fault(
                "the columns' meaning is not clear without a header. "
                f"Add one, such as {','.join(layouts[0])}"
            )
        self.names = list(fitting[0])

    def refuse(self, *kinds: str) -> None:
        for kind in kinds:
            for column in matching(kind, self.names):
                heading = self.header[column]
                raise heading.fault(
                    f"the column {heading} gives {kind}, which this task does not solve. "
                    "Remove the column to go without"
                )

    def find(self, meaning: str) -> int | None:
        found = matching(meaning, self.names)
        if len(found) > 1:
            one, other = (self.header[column] for column in found[:2])
            raise one.fault(f"both {one} and {other} could be the {meaning} column. Keep one")
        return found[0] if found else None

    def texts(self, meaning: str) -> Row:
        return [row[column] for column in matching(meaning, self.names)[:1] for row in self.rows]

    def cells(self, column: int) -> Row:
        return [with_point(row[column], self.marks) for row in self.rows]

    def column(self, meaning: str) -> Row:
        if (column := self.find(meaning)) is None:
            headings = ", ".join(map(str, self.header[:8]))
            raise self.header[0].fault(f"there is no {meaning} column among {headings}")
        return self.cells(column)

    def constant(self, column: int | None, what: str) -> Text | None:
        """A positive number that a column states once, or the same in every row."""
        cells = [] if column is None else [cell for cell in self.cells(column) if cell.text]
        for cell in cells:
            if cell.positive(what) != cells[0].positive(what):
                raise cell.fault(f"{what} is {cell} here but {cells[0]} on line {cells[0].line}")
        return cells[0] if cells else None

    def labels(self) -> tuple[str, ...]:
        cells = self.texts("label")
        if not cells and self.names[0] == "":  # As pandas and R write their index.
            cells = [row[0] for row in self.rows]
        for cell in cells:
            if "\ufffd" in cell.text:
                raise cell.fault(f"the name {cell} is not UTF-8. Save the file as CSV UTF-8")
        return tuple(cell.text for cell in cells) if any(cell.text for cell in cells) else ()


def is_numbering(texts: list[str]) -> bool:
    counts = ([str(start + step) for step in range(len(texts))] for start in (0, 1))
    return len(texts) > 2 and texts in counts


def _part(rows: list[Row]) -> tuple[Row, list[Row]]:
    """The header and the rows under it. Titles above it have fewer known names, or fewer cells."""

    def likeness(index: int) -> tuple[int, int]:
        return known([plain(cell.text) for cell in rows[index]]), len(rows[index])

    wordy = [index for index, row in enumerate(rows[:_DEEPEST_HEADER]) if _is_wordy(row)]
    if not wordy:
        return [], rows
    index = max(wordy, key=likeness)
    for above in range(index):
        if above not in wordy:
            raise rows[above][0].fault(
                f"there are numbers above the apparent header on line {rows[index][0].line}"
            )
    return rows[index], rows[index + 1 :]


def _is_wordy(row: Row) -> bool:
    """Words alone, or numbered columns as in "job,1,2,3"."""
    first, *rest = (cell.text for cell in row)
    are_numbered = is_numbering(rest) or rest in (["0", "1"], ["1", "2"])
    if are_numbered and (not first or matching("label", [plain(first)])):
        return True
    return not any(map(is_number, [first, *rest]))
