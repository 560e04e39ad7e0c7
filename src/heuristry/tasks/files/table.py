"""A table in a CSV file or a sheet, whose columns are found by meaning."""

import re
from itertools import islice

from heuristry.tasks.files.columns import (
    GUESSED,
    PATTERNS,
    known,
    matches,
    matching,
    plain,
    unit_of,
)
from heuristry.tasks.files.delimited import (
    Row,
    decimal_marks,
    delimiter_of,
    is_number,
    rows_of,
    with_point,
)
from heuristry.tasks.files.text import File, Text
from heuristry.tasks.remarks import remark

_DEEPEST_HEADER = 20
_CONSTANTS = "capacity", "limit", "vehicles"  # They may stand above the header.
_CLOCK = re.compile(r"(?i)\d\d?(:\d\d\b| ?[ap]m\b)")


class Table:
    """`names` are the headings in plain form. Without a header they are empty, until assumed."""

    def __init__(self, file: File, things: str, most: int) -> None:
        self.file, self._things, delimiter = file, things, delimiter_of(file)
        rows = list(islice(rows_of(file, delimiter), _DEEPEST_HEADER + most + 1))
        titles, self.header, self.rows = _part(rows)
        if len(self.rows) > most:
            raise file.fault(f"there are more than {most:,} {things}, which is the limit")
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
        self._take_constants(titles)
        self.names = [plain(cell.text) for cell in self.header]
        self._used: dict[int, str] = {}
        self._chosen: dict[str, int] = {}
        self._choose()
        self.marks = decimal_marks(self.rows, delimiter)
        self._expect_one_instance()

    def _take_constants(self, titles: list[Row]) -> None:
        """A line such as "Capacity, 900" is a column with one value."""
        for title in titles:
            cells = [cell for cell in title if cell.text]
            if found := re.fullmatch(r"(.+?) ?[:=] ?(\d.*)", cells[0].text):
                cells = [Text(self.file.name, cells[0].line, part) for part in found.groups()]
            if cells[1:] and any(matching(it, [plain(cells[0].text)]) for it in _CONSTANTS):
                self.header, self.width = [*self.header, cells[0]], self.width + 1
                for row in self.rows:
                    row.append(cells[1])

    def _choose(self) -> None:
        """A column that the user has ignored, or given a meaning, has no other."""
        for pair in self.file.choices.columns:
            meaning, _, heading = (part.strip() for part in pair.partition("="))
            if meaning not in PATTERNS:
                raise self.file.fault(
                    f"task.columns takes MEANING=HEADING, with one of {', '.join(PATTERNS)}"
                )
            if len(found := self._headed(heading)) != 1:
                raise self.file.fault(
                    f"task.columns names {heading!r}, which is not one of its columns"
                )
            self._chosen[meaning] = found[0]
        ignored = (column for it in self.file.choices.ignore for column in self._headed(it))
        self.settled = {*ignored, *self._chosen.values()}
        for column in self.settled:
            self.names[column] = "-"

    def _headed(self, heading: str) -> list[int]:
        exact = [n for n, cell in enumerate(self.header) if cell.text == heading]
        return exact or [n for n, name in enumerate(self.names) if name == plain(heading)]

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
        """Refuse columns of numbers that would change the problem. Clock times are windows."""
        for kind in kinds:
            columns = matching(kind, self.names)
            if kind == "time windows" and self.header:
                columns += [n for n in range(self.width) if self._has_clock_times(n)]
            if alike := [it for it in dict.fromkeys(columns) if self.has_numbers(it)]:
                raise self.header[alike[0]].fault(
                    f"{self._listed(alike)} seems to give {kind}, which this task does not solve. "
                    f"To go without, add {self.ignoring(*alike)}"
                )

    def ignoring(self, *columns: int) -> str:
        return f"--set 'task.ignore={','.join(plain(self.header[n].text) for n in columns)}'"

    def has_numbers(self, column: int) -> bool:
        return any(re.match(r"[-+\N{MINUS SIGN}]?[.,]?\d", row[column].text) for row in self.rows)

    def find(self, meaning: str) -> int | None:
        found = self._candidates(meaning)
        if meaning in GUESSED and meaning not in self._chosen:
            named, *guessed = matches(meaning, self.names)
            found = named or [n for each in guessed for n in each if self.has_numbers(n)] or found
        if len(found) > 1:
            one, other = (self.header[column] for column in found[:2])
            raise one.fault(
                f"both {one} and {other} could be the {meaning} column. "
                f"Choose, as in --set 'task.columns={meaning}={plain(other.text)}'"
            )
        return self.use(found[0], meaning) if found else None

    def use(self, column: int, meaning: str) -> int:
        self._used.setdefault(column, meaning)
        return column

    def is_chosen(self, meaning: str) -> bool:
        return meaning in self._chosen

    def texts(self, meaning: str) -> Row:
        return [row[column] for column in self._candidates(meaning)[:1] for row in self.rows]

    def cells(self, column: int) -> Row:
        return [with_point(row[column], self.marks) for row in self.rows]

    def required(self, meaning: str) -> int:
        if (column := self.find(meaning)) is None:
            raise self.header[0].fault(
                f"there is no {meaning} column among {', '.join(map(str, self.header[:8]))}. "
                f"Name it with --set task.columns={meaning}=HEADING"
            )
        return column

    def column(self, meaning: str) -> Row:
        return self.cells(self.required(meaning))

    def unit(self, column: int | None) -> str:
        return unit_of(self.header[column].text) if self.header and column is not None else ""

    def capacity(self, of: int) -> Text | None:
        """The stated capacity, which must be in the unit of the column that it limits."""
        column = self.find("capacity")
        if column is not None and len({self.unit(column), self.unit(of)} - {""}) > 1:
            raise self.header[column].fault(
                f"{self._listed([of, column])} are in different units. Convert one, or add "
                f"{self.ignoring(column)} and --set task.capacity=C"
            )
        return self.constant(column, "the capacity")

    def constant(self, column: int | None, what: str) -> Text | None:
        """A positive number that a column states once, or the same in every row."""
        cells = [] if column is None else [cell for cell in self.cells(column) if cell.text]
        for cell in cells:
            if cell.positive(what) != cells[0].positive(what):
                raise cell.fault(f"{what} is {cell} here but {cells[0]} on line {cells[0].line}")
        return cells[0] if cells else None

    def labels(self, *meanings: str) -> tuple[str, ...]:
        """From the first of these columns that there is. By default an id comes before a name."""
        columns = [n for meaning in (*meanings, "label") for n in self._candidates(meaning)]
        if not columns and self.names[0] == "":  # As pandas and R write their index.
            columns = [0]
        texts = [row[self.use(columns[0], "names")].text for row in self.rows] if columns else []
        return tuple(texts) if any(texts) else ()

    def unused(self, order: list[int]) -> list[list[str]]:
        """Each column that has been given no meaning: its heading, and then these rows."""
        rows = [self.header, *(self.rows[n] for n in order)]
        idle = (n for n, cell in enumerate(self.header) if cell.text and n not in self._used)
        return [[row[column].text for row in rows] for column in idle]

    def report(self, *facts: str) -> None:
        """Say in one line how it was read."""
        headings = [str(it) for it in self.header] or [f"column {n + 1}" for n in range(self.width)]
        by_meaning: dict[str, list[str]] = {}
        for column, meaning in sorted(self._used.items()):
            by_meaning.setdefault(meaning, []).append(headings[column])
        used = (f"{meaning} from {', '.join(each)}" for meaning, each in by_meaning.items())
        idle = [it for n, it in enumerate(headings) if n not in self._used and it != "''"]
        where = f", sheet {self.file.sheet.title!r}" if self.file.sheet else ""
        parts = f"{len(self.rows):,} {self._things}", *used, *facts
        rest = f". Not used: {', '.join(idle[:12])}{' and more' * bool(idle[12:])}" if idle else ""
        remark(f"Read {self.file.name}{where}: {'; '.join(parts)}{rest}.")

    def _candidates(self, meaning: str) -> list[int]:
        return [self._chosen[meaning]] if meaning in self._chosen else matching(meaning, self.names)

    def _has_clock_times(self, column: int) -> bool:
        texts = [row[column].text for row in self.rows if row[column].text]
        clock_times = sum(map(bool, map(_CLOCK.match, texts)))
        return column not in self.settled and 2 * clock_times > len(texts)

    def _listed(self, columns: list[int]) -> str:
        return " and ".join(str(self.header[column]) for column in columns)


def is_numbering(texts: list[str]) -> bool:
    counts = ([str(start + step) for step in range(len(texts))] for start in (0, 1))
    return len(texts) > 2 and texts in counts


def _part(rows: list[Row]) -> tuple[list[Row], Row, list[Row]]:
    """The titles, the header and the rows under it. Titles have fewer known names, or cells."""

    def likeness(index: int) -> tuple[int, int]:
        return known([plain(cell.text) for cell in rows[index]]), len(rows[index])

    wordy = [index for index, row in enumerate(rows[:_DEEPEST_HEADER]) if _is_wordy(row)]
    if not wordy:
        return [], [], rows
    index = max(wordy, key=likeness)
    for row in (rows[above] for above in range(index) if above not in wordy):
        numbers = [is_number(cell.text) for cell in row if cell.text]
        is_title = not numbers[0] and (
            likeness(index)[0] > 1 or sum(numbers) < len(rows[index]) - 1
        )
        if not is_title:
            raise row[0].fault(
                f"there are numbers above the apparent header on line {rows[index][0].line}"
            )
    return rows[:index], rows[index], rows[index + 1 :]


def _is_wordy(row: Row) -> bool:
    """Words alone, or numbered columns as in "job,1,2,3"."""
    first, *rest = (cell.text for cell in row)
    are_numbered = is_numbering(rest) or rest in (["0", "1"], ["1", "2"])
    if are_numbered and (not first or matching("label", [plain(first)])):
        return True
    return not any(map(is_number, [first, *rest]))
