import json

import pytest
import streams
from harness import account, write, xhost
from traces import basic_log, events, expected_calls, random_trace, yaml_map

NAMES = ["main", "loop", "work", "leaf"]
TRACE = events("+1 1000, +2 1010, +3 1020, +4 1030, -4 1040, -3 1060, -2 1080, +4 1085, -4 1090,"
               "-1 1100") + events("+3 1005, -3 1012", thread=2, process=7)


def tree(*filters):
    nodes = xhost("tree", "-f", "json", "-m", write("map", yaml_map(NAMES)),
                  write("t", basic_log(TRACE)), *filters).json["nodes"]
    paths = {None: ""}
    for node in nodes:
        paths[node["id"]] = f"{paths[node['parent']]}/{node['name']}"
    return {paths[node["id"]]: (node["sum"], node["self"]) for node in nodes}


@pytest.mark.parametrize("filters, expected", [
    (["--thread", "2"], {"/work": (7, 7)}),
    (["--thread", "9, 7:2"], {"/work": (7, 7)}),
    (["--thread", "1", "--exclude", "^loop$"],
     {"/main": (100, 55), "/main/work": (40, 30), "/main/work/leaf": (10, 10),
      "/main/leaf": (5, 5)}),
    (["--include", "main", "--include", "leaf"], {"/main": (100, 85), "/main/leaf": (15, 15)}),
    (["--root", "loop", "--exclude", "work"], {"/loop": (70, 60), "/loop/leaf": (10, 10)}),
    (["--from", "1065", "--to", "1087"],
     {"/main": (22, 5), "/main/loop": (15, 15), "/main/leaf": (2, 2)}),
    (["--from", "65ns", "--to", "0.087us"],
     {"/main": (22, 5), "/main/loop": (15, 15), "/main/leaf": (2, 2)})])
def test_filters(filters, expected):
    assert tree(*filters) == expected


def test_clipped_calls_are_no_latencies():
    rows = account("--from", "1025", write("t", basic_log(TRACE)))
    assert {id: row["count"] for id, row in rows.items()} == {4: 2}


def test_a_filter_that_matches_nothing_is_pointed_out():
    stderr = xhost("--exclude", "mian", "--thread", "1,5", write("t", basic_log(TRACE))).stderr
    assert "--exclude 'mian' matches no" in stderr and "--thread 5 matches no" in stderr


@pytest.mark.parametrize("filters, cause", [
    (["--thread", "main"], "TID"), (["--root", "("], "regular expression"),
    (["--from", "2ms", "--to", "1ms"], "later than"), (["--to", "1.5"], "1.5ms")])
def test_bad_filters(filters, cause):
    assert cause in xhost(*filters, write("t", basic_log(TRACE)), status=2).stderr


@pytest.mark.parametrize("seed", range(4))
def test_excluding_keeps_the_totals_of_other_roots(seed):
    records = random_trace(seed, 5000, damage=0.01)
    calls = streams.calls("--exclude", "#[23]", write("t", basic_log(records)))
    kept = [call for call in expected_calls(records) if call.path[-1] not in (2, 3)]
    assert sorted((call.start, call.duration) for call in calls) == sorted(
        (call.start, call.duration) for call in kept)
    assert sum(call.self for call in calls) == sum(
        call.duration for call in kept if set(call.path[:-1]) <= {2, 3})


@pytest.mark.parametrize("seed", range(4))
def test_two_windows_add_up_to_the_whole(seed):
    records = random_trace(seed, 5000, damage=0.01)
    trace = write("t", basic_log(records))
    middle = records[2500].time - seed
    whole, early, late = [sum(call.self for call in streams.calls(trace, *window))
                          for window in ([], ["--to", middle], ["--from", middle])]
    assert early and late and early + late == whole


@pytest.mark.parametrize("window, warns", [
    (["--to", "5"], True), (["--from", "1s"], True), (["--from", "1100"], False)])
def test_a_window_outside_the_trace_is_pointed_out(window, warns):
    stderr = xhost(write("t", basic_log(TRACE)), *window).stderr
    assert ("keep nothing: the trace lasts 100 ns, from timestamp 1000" in stderr) == warns


@pytest.mark.parametrize("others", [[], ["--from", "0s"]])
def test_the_trace_spans_the_threads_that_are_dropped_too(others):
    facts = xhost("info", "-f", "json", write("t", basic_log(TRACE)), "--thread", 2, *others).json
    assert (facts["first_time"], facts["last_time"]) == (1000, 1100)


def test_an_unused_thread_is_named_with_its_process():
    trace = write("t", basic_log(events("+1 1, -1 2", thread=5, process=4)))
    assert "--thread 9:5 matches no" in xhost("--thread", "4:5,9:5", trace).stderr


def test_a_pattern_takes_one_pass_over_long_names():
    """Searching afresh from each byte would take this past the harness's time limit."""
    names = [f"f{id}" + "detail:" * 3000 + ("::" if id == 7 else "") for id in range(1, 601)]
    spans = [{"ph": "X", "pid": 1, "tid": 1, "name": name, "ts": 2 * at, "dur": 1}
             for at, name in enumerate(names)]
    rows = account(write("t", json.dumps(spans)), "--include", ".*detail::.*|(a.*){3}z", key="name")
    assert list(rows) == [names[6]]


@pytest.mark.parametrize("pattern, kept", [
    ("^lo|k$", {"loop", "work"}), (r"(o)\1", {"loop"}), ("n)|af", {"leaf"}),
    (r"\<l", {"loop", "leaf"})])
def test_patterns_keep_their_syntax(pattern, kept):
    assert {path.split("/")[-1] for path in tree("--include", pattern)} == kept


@pytest.mark.parametrize("pattern", ["a" + "+" * 60, "(" * 30 + "a" + ")+" * 30, "(" * 50_000,
                                     "((a{200}){200}){200}", "[]a]{1,999}{9,}", "a*+++++",
                                     "((a|)*){30}"], ids=range(7))
def test_a_pattern_that_would_use_up_memory_or_time_is_refused(pattern):
    trace = write("in.xray", basic_log([]))
    assert "too big" in xhost("account", "--include", pattern, trace, status=2).stderr
    xhost("account", "--where", f"function~{pattern}", trace, status=2)


@pytest.mark.parametrize("pattern", ["\\+" * 60, "[[:alpha:]" + "+(" * 300 + "]", ".{1,1000}",
                                     "|".join(["(ab)+"] * 1000)], ids=range(4))
def test_a_long_pattern_is_taken(pattern):
    trace = write("in.xray", basic_log(random_trace(1)))
    assert xhost("account", "--include", f"{pattern}|.", trace).stdout == xhost(
        "account", "--include", ".", trace).stdout
