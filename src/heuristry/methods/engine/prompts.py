"""Rendering a request as a prompt.

A template reads only its context and the recorded facts that the context names, so a request
gives the same prompt whenever it is rendered.
"""

import difflib
import functools
import json
import statistics
import traceback
from collections.abc import Callable
from typing import Any

import jinja2
from jinja2 import meta
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import BaseModel

from heuristry.core.gaps import dual_gap
from heuristry.core.messages import Prompt
from heuristry.core.races import EXTREME_SHARE, deficits, standard_error
from heuristry.core.settings import ModelSettings
from heuristry.methods.engine.metering import with_room
from heuristry.methods.engine.method import MethodSpec, Request, seed_for
from heuristry.methods.engine.questions import ModelCall, WriteProgram
from heuristry.methods.parsing.replies import shorten
from heuristry.projections.state import State

TERSEST = 3  # Brevity runs from 0, the method as published, to this. Each overflow adds one.
PROMPT_ADVICE = "Mend it, and resume with --set method.prompts=FOLDER."


def _changes(old: str, new: str) -> str:
    """A unified diff, without its two headings."""
    return "\n".join([*difflib.unified_diff(old.split("\n"), new.split("\n"), lineterm="")][2:])


class PromptError(Exception):
    """A template of the user's cannot be filled in. The message names it, and its line."""


class _Confined(ImmutableSandboxedEnvironment):
    """A template may have come with an imported run, so it reaches data and nothing else."""

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        is_plumbing = isinstance(obj, BaseModel) and hasattr(BaseModel, attr)
        return attr != "apply" and not is_plumbing and super().is_safe_attribute(obj, attr, value)


_BUILT_IN = jinja2.PackageLoader("heuristry", "methods")
_FILTERS: dict[str, Callable[..., Any]] = {
    "words": shorten,
    "exact": lambda objective: "none" if objective is None else f"{objective:.10g}",
    "score": lambda objective: f"{objective:.6g}",
    "seconds": lambda seconds: f"{seconds:.0f}" if seconds >= 10 else f"{seconds:.2g}",
    "estimate": lambda found: f"{statistics.mean(found):+.3f}% ± {standard_error(found):.3f}",
}


@functools.lru_cache(64)
def _environment(*own: tuple[str, str]) -> jinja2.Environment:
    """The user's `own` templates replace the built-in ones of the same names."""
    texts = {name: (text, name, None) for name, text in own}
    templates = (_Confined if own else jinja2.Environment)(
        loader=jinja2.ChoiceLoader([jinja2.FunctionLoader(texts.get), _BUILT_IN]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(_FILTERS)
    templates.globals.update(
        deficits=deficits, dual_gap=dual_gap, changes=_changes, extreme_share=EXTREME_SHARE
    )
    return templates


def built_in() -> dict[str, str]:
    names = (name for name in _BUILT_IN.list_templates() if name.endswith(".jinja"))
    return {name: _BUILT_IN.get_source(_environment(), name)[0] for name in names}


def placeholders(name: str, text: str) -> set[str]:
    """The names that a template reads, in any of its branches."""
    try:
        return meta.find_undeclared_variables(_environment().parse(text, name))
    except jinja2.TemplateSyntaxError as error:
        raise PromptError(
            f"The prompt {name} is wrong at line {error.lineno}: {error.message}"
        ) from None


def reached(method: MethodSpec[Any], texts: dict[str, str]) -> set[str]:
    """The templates of a method's jobs, and those that they import or include."""
    found, waiting = set(), {job.template for job in method.jobs.values()}
    while waiting:
        found.add(name := waiting.pop())
        named = meta.find_referenced_templates(_environment().parse(texts[name]))
        waiting |= (texts.keys() & named) - found
    return found


def _filled(state: State, name: str, known: dict[str, Any]) -> str:
    own = state.settings.prompts
    try:
        return _environment(*own.items()).get_template(name).render(known).strip()
    except Exception as error:
        if not own:
            raise
        frames = [it for it in traceback.extract_tb(error.__traceback__) if it.filename in own]
        where = (
            f"{frames[-1].filename} is wrong at line {frames[-1].lineno}"
            if frames
            else f"{name} is wrong"
        )
        raise PromptError(f"The prompt {where}: {str(error)[:300]}") from None


def render(
    method: MethodSpec[Any], state: State, request: Request, model: ModelSettings
) -> ModelCall:
    job, key, context = method.jobs[request.job], request.key, request.context
    earlier, question = state.work.requests.get(key), job.question(state, context)
    overflows = min(earlier.overflows, TERSEST) if earlier else 0
    known = {name: getattr(state, name) for name in ("task", "graph", "tree", "ideas")} | {
        "notes": state.memory.notes,
        "rounds": state.rounds.asked,
        "challenges": state.challenges.decided,
        "effects": state.tuning.effects,
        "baseline": state.best.baseline,
        "baseline_result": state.baseline,
        "context": context,
        "shown": question.shown if isinstance(question, WriteProgram) else (),
        "noun": "solver" if state.task.is_solver else "heuristic",
        "settings": method.settings_of(state),
        "brevity": min(model.brevity + overflows, TERSEST),
        "revision": state.first_revision,
    }
    text = _filled(state, job.template, known).encode(errors="replace").decode()  # Files' names.
    for hint in context.get("hints", ()):
        text += f"\n\nAdvice from the person who runs this search: {state.memory.notes[hint].text}"
    if (schema := question.schema()) and model.route in ("command", "folder"):
        text += f"\n\nThe JSON must follow this schema:\n{json.dumps(schema)}"
    if earlier and earlier.last_rejection:
        text += f"\n\nYour last reply could not be used. {earlier.last_rejection}"
    seed = seed_for(state, key, earlier.rejections if earlier else 0)
    return ModelCall(question, with_room(state, model, Prompt(text, seed, 0, schema), overflows))
