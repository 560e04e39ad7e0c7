"""A run as one HTML page, with its audit."""

from concurrent.futures import ThreadPoolExecutor

from heuristry.audit import evidence


def report(name: str) -> str:
    with ThreadPoolExecutor(1) as beside:
        gathered = beside.submit(evidence.gather, name)
        from heuristry.report.html.views import View  # The audit takes longest, so it starts first.
        from heuristry.runs import records

        with records.opened(name) as log:
            return View(log).file(gathered.result)
