"""Each folder of tests/data/xray is a trace on which llvm-xray goes wrong. Its NOTE.md has the
command and the right values. The tests of maps and of file formats run those cases natively."""
import csv
import io
import json
import re
import shlex
from pathlib import Path

import pytest

from graphs import Graph, drawn_texts
from harness import DATA, xhost

CASES = DATA / "xray"


class Case:
    def __init__(self, name):
        self.folder = CASES / name
        command = re.search(r"Command: `(.*)`", (self.folder / "NOTE.md").read_text())
        self.command = shlex.split(command[1])

    def native(self, words, **options):
        return xhost(*words.split(), cwd=self.folder, **options)

    def as_noted(self, *more, **options):
        return xhost(*self.command, *more, cwd=self.folder, **options)

    def account(self, words):
        result = self.native("account -f json " + words).json
        return {key: {row["name"]: row for row in result[key]} for key in ("functions", "open")}

    def totals(self, words):
        return {name: (row["count"], row["sum"])
                for name, row in self.account(words)["functions"].items()}


def llvm_totals(result, ticks_per_unit=1e9):
    return {row["function"]: (int(row["count"]), round(float(row["sum"]) * ticks_per_unit))
            for row in csv.DictReader(io.StringIO(result.stdout))}


def folded(result):
    return {path: int(value) for path, value in
            (line.rsplit(" ", 1) for line in result.stdout.splitlines())}


def test_every_case_has_a_test():
    tests = Path(__file__).read_text()
    assert [case.name for case in CASES.iterdir() if f'"{case.name}"' not in tests] == []


@pytest.mark.parametrize("name, more, right", [
    ("fdr-16-libraries", "-m 1=libdemo.so", ['"own', '"lib_leaf']),
    ("fdr-ring-overwrite", "-k", [r",373,.*,1.627400e-05,.*leaf", r",372,.*,4.400500e-05,.*step"]),
    ("fdr-typed-event", "", ["data = 42", r"\+3926", "data = 'hello'", "type = 7, .*'typed'"]),
    ("fdr-v1-padding", "", ["func-id: 1,.*thread: 7.*tsc: 1010", "func-id: 2,.*thread: 8.*2010"]),
    ("map-arm32-negative", "", ["id: 3,.* function: 0x100B4,.* _start"]),
    ("map-big-endian", "", ["id: 2,.* function: 0x1001260,.*name: g"]),
    ("map-typed-sled", "", ["id: 1,.*log-args-enter", "id: 2,.*typed-event"]),
    ("profiling-mode", "", [r" 2 \[ +-, .* -\] 105257037.0+ .*step", r" 5 .* 131556765.0+ .*leaf"]),
    ("raw-from-fdr", "-o -", [r"(?s)\A\x03\0\0\0.{92}\Z"]),
    ("shared-library", "-m 1=libdemo.so", ["16777217,1,5.810000e-07,.*lib_leaf",
                                           "16777218,1,2.624000e-06,.*lib_entry", '"main"']),
    ("tail-call", "", ['cc:2:0","callee', '6.510000e-07,"tail.cc:3:0","caller', 'cc:4:0","main']),
    ("trace-event-precision", "", [r'(?s)539\.2840".*543\.2600".*543\.9610"']),
    ("trace-event-zero-frequency", "", [r'(?s)"0\.100".*"0\.107"']),
    ("yaml-event-data", "", ["data: 'a,b'", "data: !!binary .?eP95eg=="]),
    ("yaml-map-names", "", [r" 1 +15 .*: fib\(int\)", " 2 +1 .*: main"]),
])
def test_the_noted_command_on_a_map_or_format(name, more, right):
    output = Case(name).as_noted(*more.split()).bytes.decode("latin-1")
    assert [pattern for pattern in right if not re.search(pattern, output)] == []


def test_sorting_by_name():
    case = Case("account-sort-func")
    names = ["after()", "catcher()", "middle()", "thrower()"]
    assert list(llvm_totals(case.as_noted())) == names
    assert list(case.totals("-s name -m exc.elf sortname.yaml")) == names
    by_id = ["thrower()", "middle()", "after()", "catcher()"]
    assert list(llvm_totals(case.as_noted("-s", "count"))) == by_id
    assert list(case.totals("-s count -m exc.elf sortname.yaml")) == by_id


def test_a_cut_log_gives_its_whole_records():
    case = Case("basic-truncated")
    right = {"leaf()": (15, 7370), "step()": (15, 24475)}
    result = case.as_noted()
    assert llvm_totals(result) == case.totals("-m kill.elf cut.xray") == right
    assert "stray bytes skipped (22, from offset" in result.stderr
    assert all(f"{name}: 1 open" in result.stderr for name in ("main", "step()", "leaf()"))
    assert set(case.account("-m kill.elf cut.xray")["open"]) == {"main", "step()", "leaf()"}
    assert case.native("info -f json cut.xray").json["records"] == 63


def test_a_clock_that_goes_back():
    case = Case("clock-backwards")
    result = case.as_noted()
    assert Graph(result.bytes).named_edges() == {("", "#1"): "5.000000e+02",
                                                 ("#1", "#2"): "0.000000e+00"}
    assert "negative" in result.stderr
    assert Graph(case.native("graph -e sum back.yaml").bytes).named_edges() == {
        ("", "#1"): "500 ticks", ("#1", "#2"): "0 ticks"}
    assert case.totals("back.yaml") == {"#1": (1, 500), "#2": (1, 0)}


@pytest.mark.parametrize("command", ["account", "llvm-xray account"])
@pytest.mark.parametrize("log", ["empty.xray", "empty-fdr.xray"])
def test_an_empty_log_points_to_the_threshold(command, log):
    message = Case("empty-log").native(f"{command} {log}", status=1).stderr
    assert "empty" in message.replace(log, "") and "threshold" in message


def test_calls_left_by_an_exception_are_marked():
    case = Case("exception")
    right = {"main": (1, 4565038), "catcher()": (2, 4560681), "after()": (2, 2693)}
    rows = case.account("-m exc.elf exc.xray")["functions"]
    assert {name: (rows[name]["count"], rows[name]["sum"]) for name in right} == right
    assert {name: row["unwound"] for name, row in rows.items() if row["unwound"]} == {
        "middle()": 2, "thrower()": 2}
    assert "-d" in case.as_noted(status=1).stderr
    result = case.as_noted("-d")
    assert llvm_totals(result).items() >= right.items()
    assert "middle(): 2 unwound" in result.stderr and "thrower(): 2 unwound" in result.stderr


def test_folded_stacks_carry_self_time():
    case = Case("flame-inclusive")
    assert folded(case.as_noted()) == folded(case.native("stack -f folded -m flame.elf flame.xray"))
    assert folded(case.as_noted()) == {"main": 3395, "main;busy()": 1002, "main;f1()": 781,
                                       "main;f1();busy()": 931}


def test_records_written_by_both_sides_of_a_fork_count_once():
    case = Case("fork")
    right = {"before()": (1, 671), "in_child()": (1, 11827), "in_parent()": (1, 11287),
             "main": (1, 1874644)}
    assert llvm_totals(case.as_noted("-k")) == case.totals("-m fork.elf fork.xray") == right
    by_thread = case.account("--per-thread -m fork.elf fork.xray")["functions"]
    assert by_thread["main"]["process"] == 8962
    assert case.native("info -f json fork.xray").json["repairs"]["unmatched_exits"] == 1
    assert "main" in case.as_noted(status=1).stderr


def test_graph_diff_uses_both_maps():
    case = Case("graph-diff-ignores-map")
    same = {("", "main"): "0.00%", ("main", "work()"): "0.00%"}
    noted = Graph(case.as_noted().bytes)
    assert noted.named_edges() == {**same, ("main", "setup()"): ""}
    assert noted.named_edges("color")["main", "setup()"] == "#00FF00"
    native = Graph(case.native(" ".join(case.command[1:])).bytes)
    assert native.named_edges() == {**same, ("main", "setup()"): "added"}


@pytest.mark.parametrize("prefix", ["", "llvm-xray "])
def test_durations_of_zero_can_be_drawn(prefix):
    def draw(words):
        return Case("graph-zero-duration").native(prefix + words)
    assert Graph(draw("graph -c sum z0.yaml").bytes).edges["F0", "F1"]["color"] == "#FFF7EC"
    same = Graph(draw("graph-diff -e sum -c sum z0.yaml z0.yaml").bytes)
    assert same.named_edges() == {("", "#1"): "0.00%"}
    grown = draw("graph-diff -e sum -v sum -c sum -b sum z0.yaml z1.yaml")
    assert not re.search("inf|nan", grown.stdout, re.IGNORECASE)
    assert Graph(grown.bytes).named_edges() == {("", "#1"): "from 0"}


def test_a_killed_program_has_open_calls():
    case = Case("killed-open-frames")
    result = case.as_noted()
    assert llvm_totals(result) == case.totals("-m kill.elf kill.xray") == {
        "leaf()": (16, 7841), "step()": (15, 24475)}
    assert "main: 1 open, 36.3 µs" in result.stderr and "step(): 1 open, 962 ns" in result.stderr
    assert {name: row["sum"] for name, row in case.account("-m kill.elf kill.xray")["open"].items()
            } == {"main": 36314, "step()": 962}


@pytest.mark.parametrize("prefix", ["", "llvm-xray "])
def test_operator_names_survive(prefix):
    def output(words):
        return Case("names-escaping").native(f"{prefix}{words} -m names.elf names.xray")
    names = {'operator"" _km(unsigned long long)', "operator|(S, S)", "int braces<S{}>()"}
    events = json.loads(output("convert -y -f trace_event").stdout)["traceEvents"]
    assert {event["name"] for event in events} >= names
    assert {texts[0] for texts in drawn_texts(output("graph -v count").bytes).values()} >= names
    rows = csv.reader(io.StringIO(output("account -f csv").stdout))
    assert {field for row in rows for field in row} >= names


def test_recursion_has_an_outermost_total():
    case = Case("recursion-sum")
    rows = case.account("-m fib.elf fib.xray")["functions"]
    assert [rows["fib(int)"][key] for key in ("count", "sum", "outermost", "self")] == [
        15, 45067, 15152, 15152]
    assert rows["main"]["self"] == 4497
    assert llvm_totals(case.as_noted())["fib(int)"] == (15, 45067)


def test_processes_with_one_thread_id_have_their_own_stacks():
    case = Case("same-tid-two-pids")
    right = {"#1": (1, 50), "#2": (1, 80)}
    assert llvm_totals(case.as_noted(), ticks_per_unit=1) == case.totals("pid.yaml") == right
    assert set(Graph(case.native("graph pid.yaml").bytes).edges) == {("F0", "F1"), ("F0", "F2")}


def test_threads_with_the_same_roots_merge():
    case = Case("stack-aggregate-crash")
    right = {"a()": 3184, "b()": 901, "c()": 791, "d()": 762}
    assert folded(case.as_noted()) == right
    assert folded(case.native("stack -f folded -m roots.elf roots.xray")) == right
    assert folded(case.as_noted("--aggregation-type=count")) == dict.fromkeys(right, 2)


def test_merged_stacks_have_merged_callers():
    case = Case("stack-aggregate-parents")
    rows = [line.split() for line in case.as_noted().stdout.splitlines() if line.startswith("#")]
    assert rows[:4] == [["#0", "#1", "2", "300"], ["#1", "#3", "1", "30"],
                        ["#0", "#1", "2", "300"], ["#1", "#2", "1", "10"]]
    assert folded(case.native("stack -f folded agg.yaml")) == {"#1": 260, "#1;#2": 10, "#1;#3": 30}


def test_a_thread_written_last_may_be_the_oldest():
    case = Case("threads-unsorted")
    assert llvm_totals(case.as_noted()) == case.totals("-m threads.elf threads.xray") == {
        "leaf()": (6, 2734), "worker(void*)": (2, 8773), "main": (1, 8652967)}
