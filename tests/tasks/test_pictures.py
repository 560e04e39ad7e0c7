from functools import partial
from xml.etree import ElementTree

import numpy as np
import pytest

from heuristry.tasks.builtin.catalogue import built_in
from heuristry.tasks.pictures import as_svg, routes
from heuristry.tasks.spec import BUILT_IN
from heuristry.tasks.task import interfaces


class Trusted:
    """The baseline, called in this process."""

    def __init__(self, task):
        names = {}
        exec(task.baseline_source(), names)
        self.function = (task.adapter() or (lambda f: f))(names[interfaces(task)[0].name])

    def __call__(self, *arguments):
        return self.function(*arguments)

    def is_out_of_time(self):
        return True


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize("name", [n for n in BUILT_IN if n.endswith(("aco", "gls"))])
def test_each_kind_of_solution_is_drawn(name):
    task = built_in(name)(size=20, count=1)
    (instance,) = task.instances("train")
    solution, seen = task.solve(instance, Trusted(task)), []
    as_svg([lambda axes: (task.picture(instance, solution, axes), seen.append(axes))])
    assert seen[0].has_data()


def test_schedules_share_a_time_axis_and_name_their_jobs_machines_and_makespans():
    shop, panels = built_in("job-shop")(), []
    instance = {"machines": np.array([[0, 1], [1, 0]]), "durations": np.array([[3, 4], [2, 5]])}
    instance["_labels"] = ("Table", "_Chair"), ("Saw", "Drill")

    def paint(starts, axes):
        shop.picture(instance, starts, axes)
        panels.append(axes)

    good, poor = as_svg([partial(paint, it) for it in ([[0, 3], [0, 3]], [[0, 3], [7, 9]])])
    assert {"1", "1: Table", "2: _Chair", "Saw", "Drill", "makespan 8"} <= set(texts(good))
    assert "makespan 14" in texts(poor)
    assert panels[0].get_xlim() == panels[1].get_xlim() == pytest.approx((0, 14.14))


def test_a_flow_shop_is_drawn_to_its_makespan():
    task = built_in("fssp-gls")(size=12, count=1)
    (instance,) = task.instances("train")
    order = np.random.RandomState(0).permutation(12)
    (drawn,) = as_svg([partial(task.picture, instance, order)])
    assert f"makespan {task.score(instance, order):.10g}" in texts(drawn)


def test_the_names_of_stops_stay_text():
    names = "Depot", "$x^2$ & <b>", "東京\x1b[0m"
    places = np.array([[52.0, 4.0], [52.1, 4.2], [52.2, 4.1]])
    (drawn,) = as_svg([lambda axes: routes(axes, places, [[0, 1, 2]], names, True)])
    assert texts(drawn) == ["Depot", "$x^2$ & <b>", "東京\\x1b[0m"]


def test_a_name_is_not_written_across_its_route():
    places, panels = np.array([[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]]), []

    def paint(axes):
        routes(axes, places, [[0, 1, 2]], ["West", "Middle", "East"], False)
        panels.append(axes)

    as_svg([paint])
    (middle,) = [text for text in panels[0].texts if text.get_text() == "Middle"]
    assert middle.xyann[1] != 0
