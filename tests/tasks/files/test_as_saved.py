"""Files as people save them: the clean file's result, or a refusal that says what decides."""

import csv
import datetime
import gzip
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from workbooks import workbook

import heuristry
from heuristry.core.messages import CallFailure
from heuristry.tasks.builtin.catalogue import built_in
from heuristry.tasks.files.routing import read_cvrp, read_tsp
from heuristry.tasks.files.text import Choices, File
from heuristry.tasks.instance_types import METRICS
from heuristry.tasks.mip.instance import Instance

SAVED = Path(__file__).parents[2] / "data/as-saved"
CASES = json.loads((SAVED / "cases.json").read_text())
STOPS = "name,x,y,demand\nDepot,0,0,0\nMill,3,4,2\n"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_each_case_has_its_right_result(evaluate, case):
    settings = dict(each.removeprefix("task.").split("=") for each in case["settings"])
    code = (SAVED / f"{case['task']}.py").read_text()

    def objective(name):
        result = evaluate(case["task"], code, files=[SAVED / name], hold_out=0, **settings)
        assert result.status == "ok", result.error
        return result.objective

    if names := case.get("refusal_names"):
        with pytest.raises(CallFailure, match=r"--set 'task\.") as caught:
            objective(case["file"])
        assert all(name in caught.value.reason for name in names)
    else:
        expected = case.get("objective") or objective(case["same_as"])
        assert objective(case["file"]) == pytest.approx(expected)


@pytest.mark.compiled
def test_a_setting_decides_and_the_reading_is_said_once(cli, tmp_path):
    (config := tmp_path / "run.toml").write_text(
        'budget = 9\nmodel = "m"\n[task]\ncapacity = 1000\ncolumns = ["demand=weight"]\n'
    )
    given = "cvrp-aco", SAVED / "cvrp-aco.py", "--instances", SAVED / "two-loads.csv"
    (line,) = cli("evaluate", *given, "--config", config).stderr.splitlines()
    for words in "demand from 'weight (kg)'", "depot is 'Depot'", "straight", "used: 'quantity'":
        assert words in line


def test_other_settings_decide_too():
    hours = (SAVED / "shop-hours.csv").read_bytes()
    assert read_cvrp(File("a.csv", hours, Choices(ignore=["open", "Close"])))[0].demands[1] == 292
    idle = b"name,x,y,demand\nAl,1,2,0\nBo,3,4,0\n"
    assert read_cvrp(File("a.csv", idle, Choices(depot="bo")))[0].cities.labels == ("Bo", "Al")
    town = b"x,y\n11.5701,48.2096\n11.6712,48.1703\n"
    for columns, metric in (["x=x"], "euclidean"), (["longitude=x", "latitude=y"], "haversine"):
        assert read_tsp(File("a.csv", town, Choices(columns)))[0].metric == metric


def test_a_workbook_gives_its_one_table_or_the_chosen_one():
    assert len(read_tsp(File("a.xlsx", workbook("Notes\nCall Bo", STOPS)))[0]) == 2
    two = workbook(STOPS, STOPS + "Inn,5,5,1\n")
    assert len(read_tsp(File("a.xlsx", two, Choices(sheet="Day 2")))[0]) == 3
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(65 << 20))
    for content, words in (two, "task.sheet"), (two[:900], "no whole"), (bomb.getvalue(), "64 MB"):
        with pytest.raises(heuristry.InputError, match=words):
            read_tsp(File("a.xlsx", content))


def windows(tmp_path, headings, cells, **settings):
    (file := tmp_path / "a.csv").write_text(
        f"name;x;y;demand;{headings}\nMill;3;4;2;{cells}\nDepot;0;0;0\n"
    )
    found = built_in("vrptw")(capacity=9, **settings).load(file)
    return [found[key][1] for key in ("ready", "due", "service")]


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        *(("open;close", it) for it in ("08:00;14:30", "8am;2:30 PM", "8h;14h30", "0800;1430")),
        *(("Opens at;Closing time", it) for it in ("8;14.30", "8:00:00;14:30 Uhr", "480;870")),
        *(("Opening hours", it) for it in ("8-14:30", "8 am to 2.30 p.m.", "08:00\u201314:30")),
    ],
)
def test_opening_hours_as_people_type_them(tmp_path, headings, cells):
    assert windows(tmp_path, headings, cells) == [480, 870, 0]


def test_service_times_blanks_and_speeds(tmp_path):
    for heading, cell in (
        ("service", "15 min"),
        ("service", "0.25 hrs"),
        ("Service time (h)", "0,25"),
        ("service", "0:15"),
    ):
        assert windows(tmp_path, f"hours;{heading}", f"2-4pm;{cell}") == [840, 960, 15]
    assert windows(tmp_path, "open;close", ";noon", speed=30) == [0, 360, 0]
    for cell, words in ("9-5", "24-hour"), ("8-12, 14-18", "one span"), ("8-late", "no time"):
        with pytest.raises(heuristry.InputError, match=words):
            windows(tmp_path, "hours", cell)


def test_a_planners_workbook_is_solved_with_its_own_names_as_text(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "absent")  # The baseline needs no compiling.
    places = np.array([[48.1, 11.5], [48.2, 11.5], [48.2, 11.9]])
    rows = [["Monday"], [], ["id", "Name", "Lat", "Lon", "kg", "Opens", "Closes"]]
    for number, name in enumerate(["Dépôt", "007", "Crêperie"]):
        hours = datetime.time(8 + number), datetime.timedelta(days=1)
        rows.append([number, name, *places[number], number, *hours])
    (file := tmp_path / "stops.xlsx").write_bytes(workbook(rows))
    given = "solve", "vrptw", file, "--set", "task.capacity=9", "--output", tmp_path
    assert "task.speed" in cli(*given, status=2).stderr
    (result,) = cli.json(*given, "--set", "task.speed=40")["results"]
    kilometres = METRICS["haversine"](places, np.roll(places, 1, axis=0)).sum()
    assert result["objective"] == pytest.approx(1000 * kilometres, rel=1e-4)
    book = openpyxl.load_workbook(tmp_path / "stops.solution.xlsx")
    assert [*book.active.values] == [
        ("route", "stop", "name", "start", "demand", "route load", "route distance (m)", "id"),
        (1, 1, "007", "09:00", 1, 3, result["objective"], "1"),
        (1, 2, "Crêperie", "10:00", 2, 3, result["objective"], "2"),
    ]
    assert (tmp_path / "stops.solution.csv").read_bytes().startswith(b"\xef\xbb\xbfroute")


def test_a_plan_tells_stops_of_one_name_apart_and_settings_for_columns_add_up(
    cli, tmp_path, monkeypatch
):
    monkeypatch.setenv("CXX", "absent")
    (file := tmp_path / "a.csv").write_text(
        "Shop,Town,x,y,Paletten\nSpar,Linz,3,4,4\nDepot,Wels,0,0,0\nSpar,=Enns,0,1,3\n"
    )
    given = "columns=demand=Paletten", "columns=name=Shop", "capacity=5"
    cli("solve", "cvrp", file, "--output", tmp_path, *(f"--set=task.{it}" for it in given))
    assert (tmp_path / "a.solution.csv").read_text().splitlines() == [
        "route,stop,name,demand,route load,route distance,Town",
        "1,1,Spar,3,3,2,'=Enns",
        "2,1,Spar,4,4,10,Linz",
    ]


@pytest.mark.parametrize(("gate", "paint"), [("Gate", "Paint"), ("GATE", "paint.")])
def test_a_job_shop_as_a_table_keeps_its_names(cli, tmp_path, monkeypatch, gate, paint):
    monkeypatch.setenv("CXX", "absent")
    (file := tmp_path / "a.csv").write_text(
        f"Job,Step,Machine,Duration (min)\nGate,2,Paint,2\n{gate},1,Saw,3\nPost,1,{paint},1\n"
    )
    (result,) = cli.json("solve", "job-shop", file, "--output", tmp_path)["results"]
    rows = list(csv.reader((tmp_path / "a.solution.csv").read_text().splitlines()))
    assert (result["objective"], rows[1], len(rows)) == (5, ["Gate", "0", "Saw", "0", "3"], 4)


@pytest.mark.parametrize("command", ["evaluate", "solve"])
def test_a_folder_names_what_it_passes_over_and_all_that_is_bad(cli, tmp_path, command):
    (folder := tmp_path / "in").mkdir()
    good = STOPS.replace("demand", "demand,capacity").replace("4,2", "4,2,9")
    files = {"good.csv": good, "a.csv": "x,y\n1", "b.vrp": "TYPE: TSP", ".~lock.good.csv#": "x"}
    for name, text in (files | {"notes.txt": "Call the mill, before 9 if you can."}).items():
        (folder / name).write_text(text)
    given = (
        ("cvrp-aco", SAVED / "cvrp-aco.py", "--instances") if command == "evaluate" else ["cvrp"]
    )
    said = cli(command, *given, folder, status=2).stderr
    assert said.count(".~lock.good.csv#, notes.txt.") == 1
    assert all(words in said for words in ("2 files cannot be read", "\na.csv", "\nb.vrp"))


def test_pulps_maximisation_is_honoured_and_said(cli, model, tmp_path):
    done = cli("run", SAVED / "pulp-max.mps", *model.flags, "--name", "r", "--json")
    assert (json.loads(done.stdout)["best"]["objective"], "SENSE" in done.stderr) == (23, True)
    cli("best", "r", "--solution", file := tmp_path / "best.sol")
    assert file.read_text().startswith("=obj= 23")
    assert cli.json("check", SAVED / "pulp-max.mps", file)["objective"] == 23


@pytest.mark.parametrize(
    ("head", "maximise"),
    [
        ("*SENSE:Minimize\nNAME", False),
        ("*SENSE:Maximize\nOBJSENSE\n MIN\nNAME", False),
        ("NAME a\nOBJSENSE MAX\n*", True),
        ("NAME a\nOBJSENSE\n    MAXIMIZE\n*", True),
    ],
)
def test_each_writers_sense(head, maximise):
    text = (SAVED / "pulp-max.mps").read_text().replace("*SENSE:Maximize\nNAME", head)
    assert Instance("a.mps", text.encode()).maximise == maximise


def test_a_gz_file_is_known_by_its_content(cli):
    names = "model.gz", "model-clean.mps"
    packed, clean = (cli.json("check", SAVED / it, SAVED / "model.sol") for it in names)
    assert packed == clean
    assert Instance("m.gz", gzip.compress(b"\\ Ours\nMaximize\n x\nst\n x <= 1\nEnd")).maximise
    with pytest.raises(heuristry.InputError, match="no model in MPS"):
        Instance("m.gz", gzip.compress(STOPS.encode()))
