import random
from collections import Counter

import pytest

from graphs import graph_of
from harness import write, xhost
from named import from_calls, from_table, recursion
from traces import basic_log, events, expected_calls, random_trace

CALLS = [("main", 10,
          ("parse", 100, ("read", 4000), ("read", 2000)),
          ("a", 1, ("lock", 450)), ("b", 1, ("lock", 400)), ("c", 1, ("lock", 350)),
          ("log", 5))]


def pruned(*options):
    return graph_of("graph", *options, *from_calls(CALLS))


def test_edges_carry_counts_by_default():
    lines = xhost("graph", *from_calls(CALLS)).stdout.splitlines()
    assert {'F0 -> F1 [label="1"];', 'F2 -> F3 [label="2"];', 'F3 [label="read"];'} <= set(lines)


@pytest.mark.parametrize("figure, label", [
    ("min", "2.00 µs"), ("med", "4.00 µs"), ("99p", "4.00 µs"), ("sum", "6.00 µs"), ("none", "")])
def test_edge_labels(figure, label):
    assert pruned("-e", figure).named_edges()["parse", "read"] == label


def test_vertex_labels_and_colours():
    graph = pruned("-v", "self", "-b", "sum", "-c", "count")
    assert graph.vertices["F2"]["label"] == "parse\\n100 ns"
    assert (graph.vertices["F1"]["fillcolor"], graph.vertices["F1"]["fontcolor"]) == ("#7F0000",
                                                                                      "white")
    assert graph.named_edges("color")["parse", "read"] == "#7F0000"


@pytest.mark.parametrize("seed", range(3))
def test_every_edge_of_a_plain_model_is_drawn(seed):
    records = random_trace(seed)
    counts = Counter((0, *call.path)[-2:] for call in expected_calls(records))
    graph = graph_of("graph", write("trace.xray", basic_log(records)))
    assert {ends: edge["label"] for ends, edge in graph.edges.items()} == {
        (f"F{caller}", f"F{callee}"): str(count) for (caller, callee), count in counts.items()}


def test_negative_ids_are_quoted():
    graph = graph_of("graph", write("trace.xray", basic_log(events("+-5 0, --5 1"))))
    assert list(graph.edges) == [("F0", "F-5")]


def test_open_calls_keep_the_graph_together():
    graph = graph_of("graph", *from_table("+main 0, +f 1, -f 2"))
    assert graph.named_edges() == {("", "main"): "open", ("main", "f"): "1"}
    assert graph.named_edges("style")["", "main"] == "dashed"


def test_max_nodes_bridges_what_it_leaves_out():
    assert pruned("--max-nodes", "4").named_edges("style") == {
        ("", "main"): None, ("main", "parse"): None, ("parse", "read"): None,
        ("main", "lock"): "dotted"}


def test_min_share():
    assert pruned("--min-share", "5").names() == {"main", "parse", "read", "lock", "a", "b"}


def test_focus_keeps_callers_and_callees():
    assert set(pruned("--focus", "^b$").named_edges()) == {("", "main"), ("main", "b"),
                                                           ("b", "lock")}
    assert pruned("--focus", "log", "--max-nodes", "1", "--min-share", "50").names() == {"log"}
    assert "no function matches" in xhost("graph", "--focus", "x", *from_calls(CALLS),
                                          status=1).stderr


def test_wrappers_give_way_to_functions_that_do_something():
    calls = [("main", 0, ("wrap", 1, ("work", 9000)), ("other", 500))]
    assert graph_of("graph", "--max-nodes", "3", *from_calls(calls)).named_edges("style") == {
        ("", "main"): None, ("main", "work"): "dotted", ("main", "other"): None}


def test_recursion_does_not_outweigh_its_caller():
    trace = from_table("+main 0, +f 100, +f 101, +f 102, -f 200, -f 201, -f 202, -main 203")
    assert graph_of("graph", "--max-nodes", "1", *trace).names() == {"main"}


@pytest.mark.parametrize("seed", range(12))
def test_a_pruned_graph_is_in_one_piece_and_keeps_its_figures(seed):
    chance = random.Random(seed)
    records = random_trace(seed, size=200, functions=40, damage=seed % 2 * 0.02)
    trace = write("trace.xray", basic_log(records))
    most = chance.randint(1, 20)
    focus = ["--focus", f"^#{expected_calls(records)[0].path[-1]}$"] if seed % 3 == 0 else []
    whole = graph_of("graph", "-e", "sum", trace)
    part = graph_of("graph", "-e", "sum", "--max-nodes", most, "--min-share", chance.random() * 5,
                    *focus, trace)
    assert 1 <= len(part.names()) <= most
    assert part.reachable() == set(part.vertices)
    for ends, edge in part.edges.items():
        assert edge.get("style") == "dotted" or edge["label"] == whole.edges[ends]["label"]


def test_a_long_chain_of_functions_is_pruned():
    records = [record._replace(function=min(record.time, 199_999 - record.time) + 1)
               for record in recursion(100_000)]
    graph = graph_of("graph", "--max-nodes", "2", "--focus", "#100000",
                     write("trace.xray", basic_log(records)))
    assert sorted(graph.edges) == [("F0", "F99999"), ("F99999", "F100000")]


def test_a_function_with_the_id_0_is_not_the_root():
    dot = xhost("graph", write("t", basic_log(events("+0 1, +1 2, -1 3, -0 4")))).stdout
    assert "F0 -> F0_ " in dot and "F0_ -> F1 " in dot
