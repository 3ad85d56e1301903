"""Other programs read the flame plugin's files, and find the same totals."""
import re
from collections import Counter

import pytest
from harness import run, write, xhost
from named import Program, from_calls
from nodejs import node
from pages import HOSTILE, SMALL, sampled_server
from traces import basic_log, expected_calls, random_trace

FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"


def pprof(*options):
    result = run("go", "tool", "pprof", *options, "profile.pb.gz")
    assert result.stderr == ""
    return result.stdout


def top(*options):
    """The flat and the cumulative figure of each function."""
    table = pprof("-top", "-nodefraction=0", *options)
    rows = re.findall(r"(?m)^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+% +(.*)$", table)
    return {name: (int(flat), int(cumulative)) for flat, cumulative, name in rows}


def export(*arguments):
    xhost("flame", "-f", "pprof", "-o", "profile.pb.gz", *arguments)


@pytest.mark.parametrize("frequency, unit, scale", [(5 * 10**8, "ns", 2), (0, "ticks", 1)])
def test_pprof_finds_the_times_and_calls_of_a_trace(frequency, unit, scale):
    records = random_trace(1, size=2000, damage=0.02)
    export(write("trace.xray", basic_log(records, frequency)))
    self, total, count = Counter(), Counter(), Counter()
    for call in expected_calls(records):
        self[call.path[-1]] += call.self * scale
        count[call.path[-1]] += 1
        total.update(dict.fromkeys(call.path, call.self * scale))
    assert top(f"-unit={unit}") == {f"#{id}": (self[id], total[id]) for id in total}
    assert {name: flat for name, (flat, _) in top("-sample_index=calls").items()} == {
        f"#{id}": calls for id, calls in count.items()}


def test_pprof_finds_threads_and_whole_names():
    program = Program()
    name = "std::vector<int>::at(unsigned long)"
    export("--per-thread", *program.save(program.calls([SMALL]) + program.calls([(name, 7)], 22)))
    assert top("-unit=ns", "-tagfocus=thread=^22$") == {name: (7, 7)}


def test_pprof_finds_samples():
    export(sampled_server())
    assert top("-sample_index=samples", "-noinlines") == {
        "checksum": (20, 20), "parse": (10, 30), "main": (0, 30)}
    assert top("-noinlines")["parse"] == (1_000_000, 3_000_000)


def test_flamegraph_pl_finds_the_totals():
    stacks = xhost("flame", "-f", "folded", *from_calls([SMALL, ("a;b", 6, ("step 3", 4))])).bytes
    drawn = run("perl", FLAMEGRAPH, stdin=stacks)
    assert drawn.stderr == ""
    assert sorted(re.findall(r"<title>(.*?) \((\d+) samples", drawn.stdout)) == [
        ("a:b", "10"), ("all", "110"), ("draw", "40"), ("main", "100"), ("parse", "50"),
        ("read", "15"), ("read", "30"), ("step_3", "4")]


def test_speedscope_files_follow_its_schema():
    trace = from_calls([SMALL, (HOSTILE, 1)])
    runs = {"trace.json": trace, "threads.json": ["--per-thread", sampled_server()],
            "empty.json": ["--include", "nothing", *trace]}
    for path, arguments in runs.items():
        xhost("flame", "-f", "speedscope", "-o", path, *arguments)
    node("speedscope.js", *runs)
    assert "endValue" in node("speedscope.js", write(
        "broken.json", open("trace.json").read().replace("endValue", "end")), status=1).stderr
