"""A fault names the file, the place and the cause."""

import pytest

from heuristry.errors import InputError
from heuristry.tasks.files import flow_shop, knapsack, packing, routing
from heuristry.tasks.files.text import File

READERS = {
    "tsp": routing.read_tsp,
    "cvrp": routing.read_cvrp,
    "op": routing.read_op,
    "knapsack": knapsack.read_knapsack,
    "packing": packing.read_packing,
    "flow_shop": flow_shop.read_flow_shop,
}
TSP = "TYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n3 6 0\n"
CVRP = TSP.replace("TSP", "CVRP\nCAPACITY: 9") + "DEMAND_SECTION\n1 0\n2 4\n3 5\nDEPOT_SECTION\n1\n"
MATRIX = "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
MATRIX += "EDGE_WEIGHT_SECTION\n"
TAILLARD = "number of jobs :\n3 2 99 17 15\nprocessing times :\n1 2 3\n4 5 6\n"

FAULTS = {
    ("tsp", "a.tsp"): [
        ("", "empty"),
        ("\0T\0Y", "no text"),
        (TSP[:-6], "ends after 2 of 3 nodes"),
        (TSP[:-3], "line 7: expected a node, x and y"),
        (TSP[:23], "EDGE_WEIGHT_TYPE is missing"),
        (TSP + "4 1 1", "line 8: NODE_COORD_SECTION is longer than DIMENSION 3"),
        (TSP + "EOF\n" + TSP, "another instance"),
        (TSP + "FIXED_EDGES_SECTION\n1 2\n-1", "fixed edges"),
        (TSP + "DIMENSION: 4", "twice"),
        (TSP + "SCALE: 4", "SCALE is not something"),
        (TSP.replace("3 6", "2 6"), "node 2 is in NODE_COORD_SECTION twice"),
        (TSP.replace("6", "nan"), "line 7: x is 'nan', and must be finite"),
        (TSP.replace(": 3", ": 1"), "must be 2 to 2,000"),
        (TSP.replace(": 3", ": 99999999"), "must be 2 to 2,000"),
        (TSP.replace("TSP", "ATSP"), "asymmetric"),
        (TSP.replace("2D", "3D"), "expected a node, x, y and z"),
        (TSP.replace("EUC_2D", "XRAY1"), "'XRAY1', and must be EUC_2D or"),
        (TSP.replace("TSP", "HCP"), "some edges are missing"),
        (TSP.replace("TSP", "SOP"), "precedence"),
        (CVRP, "vehicle routing"),
        (MATRIX + "0 1 2 0", "asymmetric"),
        (MATRIX + "0 1 1\nEOF", "ends after 3 of its 4"),
        (MATRIX + "0 1 1 0 5", "does not have the 4 numbers"),
        (MATRIX + "0 -1 -1 0", "negative"),
    ],
    ("tsp", "a.csv"): [
        ("x,y", "no nodes"),
        ("x,y\n1,2", "fewer than 2"),
        ("x,y\n" + "1,2\n" * 2001, "more than 2,000"),
        ("x,b\n1,2\n3,4", "no y column"),
        ("x,X,y\n1,2,3\n4,5,6", "both 'x' and 'X'"),
        ("x,y\n1,2\n3", "line 3: y is missing"),
        ("x,y\n1,2\n3,4,5", "line 3: the row has 3 cells"),
        ('x,y\n1,2\n"3,4\n5,6', "unclosed quote"),
        ("x,y,z\n1,2,3\n4,5,6", "3-D"),
        ("5,2,3\n4,5,6", "without a header"),
        ("lat,lon\n100,2\n3,4", "within 90"),
        ("x;y\n1.250;2\n3;4,5", "decimal or thousands"),
        ('x,y\n"1,250",2\n3,4', "decimal or thousands"),
        ("x,y\n11.5701,48.2096\n11.6712,48.1703", "look like degrees"),
        ("x,y\n11°,48°\n12°,49°", "task.columns=longitude=x,latitude=y"),
        ("pickup_lat,drop_lat,lon\n1,2,3\n4,5,6", "could be the latitude"),
        ("x,y,wann\n1,2,08:00\n3,4,9:30", "'wann' seems to give time windows"),
        ("instance,x,y\na,1,2\nb,3,4", "its own file"),
        ("x,y,demand,capacity\n1,2,0,5\n3,4,1,5", "CVRP"),
    ],
    ("cvrp", "a.vrp"): [
        (TSP, "travelling salesman"),
        (CVRP.replace("3 5", "3 10"), "line 12: the demand is 10, above the capacity of 9"),
        (CVRP.replace("3 5", "3 -5"), "negative"),
        (CVRP.replace("3 5", "4 5"), "no line for node 3"),
        (CVRP.replace("CAPACITY: 9\n", ""), "CAPACITY is missing"),
        (CVRP[:-16], "DEPOT_SECTION is missing"),
        (CVRP[:-2], "names no depot"),
        (CVRP[:-2] + "7", "no such node"),
        (CVRP + "2\n-1", "several depots"),
        ("DISTANCE: 50\n" + CVRP, "route length limit"),
        ("SERVICE_TIME: 5\n" + CVRP, "service times"),
        (CVRP + "TIME_WINDOW_SECTION", "time windows"),
        (CVRP + "PICKUP_AND_DELIVERY_SECTION", "pickups"),
    ],
    ("cvrp", "a.csv"): [
        ("x,y\n1,2\n3,4", "no demand column"),
        ("x,y,demand\n1,2,3\n3,4,5", "line 2: this node is the depot"),
        ("x,y,demand,capacity\n1,2,0,8\n3,4,5,9", "'9' here but '8' on line 2"),
        ("x,y,demand,ready_time\n1,2,0,0\n3,4,5,0", "time windows"),
        ("x,y,demand,max_distance\n1,2,0,9\n3,4,5,9", "route length limit"),
        ("x,y,pallets,kg\n1,2,0,0\n3,4,5,9", "task.columns=demand="),
        ("x,y,weight (kg),capacity (t)\n1,2,0,3\n3,4,1,3", "different units"),
        ("name,x,y,demand\nAl,1,2,0\nBo,3,4,0\nCy,5,6,1", "task.depot=Al"),
        ("x,y,demand\n1,2,3\n3,4,0", "task.depot=2"),
        ("x,y,demand,vehicles\n1,2,0,2\n3,4,1,", "a limit on the vehicles"),
        ("x,y,demand,type\n1,2,0,depot\n3,4,0,depot", "several depots"),
        ("C1\nCUST NO.  XCOORD.  READY TIME\n0 1 2", "time windows"),
    ],
    ("op", "a.csv"): [
        ("x,y,prize\n1,2,0\n3,4,-1", "negative"),
        ("1,5,5\n2,6,6\n3,7,7", "without a header"),
    ],
    ("knapsack", "a.txt"): [
        ("2 1 0\n5 6\n1 2", "ends after 4 of its 5"),
        ("2\n2 1 0\n5 6\n1 2\n3", "ends before problem 2"),
        ("2 1 0\n5 6\n1 2\n3\n4", "goes on"),
        ("2 1 0\n5 6\n1 4\n3", "item 2 of problem 1 weighs 4"),
        ("2 10\n5 6\n1 4", "expected the items, constraints and optimum"),
        ("100001 1 0", "2 to 100,000"),
        ("1001", "1 to 1,000"),
    ],
    ("knapsack", "a.csv"): [
        ("5,1\n6,2", "Add a header"),
        ("value,colour\n5,1\n6,2", "0 weight columns"),
        ("value,weight,capacity\n5,1,3\n6,4,3", "above the capacity"),
        ("value,w1,w2,capacity\n5,1,1,3\n6,2,2,3", "no capacity of its own"),
        ("7,9\nvalue,weight\n5,1\n6,2", "numbers above"),
        ("value,weight,qty\n5,1,3\n6,2,1", "a number of copies"),
    ],
    ("packing", "a.txt"): [
        ("3\n10\n4\n5", "the count is 3, but 2 sizes"),
        ("2\n10\n4\n5\n6", "but more sizes"),
        ("2\n10\n4\n11", "line 4: the size is 11, above the capacity of 10"),
        ("2\na\n10 3 1\n4\n5\nb\n10 2 1\n4\n5", "line 6: problem 'a' ends after 2 of its 3"),
        ("2\na\n10 2 1\n4\n5\n6\nb", "problem 1 has more sizes"),
    ],
    ("packing", "a.csv"): [
        ("size\n0\n1", "must be positive"),
        ("size\n1", "must be 2 to"),
        ("size,count\n5,1000000000", "2 to 100,000"),
        ("size,count\n5,2.5", "whole number"),
        ("size\n0.30000000000000004\n1", "Round"),
        ("item,size\na,1\nb,2\nTotal,3", "totals"),
        ("2\n10\n4\n5", "a size or the item count"),
    ],
    ("flow_shop", "a.txt"): [
        (TAILLARD[:-6], "ends before machine 2 of instance 1"),
        (TAILLARD[:-3], "line 5: expected the 3 times"),
        (TAILLARD + "7 8 9", "goes on"),
        (TAILLARD.replace("3 2", "3 101"), "1 to 100"),
        (TAILLARD * 1001, "more than 1,000 instances"),
        ("3 2\n5 6\n7 8\n9 4", "a job or a header"),
        ("2 2\n0 3 1 2\n1 4 0 1", "for job-shop"),
    ],
    ("flow_shop", "a.csv"): [
        ("m1,m2\n1,inf\n3,4", "finite"),
        ("m1,m2\n1,2", "fewer than 2"),
        ("job,cut,drill\na,,\nb,3,4\nc,5,6", "line 2: a time is missing"),
        ("job,machine,time\n1,1,5\n1,2,6", "a row a job"),
        ("m1,m2,paint\n5,6,7\n8,9,4", "may or may not"),
        ("job,cut,unit cost\na,5,6\nb,7,8", "task.ignore=unit cost"),
        ("m1,release date\n5,6\n7,8", "release"),
        ("1,5,6\n2,7,8\n3,9,4", "without a header"),
        ("0,1,2\n5,7,8\n3,9,4", "a job or a header"),
    ],
}
CASES = [(*kind, *fault) for kind, faults in FAULTS.items() for fault in faults]


@pytest.mark.parametrize(("task", "name", "text", "cause"), CASES, ids=[case[3] for case in CASES])
def test_a_fault_is_named(task, name, text, cause):
    with pytest.raises(InputError, match=f"^{name}") as caught:
        READERS[task](File(name, text.encode("latin-1")))
    assert cause in str(caught.value)
