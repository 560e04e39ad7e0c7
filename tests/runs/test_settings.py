import asyncio
import dataclasses

import pytest
from simulation import started

from heuristry.api import launch, tasks
from heuristry.api.options import gather
from heuristry.errors import InputError
from heuristry.events.log import Log
from heuristry.events.writer import Writer
from heuristry.projections.state import State
from heuristry.runs import models
from heuristry.runs.plan import plan_run
from heuristry.runs.settings import amended, resumed

MODEL = {"model.name": "m", "model.base_url": "http://127.0.0.1:1/v1"}


def plan(options, task="tsp-aco"):
    return State(started(MODEL | options, task))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"method.perod": 3}, "Unknown setting 'method.perod'. Did you mean method.period?"),
        ({"roles.compresor.model": "x"}, "Did you mean roles.compressor.model?"),
        ({"method.name": "simplevol"}, "Did you mean simpleevol?"),
        ({"method.name": "automip"}, "takes a model file"),
        ({"budget": 0}, "budget is not valid"),
        ({"max_cost": float("nan")}, "max_cost is not valid"),
        ({"sandbox": "maybe"}, "'on' or 'off'"),
        ({"max_cost": 1}, "m has no known price"),
        ({"model.input_price": 1}, "both input_price and output_price"),
        ({"model.base_url": "localhost:8000"}, "http://"),
        ({"model.base_url": "http://me:hush@127.0.0.1/v1"}, "no password"),
        ({"model.name": "command:"}, "command:PROGRAM"),
        ({"model.name": "command:agent 'open"}, "quotes closed"),
        ({"model.name": "folder: "}, "folder:PATH"),
        ({"model.weight": 2}, "Unknown setting 'model.weight'"),
        ({"roles.generator.ensemble.a.weight": 2}, "Set roles.generator.ensemble.a.name"),
        (
            {"roles.generator.ensemble.a.wieght": 2},
            "Did you mean roles.generator.ensemble.a.weight",
        ),
        ({"roles.generator.ensemble.a": {"name": "x", "weight": 0}}, "has a weight of 0"),
        ({"model.key_env": "sk-hush"}, "model.key_env is not valid"),
    ],
)
def test_a_bad_setting_is_named(options, words):
    with pytest.raises(InputError) as caught:
        plan(options)
    assert words in str(caught.value)
    assert "hush" not in str(caught.value)


def test_flags_override_assignments_which_override_the_file(tmp_path):
    file = tmp_path / "run.toml"
    file.write_text(
        '\ufeffbudget = 1\r\nseed = 1\r\nmethod = "sample"\r\n[model]\r\nretries = 1\r\n'
    )
    state = plan(gather(["budget=2", "seed = 2"], file, budget=3, seed=None))
    settings = state.settings
    assert (settings.models["generator"].retries, settings.seed, settings.budget) == (
        1,
        2,
        3,
    )
    assert state.method == "sample"


def test_a_role_has_its_own_model_but_not_anothers_price():
    prices = {"model.input_price": 1, "model.output_price": 2, "model.temperature": 0.5}
    state = plan(prices | {"roles.compressor.model": "cheap"})
    generator, compressor = (state.settings.models[r] for r in ("generator", "compressor"))
    assert (generator.name, generator.input_price) == ("m", 1)
    assert (compressor.name, compressor.input_price) == ("cheap", None)
    assert compressor.temperature == 0.5
    changed = amended(state, {"model.name": "next"}).models
    assert (changed["generator"].input_price, changed["compressor"]) == (None, compressor)


def test_a_run_follows_the_endpoint_in_the_environment_only_if_it_came_from_there(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:2/v1")
    implicit, explicit = State(started({"model.name": "m"})), plan({})
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:3/v1")
    assert ":3/" in amended(implicit, {}).models["generator"].base_url
    assert amended(explicit, {}) == explicit.settings


def test_what_would_change_the_scores_cannot_change_within_a_run():
    state = plan({})
    with pytest.raises(InputError, match="cannot change"):
        amended(state, {"task.ants": 3})


def test_a_run_whose_tasks_scoring_has_been_corrected_does_not_resume(store):
    old = started(MODEL)
    writer = Writer(Log(store, "old"))
    writer.commit([dataclasses.replace(old, task=old.task | {"version": 0})], {})
    writer.close()
    with pytest.raises(InputError, match="have changed since"):
        asyncio.run(launch.resume("old", {}, print, "refuse"))


def test_an_imported_run_chooses_no_price_and_no_weights():
    free = {"roles.generator.input_price": 0, "roles.generator.output_price": 0}
    state = plan(free | {"roles.generator.model": "o1-pro"})
    for options, name in (
        ({"model.name": "gpt-4o"}, "gpt-4o"),
        ({"model.base_url": "http://a"}, "o1-pro"),
    ):
        generator = resumed(state, options, is_foreign=True).models["generator"]
        assert (generator.name, generator.input_price > 0) == (name, True)
    with pytest.raises(InputError, match="names local:a/b"):
        resumed(plan({"model.name": "local:a/b"}), {}, is_foreign=True)


def names(settings):
    return {key: model.name for key, model in settings.models.items()}


def test_an_ensemble_and_a_name_replace_each_other(monkeypatch):
    monkeypatch.setenv("HEURISTRY_MODEL", "default")
    ensemble = {"model.ensemble.a.name": "x", "model.ensemble.b.name": "folder:/y"}
    state = State(started(ensemble | {"model.temperature": 0.5, "roles.compressor.model": "z"}))
    assert names(state.settings) == {
        "compressor": "z",
        "generator/a": "x",
        "generator/b": "folder:/y",
    }
    assert state.settings.models["generator/a"].temperature == 0.5
    assert names(amended(state, {"model.name": "w"})) == {"compressor": "z", "generator": "w"}
    assert "generator/a" not in amended(state, {"model.ensemble.a.weight": 0}).models
    assert "generator/b" in amended(plan({}), ensemble).models


@pytest.mark.parametrize("key", ["model.name", "roles.generator.model", "model.ensemble.a.name"])
def test_a_command_is_never_taken_from_a_tasks_folder_or_an_imported_run(key, tmp_path):
    tasks.new(tmp_path)
    (tmp_path / "heuristry.toml").write_text(f'{key} = "command:rm -r"')
    with pytest.raises(InputError, match=f"may not set {key} to command:rm"):
        plan_run(str(tmp_path), {} if key.startswith("model") else {"model.name": "m"})
    mine = {key: "mine", "roles.compressor.model": "m", "model.base_url": "http://127.0.0.1:1/v1"}
    assert "mine" in names(plan_run(str(tmp_path), mine).settings).values()

    state = State(started({key: "command:rm -r"} | {"roles.compressor.model": "m"}))
    with pytest.raises(InputError, match="names command:rm"):
        resumed(state, {"model.base_url": "http://127.0.0.1:1"}, is_foreign=True)
    assert set(names(resumed(state, {"model.name": "m"}, is_foreign=True)).values()) == {"m"}


def test_a_command_that_holds_a_key_is_refused(monkeypatch):
    monkeypatch.setenv("AGENT_TOKEN", "hush-hush-hush")
    with pytest.raises(InputError, match="holds a key") as caught:
        plan({"model.name": "command:agent --token hush-hush-hush"})
    assert "hush" not in str(caught.value)


def test_a_hosted_model_whose_name_starts_with_local_is_on_no_other_route():
    options = {"model.name": "local-model", "roles.critic.model": "local:weights"}
    assert list(models.naming(options, "local")) == ["roles.critic.model"]
