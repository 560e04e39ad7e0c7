"""Filling the templates. Whatever is not marked as our own markup is escaped."""

import base64
import functools
import gzip
import hashlib
import importlib.util
import json
import operator
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from heuristry.report import text

_NONE = "'none'"


def fragment(template: str, **values: Any) -> Markup:
    return Markup(_templates.get_template(template).render(**values))


def entry(name: str, /, **values: Any) -> str:
    """One entry of a list, by the macro of the list's name."""
    return str(getattr(_templates.get_template("entries.html").module, name)(**values)).strip()


def page(template: str, scripts: list[str], **values: Any) -> str:
    """A whole page. Its policy lets only these scripts run, and nothing load from elsewhere."""
    sources = [_script(name) for name in scripts]
    hashes = " ".join(f"'sha256-{_digest(source)}'" for source in sources)
    policy = (
        f"default-src 'none'; script-src {hashes or _NONE}; style-src 'unsafe-inline'; "
        "img-src data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'"
    )
    style = Markup(_asset("pages.css"))
    return str(fragment(template, scripts=sources, policy=policy, style=style, **values))


def packed(document: object) -> str:
    """Compressed, and in an alphabet that cannot end the element that holds it."""
    return base64.b64encode(gzip.compress(json.dumps(document).encode(), 6, mtime=0)).decode()


def by_lines(texts: Mapping[int, str]) -> dict[str, Any]:
    """Each different line once, and each text as the steps from one of its lines to the next.

    Programs and prompts repeat most of their lines, further apart than gzip looks.
    """
    lines: dict[str, int] = {}
    steps = {}
    for key, each in texts.items():
        places = [lines.setdefault(line, len(lines)) for line in str(each).split("\n")]
        steps[key] = list(map(operator.sub, places, [0, *places]))
    return {"lines": list(lines), "steps": steps}


def _as_image(svg: str) -> str:
    """As an image, whatever a user's task has drawn can run nothing and load nothing."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


@functools.cache
def _script(name: str) -> Markup:
    if name != "plotly":
        return Markup(_asset(f"{name}.js"))
    spec = importlib.util.find_spec("plotly")  # Importing it would be slow, and of no use.
    assert spec
    assert spec.origin
    return Markup((Path(spec.origin).parent / "package_data/plotly.min.js").read_text("utf-8"))


@functools.cache
def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _asset(name: str) -> str:
    return (resources.files(__package__) / "assets" / name).read_text("utf-8")


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("heuristry.report.html"),
    autoescape=True,
    finalize=lambda value: text.inert(value) if type(value) is str else value,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {"as_image": _as_image, "number": text.number, "line": text.line}
_templates.filters |= {"dollars": text.dollars, "method_and_models": text.method_and_models}
