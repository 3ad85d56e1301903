"""Graphs say what they show, and show no figure that misleads."""
import re
import xml.etree.ElementTree as ElementTree

import pytest
from graphs import graph_of
from harness import run, write, xhost
from named import Program, from_calls, from_table
from perfdata import Recording
from sampled import DEMO, HOT, MAIN, RARE
from traces import basic_log

SVG = "{http://www.w3.org/2000/svg}"
BOTH = pytest.mark.parametrize("command", ["graph", "graph-diff"])


def inputs(command, trace):
    """graph-diff compares the trace with itself."""
    return (command, *trace, *trace[-1:] * (command == "graph-diff"))


def picture(*arguments):
    return ElementTree.fromstring(run("dot", "-Tsvg", stdin=xhost(*arguments).bytes).bytes)


def words(*arguments):
    return " ".join(text.text or "" for text in picture(*arguments).iter(SVG + "text"))


def labels(*arguments):
    return [vertex["label"] for vertex in graph_of(*arguments).vertices.values()]


@BOTH
def test_the_caption(command):
    trace = from_table("+main 0, +f 1, +g 2, -f 30, +h 31, -h 32, +log 33, -log 34, -main 40")
    shown = words(*inputs(command, trace), "-e", "99p", "-b", "self", "--exclude", "log|<\\\\N>",
                  "--max-nodes", 3, "--quiet")
    for part in ["time", "trace.xray", "Edge labels: p99.", "Function colours: self.",
                 "Pruned to 3 of 4 functions", "--exclude log|<\\\\N>", "Warning:",
                 "without an exit"]:
        assert part in shown


@pytest.mark.parametrize("command, mark", [("graph", "1 unwound"), ("graph-diff", "1 → 1 unwound")])
def test_unwound_functions_are_marked(command, mark):
    trace = from_table("+main 0, +f 1, +g 2, -f 30, +g 31, -g 32, -main 40")
    assert [label[0] for label in labels(*inputs(command, trace)) if label.endswith(mark)] == ["g"]


def test_recursion_counts_once():
    trace = from_table("+f 0, +f 10, +f 20, -f 980, -f 990, -f 1000, +g 1000, -g 3000")
    graph = graph_of("graph", "-v", "sum", "-e", "sum", "-b", "sum", *trace)
    assert graph.vertices["F1"]["label"] == "f\\n1.00 µs\\nrecursion counted once"
    assert graph.vertices["F2"]["fillcolor"] == "#7F0000" != graph.vertices["F1"]["fillcolor"]
    assert graph.named_edges()["f", "f"] == "≤ 1.00 µs"
    assert "{f|2.940000e-06}" in labels("graph", "-v", "sum", "-f", "llvm-dot", *trace)
    flat = write("flat.xray", basic_log(Program().events("+f 0, -f 1000")))
    assert "f\\n0.00%: 1.00 µs → 1.00 µs\\nrecursion counted once" in labels(
        "graph-diff", *trace, flat)


def test_open_recursion_counts_once():
    trace = from_table("+f 0, +f 0, +f 0, -f 1000")
    assert "f\\n1.00 µs so far\\nrecursion counted once" in labels("graph", "-v", "sum", *trace)


@BOTH
def test_tooltips_are_names(command):
    name = 'a\\nb\\N\\\\"&lt;\\'
    shown = picture(*inputs(command, from_calls([("main", 1, (name, 1))])))
    tips = {group.get("id"): {link.get("{http://www.w3.org/1999/xlink}title")
                              for link in group.iter(SVG + "a")}
            for group in shown.iter(SVG + "g") if re.fullmatch(r"(node|edge)\d+", group.get("id"))}
    assert len(tips) == 5 and all(tips.values())
    assert set().union(*tips.values()) >= {"root", "main", name, "root → main", f"main → {name}"}


@pytest.mark.parametrize("ticks", [980, 950, 920, 890, 700, 1020, 1100, 1500])
def test_less_is_green_and_more_is_magenta(ticks):
    old, new = (write(f"{each}.xray", basic_log(Program().calls([("f", each)])))
                for each in (1000, ticks))
    colour = graph_of("graph-diff", old, new).vertices["F1"]["fillcolor"]
    red, green, blue = bytes.fromhex(colour[1:])
    assert green >= max(red, blue) > min(red, blue) if ticks < 1000 else green < red


def test_graphs_of_samples_follow_the_metric():
    recording = Recording(chains=True)
    process = recording.start(DEMO)
    for address, count, period in [(HOT, 2, 4 * 10**6), (RARE, 8, 1000)]:
        for _ in range(count):
            process.sample(address, [MAIN + 4], period=period)
    recording.write()
    assert graph_of("graph", "--max-nodes", 2, "perf.data").named_edges() == {
        ("", "main"): "8,008,000", ("main", "hot"): "8,000,000"}
    assert graph_of("graph", "-e", "count", "perf.data").named_edges()["main", "hot"] == "2"
    assert graph_of("graph", "--metric", "samples", "--max-nodes", 2, "perf.data").names() == {
        "main", "rare"}
    assert graph_of("graph", "--by", "module", "-e", "sum", "perf.data").named_edges() == {
        ("", "demo"): "8,008,000"}
