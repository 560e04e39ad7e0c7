"""The pages of several runs: the dashboard, and a comparison."""

from collections.abc import Sequence

from heuristry.pages import markup
from heuristry.report import tables
from heuristry.report.documents import Document


def dashboard(statuses: Sequence[Document]) -> str:
    return markup.page("dashboard.html", ["dashboard"], title="Runs", statuses=statuses)


def comparisons(title: str, found: Sequence[Document]) -> str:
    sections = [(each["task"], list(tables.tables(each))) for each in found]
    scripts = ["plotly", "charts", "comparison"]
    data = markup.packed(found)
    return markup.page("comparison.html", scripts, title=title, sections=sections, data=data)
