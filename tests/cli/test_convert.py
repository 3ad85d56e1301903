"""The convert plugin."""
import json
import os
import pty
import random
import subprocess
from decimal import Decimal
from fractions import Fraction

import pytest
import yaml
from converted import by_thread, items_in, parse_yaml, read_items
from fdr import Event, fdr_log, random_items
from harness import DATA, XHOST, account, repairs, write, xhost
from traces import (ENTRY, ENTRY_WITH_ARGUMENTS, EXIT, Record, basic_log, events, random_trace,
                    yaml_map)

CASES = DATA / "xray"
NESTED = events("+1 100, +2 200, -2 300, -1 400", 5, 6)
AWKWARD = ["a,b", "it's", '"', "{a: b}", "[x]", "a|b", "#c", "a #c", "- a", "\\", " a", "a ", "\t",
           "a\tb", "a\nb", "\x01\x1b\x7f", "é\x85\xa0\u2028\ufeff\uffff😀", "yes", "No", "null", "~",
           "1", "1_000", "0x1F", "0b1", "1e5", ".5", ".inf", "2024-01-02", "1:30", "=", "<<", "*a",
           "!a", "%", "@", "..."]


def convert(form, log, *options):
    return xhost("convert", "-f", form, *options, write("log", log))


def chrome_events(result):
    return json.loads(result.stdout, parse_float=Decimal)["traceEvents"]


def functions_of(items):
    return [item for item in items if isinstance(item, Record)]


def test_yaml_layout():
    log = basic_log([Record(ENTRY_WITH_ARGUMENTS, 1, 100, 5, 6, 12, (7, 8)),
                     Record(EXIT, 1, 110, 0, 0)])
    assert convert("yaml", log).stdout == """\
---
header:
  version:         3
  type:            0
  constant-tsc:    true
  nonstop-tsc:     true
  cycle-frequency: 1000000000
records:
  - { type: 0, func-id: 1, function: '1', args: [ 7, 8 ], cpu: 12, thread: 5, process: 6, \
kind: function-enter-arg, tsc: 100, data: '' }
  - { type: 0, func-id: 1, function: '1', cpu: 0, kind: function-exit, tsc: 110, data: '' }
...
"""


def test_trace_event_layout():
    assert convert("trace_event", basic_log(NESTED[:3])).stdout == """\
{
  "traceEvents": [
    { "name" : "1", "ph" : "B", "tid" : "5", "pid" : "6", "ts" : "0.1000", "sf" : "0" },
    { "name" : "2", "ph" : "B", "tid" : "5", "pid" : "6", "ts" : "0.2000", "sf" : "1" },
    { "name" : "2", "ph" : "E", "tid" : "5", "pid" : "6", "ts" : "0.3000", "sf" : "1" }
  ],
  "displayTimeUnit": "ns",
  "stackFrames": {
    "0" : { "name" : "1" },
    "1" : { "name" : "2", "parent": "0" }
  }
}
"""


@pytest.mark.parametrize("form, parse, key", [("yaml", parse_yaml, "records"),
                                              ("trace_event", json.loads, "traceEvents"),
                                              ("chrome", json.loads, "traceEvents")])
def test_filter_that_leaves_nothing(form, parse, key):
    assert parse(convert(form, basic_log(NESTED), "--include", "nothing").stdout)[key] == []


def test_time_order_by_default():
    records = random_trace(1)
    log = basic_log(by_thread(records))
    assert items_in(convert("yaml", log).bytes) == records
    assert items_in(convert("yaml", log, "--sort=false").bytes) == by_thread(records)


@pytest.mark.parametrize("form", ["yaml", "raw", "trace_event", "chrome"])
def test_same_bytes_for_any_jobs(form):
    log = fdr_log(random_items(1, size=10_000), per_buffer=700)
    assert len({convert(form, log, "--jobs", jobs).bytes for jobs in (1, 2, 7)}) == 1


@pytest.mark.parametrize("seed", range(6))
def test_raw_to_yaml_to_raw_is_the_identity(seed):
    records = functions_of(random_items(seed))
    records += events(f"+{-2**31} {2**64 - 2}, -{-2**31} {2**64 - 1}", 2**32 - 1, 2**32 - 1)
    log = basic_log(records, frequency=seed * 10**9, version=seed % 3 + 1)
    assert convert("raw", convert("yaml", log).bytes).bytes == log


def test_raw_from_fdr():
    result = xhost("convert", "-f", "raw", CASES / "raw-from-fdr/cust.xray")
    assert result.bytes == basic_log(
        events("+1 1798219198490206573, -1 1798219198490210108", 16405, 16405))
    assert "2 events were dropped" in result.stderr


def test_raw_without_arguments():
    log = basic_log([Record(ENTRY_WITH_ARGUMENTS, 1, 5, arguments=(7,))], version=2)
    assert convert("raw", log, "--arguments=false").bytes == basic_log(
        [Record(ENTRY, 1, 5, process=0)], version=2)


def test_raw_warns_of_a_cpu_that_it_cannot_hold():
    assert "8 bits" in convert("raw", fdr_log([Record(ENTRY, 1, 5, cpu=300)])).stderr


def test_raw_is_not_written_to_a_terminal():
    ours, theirs = pty.openpty()
    process = subprocess.run([XHOST, "convert", "-f", "raw", write("log", basic_log(NESTED))],
                             stdout=theirs, stderr=subprocess.PIPE, timeout=60)
    os.close(ours)
    os.close(theirs)
    assert process.returncode == 2 and b"-o" in process.stderr


def test_payloads_of_a_real_log():
    text = xhost("convert", CASES / "yaml-event-data/cust.xray").bytes
    for items in (items_in(text), read_items(write("again", text))):
        assert [item.data for item in items if isinstance(item, Event)] == [b"a,b", b"x\xffyz"]


def test_any_payload_comes_back():
    chance = random.Random(1)
    payloads = [text.encode() for text in AWKWARD] + [bytes([byte]) for byte in range(256)]
    payloads += [chance.randbytes(size) for size in range(40)]
    payloads += [bytes(chance.choices(b"01xe._-,: a", k=chance.randint(1, 4))) for _ in range(500)]
    items = [Event(data, time) for time, data in enumerate(payloads)]
    text = convert("yaml", fdr_log(items)).bytes
    assert items_in(text) == items
    assert yaml.safe_load(text) == parse_yaml(text)
    assert convert("yaml", text).bytes == text
    kept = [event.get("args", {"data": ""}) for event in chrome_events(convert("chrome", text))]
    assert [bytes.fromhex(a["hex"]) if "hex" in a else a["data"].encode() for a in kept] == payloads


def test_names_stay_text():
    names = AWKWARD + ["long" * 3000]
    log = basic_log([Record(kind, id, 2 * id + kind)
                     for id in range(1, len(names) + 1) for kind in (ENTRY, EXIT)])
    options = ("-y", "-m", write("map", yaml_map(names)))
    text = convert("yaml", log, *options).bytes
    assert [row["function"] for row in yaml.safe_load(text)["records"][::2]] == names
    assert convert("yaml", text, "-y").bytes == text
    for form in ("trace_event", "chrome"):
        assert [e["name"] for e in chrome_events(convert(form, log, *options))[::2]] == names


def test_name_that_is_not_utf8():
    trace = convert("yaml", basic_log(NESTED)).bytes.replace(b"'1'", b"!!binary eP95")
    assert parse_yaml(convert("yaml", trace, "-y").bytes)["records"][0]["function"] == "x\\xffy"
    assert chrome_events(convert("trace_event", trace, "-y"))[0]["name"] == "x\\xffy"


@pytest.mark.parametrize("form", ["trace_event", "chrome"])
def test_times_since_1970_keep_their_nanoseconds(form):
    result = xhost("convert", "-f", form, CASES / "trace-event-precision/fib.xray")
    times = [Decimal(event["ts"]) for event in chrome_events(result)[:5]]
    assert [(time - times[0]) * 1000 for time in times] == [0, 3976, 4677, 5248, 5779]


@pytest.mark.parametrize("form", ["trace_event", "chrome"])
def test_unknown_frequency(form):
    trace = CASES / "trace-event-zero-frequency/z1.yaml"
    for options, length in [((), "0.007"), (("--frequency", 10**6), "7")]:
        result = xhost("convert", "-f", form, *options, trace)
        begin, end = (Decimal(event["ts"]) for event in chrome_events(result))
        assert end - begin == Decimal(length)
        assert ("assumed" in result.stderr) == (not options)


@pytest.mark.parametrize("version, decimals", [(2, 3), (3, 4)])
@pytest.mark.parametrize("frequency", [3, 10**9, 2 * 10**9, 4 * 10**9, 2_599_998_000, 16 * 10**9])
def test_trace_event_digits(frequency, version, decimals):
    chance = random.Random(frequency)
    ticks = sorted(chance.getrandbits(chance.randint(1, 64)) for _ in range(500))
    log = basic_log([Record(ENTRY, 1, time) for time in ticks], frequency, version)
    for time, event in zip(ticks, chrome_events(convert("trace_event", log)), strict=True):
        if max(time, 1e6 / frequency * time) < 2**50:
            assert event["ts"] == f"{1e6 / frequency * time:.{decimals}f}"
        else:
            error = Fraction(event["ts"]) - Fraction(time * 10**6, frequency)
            assert abs(error) <= Fraction(1, 2 * 10**decimals)


@pytest.mark.parametrize("frequency", [1000, 10**9, 2_599_998_000, 50 * 10**9])
def test_chrome_times_start_at_0_and_give_back_the_ticks(frequency):
    records = [r._replace(time=r.time + 2**62) for r in random_trace(2)]
    result = convert("chrome", basic_log(by_thread(records), frequency), "--sort=false")
    assert [round(event["ts"] * frequency / 10**6) for event in chrome_events(result)] == [
        record.time - records[0].time for record in by_thread(records)]


def test_chrome_keeps_details_and_marks_supplied_ends():
    items = [Record(EXIT, 9, 1000), Record(ENTRY, 3, 1000),
             Record(ENTRY_WITH_ARGUMENTS, 1, 2000, arguments=(42, 43)), Record(ENTRY, 2, 3000),
             Event(b"hi", 4000, 7), Record(EXIT, 1, 5000)]
    assert [(event["ph"], event["name"], event["ts"], event.get("args"))
            for event in chrome_events(convert("chrome", fdr_log(items)))] == [
        ("B", "#3", 0, None), ("B", "#1", 1, {"arguments": [42, 43]}), ("B", "#2", 2, None),
        ("i", "typed event", 3, {"type": 7, "data": "hi"}), ("E", "#2", 4, {"unwound": True}),
        ("E", "#1", 4, None), ("E", "#3", 4, {"open": True})]


def test_chrome_keeps_the_names_of_threads():
    label = {"ph": "M", "pid": 1, "tid": 2, "name": "thread_name", "args": {"name": 'a"b'}}
    trace = json.dumps([label, {"ph": "X", "name": "f", "ts": 2, "dur": 3, "pid": 1, "tid": 2}])
    assert chrome_events(convert("chrome", trace))[-1] == label


def figures(*arguments):
    return {name: (row["count"], row["sum"], row["self"], row["median"])
            for name, row in account(*arguments, key="name").items()}


@pytest.mark.parametrize("form", ["yaml", "trace_event", "chrome"])
def test_output_reads_back_with_its_names(form):
    log = write("damaged", basic_log(random_trace(3, damage=0.03)))
    names = write("map", yaml_map([f"f{id}(int)" for id in range(8)]))
    xhost("convert", "-f", form, "-y", "-m", names, log, "-o", "converted")
    assert figures("converted") == figures("-m", names, log)


@pytest.mark.parametrize("form", ["yaml", "trace_event", "chrome", "raw"])
def test_trace_that_is_not_xray(form):
    trace = write("trace.json", json.dumps([
        {"ph": "B", "name": "outer", "ts": 1, "pid": 1, "tid": 2},
        {"ph": "X", "name": "inner", "ts": 2, "dur": 3, "pid": 1, "tid": 2},
        {"ph": "E", "ts": 9, "pid": 1, "tid": 2}]))
    result = xhost("convert", "-f", form, trace, "-o", "converted")
    if form == "raw":
        assert "no names" in result.stderr
        assert sorted(figures("converted").values()) == sorted(figures(trace).values())
    else:
        assert figures("converted") == figures(trace)


@pytest.mark.parametrize("form", ["yaml", "raw", "trace_event"])
def test_an_open_call_does_not_adopt_what_its_thread_does_next(form):
    inputs = [write("a", basic_log(events("+1 1000, +2 2000, -2 3000"))),
              write("b", basic_log(events("+3 5000, +4 6000, -4 8000")))]
    converted = write("out", xhost("convert", "-f", form, *inputs).bytes)
    stacks = xhost("stack", "-f", "folded", converted).stdout.replace("#", "")
    assert stacks == "1 1000\n1;2 1000\n3 1000\n3;4 2000\n"
    assert repairs(converted) == {"open_calls": 1}


def test_a_program_that_forks_and_execs_reads_back_with_its_paths():
    recording = DATA / "uftrace/edge.data"
    converted = write("out", xhost("convert", "-y", recording).bytes)
    assert (xhost("stack", "-f", "folded", converted).stdout ==
            xhost("stack", "-f", "folded", recording).stdout)


@pytest.mark.parametrize("form", ["yaml", "raw", "trace_event"])
def test_a_filter_gives_an_open_call_no_exit(form):
    log = basic_log(events("+1 1000, +2 2000, -2 3000"))
    assert repairs(write("out", convert(form, log, "--from", 1000).bytes)) == {"open_calls": 1}


def test_llvm_xrays_command_line_adds_no_marks():
    log = write("log", basic_log(events("+1 1000, +2 2000, +3 2500, -2 3000, -9 4000")))
    written = chrome_events(xhost("llvm-xray", "convert", "-f", "trace_event", log))
    assert [(event["ph"], event.get("args")) for event in written] == [
        (phase, None) for phase in "BBBEE"]
