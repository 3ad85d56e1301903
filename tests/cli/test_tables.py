"""account, tree, stack and info: metrics, modules, names of threads, and frames of --by."""
import csv
import html
import io
import json
import re

import pytest

from harness import DATA, account, run, write, xhost
from named import from_calls, from_table
from perfdata import OUTSIDE, Binary, Recording
from two_events import two_events


def table(*arguments):
    """The cells of each line that has any."""
    lines = xhost(*arguments).stdout.splitlines()
    return [re.split(" {2,}", line.strip()) for line in lines if line]


def csv_rows(*arguments):
    return list(csv.DictReader(io.StringIO(xhost(*arguments, "-f", "csv").stdout)))


def test_account_ranks_by_weight_and_keeps_the_counts():
    result = xhost("account", "-f", "json", two_events()).json
    assert result["metric"] == dict(name="cycles", unit="count")
    keys = ("name", "count", "sum", "self", "weight", "self_weight", "module")
    assert [[row[key] for key in keys] for row in result["functions"]] == [
        ["main", 4, 4, 0, 1200, 0, "demo"], ["rare", 1, 1, 1, 900, 900, "demo"],
        ["hot", 3, 3, 3, 300, 300, "demo"]]
    assert table("account", "--sort", "self", "--top", 1, "perf.data") == [
        ["Metric: cycles, 1,200 in 4 samples"],
        ["total", "total %", "self", "self %", "samples", "module", "function"],
        ["900", "75.0%", "900", "75.0%", "1", "demo", "rare"]]
    assert list(account("--metric", "samples", "perf.data", key="name")) == ["main", "hot", "rare"]


def test_metrics_side_by_side_keep_the_rows_that_the_first_lacks():
    arguments = ("account", "--metric", "page-faults,cycles", "--sort", "name", two_events())
    assert table(*arguments)[2:] == [
        "page-faults|total %|self|self %|cycles|total %|self|self %|module|function".split("|"),
        "0 0.0% 0 0.0% 300 25.0% 300 25.0% demo hot".split(),
        "12 100.0% 12 100.0% 1,200 100.0% 0 0.0% demo main".split(),
        "0 0.0% 0 0.0% 900 75.0% 900 75.0% demo rare".split()]
    assert xhost(*arguments, "-f", "json").json["functions"][1]["metrics"] == {
        "page-faults": dict(count=2, weight=12, self_weight=12),
        "cycles": dict(count=4, weight=1200, self_weight=0)}
    assert list(csv_rows(*arguments)[2].items())[-10:] == [
        ("line", csv_rows("account", "--function", "rare", "perf.data")[0]["line"]),
        ("weight", "0"), ("self_weight", "0"), ("metric", "page-faults"), ("metric_unit", "count"),
        ("module", "demo"), ("weight_2", "900"), ("self_weight_2", "900"), ("metric_2", "cycles"),
        ("metric_unit_2", "count")]


def test_shares_are_of_the_whole_under_keys_and_choices():
    assert table("account", "--by", "thread,function", "--function", "rare", two_events())[1:] == [
        ["total", "total %", "self", "self %", "samples", "module", "thread, function"],
        ["900", "75.0%", "900", "75.0%", "1", "demo", "rare"]]
    assert table("account", "--by", "module", "perf.data")[1:] == [
        ["total", "total %", "self", "self %", "samples", "module"],
        ["1,200", "100.0%", "1,200", "100.0%", "4", "demo"]]


def test_tree_and_stack_follow_the_metric():
    result = xhost("tree", "--merge", "-f", "json", two_events()).json
    assert result["metric"]["name"] == "cycles"
    keys = ("name", "sum", "self", "weight", "self_weight", "module")
    expected = [["main", 4, 0, 1200, 0, "demo"], ["rare", 1, 1, 900, 900, "demo"],
                ["hot", 3, 3, 300, 300, "demo"]]
    assert [[node[key] for key in keys] for node in result["nodes"]] == expected
    assert [[node[key] for key in keys] for node in csv_rows("tree", "--merge", "perf.data")] == [
        list(map(str, node)) for node in expected]
    callers = xhost("tree", "--merge", "--callers", "hot", "-f", "json", "perf.data").json["nodes"]
    assert [[node[key] for key in keys[:5]] for node in callers] == [["hot", 3, 3, 300, 300],
                                                                     ["main", 3, 3, 300, 300]]
    assert table("stack", "--top", 1, "perf.data")[:3] == [
        ["1 of 3 stacks, 1,200 cycles and 4 samples in all"],
        ["share", "self", "total", "samples", "module", "function and callers"],
        ["75.0%", "900", "900", "1", "demo", "rare"]]
    assert xhost("stack", "-f", "folded", "perf.data").stdout == "main;hot 300\nmain;rare 900\n"
    assert xhost("stack", "-f", "folded", "--counts", "perf.data").stdout == (
        "main;hot 3\nmain;rare 1\n")


def test_a_function_of_several_modules_is_not_put_in_one():
    source = write("twin.c", "int twin(int n) { return n + 1; } int main(void) { return 0; }")
    recording = Recording()
    for pid, name in enumerate(["one", "two"], 100):
        run("gcc", f"-O{pid - 100}", source, "-o", name)
        process = recording.start(Binary(name), pid=pid)
        process.sample(Binary(name)["twin"])
    process.sample(OUTSIDE)
    rows = account(recording.write(), key="name")
    assert [row["module"] for row in rows.values()] == ["[several]", "libother.so"]


def test_threads_have_their_names():
    recording = two_events()
    assert {row[0] for row in table("account", "--per-thread", recording)[2:]} == {
        "100:100 (demo)", "100:101 (demo: worker)"}
    for rows in (csv_rows("account", "--per-thread", recording),
                 xhost("account", "--per-thread", "-f", "json", recording).json["functions"]):
        assert (rows[-1]["process_name"], rows[-1]["thread_name"]) == ("demo", "worker")
    assert "Thread 101 (demo: worker): " in xhost("stack", "--per-thread", recording).stdout
    assert "in thread 101 (demo: worker)" in xhost("stack", "--separate-threads", recording).stdout


def test_info_lists_metrics_keys_and_threads():
    lines = table("info", two_events())
    assert ["metrics", "cycles, page-faults, samples"] in lines
    assert ["thread", "100:101 (demo: worker)"] in lines
    result = xhost("info", "-f", "json", "perf.data").json
    assert result["thread_list"][1] == dict(process=100, thread=101, process_name="demo",
                                            name="worker")
    [entry] = result["inputs"]
    assert ["keys", ", ".join(entry["keys"])] in lines
    for metric in entry["metrics"]:
        xhost("account", "--metric", metric["name"], "perf.data")
    xhost("account", "--by", ",".join(entry["keys"]), "perf.data")
    assert "cpu" not in entry["keys"]
    xhost("account", "--by", "cpu", "perf.data", status=2)


def test_open_recursion_counts_once():
    trace = DATA / "answers/open-recursion/trace.json"
    assert table("account", trace)[-1] == ["3", "1.00 ms", "f"]
    assert "f: 3 open, 1.00 ms so far" in xhost("account", "-f", "csv", trace).stderr
    result = xhost("account", "-f", "json", trace).json
    assert result["open"][0]["outermost"] * 1000 == result["frequency"]


@pytest.mark.parametrize("key", ["module", "thread"])
@pytest.mark.parametrize("window, whole", [([], 100), (["--from", 15, "--to", 45], 30)])
def test_open_time_stays_in_a_table_of_groups(key, window, whole):
    trace = from_table("+main 0, +f 10, -f 30, +f 40, +g 45, -g 100")
    [row] = account("--by", key, *window, *trace).values()
    assert (row["sum"], row["self"]) == (whole, whole)
    assert f"{whole} ns" in table("account", "--by", key, *window, *trace)[1]


def test_unwound_calls_are_marked():
    trace = from_table("+main 0, +thrower 1, -main 9")
    assert table("tree", *trace)[-1][-2:] == ["thrower", "[1 unwound]"]
    assert [node["unwound"] for node in xhost("tree", "-f", "json", *trace).json["nodes"]] == [0, 1]
    assert "thrower (unwound)\n" in xhost("stack", *trace).stdout
    assert "main (unwound)" not in xhost("stack", *trace).stdout


def test_a_cut_tree_is_the_top_of_the_whole():
    trace = from_calls([("main", 5, ("a", 4, ("b", 3, ("c", 2))), ("c", 1))] * 2)
    whole = xhost("tree", "-f", "json", *trace).json["nodes"]
    cut = xhost("tree", "-f", "json", "--depth", 2, *trace).json["nodes"]
    assert [dict(node, id=0) for node in cut] == [dict(node, id=0) for node in whole
                                                  if node["depth"] < 2]
    assert "More paths are past --depth 3." in xhost("tree", "--depth", 3, *trace).stdout
    assert "past" not in xhost("tree", "--depth", 4, *trace).stdout


NAMES = ["main", "domain", "parse_a(int)", "void ns::parse_b<int>(char*)", "read", "write",
         "A::operator|(A)", "A::operator+(A)", "A::operator=(A)", "[unknown]", "main.run",
         "main_run", "step1", "step22"]


def named_calls(names):
    return write("trace.json", json.dumps([dict(ph="X", pid=1, tid=1, name=name, ts=10 * at, dur=5)
                                           for at, name in enumerate(names)]))


@pytest.mark.parametrize("typed, indexes", [
    ("main", [0]), ("parse_a", [2]), ("ns::parse_b", [3]), ("A::operator|", [6]),
    ("A::operator+", [7]), ("[unknown]", [9]), ("main.run", [10]),
    ("^main", [0, 10, 11]), ("main$", [0, 1]), ("parse_.*", [2, 3]), ("_b$", [3]),
    ("read|write|parse_a", [2, 4, 5]), ("step[0-9]+", [12, 13]),
])
def test_a_function_is_chosen_by_name_or_pattern(typed, indexes):
    rows = account("--function", typed, named_calls(NAMES), key="name")
    assert set(rows) == {NAMES[index] for index in indexes}


def test_a_pattern_that_fits_nothing_is_an_error():
    trace = named_calls(NAMES)
    assert "no function '^x('" in xhost("account", "--function", "^x(", trace, status=1).stderr
    assert "any text is '.*'" in xhost("account", "--function", "par*", trace, status=1).stderr


def test_a_pattern_serves_while_calls_stream():
    listing = xhost("calls", "--function", "^step", named_calls(NAMES)).stdout.split()
    assert [name for name in NAMES if name in listing] == ["step1", "step22"]


def test_labels_keep_the_brackets_of_other_languages():
    trace = DATA / "answers/short-names/trace.json"
    picture = html.unescape(xhost("flame", trace).stdout)
    labels = re.findall(r"<text x=[^>]*>(.*?)</text>", picture)
    for name in ["Parser.<init>", "Parser.<clinit>", "Object.<anonymous>", "main.(*Server).Run",
                 "drop_in_place::<f64>", "<module>:/srv/größe.py"]:
        assert sum(label.endswith(name) for label in labels) == 1
