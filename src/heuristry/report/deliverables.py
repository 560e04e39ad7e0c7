"""What a user takes away: files of solutions, and a program as a folder of its own."""

import io
import json
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from importlib import resources
from pathlib import PurePath
from typing import Any

import jinja2

from heuristry.core.description import TaskDescription
from heuristry.core.text import as_csv, inert
from heuristry.projections.record import Record
from heuristry.report import documents, results
from heuristry.runs.records import Snapshot

# What a packaged solver needs of this package in order to read instance files.
_LAYOUT = "errors", "core/text", "tasks/layout"
_FORMATS = "columns delimited hours places routing sheets shops solver_instances table text tsplib"
_READERS = (
    *("tasks/answers", "tasks/instance_types", "tasks/remarks"),
    *(f"tasks/files/{name}" for name in [*_FORMATS.split(), "time_windows"]),
)


def solutions(rows: Iterable[Mapping[str, Any]]) -> dict[str, bytes]:
    """Each in its field's own format, or else as JSON, as a table, and as a picture."""
    files: dict[str, bytes] = {}
    for row in (row for row in rows if row["status"] == "ok"):
        name = re.sub(r"[^\w.+ -]", "_", row["instance"])
        while f"{name}.solution.csv" in files:
            name += "_"
        text = row.get("written") or json.dumps(row["solution"]) + "\n"
        files[f"{name}.{'sol' if 'written' in row else 'solution.json'}"] = text.encode()
        if "svg" in row:
            files[f"{name}.svg"] = row["svg"].encode()
        cells = row.get("table") or [["path", "value"], *_leaves(row["solution"])]
        files[f"{name}.solution.csv"] = as_csv(cells)
        if row.get("table") and any(
            isinstance(it, str) and it for each in cells[1:] for it in each
        ):
            files[f"{name}.solution.xlsx"] = _workbook(cells)
    return files


def _workbook(rows: list[list[Any]]) -> bytes:
    """Here a name such as 007 or 3-4 stays text, which a spreadsheet would not leave it in CSV."""
    import openpyxl
    from openpyxl.utils import get_column_letter

    sheet = (book := openpyxl.Workbook()).worksheets[0]
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            is_number = isinstance(value, numbers.Real | None)
            cell = sheet.cell(number, column, value if is_number else inert(str(value)))
            cell.data_type = "n" if is_number else "s"
    for column, cells in enumerate(sheet.columns, 1):
        width = max(len(str(cell.value)) for cell in cells)
        sheet.column_dimensions[get_column_letter(column)].width = min(2 + width, 50)
    book.save(content := io.BytesIO())
    return content.getvalue()


def _leaves(value: Any, path: str = "") -> list[list[Any]]:
    if not isinstance(value, dict | list):
        return [[path, value]]
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return [row for key, item in items for row in _leaves(item, f"{path}[{key}]")]


def source_name(task: TaskDescription, code: str) -> str:
    if task.is_solver:
        return "solver.cpp" if task.language_of(code) == "cpp" else "solver.py"
    return "experiment.py" if task.kind == "mip" else "heuristic.py"


def expectations(task: TaskDescription) -> bytes:
    """What a solver takes for granted of an instance."""
    return json.dumps({"form": task.form, "kinds": task.kinds}).encode()


def package(
    record: Record, own: Mapping[str, bytes], sample: str, flags: Sequence[str]
) -> dict[str, bytes]:
    """`own` holds the files of the user's problem, and `sample` an instance as text."""
    task, best, root = record.state.task, record.state.best_candidate, resources.files("heuristry")
    assert best
    is_compiled = task.language_of(best.code) == "cpp"
    source = source_name(task, best.code)
    status = documents.status(Snapshot("", record))
    facts = {
        "task": task,
        "best": best,
        "source": source,
        "is_compiled": is_compiled,
        "flags": " ".join(flags),
    }
    facts |= {
        "status": status,
        "scores": results.scores(record.state, status),
        "file": PurePath(task.origin or "").name,
    }
    names = [
        "README.md",
        "Makefile",
        *(["solve.py", "support/heuristry/__init__.py"] * task.is_solver),
    ]
    files = {source: best.code.encode()}
    for name in names:
        text = (root / f"report/package/{PurePath(name).name}.jinja").read_text("utf-8")
        template = jinja2.Template(
            text, trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
        )
        files[name] = template.render(facts).encode(errors="replace")
    if task.is_solver:
        modules = _LAYOUT + _READERS * (task.kind == "builtin")
        files |= {
            f"support/heuristry/{name}.py": (root / f"{name}.py").read_bytes() for name in modules
        }
        files |= {f"support/{name}": content for name, content in own.items()}
        files["support/form.json"] = expectations(task)
        files["support/settings.json"] = json.dumps(task.settings).encode()
        files |= {"example.txt": sample.encode()} if is_compiled else {}
    return files
