"""Each format gives the numbers that it holds, however the file was saved."""

import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from workbooks import workbook

from heuristry.errors import InputError
from heuristry.tasks.files.flow_shop import read_flow_shop
from heuristry.tasks.files.folders import is_instance_file
from heuristry.tasks.files.knapsack import read_knapsack
from heuristry.tasks.files.packing import read_packing
from heuristry.tasks.files.routing import read_cvrp, read_op, read_tsp
from heuristry.tasks.files.text import File

POINTS = [[0, 0], [3, 4], [6, 0.5]]
NODES = "DIMENSION : 3\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n3 6 0.5\n"
TSP = f"NAME : a\nCOMMENT : GEOFF's map\nTYPE : TSP\n{NODES}EOF\n"
CVRP = (
    f"TYPE : CVRP\nCAPACITY : 9\n{NODES}DEMAND_SECTION\n3 5\n1 4\n2 0\nDEPOT_SECTION\n2\n-1\nEOF\n"
)
OP = f"TYPE : OP\nCOST_LIMIT : 12\n{NODES}NODE_SCORE_SECTION\n1 0\n2 7\n3 8\nEOF\n"
MATRIX = "TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {}\n"
MATRIX += "EDGE_WEIGHT_SECTION\n{}\n"
MKP = "3 2 12\n5 6 7\n1 2\n3 3 2 1\n4 5\n"
BPP = "2\n first\n 10.0 3 2\n3.5\n6\n7\n second\n 9 2 1\n4\n5\n"
TAILLARD = "number of jobs, number of machines :\n3 2 99 17 15\nprocessing times :\n1 2 3\n4 5 6\n"
TIMES = [[5, 8], [2.5, 4], [7, 1]]

NATIVE = [
    (read_tsp, "a.tsp", TSP, {"coordinates": POINTS, "metric": "EUC_2D", "name": "a"}),
    (read_tsp, "a.tsp", MATRIX.format("UPPER_ROW", "1 2 3\n4 5 6"), {"coordinates": None}),
    (read_cvrp, "a.vrp", CVRP, {"demands": [0, 4, 5], "labels": ("2", "1", "3"), "capacity": 9}),
    (read_cvrp, "a.vrp", CVRP, {"coordinates": [[3, 4], [0, 0], [6, 0.5]]}),
    (read_op, "a.tsp", TSP, {"prizes": None, "limit": None}),
    (read_op, "a.oplib", OP, {"prizes": [0, 7, 8], "limit": 12}),
    (read_knapsack, "a.txt", MKP, {"weights": [[1, 3], [2, 2], [3, 1]], "best_known": 12}),
    (read_knapsack, "a.txt", f"2\n{MKP}{MKP}", {"capacities": [4, 5], "name": "a-1"}),
    (read_packing, "a.txt", BPP, {"sizes": [35, 60, 70], "capacity": 100, "unit": 0.1}),
    (read_packing, "a.txt", BPP, {"name": "a-first", "best_known": 2}),
    (read_packing, "a.txt", BPP.replace("second", "first"), {"name": "a-1"}),
    (read_packing, "a.bpp", "3\n100\n20\n30\n40\n", {"sizes": [20, 30, 40], "unit": 1}),
    (read_packing, "a.txt", "2 0.3\n0.1 0.2\n", {"sizes": [1, 2], "capacity": 3}),
    (read_flow_shop, "a.txt", TAILLARD * 2, {"times": [[1, 4], [2, 5], [3, 6]], "best_known": 17}),
]
TABLES = [
    (
        read_tsp,
        "id,x,y,note\na,0,0,\nb,3,4,far\nc,6,0.5\n",
        {"coordinates": POINTS, "labels": ("a", "b", "c")},
    ),
    (read_tsp, "Y_coord,X (km)\n0,0\n4,3\n0.5,6\n", {"coordinates": POINTS, "labels": ()}),
    (read_tsp, "0,0\n3,4\n6,0.5\n", {"coordinates": POINTS, "metric": "euclidean"}),
    (read_tsp, "1,0,0\n2,3,4\n3,6,0.5\n", {"coordinates": POINTS, "labels": ("1", "2", "3")}),
    (read_tsp, ",x,y\n0,1,1\n1,1,1\n", {"coordinates": [[1, 1], [1, 1]], "labels": ("0", "1")}),
    (read_tsp, "lng,lat\n0,0\n4,3\n0.5,6\n", {"coordinates": POINTS, "metric": "haversine"}),
    (read_cvrp, "x,y,demand\n0,0,\n3,4,2.5\n", {"demands": [0, 2.5], "capacity": None}),
    (read_cvrp, "0,0,0\n3,4,2\n", {"demands": [0, 2]}),
    (
        read_cvrp,
        "name,x,y,qty,capacity\nb,3,4,2,9\nDepot,0,0,0,\n",
        {"demands": [0, 2], "capacity": 9},
    ),
    (read_cvrp, "x,y,demand,is_depot\n3,4,2,0\n0,0,0,1\n", {"labels": ("1", "0")}),
    (read_op, "x,y,score,limit\n0,0,0,7.5\n3,4,2,7.5\n", {"prizes": [0, 2], "limit": 7.5}),
    (read_cvrp, "Capacity,9\nname,x,y,demand\nb,3,4,2\nMain hub,0,0,0\n", {"capacity": 9}),
    (read_cvrp, "name,x,y,kg\nHome Depot,3,4,2\nLager Süd,0,0,\n", {"coordinates": POINTS[:2]}),
    (read_tsp, "lat,lon\n1.5 S,W 2°\n3°30',4°\n", {"coordinates": [[-1.5, -2], [3.5, 4]]}),
    (read_op, "x,y\n0,0\n3,4\n", {"prizes": None}),
    (read_knapsack, "weight,profit\n1,5\n2,6\n", {"values": [5, 6], "capacities": None}),
    (
        read_knapsack,
        "value,weight,capacity\n5,1,3\n6,2,\n",
        {"weights": [[1], [2]], "capacities": [3]},
    ),
    (read_knapsack, "value,w1,w2,capacity2,capacity1\n5,1,2,8,9\n6,3,4\n", {"capacities": [9, 8]}),
    (
        read_knapsack,
        "value,weight,volume,max volume,max weight\n5,1,2,8,9\n6,3,4\n",
        {"capacities": [9, 8]},
    ),
    (
        read_packing,
        "item,size,count\na,1.25,2\nb,3,1\n",
        {"sizes": [125, 125, 300], "labels": ("a", "a", "b")},
    ),
    (read_packing, "weight,capacity\n1,7.5\n2,7.5\n", {"sizes": [10, 20], "capacity": 75}),
    (read_packing, "size\n36.6\n20\n", {"sizes": [366, 200], "capacity": None}),
    (read_packing, "30\n20\n", {"sizes": [30, 20]}),
    (read_flow_shop, "job,cut,drill,due\n1,5,8,9\n2,2.5,4,9\n3,7,1,9\n", {"times": TIMES}),
    (
        read_flow_shop,
        "job,1,2\na,5,8\nb,2.5,4\nc,7,1\n",
        {"times": TIMES, "labels": ("a", "b", "c")},
    ),
    (read_flow_shop, "M1,M2,colour\n5,8,red\n2.5,4,red\n7,1,red\n", {"times": TIMES}),
    (read_flow_shop, "m10,m9\n8,5\n4,2.5\n1,7\n", {"times": TIMES}),
    (read_tsp, "id,x,y\n#1,0,0\n#2,3,4\n", {"labels": ("#1", "#2")}),
    (read_flow_shop, "5,8\n2.5,4\n7,1\n", {"times": TIMES}),
    (read_flow_shop, "a,5,8\nb,2.5,4\nc,7,1\n", {"times": TIMES}),
]
SAMPLES = NATIVE + [(read, "a.csv", text, expected) for read, text, expected in TABLES]

SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte order mark": lambda text: f"\ufeff{text}",
    "blank rows": lambda text: "\n" + text.replace("\n", "\n \n"),
    "no ending": lambda text: text.replace("EOF\n", "").rstrip(),
}
SAVED_NATIVE = {
    "tabs": lambda text: text.replace(" ", "\t"),
    "tight colons": lambda text: text.replace(" : ", ":"),
    "lower case": str.lower,
    "comment": lambda text: f"# Made on Monday\n{text}",
}
SAVED_TABLES = {
    "tabs": lambda text: text.replace(",", "\t"),
    "semicolons": lambda text: text.replace(",", ";"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "padding": lambda text: text.replace(",", " , "),
    "quotes": lambda text: '"' + text.replace(",", '","').replace("\n", '"\n"') + '"',
    "empty column and row": lambda text: text.replace("\n", ",\n") + ",,\n",
    "header case": lambda text: text.upper()[:1] + text[1:] if text[1] != "," else text,
}


def fields(instance):
    found = {}
    for name, value in vars(instance).items():
        if dataclasses.is_dataclass(value):
            found |= fields(value)
        else:
            found[name] = value.tolist() if isinstance(value, np.ndarray) else value
    return found


@pytest.mark.parametrize(("read", "name", "text", "expected"), SAMPLES, ids=range(len(SAMPLES)))
def test_a_file_reads_the_same_however_it_is_saved(read, name, text, expected):
    clean = [fields(instance) for instance in read(File(name, text.encode()))]
    assert {key: clean[0][key] for key in expected} == expected
    assert len({instance["name"] for instance in clean}) == len(clean)
    for way, save in (SAVED | (SAVED_TABLES if name == "a.csv" else SAVED_NATIVE)).items():
        assert [fields(instance) for instance in read(File(name, save(text).encode()))] == clean, (
            way
        )
    for encoding in "utf-16", "cp1252":
        assert [fields(instance) for instance in read(File(name, text.encode(encoding)))] == clean
    if name == "a.csv":
        assert [fields(instance) for instance in read(File("a.xlsx", workbook(text)))] == clean


@pytest.mark.parametrize(
    "text",
    [
        b"Our stops, by van\n\nx,y\n0,0\n3,4\n6,0.5\n",
        b"sep=;\nx;y\n0;0\n3;4\n6;0,5\n",
        b"# x y\n0 0\n3 4\n6 0.5\n",
        b"  x   y\n  0   0\n  3\t4\n  6 0.5\n",
        b'name,x,y\n"a; b",0,0\n"c,\nd",3,4\ne,6,0.5\n',
        b"x,y,note\n0,0,M\xfcnchen\n3,4,\n6,0.5,\n",
        TSP.replace("map", "Städte").encode("latin-1"),
    ],
)
def test_titles_spaces_and_stray_letters_change_nothing(text):
    assert read_tsp(File("a.txt", text))[0].coordinates.tolist() == POINTS


@pytest.mark.parametrize(
    ("form", "numbers"),
    [
        ("FULL_MATRIX", "99 1 2 3 1 99 4 5 2\n4 99 6 3 5 6 99"),
        ("UPPER_ROW", "1 2 3 4 5 6"),
        ("LOWER_ROW", "1 2 4 3 5 6"),
        ("UPPER_COL", "1 2 4 3 5 6"),
        ("LOWER_COL", "1 2 3 4 5 6"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"),
        ("UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
        ("LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
    ],
)
def test_every_matrix_format_and_display_data_is_not_coordinates(form, numbers):
    text = MATRIX.format(form, numbers) + "DISPLAY_DATA_SECTION\n1 0 0\n2 0 1\n3 1 0\n4 1 1\n"
    (cities,) = read_tsp(File("a.tsp", text.encode()))
    assert cities.matrix.tolist() == [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]
    assert cities.coordinates is None


@pytest.mark.parametrize("text", ["-1,250.5", "-1.250,5", "-1\xa0250,5", "\N{MINUS SIGN}1250.5"])
def test_thousands_that_are_not_in_doubt(text):
    (cities,) = read_tsp(File("a.csv", f'x,y\n"{text}",0\n1,2\n'.encode()))
    assert cities.coordinates[0, 0] == -1250.5


def test_the_matrix_follows_a_moved_depot():
    text = MATRIX.format("UPPER_ROW", "1 2 3 4 5 6").replace("TSP", "CVRP\nCAPACITY: 5")
    text += "DEMAND_SECTION\n1 1\n2 2\n3 0\n4 4\nDEPOT_SECTION\n3\n"
    (deliveries,) = read_cvrp(File("a.vrp", text.encode()))
    assert deliveries.cities.matrix[0].tolist() == [0, 2, 4, 6]
    assert deliveries.demands.tolist() == [0, 1, 2, 4]


def test_a_folder_gives_its_instances_only():
    wanted = ["a.tsp", "data/A.VRP", "stops.csv", "u120", "detour.txt", "resources.csv", "a.xlsx"]
    others = [".DS_Store", "README", "SOURCES.md", "a.sol", "a.opt.tour", "best-known.csv"]
    others += ["solutions", "a_solution.csv", "~$a.csv", "LICENSE.txt", "data/.hidden.csv"]
    assert list(filter(is_instance_file, wanted + others)) == wanted


SCRAPS = [b"", b"\n", b" ", b",", b";", b'"', b":", b"-", b".", b"0", b"1", b"9" * 30, b"1e-320"]
SCRAPS += [b"nan", b"inf", b"x", b"EOF", b"#", b"\xff", b"\xc2\xb2", b"\x0c", b"DEPOT_SECTION\n"]
EDITS = st.tuples(st.integers(0, 250), st.sampled_from([0, 1, 2, 8, 999]), st.sampled_from(SCRAPS))
READERS = [read_tsp, read_cvrp, read_op, read_knapsack, read_packing, read_flow_shop]


@settings(max_examples=400)
@given(st.sampled_from(SAMPLES), st.lists(EDITS, max_size=3))
def test_a_mangled_file_gives_instances_or_an_input_error(sample, edits):
    _, name, text, _ = sample
    content = text.encode()
    for place, length, scrap in edits:
        place %= len(content) + 1
        content = content[:place] + scrap + content[place + length :]
    for read in READERS:
        try:
            instances = read(File(name, content))
        except InputError as error:
            message = str(error)
        else:
            arrays = [value for value in fields(instances[0]).values() if isinstance(value, list)]
            assert all(np.isfinite(array).all() for array in arrays)
            continue
        assert message.startswith(name)


@pytest.mark.parametrize(
    ("kind", "point", "length"),
    [
        ("MAN_2D", "3 4.6", 8),
        ("MAX_2D", "3 4.6", 5),
        ("EUC_3D", "2 3 6", 7),
        ("MAN_3D", "2 3 6", 11),
        ("MAX_3D", "2 3 6", 6),
    ],
)
def test_tsplibs_other_metrics_even_when_they_are_named_last(kind, point, length):
    origin = " 0" * len(point.split())
    text = f"NODE_COORD_SECTION\n1{origin}\n2 {point}\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: {kind}\n"
    assert read_tsp(File("a.tsp", text.encode()))[0].length(np.array([0, 1])) == length
