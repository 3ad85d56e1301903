"""The replay plugin."""
import os
import re
import select
import subprocess

import pytest
from fdr import Event, fdr_log
from harness import DATA, XHOST, write, xhost
from named import from_calls, from_table, recursion
from terminal import on_terminal
from traces import (ENTRY, ENTRY_WITH_ARGUMENTS, EXIT, Record, basic_log, events, expected_calls,
                    random_trace, yaml_trace)

CALL_GRAPH = "+m 0, +a 10, +c 15, -c 20, -a 40, +b 50, -b 2050, +a 2060"


def test_layout():
    assert xhost("replay", *from_table(CALL_GRAPH)).stdout == """\
          time  duration   thread  function
  0.000000000s                  1  m {
  0.000000010s                  1    a {
  0.000000015s      5 ns        1      c
  0.000000040s     30 ns        1    } a
  0.000000050s   2.00 µs        1    b
  0.000002060s      0 ns        1    a  [open]
  0.000002060s   2.06 µs        1  } m  [open]
"""


def test_arguments_results_and_names_of_a_real_recording():
    text = xhost("replay", DATA / "uftrace/edge.data").stdout
    assert '16541 edge    args (arg1=7, arg2="hello", arg3="z", fparg1=2.5) → retval=235\n' in text


def test_events_and_names_stay_text():
    items = [Record(ENTRY_WITH_ARGUMENTS, 1, 0, arguments=(7, 8)), Event(b"a\x1b\xff", 1, 9),
             Record(EXIT, 1, 2)]
    lines = xhost("replay", write("log", fdr_log(items))).stdout.splitlines()
    assert [line[35:] for line in lines[1:]] == [
        "#1 (7, 8) {", '  * event 9 "a\\u001b\\\\xff"', "} #1"]
    assert "\x1b" not in xhost("replay", *from_calls([("a\x1b[2J", 1)])).stdout


def beginnings(text):
    """Start, thread, depth and function of each line that begins a call."""
    rows = re.findall(r"^ +0\.(\d+)s .{9} +(\d+)  ( *)#(\d+)", text, re.MULTILINE)
    return [(int(start), int(thread), len(indent) // 2, int(function))
            for start, thread, indent, function in rows]


@pytest.mark.parametrize("least, deepest", [(0, 30), (3000, 30), (40_000, 2), (0, 0)])
@pytest.mark.parametrize("seed", range(2))
def test_random_traces_match_the_model(seed, least, deepest):
    records = events("+1 0") + random_trace(seed, size=9000, damage=0.0005 * seed)
    log = write("log", basic_log(sorted(records, key=lambda record: record.thread)))
    query = ["replay", "--min-duration", least, "--max-depth", deepest, log]
    text = xhost(*query).stdout
    assert beginnings(text) == sorted(
        (call.start, call.thread[1], len(call.path) - 1, call.path[-1])
        for call in expected_calls(records)
        if call.duration >= least and len(call.path) <= deepest + 1)
    assert text.count("{") == text.count("}") and xhost(*query, "--jobs=3").stdout == text


@pytest.mark.parametrize("encode", [basic_log, lambda records: yaml_trace(records)[:-4].encode()],
                         ids=["basic", "yaml"])
@pytest.mark.parametrize("query", [[], ["--min-duration=5"]])
def test_calls_are_shown_while_the_pipe_is_open(encode, query):
    records = events("+1 0")
    sent = shown = b""
    with subprocess.Popen([XHOST, "replay", *query, "-"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0) as process:
        try:
            for id in (2, 3, 4):
                records += events(f"+{id} {id}00, -{id} {id}10, +9 {id}20, -9 {id}21")
                process.stdin.write(encode(records)[len(sent):])
                sent = encode(records)
                while f"10 ns        1    #{id}\n".encode() not in shown:
                    assert select.select([process.stdout], [], [], 60)[0], shown
                    more = os.read(process.stdout.fileno(), 4096)
                    assert more
                    shown += more
        finally:
            process.stdin.close()
        assert process.stdout.read().endswith(b"} #1  [open]\n")


def test_a_pipe_can_be_sorted():
    log = write("log", basic_log(events("+1 5, -1 9", thread=1) + events("+2 0, -2 7", thread=2)))
    assert xhost("replay", "--sort", "-", stdin=log.read_bytes()).stdout == (
        xhost("replay", log).stdout)
    assert xhost("replay", "-", stdin=log.read_bytes()).stdout == """\
duration   thread  function
    4 ns        1  #1
    7 ns        2  #2
"""


def test_100000_calls_deep():
    text = xhost("replay", "--min-duration=2", write("log", basic_log(recursion(100_000)))).stdout
    assert "[99998] #1\n" in text and len(text) < 200_000 * 150


def test_rows_fit_a_terminal():
    call = ("leaf", 1)
    for _ in range(40):
        call = ("a_long_name_" * 9, 1, call)
    shown = on_terminal("replay", *from_calls([call]), NO_COLOR="1")
    assert 90 < max(map(len, shown.splitlines())) <= 100


def test_nothing_to_show():
    result = xhost("replay", "--min-duration=1s", *from_table(CALL_GRAPH))
    assert result.stdout == "" and "no call matches" in result.stderr


def test_a_time_needs_the_frequency():
    log = write("log", basic_log([Record(ENTRY, 1, 5), Record(EXIT, 1, 12)], frequency=0))
    assert "7 ticks" in xhost("replay", log).stdout
    assert "--frequency" in xhost("replay", "--min-duration=1us", log, status=2).stderr
