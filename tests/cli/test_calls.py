import csv
import io
import json
import os
from collections import Counter
from pathlib import Path

import pytest
from harness import DATA, ROOT, write, xhost
from named import Program, from_calls, from_table, recursion
from terminal import on_terminal
from traces import ENTRY, ENTRY_WITH_ARGUMENTS, basic_log, events, expected_calls, random_trace

CALL_GRAPH = "+m 0, +a 10, +c 15, -c 20, -a 40, +b 50, -b 70, +a 80, -a 100, -m 100"


def calls(*arguments, **options):
    lines = xhost("calls", "-f", "jsonl", *arguments, **options).stdout.splitlines()
    return [json.loads(line) for line in lines]


def fields(keys, *arguments):
    return [tuple(call[key] for key in keys.split()) for call in calls(*arguments)]


def test_segments_of_trace_compass():
    assert fields("name start end depth duration self caller", *from_table(CALL_GRAPH)) == [
        ("c", 15, 20, 2, 5, 5, "a"), ("a", 10, 40, 1, 30, 25, "m"), ("b", 50, 70, 1, 20, 20, "m"),
        ("a", 80, 100, 1, 20, 20, "m"), ("m", 0, 100, 0, 100, 30, None)]


@pytest.mark.parametrize("query, starts", [
    ("--function a", [10, 80]),
    ("--function c --function b", [15, 50]),
    ("--caller a", [15]),
    ("--max-depth 0", [0]),
    ("--min-depth 1 --max-depth 1", [10, 50, 80]),
    ("--min-duration 30ns", [10, 0]),
    ("--function a --min-duration 21", [10]),
    ("--overlap-from 5040 --overlap-to 5050", [10, 50, 0]),
    ("--overlap-from 41ns --overlap-to 49ns", [0]),
    ("--limit 2", [15, 10]),
    ("--min-duration 1s", []),
])
def test_queries(query, starts):
    program = Program()
    late = [record._replace(time=record.time + 5000) for record in program.events(CALL_GRAPH)]
    assert [call["start"] - 5000 for call in calls(*query.split(), *program.save(late))] == starts


def test_the_hosts_window_cuts_and_an_overlap_does_not():
    trace = from_table(CALL_GRAPH)
    keys = "start end flags"
    assert fields(keys, "--function=b", "--from=55", "--to=60", *trace) == [(55, 60, ["clipped"])]
    assert fields(keys, "--function=b", "--overlap-from=55", "--overlap-to=60", *trace) == [
        (50, 70, [])]


def test_flags():
    trace = from_table("+m 0, +a 10, +b 20, -a 30, +n 50, -n 40, +c 60, -c 70")
    expected = [("a", []), ("b", ["unwound"]), ("c", []), ("m", ["open"]), ("n", ["negative"])]
    assert sorted(fields("name flags", *trace)) == expected
    assert sorted(fields("name flags", "--slowest", 1, *trace)) == expected


def test_table():
    assert xhost("calls", *from_table("+m 1000, +a 1010, -a 3010")).stdout == """\
         start  duration      self   thread  depth  function ← caller
  0.000000010s   2.00 µs   2.00 µs        1      1  a ← m
  0.000000000s   2.01 µs     10 ns        1      0  m  [open]
"""


def test_slowest_table():
    assert xhost("calls", "--function=a", "--slowest=2", *from_table(CALL_GRAPH)).stdout == """\
rank           start  duration      self   thread  depth  function ← caller
   1    0.000000010s     30 ns     25 ns        1      1  a ← m
        0.000000015s      5 ns      5 ns        1      2    c

   2    0.000000080s     20 ns     20 ns        1      1  a ← m
"""


def test_formats_agree_and_names_stay_text():
    trace = from_calls([("main", 1, ('=a,"b"\x1b', 5))])
    listed = calls(*trace)
    assert [call.pop("frequency") for call in listed] == [10**9] * 2
    assert xhost("calls", "-f", "json", *trace).json == {"frequency": 10**9, "calls": listed}
    rows = list(csv.DictReader(io.StringIO(xhost("calls", "-f", "csv", *trace).stdout)))
    assert rows[0] == {key: str(value) for key, value in listed[0].items()} | {
        "name": '\'=a,"b"\\x1b', "flags": ""}
    assert "\x1b" not in xhost("calls", *trace).stdout


def subtree(model, index):
    """A call and those below it, in the order of their entries. The model has callees first."""
    root = model[index]
    below = [call for call in model[:index] if call.thread == root.thread
             and call.start > root.start and len(call.path) > len(root.path)]
    return [root] + sorted(below, key=lambda call: call.start)


@pytest.mark.parametrize("seed", range(6))
def test_random_traces_match_the_model(seed):
    records = random_trace(seed, size=1500, functions=4, damage=0.005 * (seed % 2))
    trace = write("trace.xray", basic_log(records))
    model = expected_calls(records)
    keys = "function start duration self depth thread"

    def row(call):
        return (call.path[-1], call.start, call.duration, call.self, len(call.path) - 1,
                call.thread[1])

    assert Counter(fields(keys, trace)) == Counter(map(row, model))
    assert fields(keys, "--thread", 2, trace) == [row(c) for c in model if c.thread[1] == 2]
    ends = fields("end", "--time-order", trace)
    assert ends == sorted(ends) and len(ends) == len(model)

    ranked = sorted((index for index, call in enumerate(model) if call.path[-1] == 1),
                    key=lambda index: (-model[index].duration, model[index].start))[:7]
    query = ["--function", 1, "--slowest", 7, trace]
    assert fields(keys + " rank", *query) == [
        (*row(call), rank) for rank, index in enumerate(ranked, 1)
        for call in subtree(model, index)]
    events = xhost("calls", "-f", "chrome", *query).json["traceEvents"]
    assert sorted(round(event["ts"] * 1000) + records[0].time
                  for event in events if event["ph"] == "X") == sorted(
        {call.start for index in ranked for call in subtree(model, index)})


def test_subtrees_longer_than_the_memory_for_them():
    def request(self_time, size):
        return ("request", self_time, *(("step", 1 + n % 3) for n in range(size)))
    # The second is logged into the file and cut off again; the third takes its place.
    trace = from_calls([request(10**6, 30_000), request(1, 50_000), request(10**7, 25_000)])
    query = ["--function", "request", "--slowest", 1, *trace]
    found = calls(*query)
    assert [call["self"] for call in found] == [10**7] + [1 + n % 3 for n in range(25_000)]
    result = xhost("calls", *query, status=1, env=os.environ | {"TMPDIR": "missing"})
    assert "temporary file in missing" in result.stderr


def test_100000_calls_deep():
    trace = write("deep.xray", basic_log(recursion(100_000)))
    text = xhost("calls", "--slowest", 1, trace).stdout
    assert text.endswith("[99999] #1\n") and len(text) < 100_000 * 150


@pytest.mark.parametrize("query", [[], ["--slowest", 1]])
def test_rows_fit_a_terminal(query):
    call = ("leaf", 1)
    for _ in range(40):
        call = ("a_long_name_" * 9, 1, call)
    shown = on_terminal("calls", *query, *from_calls([call]), NO_COLOR="1")
    assert max(map(len, shown.splitlines())) == 100


def test_a_pipe_gives_the_same_table():
    *names, path = from_table(CALL_GRAPH)
    assert (xhost("calls", *names, "-", stdin=path.read_bytes()).stdout
            == xhost("calls", *names, path).stdout)


@pytest.mark.parametrize("query, status, message", [
    ("--function mian", 1, "did you mean main?"),
    ("--caller zzzzzz", 1, "--caller: the input has no function 'zzzzzz'"),
    ("--min-depth 2 --max-depth 1", 2, "--min-depth is above"),
    ("--overlap-from 2 --overlap-to 1", 2, "--overlap-from is after"),
    ("--overlap-from 99999 --overlap-to 1ns --slowest 1", 1, "--overlap-from is after"),
    ("--slowest 1 --limit 1", 2, "cannot take --limit"),
])
def test_wrong_queries(query, status, message):
    result = xhost("calls", *query.split(), *from_calls([("main", 5)]), status=status)
    assert message in result.stderr and result.stdout == ""


@pytest.mark.parametrize("frequency", [0, 3 * 10**9])
def test_a_start_in_the_table_picks_its_call(frequency):
    trace = write("t", basic_log(events("+1 900, -1 901, +2 904, -2 990"), frequency))
    start = xhost("calls", trace).stdout.splitlines()[-1].split()[0]
    assert fields("function", "--overlap-from", start, "--overlap-to", start, trace) == [(2,)]


@pytest.mark.parametrize("query", [["--function=args"], ["--function=args", "--slowest=1"]])
def test_arguments_and_names_in_every_format(query):
    def listed(form):
        return xhost("calls", "-f", form, *query, DATA / "uftrace/edge.data")

    values = {"arg1": 7, "arg2": "hello", "arg3": "z", "fparg1": 2.5, "retval": 235}
    for call in listed("jsonl").json, *listed("json").json["calls"]:
        assert (call["arguments"], call["process_name"], call["thread_name"]) == (
            values, "edge", "edge")
    row, = csv.DictReader(io.StringIO(listed("csv").stdout))
    assert (json.loads(row["arguments"]), row["thread_name"]) == (values, "edge")
    assert [e["args"] for e in listed("chrome").json["traceEvents"] if e["ph"] == "X"] == [values]
    assert listed("text").stdout.endswith(
        '16541 edge      1  args ← main  '
        '(arg1=7, arg2="hello", arg3="z", fparg1=2.5, retval=235)\n')


@pytest.mark.parametrize("least, deepest", [(0, 99), (2000, 99), (0, 3), (6000, 4)])
@pytest.mark.parametrize("seed", range(3))
def test_subtrees_are_thinned_and_keep_their_arguments(seed, least, deepest):
    records = [r._replace(kind=ENTRY_WITH_ARGUMENTS, arguments=(r.time,))
               if r.kind == ENTRY and r.time % 3 else r
               for r in random_trace(seed, size=5000, functions=4)]
    model = expected_calls(records)

    def is_kept(call):
        return call.duration >= least and len(call.path) <= deepest + 1

    ranked = sorted((i for i, call in enumerate(model) if call.path[-1] == 1 and is_kept(call)),
                    key=lambda index: (-model[index].duration, model[index].start))[:7]
    assert fields("start self arguments", "--function=1", "--slowest=7", "--min-duration", least,
                  "--max-depth", deepest, write("trace.xray", basic_log(records))) == [
        (call.start, call.self, {"0": call.start} if call.start % 3 else {})
        for index in ranked for call in subtree(model, index) if is_kept(call)]


def test_the_ready_run_for_latency_stays_small():
    trace = from_calls([("main", 1, ("slow", 10**7), *[("step", 100)] * 5000)])
    xhost("--config", ROOT / "config/latency.ini", "--output-dir", "out", *trace)
    text = Path("out/calls.txt").read_text()
    assert "slow" in text and "step" not in text
