import re
from collections import Counter, defaultdict
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

import pytest
from harness import DATA, write, xhost
from named import Program, from_calls, from_table, recursion
from pages import (HOSTILE, SMALL, embedded_data, frames_of, in_groups, sampled_server,
                   uneven_recording)
from traces import ENTRY, EXIT, Record, basic_log, expected_calls, random_trace


class Row(NamedTuple):
    count: int
    total: int
    self: int
    open: int
    callers: int
    callees: int
    unwound: int
    latency: list


class View:
    def __init__(self, view, names):
        self.total, self.unlisted = view["total"], view["unlisted"]
        self.frames = frames_of(view["frames"], names)
        self.rows = {names[name][1]: Row(*figures) for name, *figures in view["functions"]}
        listed = [None, *self.rows]
        self.edges = {(listed[caller], listed[callee]): (count, total)
                      for caller, callee, count, total in in_groups(view["edges"], 4)}
        assert sum(row.self for row in self.rows.values()) + self.unlisted[2] == self.total
        assert self.frames[0].width == self.total


def report(*arguments):
    return embedded_data(xhost("report", *arguments).stdout)


def views(*arguments):
    data = report(*arguments)
    labels = ["all", *(data["names"][name][0] for name, _ in data["busiest"])]
    return {label: View(view, data["names"]) for label, view in zip(labels, data["views"])}


def bucket_of(ticks):
    shift = max(ticks.bit_length() - 3, 0)
    return shift * 4 + (ticks >> shift)


def expected_latency(durations):
    if not durations:
        return None
    ordered = sorted(durations)
    buckets = Counter(map(bucket_of, ordered))
    percentiles = [ordered[len(ordered) * rank // 1000] for rank in (0, 500, 900, 990, 999)]
    return [*percentiles, ordered[-1], min(buckets),
            *(buckets[bucket] for bucket in range(min(buckets), max(buckets) + 1))]


def check_against_model(view, calls):
    by_function = defaultdict(list)
    for call in calls:
        by_function[f"#{call.path[-1]}"].append(call)
    assert view.rows.keys() == by_function.keys()
    for name, its in by_function.items():
        finished = [call.duration for call in its if call.ending != "open"]
        outermost = sum(call.duration for call in its if call.path[-1] not in call.path[:-1])
        row = view.rows[name]
        assert row[:4] == (len(its), outermost, sum(call.self for call in its),
                           len(its) - len(finished))
        assert row.unwound == sum(call.ending == "unwound" for call in its)
        assert row.latency == expected_latency(finished)


@pytest.mark.parametrize("seed", range(4))
def test_each_view_agrees_with_the_model_on_damaged_traces(seed):
    records = random_trace(seed, size=4000, damage=0.01 * seed)[:3800]
    found = views(write("trace.xray", basic_log(records)))
    calls = expected_calls(records)
    check_against_model(found.pop("all"), calls)
    assert sorted(found) == ["thread 1", "thread 2", "thread 3"]
    for name, view in found.items():
        check_against_model(view, [call for call in calls if name == f"thread {call.thread[1]}"])


def test_percentiles_across_threads_at_the_ends_of_the_range():
    durations = [0, 1, 3, 4, 2**40 + 1, 2**63 - 5]
    records = [Record(kind, 1, time, thread) for thread, duration in enumerate(durations, 1)
               for kind, time in ((ENTRY, 0), (EXIT, duration))]
    data = report(write("trace.xray", basic_log(records)))
    assert data["views"][0]["functions"][0][-1] == expected_latency(durations)


def test_callers_and_callees():
    found = views(*from_calls([SMALL]))
    assert list(found) == ["all"]
    assert found["all"].edges == {
        (None, "main"): (1, 100), ("main", "parse"): (1, 50), ("main", "draw"): (1, 40),
        ("parse", "read"): (1, 30), ("draw", "read"): (1, 15)}
    assert {name: (row.callers, row.callees) for name, row in found["all"].rows.items()} == {
        "main": (1, 2), "parse": (1, 1), "draw": (1, 1), "read": (2, 0)}


def test_a_recursion_100000_deep_counts_once():
    view = views(write("deep.xray", basic_log(recursion(100_000))))["all"]
    assert view.rows["#1"][:3] == (100_000, 199_999, 199_999)
    assert view.edges == {(None, "#1"): (1, 199_999), ("#1", "#1"): (99_999, 199_997)}


def test_samples_have_a_code_layout_and_no_latency():
    recording = sampled_server()
    assert {name: (row.total, row.self, row.latency)
            for name, row in views("--metric", "samples", recording)["all"].rows.items()} == {
        "main": (30, 0, None), "parse": (30, 10, None), "checksum": (20, 20, None)}
    assert "<figure><svg" in xhost("report", recording).stdout
    assert "<figure>" not in xhost("report", *from_calls([SMALL])).stdout


def test_figures_follow_the_metric_and_name_it():
    recording = uneven_recording()
    data = report(recording)
    assert (data["unit"]["metric"], data["unit"]["kind"]) == ("page-faults", "count")
    assert data["caption"][0]["text"] == "Metric: page-faults"
    assert [module for _, module in data["keys"] if module] == ["demo", "demo"]
    for metric, expected in ("page-faults", (8, 1200)), ("samples", (8, 2)):
        rows = views("--metric", metric, recording)["all"].rows
        assert (rows["hot"].self, rows["rare"].self) == expected


@pytest.mark.parametrize("words", [["--from", "5ns"], ["--thread", "1"], ["--exclude", "read"],
                                   ["--root", "parse"], ["--where", "function=draw"]])
def test_a_filtered_report_says_so(words):
    data = report(*words, *from_calls([SMALL]))
    assert data["health"]["isFiltered"]
    assert {"kind": "choices", "text": "Made with " + " ".join(words)} in data["caption"]


def test_grouping_is_no_filter():
    assert not report("--by", "thread,function", *from_calls([SMALL]))["health"]["isFiltered"]


def test_a_trace_with_its_binary_has_the_heatmap_of_all_threads():
    case = DATA / "xray/threads-unsorted"
    [binary], [trace] = case.glob("*.elf"), case.glob("*.xray")
    hits = re.search(r"[\d,]+ hits at", xhost("heatmap", "-f", "svg", "-m", binary, trace).stdout)
    assert hits[0] in xhost("report", "-m", binary, trace).stdout


def test_a_profiling_mode_file_has_calls_and_times_but_no_latency():
    case = DATA / "xray/profiling-mode"
    rows = views("-m", case / "prof.elf", case / "prof.xray")["all"].rows
    assert rows["step()"] == (2, 105257037, 41106, 0, 1, 1, 0, None)


def test_health_lists_the_inputs_and_repairs_without_folders():
    from_table("+main 10, -lost 20, +f 30, -f 40")
    trace = write("secret/app.xray", Path("trace.xray").read_bytes())
    page = xhost("report", trace.resolve()).stdout
    assert "secret" not in page
    health = embedded_data(page)["health"]
    assert health["span"] == 30
    assert [(entry["name"], entry["records"]) for entry in health["inputs"]] == [("app.xray", 4)]
    assert [repair["count"] for repair in health["repairs"]] == [1, 1]
    assert "offset 64" in [repair.get("place") for repair in health["repairs"]]


def test_size_without_a_timeline_does_not_follow_the_length_of_the_trace():
    short, long = (len(xhost("report", "--no-timeline", *from_calls([SMALL] * rounds)).bytes)
                   for rounds in (1, 5000))
    assert long < short + 300


def test_a_long_trace_has_a_coarse_timeline_that_keeps_its_outlier():
    calls = [("f", 10)] * 30_000 + [("f", 5, ("rare", 20))] + [("f", 10)] * 30_000
    data = report(*from_calls(calls))
    marks = [mark for row in data["rows"] for mark in in_groups(row[2:], 6)]
    assert data["isCoarse"] and len(marks) < 41_000
    assert {(300_000, 25), (300_005, 20)} <= {mark[2:4] for mark in marks}
    assert data["studies"][0]["slowest"][3:5] == [300_000, 25]


def test_long_names_do_not_make_it_larger_than_5_mb():
    page = xhost("report", *from_calls([(f"f{index} " + "é" * 900, 9) for index in range(2500)]))
    assert 2e6 < len(page.bytes) <= 5e6
    assert embedded_data(page.stdout)["views"][0]["unlisted"][0] > 0


def test_what_is_left_out_is_counted():
    calls = [(f"f{index}", 1000 + index) for index in range(40_000)]
    view = views(write("wide.xray", basic_log(Program().calls(calls))))["all"]
    assert len(view.rows) == 3000 and len(view.frames) <= 30_000
    assert view.unlisted == [37_000, 37_000, sum(time for _, time in calls[:37_000])]


def test_only_the_busiest_threads_have_views():
    program = Program()
    records = [record for thread in range(1, 101)
               for record in program.calls([("work", thread)], thread)]
    trace = program.save(records)
    assert list(views(*trace)) == ["all", *(f"thread {id}" for id in range(100, 68, -1))]
    assert report(*trace)["threads"] == 100


def test_only_the_busiest_threads_have_lanes():
    program = Program()
    timeline = report(*program.save([
        record for thread in range(1, 301)
        for record in program.calls([("work", 1)] * (1 + (thread > 250)), thread)]))["timeline"]
    assert timeline["laneCount"] == 300
    assert [lane[1] for lane in timeline["lanes"]] == [*range(150), *range(250, 300)]


def test_names_and_titles_add_no_element():
    def elements(name):
        parser, tags = HTMLParser(), []
        parser.handle_starttag = lambda tag, _: tags.append(tag)
        parser.feed(xhost("report", "--title", name, *from_calls([(name, 1)])).stdout)
        return tags

    assert elements(HOSTILE + "</title><!--") == elements("plain")
    assert list(views(*from_calls([(HOSTILE, 1)]))["all"].rows) == [HOSTILE]


def test_output_is_the_same_for_any_jobs():
    trace = write("trace.xray", basic_log(random_trace(1, size=30_000, threads=5)))
    assert xhost("report", "--jobs", 1, trace).bytes == xhost("report", "--jobs", 3, trace).bytes
