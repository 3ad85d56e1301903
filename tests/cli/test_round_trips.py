"""What convert writes reads back as the same calls, whichever side of it a filter is on."""
import json
import random
import re

import pytest
from fdr import Event, fdr_log
from harness import DATA, account, repairs, write, xhost
from traces import ENTRY, ENTRY_WITH_ARGUMENTS, basic_log, events, random_trace, yaml_map

WITH_VALUES = ["yaml", "chrome", "perfetto"]
LOSSLESS = WITH_VALUES + ["trace_event"]
ALL = LOSSLESS + ["raw"]
NAMES = ["main", "a", "b(int)", "ns::c", "d", "e", "f", "g"]
VALUES = [0, 7, -7, 2**64 - 1, 1.5, 2.0, 1e300, True, False, None, [1, {"a": "b"}], "", "7", "0x7f",
          "NaN", "true", 'a"b\n\\é', "a,b"]
KEYS = ["detail", "size", "open", "clipped", "data", "arguments", "namesake", "a b"]


def converted(form, *arguments):
    return write("converted", xhost("convert", "-y", "-f", form, *arguments).bytes)


def calls(*arguments, without=()):
    """Each thread's calls in order. Ids of functions and the origin of time are not kept."""
    rows = xhost("calls", "-f", "json", *arguments).json["calls"]
    origin = min((row["start"] for row in rows), default=0)
    for row in rows:
        row["start"] -= origin
        row["arguments"] = json.dumps(row["arguments"])  # in which 1, 1.0 and true differ
        for key in ("function", "end", *without):
            del row[key]
    return sorted(rows, key=lambda row: row["thread"])


def damaged_log(chance, has_events=True):
    """It lacks records, its clock steps back, and it has arguments and events."""
    items = events("+1 0")
    for record in random_trace(chance.random(), size=150, damage=0.04):
        if record.kind == ENTRY and chance.random() < 0.4:
            record = record._replace(kind=ENTRY_WITH_ARGUMENTS, arguments=(chance.randrange(3),))
        items.append(record._replace(time=record.time - (chance.random() < 0.05) * 900))
        if chance.random() < 0.03 and has_events:
            items.append(Event(b"note", record.time, thread=record.thread))
    return ["-m", write("map", yaml_map(NAMES)), write("log", fdr_log(items, per_buffer=10**6))]


def named_trace(chance):
    """Chrome's JSON, with names for its threads and values of every type."""
    rows = [{"ph": "M", "pid": 1, "tid": tid, "name": kind, "args": {"name": name}}
            for tid, kind, name in [(1, "process_name", "app"), (2, "thread_name", 'wor"ker')]]
    for record in events("+1 0") + random_trace(chance.random(), size=100):
        values = {key: chance.choice(VALUES) for key in chance.sample(KEYS, chance.randrange(3))}
        if record.kind == ENTRY:
            values["kind"] = chance.choice(["x", "y"])
        rows.append({"ph": "BE"[record.kind], "pid": 1, "tid": record.thread, "args": values,
                     "name": NAMES[record.function - 1], "ts": record.time})
    return [write("trace.json", json.dumps(rows))]


def random_filter(chance, unit, key, value, has_values):
    start = chance.randint(1, 30_000)
    choices = [f"--from={start}{unit}", f"--to={start + chance.randint(1, 30_000)}{unit}",
               "--thread=2", "--exclude=^(a|d)$", "--include=^(main|a|e|f)$", "--root=^a$",
               "--by=thread,function", "--by=command,function", "--where=thread!=3"]
    if has_values:
        choices += [f"--by=function,arg.{key}", f"--where=arg.{key}={value}"] * 2
    return list({word.split("=")[0]: word for word in chance.sample(choices, 2)}.values())


@pytest.mark.parametrize("form", LOSSLESS)
@pytest.mark.parametrize("seed", range(12))
def test_a_round_trip_changes_nothing(form, seed):
    chance = random.Random(seed)
    trace = (named_trace if seed % 3 == 0 else damaged_log)(chance)
    lost = [] if form in WITH_VALUES else ["arguments"]
    whole = converted(form, *trace).rename("whole")
    assert calls(whole, without=lost) == calls(*trace, without=lost)
    for _ in range(2):
        words = random_filter(chance, *(("us", "kind", "x") if seed % 3 == 0 else ("ns", 0, 1)),
                              has_values=not lost)
        if seed % 3 and "--by=command,function" in words:
            words.remove("--by=command,function")  # which names an XRay log's own file
        expected = calls(*words, *trace, without=lost)
        assert calls(*words, whole, without=lost) == expected, words
        if expected:
            assert calls(converted(form, *words, *trace), without=lost) == expected, words


@pytest.mark.parametrize("seed", range(6))
def test_raw_changes_no_call_of_an_xray_log(seed):
    chance = random.Random(seed)
    *names, log = damaged_log(chance, has_events=False)
    words = random_filter(chance, "ns", 0, 1, has_values=True)
    words = [word for word in words if "command" not in word]
    assert calls(*words, *names, converted("raw", log)) == calls(*words, *names, log)


def latencies(*arguments):
    return {id: (row["count"], row["sum"], row["median"])
            for id, row in account(*arguments).items() if row["count"]}


@pytest.mark.parametrize("seed", range(6))
def test_raw_keeps_the_latencies_of_any_window(seed):
    log = write("log", basic_log(random_trace(seed)))
    window = ["--from", 5000 * (seed + 1), "--to", 9000 * (seed + 5)]
    assert latencies(converted("raw", *window, log)) == latencies(*window, log) != {}


@pytest.mark.parametrize("form", ALL)
@pytest.mark.parametrize("edge", ["--to", "--from"])
def test_a_cut_call_is_no_latency(form, edge):
    trace = DATA / "yaml/convert-cut/trace.yaml"
    assert latencies(trace) == {1: (1, 8000, 8000)}
    assert latencies(converted(form, edge, 2000, trace)) == {}


@pytest.mark.parametrize("form", ["yaml", "raw", "trace_event"])
def test_a_file_with_a_cut_call_says_so(form):
    cut = converted(form, "--to", 2000, DATA / "yaml/convert-cut/trace.yaml")
    assert repairs(cut) == {"open_calls": 1}


def test_raw_says_which_calls_it_cannot_mark():
    first, second = (write(name, basic_log(events(table))) for name, table in [
        ("a", "+1 1000, +2 2000, -2 3000"), ("b", "+3 5000, -3 6000")])
    assert "before the time window (1)" in xhost("convert", "-f", "raw", "--from", 1500,
                                                 first).stderr
    assert "pass for finished" in xhost("convert", "-f", "raw", first, second).stderr


@pytest.mark.parametrize("form", ALL)
def test_a_clock_that_steps_back(form):
    trace = DATA / "xray/clock-backwards/back.yaml"
    without = ["process"]  # which trace_event has only from version 3 on
    assert calls(converted(form, trace), without=without) == calls(trace, without=without)
    assert repairs("converted") == {"negative_durations": 1}


@pytest.mark.parametrize("form", LOSSLESS)
@pytest.mark.parametrize("trace", ["uftrace/edge.data", "uftrace/server.data"])
def test_real_recordings(form, trace):
    lost = [] if form in WITH_VALUES else ["arguments"]
    assert calls(converted(form, DATA / trace), without=lost) == calls(DATA / trace, without=lost)
    assert xhost("stack", "-f", "folded", "--by=command,function", "converted").stdout == (
        xhost("stack", "-f", "folded", "--by=command,function", DATA / trace).stdout)


TYPED = """\
header: { version: 3, cycle-frequency: 1000000000, from-xray: false }
records:
  - { func-id: 1, function: f, kind: function-enter, tsc: 0, values: [
      { name: a, type: unsigned, value: 7 }, { name: b, type: signed, value: 7 },
      { name: c, type: address, value: 0x7f }, { name: d, type: text, value: '0x7f' },
      { name: e, type: real, value: NaN }, { type: real, value: -Infinity },
      { name: open, type: flag, value: true }, { name: g, type: json, value: '[1]' } ] }
  - { kind: typed-event, type: 9, tsc: 1, data: !!binary eP95 }
  - { kind: custom-event, tsc: 2, data: hi }
  - { func-id: 1, kind: function-exit, tsc: 3, values: [ { name: r, type: signed, value: -1 } ] }
"""


@pytest.mark.parametrize("form", WITH_VALUES)
def test_every_type_and_event_survives(form):
    def details(trace):
        lines = xhost("convert", trace).stdout.partition("records:")[2]
        return re.findall(r"{ type: (\d+), func.* tsc: (.*)", lines)

    trace = write("trace", TYPED)
    assert "{ name: b, type: signed, value: 7 }" in details(trace)[0][1]
    assert details(converted(form, trace)) == details(trace)


@pytest.mark.parametrize("form, lost", [("raw", "names, types"), ("trace_event", "arguments")])
def test_a_format_says_what_it_drops(form, lost):
    message = xhost("convert", "-f", form, write("trace", TYPED)).stderr
    assert f"{form} has no place for {lost}" in message and "from 2 records" in message
    assert "2 events were dropped" in message


@pytest.mark.parametrize("form", ["yaml", "chrome", "perfetto"])
def test_functions_with_one_name_stay_apart(form):
    log = write("log", basic_log(events("+1 0, -1 1, +2 2, -2 4, +2 5, -2 7")))
    trace = converted(form, "-m", write("map", yaml_map(["f", "f"])), log)
    assert sorted(latencies(trace).values()) == [(1, 1, 1), (2, 4, 2)]


@pytest.mark.parametrize("form", ALL)
@pytest.mark.parametrize("sort", ["true", "false"])
def test_min_duration(form, sort):
    records = [r._replace(kind=ENTRY_WITH_ARGUMENTS, arguments=(r.time,)) if r.kind == ENTRY else r
               for r in random_trace(1, size=9000)]
    log = write("log", basic_log(records))
    lost = ["self"] + ["arguments"] * (form == "trace_event")
    thinned = converted(form, "--min-duration=9us", f"--sort={sort}", log)
    assert calls(thinned, without=lost) == calls("--min-duration=9us", log, without=lost)


def test_min_duration_keeps_the_time_order_and_the_events_of_long_calls():
    items = sorted(random_trace(2, size=9000) + events("+1 0, +2 1, -2 3, -1 90000", thread=9)
                   + [Event(b"in 2", 2, thread=9), Event(b"in 1", 4, thread=9)],
                   key=lambda item: item.time)
    text = xhost("convert", "--min-duration=9us", write("log", fdr_log(items))).stdout
    times = [int(time) for time in re.findall(r"tsc: (\d+),", text)]
    assert times == sorted(times) and "in 1" in text and "in 2" not in text


def test_perfetto_is_compact_and_the_same_for_any_jobs():
    log = write("log", basic_log(random_trace(3, size=10_000)))
    outputs = {xhost("convert", "-f", "perfetto", "--jobs", jobs, log).bytes for jobs in (1, 3)}
    assert len(outputs) == 1 and len(outputs.pop()) < 15 * 10_000


@pytest.mark.parametrize("form", ["chrome", "perfetto"])
def test_an_instant_keeps_its_name(form):
    trace = write("trace.json", json.dumps([
        {"ph": "X", "name": "f", "ts": 1, "dur": 5, "pid": 1, "tid": 1},
        {"ph": "i", "name": "vsync", "ts": 2, "pid": 1, "tid": 1, "args": {"frame": 3}}]))
    assert b"custom event" not in converted(form, trace).read_bytes()
    assert '* event "vsync" (frame=3)' in xhost("replay", "converted").stdout


def test_yaml_of_another_tracer_claims_no_cpus():
    trace = converted("yaml", DATA / "uftrace/edge.data")
    assert "cpu" in xhost("account", "--by=cpu", trace, status=2).stderr
