import pytest

from heuristry import planning
from heuristry.errors import InputError
from heuristry.options import gather
from heuristry.projections.state import State

MODEL = {"model.name": "m", "model.base_url": "http://127.0.0.1:1/v1"}


def plan(options, task="tsp-aco"):
    return State(planning.opening(task, MODEL | options, None)[0])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"task.antz": 3}, "Unknown setting 'task.antz'. Did you mean task.ants?"),
        ({"roles.compresor.model": "x"}, "Did you mean roles.compressor.model?"),
        ({"method.name": "simplevol"}, "Did you mean simpleevol?"),
        ({"task.ants": "many"}, "task.ants is not valid"),
        ({"budget": 0}, "budget is not valid"),
        ({"max_cost": float("nan")}, "max_cost is not valid"),
        ({"sandbox": "maybe"}, "'on' or 'off'"),
        ({"max_cost": 1}, "m has no known price"),
        ({"model.input_price": 1}, "both input_price and output_price"),
        ({"model.base_url": "localhost:8000"}, "http://"),
        ({"model.base_url": "http://me:hush@127.0.0.1/v1"}, "no password"),
        ({"model.key_env": "sk-hush"}, "model.key_env is not valid"),
        ({"model.base_url": "https://api.openai.com/v1"}, "OPENAI_API_KEY is not set"),
    ],
)
def test_a_bad_setting_is_named(options, words):
    with pytest.raises(InputError) as caught:
        plan(options)
    assert words in str(caught.value)
    assert "hush" not in str(caught.value)


def test_flags_override_assignments_which_override_the_file(tmp_path):
    file = tmp_path / "run.toml"
    file.write_text('\ufeffbudget = 1\r\nseed = 1\r\nmethod = "sample"\r\n[task]\r\nants = 1\r\n')
    state = plan(gather(file, ["budget=2", "seed = 2"], {"budget": 3, "seed": None}))
    settings = state.settings
    assert (settings["task"]["ants"], settings["seed"], settings["budget"]) == (1, 2, 3)
    assert state.method == "sample"


def test_a_role_has_its_own_model_but_not_anothers_price():
    prices = {"model.input_price": 1, "model.output_price": 2, "model.temperature": 0.5}
    state = plan(prices | {"roles.compressor.model": "cheap"})
    generator, compressor = (state.settings["models"][r] for r in ("generator", "compressor"))
    assert (generator["name"], generator["input_price"]) == ("m", 1)
    assert (compressor["name"], compressor["input_price"]) == ("cheap", None)
    assert compressor["temperature"] == 0.5
    changed = planning.amendment(state, {"model.name": "next"})["models"]
    assert (changed["generator"]["input_price"], changed["compressor"]) == (None, compressor)


def test_a_run_follows_the_endpoint_in_the_environment_only_if_it_came_from_there(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:2/v1")
    implicit, explicit = State(planning.opening("tsp-aco", {"model.name": "m"}, None)[0]), plan({})
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:3/v1")
    assert ":3/" in planning.amendment(implicit, {})["models"]["generator"]["base_url"]
    assert planning.amendment(explicit, {}) == {}


def test_what_would_change_the_scores_cannot_change_within_a_run():
    state = plan({})
    with pytest.raises(InputError, match="cannot change"):
        planning.amendment(state, {"task.ants": 3})
    state.task["version"] = 0
    with pytest.raises(InputError, match="has been corrected"):
        planning.task_spec(state, {})
