"""Rendering an order as a prompt.

A template reads only its brief and the settled facts that the brief names, so an order gives
the same prompt whenever it is rendered.
"""

from collections.abc import Mapping
from typing import Any

import jinja2

from heuristry.messages import Prompt
from heuristry.methods.method import Job, seed_for
from heuristry.methods.replies import shorten
from heuristry.projections.state import State
from heuristry.projections.work import Order

# Brevity runs from 0, the method as published, to 3. Each overflow adds one, and also lowers
# the room kept for the reply, which some servers count against the context.
TERSEST = 3
_REPLY_ROOM = (None, 4096, 2048, 1024)

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("heuristry", "methods"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters["words"] = shorten
_templates.filters["exact"] = lambda objective: "none" if objective is None else f"{objective:.10g}"
_templates.filters["score"] = lambda objective: f"{objective:.6g}"


def render(
    state: State, job: Job, key: str, brief: Mapping[str, Any], earlier: Order | None
) -> Prompt:
    """`earlier` holds what the order's earlier attempts met."""
    model = state.settings["models"][job.role]
    overflows = min(earlier.overflows, TERSEST) if earlier else 0
    text = (
        _templates.get_template(job.template)
        .render(
            task=state.task,
            settings=state.settings["method"],
            baseline=state.best.baseline,
            graph=state.graph,
            notes=state.memory.notes,
            ideas=state.ideas,
            tree=state.tree,
            brief=brief,
            brevity=min(model["brevity"] + overflows, TERSEST),
        )
        .strip()
    )
    for hint in brief.get("hints", ()):
        text += f"\n\nAdvice from the person who runs this search: {state.memory.notes[hint].text}"
    if earlier and earlier.last_rejection:
        text += f"\n\nYour last reply could not be used. {earlier.last_rejection}"
    return Prompt(
        text,
        seed=seed_for(state, key, earlier.rejections if earlier else 0),
        max_tokens=min(model["max_tokens"], _REPLY_ROOM[overflows] or model["max_tokens"]),
        schema=job.schema(state, brief) if job.schema else None,
    )
