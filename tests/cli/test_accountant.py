import random
from collections import defaultdict
from pathlib import Path

import pytest
import streams
from harness import account, repairs, write, xhost
from traces import (ENTRY, EXIT, Record, basic_log, events, expected_calls, random_trace,
                    yaml_trace)

SKIPPED_EXIT = events("+1 10000, +2 10001, +3 10002, -3 10003, -1 10004")


def sums(*arguments):
    return {id: row["sum"] for id, row in account(*arguments).items()}


@pytest.mark.parametrize("flags, expected", [
    ([], {1: 4, 2: 3, 3: 1}), (["-d"], {1: 4, 2: 3, 3: 1}), (["-kd"], {1: 4, 2: 3, 3: 1}),
    (["-k"], {3: 1})])
def test_exit_of_a_deeper_frame(flags, expected):
    assert sums(*flags, write("t", basic_log(SKIPPED_EXIT))) == expected


@pytest.mark.parametrize("contents, place", [
    (basic_log(SKIPPED_EXIT), "t: offset 160"), (yaml_trace(SKIPPED_EXIT), "t: line 13"),
    (basic_log(events("+1 1, -1 2, -2 3")), "t: offset 96"),
    (basic_log(events("+1 1, +2 2, -2 3")), "t: offset 96"),
    (basic_log(events("+1 5, -1 4")), "t: offset 64"),
    (basic_log(events("+1 1, -1 2")) + b"abc", "t: offset 96")])
@pytest.mark.parametrize("plugin", ["account", "convert"])
def test_strict_names_the_place(plugin, contents, place):
    result = xhost(plugin, "--strict", write("t", contents), "-o", "out", status=1)
    assert place in result.stderr


def test_each_repair_is_counted_and_summarised_once():
    trace = write("t", basic_log(events("+1 10, +2 20, +3 30, -2 40, -9 41, +4 50, -4 45")) + b"x")
    assert repairs(trace) == {"unwound_calls": 1, "unmatched_exits": 1, "negative_durations": 1,
                              "open_calls": 1, "stray_bytes": 1}
    assert xhost(trace).stderr.count("needed repairs") == 1
    assert xhost("--quiet", trace).stderr == ""


def test_flags_of_calls():
    trace = write("t", basic_log(events("+1 0, +2 1, +2 2, +3 3, -2 4, -2 5, +4 7, -4 6")))
    assert [(call.function, call.duration, call.flags) for call in streams.calls(trace)] == [
        (3, 1, streams.UNWOUND | streams.LEAF), (2, 2, streams.NESTED), (2, 4, streams.RECURSES),
        (4, 0, streams.NEGATIVE | streams.LEAF), (1, 6, streams.OPEN)]


def figures(calls):
    durations = sorted(call.duration for call in calls)
    count = len(durations)
    return {"count": count, "sum": sum(durations), "self": sum(call.self for call in calls),
            "min": durations[0], "median": durations[count // 2], "p90": durations[count * 9 // 10],
            "p99": durations[count * 99 // 100], "p999": durations[count * 999 // 1000],
            "max": durations[-1],
            "outermost": sum(call.duration for call in calls
                             if call.path[-1] not in call.path[:-1])}


def assert_stats_match(records, *arguments):
    groups = defaultdict(list)
    for call in expected_calls(records):
        if call.ending != "open":
            groups[call.path[-1]].append(call)
    rows = account(write("t", basic_log(records)), *arguments)
    assert rows.keys() == groups.keys()
    for id, calls in groups.items():
        assert figures(calls).items() <= rows[id].items()


@pytest.mark.parametrize("seed", range(8))
def test_stats_match_the_model(seed):
    stretch = [1, 1, 40000, 1 << 33][seed % 4]  # long durations take another path
    records = random_trace(seed, size=6000, functions=3 + seed * 20, damage=0.02 * (seed > 1))
    assert_stats_match([r._replace(time=r.time * stretch) for r in records], "--jobs", 1 + seed % 3)


def test_a_duration_that_repeats_more_often_than_a_cache_entry_counts():
    records = [Record(kind, 1, 10 * i + 3 * kind) for i in range(70000) for kind in (ENTRY, EXIT)]
    row = account(write("t", basic_log(records)), "--jobs", 1)[1]
    assert (row["count"], row["sum"], row["max"]) == (70000, 210000, 3)


def test_many_distinct_durations():
    chance = random.Random(1)
    records = [Record(kind, 1 + i % 2, (i << 20) + kind * chance.randrange(1 << 20))
               for i in range(40000) for kind in (ENTRY, EXIT)]
    assert_stats_match(records)


@pytest.mark.parametrize("seed", range(6))
def test_stack_events_and_tree_match_the_model(seed):
    records = random_trace(seed, size=5000, depth=4 + seed * 8, damage=0.03)
    trace = write("t", basic_log(records))
    model = expected_calls(records)
    calls = streams.calls(trace)
    assert sorted(call[:8] for call in calls) == sorted(
        (*call.thread, call.path[-1], (0, *call.path)[-2], call.start, call.duration, call.self,
         len(call.path) - 1) for call in model)
    assert len({call.node for call in calls}) == len({call.path for call in model})
    nodes = xhost("tree", "-f", "json", trace).json["nodes"]
    assert len(nodes) == len({(call.thread, call.path) for call in model})
    assert sum(node["self"] for node in nodes) == sum(
        call.duration for call in model if len(call.path) == 1)


def test_a_deep_stack_with_many_stray_exits_takes_linear_time():
    depth = 100000
    records = [Record(ENTRY, 1 + i % 2, i) for i in range(depth)]
    records += [Record(EXIT, 3, depth)] * depth + [Record(EXIT, 1, depth)] * (depth // 2)
    trace = write("t", basic_log(records))
    assert repairs(trace) == {"unmatched_exits": depth, "unwound_calls": depth // 2}


def test_sums_that_overflow_stay_at_the_largest_value():
    top = 2**64 - 1
    row = account(write("t", basic_log(events(f"+1 0, +1 0, -1 {top}, -1 {top}"))))[1]
    assert (row["sum"], row["max"], row["self"]) == (top, top, top)


def test_inputs_add_up_but_share_no_stack():
    first = write("a", basic_log(events("+1 10, +2 20, -2 25")))
    second = write("b", basic_log(events("+2 30, -2 37, -1 40")))
    assert sums(first, second) == {2: 12}
    assert repairs(first, second) == {"open_calls": 1, "unmatched_exits": 1}


def test_different_clocks_are_converted_to_nanoseconds():
    fast = write("a", basic_log(events("+1 0, -1 3000"), frequency=3 * 10**9))
    slow = write("b", basic_log(events("+1 0, -1 2"), frequency=10**6))
    result = xhost("-f", "json", fast, slow)
    assert (result.json["frequency"], result.json["functions"][0]["sum"]) == (10**9, 3000)
    assert "converted to nanoseconds" in result.stderr


def test_an_unknown_clock_is_not_added_to_a_known_one():
    known = write("a", basic_log(events("+1 0, -1 3")))
    unknown = write("b", basic_log(events("+1 0, -1 2"), frequency=0))
    assert "--frequency" in xhost(known, unknown, status=1).stderr
    assert sums("--frequency", 1000, known, unknown) == {1: 5}


@pytest.mark.parametrize("count, ending", [(4, "so far)\n"), (5, ", ...\n")])
def test_the_list_of_open_calls_says_if_there_are_more(count, ending):
    entries = events(", ".join(f"+{id} {id}" for id in range(1, count + 1)))
    assert xhost(write("t", basic_log(entries))).stderr.endswith(ending)


@pytest.mark.parametrize("threads, functions", [(3, 8), (5000, 8), (3, 40000)])
def test_groupings_that_are_summed_equal_those_that_are_counted(threads, functions):
    records = random_trace(1, 100_000, 3, functions, damage=0.01)
    trace = write("t", basic_log(r._replace(process=at * threads // 100_000)
                                 for at, r in enumerate(records)))
    runs = [["account", "-f", "csv"], ["account", "--per-thread", "-f", "csv"],
            ["graph", "-f", "llvm-dot", "-e", "90p"]]
    xhost(trace, *(word for number, words in enumerate(runs)
                   for word in ["--plugin", *words, "-o", f"out{number}"]))
    for number, words in enumerate(runs):
        assert Path(f"out{number}").read_bytes() == xhost(*words, trace).bytes


def test_an_open_recursion_is_named_once():
    trace = write("t", basic_log(events("+1 0, +1 10, +1 20, +2 30, -2 40")))
    assert xhost("tree", trace).stderr.count("so far)") == 1
