"""Whatever a release has offered, every later one must offer too."""

import json

import pytest
from mip_script import model_file
from release import surface

RELEASES = {file.stem: json.loads(file.read_text()) for file in surface.SURFACES.glob("*.json")}
TASKS = [
    (label, task) for label in sorted(RELEASES) for task in RELEASES[label]["settings"]["tasks"]
]
# For settings whose default is None, which is the same as not giving them.
EXAMPLES = dict.fromkeys(["max_cost", "max_time", "rate", "input_price", "output_price"], 100)
EXAMPLES |= {"target": -1, "beat": -1, "dask": "off", "model": "scripted"}
EXAMPLES |= {"reasoning_effort": "low", "description": "Text.", "read": [], "env": []}
EXAMPLES |= {"size": 10, "count": 1, "capacity": 150, "limit": 3, "machines": 3}
EXAMPLES |= {"speed": 30, "vehicles": 9, "language": "python", "sheet": "Monday", "depot": "Mill"}
EXAMPLES |= {"columns": [], "ignore": []}


@pytest.mark.parametrize("part", surface.PARTS, ids=lambda part: part.__name__)
def test_nothing_is_removed_or_changed(part, cli, model, tmp_path, monkeypatch, request):
    if part is surface.settings:
        request.getfixturevalue("confined")  # Or else the sandbox's default is overridden.
    monkeypatch.chdir(tmp_path)
    today = part(cli, model)
    found = [
        problem
        for label, release in RELEASES.items()
        for problem in surface.breaks(release.get(part.__name__, {}), today, f"since {label}: ")
    ]
    assert RELEASES
    assert not found, "\n".join(found)


@pytest.mark.parametrize(("label", "task"), TASKS)
def test_a_run_takes_every_setting_of_its_task_method_and_models(label, task, model):
    """The built-in tasks take the heuristic methods in turn."""
    recorded = RELEASES[label]["settings"]
    methods = [name for name in recorded["methods"] if name != "automip"]
    method = methods[list(recorded["tasks"]).index(task) % len(methods)]
    place, method = {
        "MIP model": (model_file(), "automip"),
        "OpenEvolve folder": (surface.FOLDER, "simpleevol"),
    }.get(task, (task, method))
    defaults = recorded["methods"][method] | recorded["tasks"][task] | recorded["models"]["named"]
    examples = EXAMPLES | {"base_url": model.url}
    given = {
        key: examples[key.rpartition(".")[2]] if value is None else value
        for key, value in (defaults | {"model.base_url": None}).items()
    }
    taken = surface.as_keys(surface.opening(place, given | {"model.name": "scripted"}))
    expected = {key: value for key, value in given.items() if not key.startswith("model.")}
    assert list(surface.breaks(expected | {"dask": None}, taken)) == []


def test_the_comparison_names_what_breaks_and_allows_what_is_added():
    old = {"keys": ["a", "b"], "run": {"--seed": 0, "--tune": 0, "read": []}}
    grown = {"keys": {"a", "b", "c"}, "run": old["run"] | {"--new": "default 1"}, "new": {}}
    assert list(surface.breaks(old, grown)) == []
    broken = {"keys": {"a"}, "run": {"--seed": 1, "read": ["/"], "--new": "flag, required"}}
    assert list(surface.breaks(old, broken)) == [
        "keys: b is missing",
        "run: --seed: was 0, and is 1",
        "run: --tune is missing",
        "run: read: was [], and is ['/']",
        "run: --new is new, and required",
    ]


@pytest.mark.parametrize(
    ("changed", "broken"),
    [
        (lambda a, b=1, c=2, *, e=4, d=3: None, []),
        (lambda a, c=2, b=1, *, d=3: None, ["b"]),
        (lambda a, *, b=1, d=3: None, ["b"]),
        (lambda a, b=1, *, d=4: None, ["d"]),
        (lambda z, b=1, *, d=3: None, ["a", "z"]),
    ],
)
def test_a_function_may_only_gain_optional_parameters_at_its_end(changed, broken):
    old = surface.parameters(lambda a, b=1, *, d=3: None)
    assert [problem[0] for problem in surface.breaks(old, surface.parameters(changed))] == broken
