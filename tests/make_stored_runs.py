"""Stores a scripted run of each method in tests/data/runs, in today's format.

Every later release must open these files, so one that exists is never written again.
"""

import os
import tempfile
from pathlib import Path

from fleet import search
from scripted import ScriptedModel

import heuristry
from heuristry.audit import archive
from heuristry.events.log import Log
from heuristry.events.store import Store
from heuristry.events.types import FORMAT
from heuristry.methods import METHODS

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, ScriptedModel() as model:
        os.environ["HEURISTRY_HOME"] = home
        for method in METHODS:
            file = Path(__file__).parent / f"data/runs/format-{FORMAT}-{method}.zip"
            if not file.exists():
                tuning = {"tune": 6} if method == "simpleevol" else {}
                task, options = search(model, method, budget=12, **tuning)
                heuristry.run(task, name=f"scripted-{method}", settings=options)
                with Store() as store:
                    archive.write(Log(store, f"scripted-{method}"), file)
