"""Threading. These also run under ThreadSanitizer."""
import heapq
import random
from pathlib import Path

import pytest
import streams
from harness import DATA, TEST_PLUGINS, write, xhost
from traces import ENTRY, ENTRY_WITH_ARGUMENTS, basic_log, random_trace, yaml_map

RUNS = [["account", "-f", "json"], ["account", "--per-thread"], ["graph", "-e", "99p", "-v", "sum"],
        ["convert", "-f", "yaml", "-y"], ["convert", "-f", "chrome"], ["info", "-f", "json"],
        ["stack"], ["tree", "-f", "json"], ["flame"], ["report"], [TEST_PLUGINS / "faulty.so"],
        [TEST_PLUGINS / "events.so", "--stream", "calls"],
        [TEST_PLUGINS / "events.so", "--stream", "calls", "--time-order"]]


def outputs(runs, jobs, *arguments):
    plugins = [word for run in runs for word in ("--plugin", *run)]
    result = xhost("--jobs", jobs, "--output-dir", jobs, *plugins, *arguments)
    return result.stderr, {path.name: path.read_bytes() for path in Path(str(jobs)).iterdir()}


@pytest.mark.parametrize("filters", [[], ["--exclude", "f3", "--from", "1us"]])
def test_output_is_the_same_for_any_number_of_jobs(filters):
    names = write("map", yaml_map([f"f{i}" for i in range(12)]))
    traces = [write(f"t{seed}", basic_log(random_trace(seed, 15000, 5, 12, damage=0.001)))
              for seed in (1, 2)]
    first, *others = [outputs(RUNS, jobs, "-m", names, *filters, *traces) for jobs in (1, 2, 7)]
    assert len(first[1]) == len(RUNS) and all(first[1].values())
    assert others == [first, first]


def test_samples_give_the_same_output_for_any_number_of_jobs():
    case = DATA / "perf/callchain"
    runs = [["account"], ["heatmap"], ["cdf"], ["flame"]]
    first, *others = [outputs(runs, jobs, "-m", case / "demo", case / "perf.data")
                      for jobs in (1, 2, 7)]
    assert len(first[1]) == len(runs) and others == [first, first]


def test_the_first_error_is_the_same_for_any_number_of_jobs():
    trace = write("t", basic_log(random_trace(3, 30000, damage=0.0002)) + b"cut")
    errors = {xhost("--strict", "--jobs", jobs, trace, status=1).stderr for jobs in (1, 2, 7)}
    assert len(errors) == 1 and "--strict allows no repair" in errors.pop()


@pytest.mark.parametrize("seed", range(3))
def test_time_order_merges_threads_and_keeps_the_order_of_each(seed):
    chance = random.Random(seed)

    def vary(record):
        record = record._replace(time=record.time // 50 << 12 * seed, cpu=chance.random() < 0.01)
        if chance.random() < 0.005:
            record = record._replace(time=record.time - 7)
        if record.kind == ENTRY and chance.random() < 0.1:
            return record._replace(kind=ENTRY_WITH_ARGUMENTS, arguments=(1, chance.getrandbits(64)))
        return record
    records = sorted(map(vary, random_trace(seed, 16000, threads=2 + seed)), key=lambda r: r.thread)
    lanes = [[record for record in records if record.thread == thread] for thread in range(1, 6)]
    merged = list(heapq.merge(*lanes, key=lambda record: record.time))
    assert streams.records("--time-order", write("t", basic_log(records))) == merged


def test_calls_in_time_order_are_the_same_calls():
    records = sorted(random_trace(4, 9000, damage=0.01), key=lambda record: -record.thread)
    trace = write("t", basic_log(records))
    ordered = streams.calls("--time-order", trace)
    assert sorted(ordered) == sorted(streams.calls(trace))
    ends = [call.start + call.duration for call in ordered]
    assert ends == sorted(ends)


def test_chrome_events_that_are_sorted_on_a_second_thread():
    count = 200_000
    listed = ",".join(f'{{"ph":"X","name":"f","ts":{call * 7919 % count * 2},"dur":1}}'
                      for call in range(count))
    rows = xhost("account", "-f", "json", write("t.json", f"[{listed}]")).json["functions"]
    assert [(row["count"], row["self"]) for row in rows] == [(count, count * 1000)]
