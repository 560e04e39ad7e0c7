"""TSPLIB's format of keywords and sections, which CVRPLIB and OPLib share."""

import re
from collections.abc import Iterator

import numpy as np

from heuristry.tasks.answers import Floats
from heuristry.tasks.files.text import MOST_NODES, File, Text, amounts
from heuristry.tasks.instance_types import METRICS, Cities

_METRICS = (
    *("EUC_2D", "CEIL_2D", "EXACT_2D", "MAN_2D", "MAX_2D", "ATT", "GEO", "GEOM"),
    *("EUC_3D", "MAN_3D", "MAX_3D", "EXPLICIT"),
)
_KEYWORD = re.compile(r"([A-Za-z]\w*)\s*:?\s*(.*)")
_IGNORED = "NAME", "COMMENT", "DISPLAY_DATA_TYPE", "VEHICLES"
_COMMON = (
    "TYPE DIMENSION EDGE_WEIGHT_TYPE EDGE_WEIGHT_FORMAT NODE_COORD_TYPE "
    "NODE_COORD_SECTION EDGE_WEIGHT_SECTION DISPLAY_DATA_SECTION"
)
_KEYWORDS = {
    "TSP": _COMMON.split(),
    "CVRP": f"{_COMMON} CAPACITY DEMAND_SECTION DEPOT_SECTION".split(),
    **dict.fromkeys(
        ["VRPTW", "CVRPTW"],
        f"{_COMMON} CAPACITY DEMAND_SECTION DEPOT_SECTION VEHICLES TIME_WINDOW_SECTION "
        "SERVICE_TIME SERVICE_TIME_SECTION".split(),
    ),
    "OP": f"{_COMMON} COST_LIMIT NODE_SCORE_SECTION DEPOT_SECTION".split(),
}
_UNSOLVED = {
    r"TIME_WINDOW|TW$": "time windows",
    r"DISTANCE$|DURATION|^DCVRP": "a route length limit",
    r"SERVICE_TIME": "service times",
    r"PICKUP|BACKHAUL|PD|VRPB": "pickups",
    r"^MD": "several depots",
    r"^A(TSP|CVRP)": "asymmetric distances",
    r"FIXED_EDGES": "fixed edges",
    r"^HCP|EDGE_DATA": "a graph in which some edges are missing",
    r"^SOP": "precedence constraints",
    r"^TOUR": "a solution, with no distances",
    r"^(CVRP|CAPACITY|DEMAND_SECTION)$": "vehicle routing (CVRP)",
    r"^TSP$": "a travelling salesman problem (TSP), with no demands",
    r"^(OP|COST_LIMIT|NODE_SCORE_SECTION)$": "orienteering",
}
# In a symmetric matrix, one triangle by columns is the other by rows.
_TRIANGLES = {
    "UPPER_ROW": (np.triu_indices, 1),
    "LOWER_COL": (np.triu_indices, 1),
    "UPPER_DIAG_ROW": (np.triu_indices, 0),
    "LOWER_DIAG_COL": (np.triu_indices, 0),
    "LOWER_ROW": (np.tril_indices, -1),
    "UPPER_COL": (np.tril_indices, -1),
    "LOWER_DIAG_ROW": (np.tril_indices, 0),
    "UPPER_DIAG_COL": (np.tril_indices, 0),
}


def is_tsplib(file: File) -> bool:
    sign = re.compile(r"(type|dimension|edge_weight_type)\s*:|\w+_section\b", re.IGNORECASE)
    return not file.sheet and (
        (file.name.lower().endswith((".tsp", ".vrp")) and not file.opening[0].is_numbers())
        or any(sign.match(line.text) for line in file.opening)
    )


class Tsplib:
    """A file of one of the given types. Nodes are in the order of their ids."""

    def __init__(self, file: File, *types: str) -> None:
        self.file, self.types = file, types
        self.values: dict[str, Text] = {}
        self.sections: dict[str, dict[int, list[Text]]] = {}
        self.depots: list[Text] = []
        self.matrix: Floats | None = None
        self._read(file.lines())
        self.metric = self._choice("EDGE_WEIGHT_TYPE", _METRICS)
        is_explicit = self.metric == "EXPLICIT"
        self.value("EDGE_WEIGHT_SECTION" if is_explicit else "NODE_COORD_SECTION")
        self.ids = sorted(
            range(1, self._size() + 1) if is_explicit else self.sections["NODE_COORD_SECTION"]
        )

    def value(self, key: str) -> Text:
        """A keyword may come after the section that needs it."""
        if key in self.values:
            return self.values[key]
        if later := re.search(rf"(?im)^[ \t]*{key}[ \t:]+([^\r\n]+)", self.file.text):
            line = self.file.text.count("\n", 0, later.start()) + 1
            return Text(self.file.name, line, later[1].strip())
        raise self.file.fault(f"{key} is missing. The file may be truncated")

    def column(self, section: str, index: int = 0) -> list[Text]:
        heading = self.value(section)
        if missing := set(self.ids) - set(self.sections[section]):
            raise heading.fault(f"{section} has no line for node {min(missing)}")
        return [self.sections[section][node][index] for node in self.ids]

    def cities(self) -> Cities:
        coordinates, section = None, "NODE_COORD_SECTION"
        if section in self.sections:
            axes = enumerate("xyz" if self.metric.endswith("3D") else "xy")
            numbers = [[it.number(axis) for it in self.column(section, n)] for n, axis in axes]
            coordinates = np.column_stack(numbers)
        if coordinates is not None and self.metric.endswith("3D"):  # Heuristics expect a plane.
            self.matrix = METRICS[f"{self.metric[:3]}_2D"](coordinates[:, None], coordinates)
            coordinates = None
        is_unrounded = self.matrix is not None or self.metric == "EXACT_2D"
        metric = "euclidean" if is_unrounded else self.metric
        return Cities(coordinates, metric, self.matrix, self.file.stem, tuple(map(str, self.ids)))

    def depot(self) -> int:
        heading = self.value("DEPOT_SECTION")
        if not self.depots:
            raise heading.fault("DEPOT_SECTION names no depot. The file may be truncated")
        if (node := self.depots[0].whole("the depot")) not in self.ids:
            raise self.depots[0].fault(f"the depot is {node}, and there is no such node")
        return self.ids.index(node)

    def _read(self, lines: Iterator[Text]) -> None:
        section = ""
        for line in lines:
            if not section and _is_title(line):
                continue
            if not (match := _KEYWORD.fullmatch(line.text)):
                self._read_stray(line, section)
                continue
            key, value = match[1].upper(), Text(line.file, line.line, match[2])
            if key == "EOF":
                _skip_trailer(lines)
            elif key not in _IGNORED or key in _KEYWORDS[self.types[0]]:
                self._admit(key, value)
                self._read_section(key, lines)
            section = key

    def _admit(self, key: str, value: Text) -> None:
        word = value.text.upper().partition(" ")[0].partition("\t")[0]
        if key in self.values:
            raise value.fault(f"{key} is given twice")
        if not any(key in _KEYWORDS[kind] for kind in self.types):
            raise value.fault(_refusal(key, key))
        if key == "TYPE" and word not in self.types:
            raise value.fault(_refusal(word, f"{key} {value}"))
        self.values[key] = value

    def _read_section(self, key: str, lines: Iterator[Text]) -> None:
        if key == "EDGE_WEIGHT_SECTION":
            self._choice("EDGE_WEIGHT_TYPE", ("EXPLICIT",))
            self.matrix = self._read_matrix(lines)
        elif key.endswith("_SECTION") and key != "DEPOT_SECTION":
            self.sections[key] = self._read_nodes(key, lines)

    def _read_stray(self, line: Text, section: str) -> None:
        """Only the list of depots has no stated length."""
        if section == "DEPOT_SECTION":
            for word in line.words():
                if word.number("the depot") != -1:
                    self.depots.append(word)
                if len(self.depots) > 1:
                    raise word.fault("there are several depots, which this task does not solve")
        elif section.endswith("_SECTION"):
            raise line.fault(f"{section} is longer than DIMENSION {self._size()} allows")
        else:
            raise line.fault(f"expected KEY : value or a section's name, but found {line}")

    def _read_nodes(self, section: str, lines: Iterator[Text]) -> dict[int, list[Text]]:
        is_places = section in ("NODE_COORD_SECTION", "DISPLAY_DATA_SECTION")
        layout = ("a node, x and y", 3) if is_places else ("a node and one number", 2)
        layout = ("a node and two times", 3) if section == "TIME_WINDOW_SECTION" else layout
        if (
            section == "NODE_COORD_SECTION"
            and self._choice("EDGE_WEIGHT_TYPE", _METRICS)[-2:] == "3D"
        ):
            layout = "a node, x, y and z", 4
        nodes: dict[int, list[Text]] = {}
        for found in range(size := self._size()):
            if (line := next(lines, None)) is None or line.text[0].isalpha():
                raise (line or self.file).fault(
                    f"{section} ends after {found} of {size} nodes. "
                    "The file is truncated, or DIMENSION is wrong"
                )
            first, *rest = line.fields(*layout)
            if (node := first.whole("the node's id")) in nodes:
                raise line.fault(f"node {node} is in {section} twice")
            nodes[node] = rest
        return nodes

    def _read_matrix(self, lines: Iterator[Text]) -> Floats:
        size, form = self._size(), self._choice("EDGE_WEIGHT_FORMAT", ("FULL_MATRIX", *_TRIANGLES))

        def take(count: int) -> Floats:
            return amounts(self.file.take(lines, count, "EDGE_WEIGHT_SECTION"), "a distance")

        if form == "FULL_MATRIX":
            matrix = take(size * size).reshape(size, size)
        else:
            indices, offset = _TRIANGLES[form]
            rows, columns = indices(size, offset)
            matrix = np.zeros((size, size))
            matrix[rows, columns] = matrix[columns, rows] = take(len(rows))
        if (matrix != matrix.T).any():
            a, b = np.argwhere(matrix != matrix.T)[0]
            raise self.file.fault(
                f"node {a + 1} to {b + 1} is {matrix[a, b]:.15g} but {matrix[b, a]:.15g} back. "
                "This task does not solve asymmetric distances"
            )
        np.fill_diagonal(matrix, 0)  # Some files put a huge number there.
        return matrix

    def _size(self) -> int:
        return self.value("DIMENSION").count("nodes", 2, MOST_NODES)

    def _choice(self, key: str, choices: tuple[str, ...]) -> str:
        value = self.value(key)
        if value.text.upper() not in choices:
            raise value.fault(f"{key} is {value}, and must be {' or '.join(choices)}")
        return value.text.upper()


def _is_title(line: Text) -> bool:
    """Free words, and not a keyword, known or in capitals."""
    word = re.split(r"[\s:]", line.text, maxsplit=1)[0]
    is_known = any(word.upper() in each for each in (_IGNORED, *_KEYWORDS.values()))
    return not (is_known or line.is_numbers() or re.match(r"[A-Z_]+\s*:|\w+_SECTION", line.text))


def _skip_trailer(lines: Iterator[Text]) -> None:
    for line in lines:
        if line.text.upper().startswith(("NAME", "DIMENSION")):
            raise line.fault("another instance starts after EOF. Put each in its own file")


def _refusal(word: str, shown: str) -> str:
    for pattern, kind in _UNSOLVED.items():
        if re.search(pattern, word):
            return f"{shown} means {kind}, which this task does not solve"
    return f"{shown[:60]} is not something that this task reads"
