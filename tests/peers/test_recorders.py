"""Fresh recordings, read by xhost and by the recorder's own tools."""
import collections
import json
import re

import pytest
from call_trees import call_counts, merged_tree, recorded_values, server_calls, thread_trees
from harness import DATA, PROGRAMS, account, repairs, run, write
from recorders import ALL_EVENTS, NEVER_LOSING, build, lttng_daemon, record_uftrace
from uftrace_data import parse_report

PLAIN = ["-O1", "-fno-optimize-sibling-calls"]


def assert_equals_report(folder):
    """uftrace's total counts a recursive function once, at its outermost call."""
    ours = {name: (row["count"], row["outermost"], row["self"])
            for name, row in account(folder, key="name").items()}
    assert ours == parse_report(run("uftrace", "report", "-d", folder).stdout)


@pytest.mark.parametrize("flags, options", [
    (["-pg"], []), (["-pg", "-no-pie"], ["-a"]), (["-finstrument-functions"], ["-t", "2us"]),
    (["-fpatchable-function-entry=5"], ["-P", ".", "-F", "handle_request", "-D", "2"]),
])
def test_uftrace_report(flags, options):
    server = build("server.c", *PLAIN, *flags)
    folder = record_uftrace("server.data", "--no-event", *options, server, 300, 3)
    assert_equals_report(folder)
    assert account(folder, key="name")["handle_request"]["count"] == 900
    assert repairs(folder) == {}


def test_uftrace_stacks_deeper_than_its_depth_field_and_children_that_return():
    program = build("deep.c", "-pg")
    folder = record_uftrace("deep.data", "--no-event", "--max-stack=5000", program, 900)
    # uftrace does not know a child's inherited calls, so it cannot tell which total is outermost.
    calls, _, own = parse_report(run("uftrace", "report", "-d", folder).stdout)["descend"]
    ours = account(folder, key="name")["descend"]
    assert (ours["count"], ours["self"]) == (calls, own)
    folder = record_uftrace("deep.data", "--no-event", "--max-stack=5000", program, 2500)
    assert merged_tree(folder)["main;" + "descend;" * 2500 + "in_child"][0] == 2
    assert repairs(folder) == {}


def test_uftrace_values_from_debug_data():
    folder = record_uftrace("values.data", "--no-event", "-a", build("values.cpp", "-pg"))
    values = {(phase, name.split("(")[0]): text for phase, name, text in recorded_values(folder)}
    assert values["B", "shop::price"] == '-3, "tea", 1, 0.5, 2.25'
    assert values["B", "shop::place"] == '{...}, "Ada", 1'
    assert values["E", "shop::till::operator"] == "-40"
    assert (values["B", "operator new"], values["B", "atoi"]) == ("4", '"0"')
    assert merged_tree(folder)["main;shop::ask();shop::refuse()"][0] == 1
    assert repairs(folder) == {}


@pytest.mark.parametrize("options", [
    ["-A", "^shop::till@arg2/i32"], ["--match=glob", "-A", "shop::till::*@arg2/i32"],
    ["-A", "shop::till::add@arg2/i32;operator\\(@values,arg2/i32"],
])
def test_uftrace_values_by_pattern(options):
    folder = record_uftrace("values.data", *options, build("values.cpp", "-pg", "-g0"))
    assert [text for _, _, text in recorded_values(folder)] == ["40", "40"]
    assert repairs(folder) == {}


def test_uftrace_dump_gives_the_same_tree():
    folder = record_uftrace("server.data", "--no-event", build("server.c", "-pg"), 20, 2)
    dump = write("dump.json", run("uftrace", "dump", "--chrome", "-d", folder).bytes)
    assert thread_trees(dump) == thread_trees(folder)


@pytest.fixture(scope="module")
def lttng():
    with lttng_daemon() as daemon:
        yield daemon


@pytest.mark.parametrize("flags, options", [
    ([], {}), (["-no-pie"], {"fast": True}), ([], {"rotates": True}),
    ([], {"rotates": True, "contexts": ["vtid"], "channel": [*NEVER_LOSING, "--buffers-pid"]}),
])
def test_lttng_listing(lttng, flags, options):
    server = build("server.c", "-finstrument-functions", *PLAIN, *flags,
                   output=lttng.home / "server")
    session = lttng.record("session", [server, 50, 3], **options)
    runs = 2 if options.get("rotates") else 1
    counts = call_counts(session)
    assert counts == {name: runs * calls for name, calls in server_calls(50, 3).items()}
    listing = run("babeltrace2", session).stdout
    entries = re.findall(r"func_entry: .* addr = 0x\w*(\w{3})\b", listing)
    assert sorted(counts.values()) == sorted(collections.Counter(entries).values())
    assert repairs(session) == {}


def test_lttng_lost_events(lttng):
    server = build("server.c", "-finstrument-functions", output=lttng.home / "server")
    session = lttng.record("session", [server, 200, 2],
                           channel=["--subbuf-size=4k", "--num-subbuf=2", "--read-timer=100000"])
    warnings = run("babeltrace2", session).stderr
    lost = sum(map(int, re.findall(r"discarded (\d+) events?", warnings)))
    assert repairs(session)["lost_events"] == lost


def test_lttng_dlopen_fork_and_exec(lttng):
    build("plug.c", "-finstrument-functions", "-shared", "-fPIC", output=lttng.home / "plug.so")
    edge = build("edge.c", "-finstrument-functions", output=lttng.home / "edge")
    session = lttng.record("session", [edge], events=ALL_EVENTS,
                           preload=["liblttng-ust-dl.so", "liblttng-ust-fork.so"])
    assert call_counts(session) == {"main": 2} | dict.fromkeys(
        "args plug_fn outer inner spawn in_child after_exec quit".split(), 1)


def test_clang_time_trace():
    run("clang++-22", "-c", "-O1", "-ftime-trace", "-ftime-trace-granularity=0",
        PROGRAMS / "values.cpp", "-o", "values.o")
    events = json.load(open("values.json"))["traceEvents"]
    calls = [event for event in events if event["ph"] == "X"]
    assert any(call["name"].startswith("Total ") for call in calls)
    expected = collections.defaultdict(lambda: [0, 0])
    for call in calls:
        if not call["name"].startswith("Total "):
            expected[call["name"]][0] += 1
            expected[call["name"]][1] += call["dur"] * 1000
    # Each header that is read is an async span.
    for edge in (event for event in events if event["ph"] in "be"):
        expected[edge["name"]][0] += edge["ph"] == "b"
        expected[edge["name"]][1] += edge["ts"] * (1000 if edge["ph"] == "e" else -1000)
    rows = account("values.json", "--no-demangle", key="name")
    assert {name: [row["count"], row["sum"]] for name, row in rows.items()} == expected
    # One that does not nest is the root of a lane.
    roots = {path.split(";")[0] for path in merged_tree("values.json")}
    assert roots - {"Source"} == {"ExecuteCompiler"}
    assert repairs("values.json") == {}


def test_cmake_profile():
    write("script.cmake", "function(greet)\n set(a 1)\nendfunction()\ngreet()\ngreet()\n")
    write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\n"
                            "include(script.cmake)\n")
    run("cmake", "-B", "out", "--profiling-format=google-trace", "--profiling-output=cmake.json")
    assert [row[0] for path, row in merged_tree("cmake.json").items()
            if path.endswith("include;greet;set")] == [2]
    assert repairs("cmake.json") == {}


def test_llvm_xray_trace_event():
    log = next((DATA / "xray/recursion-sum").glob("*.xray"))
    run("llvm-xray-22", "convert", "-f", "trace_event", log, "-o", "trace.json")
    assert {f"#{id}": calls for id, calls in call_counts("trace.json").items()} == call_counts(log)
