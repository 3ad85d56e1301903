"""Samples in Chrome's JSON, and .cpuprofile files."""
import gzip
import json
import random
from collections import Counter

import pytest
from harness import account, repairs, write, xhost
from trace_events import begin, case, folded, trace, whole


def node(id, name, url="file:///app/main.js", line=0, **more):
    frame = {"functionName": name, "scriptId": "1", "url": url, "lineNumber": line,
             "columnNumber": 0}
    return {"id": id, "callFrame": frame, **more}


NODES = [node(1, "(root)", "", -1, children=[2, 4]), node(2, "main", children=[3]),
         node(3, "work", line=9), node(4, "(idle)", "", -1)]
STACKS = {"main": 100_000, "main;work": 200_000 + 300_000, "(idle)": 200_000}


def profile(**changes):
    return {"nodes": NODES, "startTime": 1000, "endTime": 2000, "samples": [2, 3, 3, 4],
            "timeDeltas": [50, 100, 200, 300], **changes}


def saved(**changes):
    return write("app.cpuprofile", json.dumps(profile(**changes)))


def chunks(pid=1):
    def event(name, tid, **data):
        return {"args": {"data": data}, "id": "0x1", "name": name, "ph": "P", "pid": pid,
                "tid": tid, "ts": 1}
    nodes = [node(1, "(root)"), node(2, "main", parent=1), node(3, "work", parent=2),
             node(4, "(idle)", parent=1)]
    return [event("Profile", 7, startTime=1000),
            event("ProfileChunk", 9, cpuProfile={"nodes": nodes[:3], "samples": [2, 3]},
                  timeDeltas=[50, 100]),
            event("ProfileChunk", 9, cpuProfile={"nodes": nodes[3:], "samples": [3, 4]},
                  timeDeltas=[200, 300])]


def test_samples_with_stack_frames():
    assert folded(case("json-samples")) == {"top": 1, "top;draw": 3}
    assert "calls (1); --chrome-read calls" in xhost("account", case("json-samples")).stderr
    assert list(account("--chrome-read", "calls", case("json-samples"), key="name")) == ["js"]


def test_each_name_of_samples_is_a_metric():
    listed = [{"ts": 1, "name": "cycles", "sf": 1, "weight": 5},
              {"ts": 2, "name": "faults", "sf": "2"},
              {"ts": 3, "name": "cycles", "sf": 2, "weight": 7},
              {"ts": 4, "name": "cycles", "sf": 3}]
    path = write("trace.json", json.dumps({"traceEvents": [begin("faults", 5, ph="P", sf=2)],
                                           "samples": listed,
                                           "stackFrames": {"2": {"name": "b", "parent": 1},
                                                           "1": {"name": "a"}}}))
    assert folded("--metric", "cycles", path) == {"a": 5, "a;b": 7}
    assert folded("--metric", "faults", path) == {"a;b": 2}
    assert repairs(path) == {"samples_without_stack": 1}
    assert "samples of other metrics (2)" in xhost("account", path).stderr
    assert "left out" not in xhost("account", "--metric", "samples", saved()).stderr


def test_profile_chunks():
    path = trace(*chunks())
    assert folded(path) == folded("--thread", 7, path) == STACKS
    assert folded(trace(*chunks(), *chunks(pid=2))) == {stack: 2 * time for stack,
                                                        time in STACKS.items()}
    assert folded(trace(begin("CpuProfile", 1, ph="I",
                              args={"data": {"cpuProfile": profile()}}))) == STACKS


def test_calls_go_before_samples_however_late_they_come():
    padding = [begin("c", 1, ph="C")] * 3000
    packed = gzip.compress(trace(*chunks(), *padding, whole("f", 0, 1)).read_bytes())
    assert folded("-", stdin=packed) == {"f": 1000}
    assert folded("--chrome-read", "samples", "-", stdin=packed) == STACKS
    notes = xhost("account", "trace.json").stderr
    assert "CPU profiles (3), counter events (3000); --chrome-read samples" in notes
    assert "has no samples" in xhost("account", "--chrome-read=samples", trace(whole("f", 0, 1)),
                                     status=1).stderr


@pytest.mark.parametrize("text", [
    json.dumps(profile()), json.dumps(dict(reversed(profile().items()))),
    "\ufeff\r\n" + json.dumps(profile(), indent="\t").replace("\n", "\r\n") + "\r\n\r\n",
], ids=["plain", "reversed", "saved on Windows"])
def test_a_cpuprofile(text):
    path = write("app.cpuprofile", text)
    assert folded("--strict", path) == STACKS
    assert folded("--metric", "samples", path) == {"main": 1, "main;work": 2, "(idle)": 1}


def test_functions_are_told_apart_by_their_places():
    nodes = [node(1, "", line=4), node(2, "get", line=1), node(3, "get", "file:///lib/map.js"),
             node(4, "get", "file:///other/map.js"), node(5, "")]
    rows = account(saved(nodes=nodes, samples=[1, 2, 3, 4, 5], timeDeltas=[1] * 5)).values()
    assert sorted(row["name"] for row in rows) == [
        "(anonymous) main.js:1", "(anonymous) main.js:5", "get main.js:2", "get map.js:1",
        "get map.js:1"]
    assert any("main.js" in name for name in account("--by", "file", saved(), key="name"))


def test_a_sample_out_of_order_takes_no_time():
    assert folded(saved(samples=[2, 3, 4, 2], timeDeltas=[0, 100, -10, 210])) == {
        "main": 100_000 + 100_000, "(idle)": 200_000}


def test_a_cut_profile_keeps_the_samples_that_have_times():
    path = write("cut.cpuprofile", json.dumps(profile())[:-len("300]}")])
    assert folded("--metric", "samples", path) == {"main": 1, "main;work": 2}
    assert repairs(path) == {"cut_files": 1, "samples_without_time": 1}


@pytest.mark.parametrize("changes, message", [
    ({"samples": []}, 'has no "samples"'), ({"timeDeltas": []}, 'has no "timeDeltas"'),
    ({"samples": [2, None]}, '"null" in place of a whole number'),
    ({"timeDeltas": [1, "soon"]}, '"soon" in place of a number of microseconds'),
    ({"timeDeltas": [9e15] * 4}, "over 63 bits"),
    ({"nodes": [node(2, "a", children=[3]), node(3, "b", children=[2])]}, "form a loop"),
    ({"nodes": [{"callFrame": {}}]}, 'has no "id"'),
])
def test_a_bad_profile_is_explained(changes, message):
    assert message in xhost("account", saved(**changes), status=1).stderr


def test_a_long_profile_of_a_random_tree():
    chance = random.Random(1)
    nodes, paths = [node(0, "(root)")], [[]]
    for id in range(1, 300):
        parent = chance.randrange(id)
        nodes.append(node(id, f"f{id % 40}", parent=parent))
        paths.append(paths[parent] + [f"f{id % 40}"])
    chance.shuffle(nodes)
    samples = chance.choices(range(1, 300), k=150_000)
    deltas = chance.choices(range(1, 2000), k=len(samples))
    weights = [delta * 1000 for delta in deltas[1:]]
    expected = Counter()
    for id, weight in zip(samples, weights + [sum(weights) // len(weights)]):
        expected[";".join(paths[id])] += weight
    assert folded(saved(nodes=nodes, samples=samples, timeDeltas=deltas)) == expected
