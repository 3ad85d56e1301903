"""Real recordings of clang and Node, against the sums that they write themselves."""
import json
from collections import Counter
from pathlib import Path

from build_times import build_times
from harness import account, run, write

SOURCE = """#include <utility>
template <class T> T twice(T value) { return value + value; }
int use(int a) { return std::make_pair(twice(a), twice(1.0)).first; }
"""


def test_a_build_with_clang():
    for name in ("one", "deep/two"):
        source = write(f"build/{name}.cpp", SOURCE)
        run("clang++-22", "-O1", "-ftime-trace", "-ftime-trace-granularity=0", "-c", source, "-o",
            source.with_suffix(".o"))
    traces = {path.stem: json.loads(path.read_text())["traceEvents"]
              for path in Path("build").rglob("*.json")}
    tables = build_times("build")
    assert tables["files"] == {
        name: event["dur"] for name, events in traces.items() for event in events
        if event["name"] == "ExecuteCompiler"}

    headers = Counter()
    for events in traces.values():
        marks = [event for event in events if event["name"] == "Source"]
        for begin, end in zip(marks[::2], marks[1::2]):
            headers[begin["args"]["detail"]] += end["ts"] - begin["ts"]
    assert next(iter(tables["headers"])).endswith("/utility")
    assert tables["headers"].items() <= headers.items()

    # clang sums nanoseconds, and rounds each event to a microsecond.
    rows = account("--strict", "build/one.json", key="name")
    totals = {event["name"][len("Total "):]: event
              for event in traces["one"] if "avg ms" in event.get("args", {})}
    for name in ("Frontend", "Backend", "ParseClass", "InstantiateFunction", "InstantiateClass",
                 "OptFunction"):
        assert abs(rows[name]["outermost"] / 1000 - totals[name]["dur"]) <= rows[name]["count"]


def test_a_profile_of_node():
    run("node", "--cpu-prof", "--cpu-prof-name=run.cpuprofile", "-e",
        "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } fib(36);")
    profile = json.loads(Path("run.cpuprofile").read_text())
    names = {node["id"]: node["callFrame"]["functionName"] for node in profile["nodes"]}
    samples = Counter(names[node] for node in profile["samples"])
    rows = account("--strict", "run.cpuprofile").values()
    fib, = (row for row in rows if row["name"] == "fib")
    assert fib["self"] == samples["fib"] > 0
    assert sum(row["self"] for row in rows) == len(profile["samples"])
    span, clock = 0, 0
    for delta in profile["timeDeltas"][1:]:
        clock += delta
        span = max(span, clock * 1000)
    assert sum(row["self_weight"] for row in rows) == span + span // (len(profile["samples"]) - 1)
