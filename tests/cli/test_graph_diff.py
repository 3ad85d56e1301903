import pytest

from graphs import graph_of
from harness import write, xhost
from named import Program
from traces import GIGAHERTZ, basic_log, events, yaml_map

OLD = [("main", 100, ("work", 1000), ("work", 1000), ("gone", 50), ("same", 5000))]
NEW = [("main", 100, ("fresh", 10), ("same", 5000), ("work", 3000))]


def sides(old=OLD, new=NEW, new_frequency=GIGAHERTZ):
    first, second = Program(), Program()
    return (write("old.xray", basic_log(first.calls(old))),
            write("new.xray", basic_log(second.calls(new), new_frequency)),
            "--m1", first.map("old.yaml"), "--m2", second.map("new.yaml"))


def test_functions_pair_by_name_and_not_by_id():
    graph = graph_of("graph-diff", *sides())
    assert graph.named_edges() == {
        ("", "main"): "+13.43%", ("main", "work"): "+50.00%", ("main", "same"): "0.00%",
        ("main", "gone"): "removed", ("main", "fresh"): "added"}
    assert "work\\n+50.00%: 2.00 µs → 3.00 µs" in [v["label"] for v in graph.vertices.values()]


def test_another_figure():
    graph = graph_of("graph-diff", "-e", "count", *sides())
    assert graph.named_edges()["main", "work"] == "-50.00%"


def test_clocks_may_differ():
    graph = graph_of("graph-diff", *sides([("f", 1000)], [("f", 2000)], 2 * GIGAHERTZ))
    assert graph.named_edges() == {("", "f"): "0.00%"}


def test_an_unknown_clock_is_not_compared_with_a_known_one():
    assert "--frequency" in xhost("graph-diff", *sides(new_frequency=0), status=1).stderr


def test_pruning_keeps_what_changed_most():
    assert graph_of("graph-diff", "--max-nodes", "2", *sides()).names() == {"main", "work"}


def test_functions_of_one_name_stay_apart():
    names = write("map.yaml", yaml_map(["init", "init"]))
    old = write("old.xray", basic_log(events("+1 0, -1 10, +2 10, -2 110")))
    new = write("new.xray", basic_log(events("+2 0, -2 100, +1 100, -1 120")))
    graph = graph_of("graph-diff", "-m", names, old, new)
    assert sorted(edge["label"] for edge in graph.edges.values()) == ["+100.00%", "0.00%"]


def test_each_side_may_have_its_own_rules():
    trace = write("trace.xray", basic_log(events("+1 0, +2 1, -1 5")))
    assert graph_of("graph-diff", "--k2", trace, trace).named_edges()["", "#1"] == "open"


@pytest.mark.parametrize("count", [1, 3])
def test_it_takes_two_inputs(count):
    assert "two inputs" in xhost("graph-diff", *sides()[:1] * count, status=2).stderr
