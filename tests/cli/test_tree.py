import csv
import io
import statistics
from collections import defaultdict

import pytest
from harness import PROGRAMS, run, write, xhost
from named import Program, from_calls, from_table, recursion
from perfdata import Binary, Recording
from terminal import on_terminal
from traces import basic_log, expected_calls, random_trace

CALL_GRAPH = "+m 0, +a 10, +c 15, -c 20, -a 40, +b 50, -b 70, +a 80, -a 100, -m 100"
SPREAD = ["min", "max", "mean", "deviation"]
FIGURES = ["count", *SPREAD, *(f"self_{key}" for key in SPREAD)]


def nodes(*arguments):
    """The nodes, each with its `path` of names joined by semicolons."""
    found = xhost("tree", "-f", "json", *arguments).json["nodes"]
    for node in found:
        above = "" if node["parent"] is None else found[node["parent"]]["path"] + ";"
        node["path"] = above + node["name"]
    return found


def figures(keys, *arguments):
    return {node["path"]: tuple(node[key] for key in keys) for node in nodes(*arguments)}


def test_calls_on_one_path_merge():
    assert figures(["depth", "count", "sum", "self"], *from_table(CALL_GRAPH)) == {
        "m": (0, 1, 100, 30), "m;a": (1, 2, 50, 45), "m;a;c": (2, 1, 5, 5), "m;b": (1, 1, 20, 20)}


def test_recursion_is_not_folded():
    trace = from_table("+m 0, +a 0, +a 0, -a 30, -a 50, +a 60, -a 90, -m 100")
    assert figures(["depth", "count", "sum", "self"], *trace) == {
        "m": (0, 1, 100, 20), "m;a": (1, 2, 80, 50), "m;a;a": (2, 1, 30, 30)}


# Trace Compass has no deviation below three calls; that of two is their distance over root 2.
@pytest.mark.parametrize("table, expected", [
    ("+r 0, +b 0, -b 10, -r 20, +r 30, +c 30, -c 40, -r 80", {
        "r": (2, 20, 50, 35, 21.213203, 10, 40, 25, 21.213203),
        "r;b": (1, 10, 10, 10, None, 10, 10, 10, None),
        "r;c": (1, 10, 10, 10, None, 10, 10, 10, None)}),
    ("+m 0, +a 0, +b 0, +d 0, -d 10, -b 10, +c 20, -c 30, -a 50, +a 60, +b 60, +d 60, -d 80,"
     "-b 90, -a 100, +a 130, -a 150, -m 150", {
         "m": (1, 150, 150, 150, None, 40, 40, 40, None),
         "m;a": (3, 20, 50, 36.666667, 15.275252, 10, 30, 20, 10),
         "m;a;b": (2, 10, 30, 20, 14.142136, 0, 10, 5, 7.071068),
         "m;a;c": (1, 10, 10, 10, None, 10, 10, 10, None),
         "m;a;b;d": (2, 10, 20, 15, 7.071068, 10, 20, 15, 7.071068)}),
])
def test_statistics_of_trace_compass(table, expected):
    assert figures(FIGURES, *from_table(table)) == {
        path: pytest.approx(row) for path, row in expected.items()}


def test_merging_keeps_the_statistics_true():
    trace = from_calls([("p", 0, ("leaf", time), ("leaf", time)) for time in (10, 30)])
    found = figures(["self_max", "self_mean", "self_deviation"], *trace)
    assert found["p;leaf"] == pytest.approx((30, 20, 11.547005))


def model(groups):
    def spread(values):
        deviation = statistics.stdev(values) if len(values) > 1 else None
        return min(values), max(values), statistics.mean(values), deviation
    return {key: pytest.approx((len(calls), *spread([call.duration for call in calls]),
                                *spread([call.self for call in calls])))
            for key, calls in groups.items()}


@pytest.mark.parametrize("merge", [False, True])
@pytest.mark.parametrize("callers", [None, 2])
@pytest.mark.parametrize("seed", range(3))
def test_random_traces_match_the_model(seed, callers, merge):
    records = random_trace(seed, size=600, functions=3, damage=0.01 * seed)
    groups = defaultdict(list)
    for call in expected_calls(records):
        chains = [call.path[::-1][:n + 1] for n in range(len(call.path))
                  if call.path[-1] == callers]
        for path in chains if callers else [call.path]:
            groups[None if merge else call.thread[1], ";".join(f"#{id}" for id in path)] += [call]
    options = ["--merge"] * merge + ["--callers", callers] * bool(callers)
    found = nodes(*options, write("trace.xray", basic_log(records)))
    assert len(found) == len(groups)
    assert {(node["thread"], node["path"]): tuple(node[key] for key in FIGURES)
            for node in found} == model(groups)


def test_text_has_processes_threads_and_the_most_expensive_first():
    program = Program()
    records = (program.events("+w 0, +b 1000, -b 3000", thread=9, process=7)
               + program.events(CALL_GRAPH, thread=8, process=7))
    assert xhost("tree", *program.save(records)).stdout == """\
calls    total   share     self     mean  function
                                          process 7
                                            thread 8
    1   100 ns  100.0%    30 ns   100 ns      m
    2    50 ns   50.0%    45 ns    25 ns        a
    1     5 ns    5.0%     5 ns     5 ns          c
    1    20 ns   20.0%    20 ns    20 ns        b
                                            thread 9
    1  3.00 µs  100.0%  1.00 µs  3.00 µs      w  [1 partial]
    1  2.00 µs   66.7%  2.00 µs  2.00 µs        b
"""


def test_details():
    lines = xhost("tree", "--merge", "--details", *from_table(CALL_GRAPH)).stdout.splitlines()
    assert lines[2].replace(" ns", "").split() == (
        "2 50 50.0% 20 25 30 7.07 45 20 22.5 25 3.54 a".split())


def test_cut_offs():
    trace = from_calls([("main", 5000, ("big", 4000, ("inner", 995)), ("tiny", 5))])
    text = xhost("tree", *trace).stdout
    assert "tiny" not in text and "1 more path is below --min-share 0.1." in text
    assert "tiny" in xhost("tree", "--min-share", 0, *trace).stdout
    assert [node["name"] for node in nodes(*trace)] == ["main", "big", "inner", "tiny"]
    assert [node["name"] for node in nodes("--depth", 2, *trace)] == ["main", "big", "tiny"]
    assert [node["name"] for node in nodes("--min-share", 10, *trace)] == ["main", "big"]


def test_csv_has_the_fields_of_json_and_names_stay_text():
    trace = from_calls([('=cmd("x",\x1b)', 10, ("b", 5), ("b", 5))])
    rows = list(csv.DictReader(io.StringIO(xhost("tree", "-f", "csv", *trace).stdout)))
    expected = xhost("tree", "-f", "json", *trace).json["nodes"]
    assert expected[0]["name"] == '=cmd("x",\x1b)'
    expected[0]["name"] = '\'=cmd("x",\\x1b)'
    assert rows == [{key: "" if value is None else str(value) for key, value in node.items()}
                    for node in expected]
    assert "\x1b" not in xhost("tree", *trace).stdout


def test_a_wrong_name_gets_suggestions():
    trace = from_calls([("main", 1, ("handle_request", 1), ("handle_reply", 1))])
    result = xhost("tree", "--callers", "Handle_reqest", *trace, status=1)
    assert "did you mean handle_request or handle_reply?" in result.stderr
    assert result.stdout == ""
    assert "with -m" in xhost("tree", "--callers", "main", trace[-1], status=1).stderr


def test_samples_have_counts_alone():
    run("gcc", "-O1", "-pthread", PROGRAMS / "server.c", "-o", "server")
    binary = Binary("server")
    recording = Recording(chains=True)
    process = recording.start(binary)
    for stack in [["checksum", "parse"]] * 3 + [["parse"]]:
        process.sample(binary[stack[0]], [binary[name] + 4 for name in stack[1:]])
    recording.write()
    assert figures(["count", "self", "min", "mean", "deviation"], "perf.data") == {
        "parse": (4, 1, None, None, None), "parse;checksum": (3, 3, None, None, None)}
    lines = xhost("tree", "--merge", "--metric", "samples", "perf.data").stdout.splitlines()
    assert [line.split() for line in lines[2:4]] == [
        ["samples", "share", "self", "module", "function"], ["4", "100.0%", "1", "server", "parse"]]


def test_100000_calls_deep():
    trace = write("deep.xray", basic_log(recursion(100_000)))
    last = xhost("tree", "-f", "csv", trace).stdout.splitlines()[-1].split(",")
    assert (last[1], last[6]) == ("99998", "99999")
    text = xhost("tree", "--min-share", 0, trace).stdout
    assert text.endswith("[99999] #1\n") and len(text) < 100_000 * 150
    callers = xhost("tree", "--callers", 1, "-f", "json", trace)
    assert "showing 128 levels" in callers.stderr and "each level counts" in callers.stderr
    assert [node["count"] for node in callers.json["nodes"]] == list(range(100_000, 99_872, -1))


def test_a_deep_tree_fits_a_terminal():
    call = ("leaf", 1)
    for _ in range(40):
        call = ("a_long_name_" * 9, 1, call)
    shown = on_terminal("tree", *from_calls([call]), NO_COLOR="1")
    assert max(map(len, shown.splitlines())) == 100
    assert "[39] …" in shown and "[40] leaf" in shown
