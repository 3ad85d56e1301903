import csv
import io
from collections import defaultdict

import pytest

from harness import DATA, account, write, xhost
from named import Program, from_calls, from_table
from traces import basic_log, events, expected_calls, random_trace

CALLS = [("main", 10, ("slow", 3000), ("often", 5), ("often", 7), ("often", 6))]


def test_the_table_has_units_and_the_most_expensive_first():
    assert xhost("account", *from_calls(CALLS)).stdout == """\
calls    total     self      min   median      p90      p99    p99.9      max  function
    1  3.03 µs    10 ns  3.03 µs  3.03 µs  3.03 µs  3.03 µs  3.03 µs  3.03 µs  main
    1  3.00 µs  3.00 µs  3.00 µs  3.00 µs  3.00 µs  3.00 µs  3.00 µs  3.00 µs  slow
    3    18 ns    18 ns     5 ns     6 ns     7 ns     7 ns     7 ns     7 ns  often
"""


@pytest.mark.parametrize("options, names", [
    ("--sort self", "slow often main"),
    ("--sort count", "often main slow"),
    ("--sort count --reverse", "main slow often"),
    ("--sort name", "main often slow"),
    ("-s name -r", "slow often main"),
    ("--sort id", "main slow often"),
    ("--sort 99p --top 2", "main slow"),
    ("--sort median -r", "often slow main"),
])
def test_sorting(options, names):
    assert list(account(*options.split(), *from_calls(CALLS), key="name")) == names.split()


@pytest.mark.parametrize("seed", range(5))
def test_figures_match_a_plain_model(seed):
    records = random_trace(seed, size=3000, functions=3, damage=0.01 * seed)
    groups = defaultdict(list)
    for call in expected_calls(records):
        if call.ending != "open":
            groups[call.path[-1]].append(call)
    rows = account(write("trace.xray", basic_log(records)))
    assert rows.keys() == groups.keys()
    for function, calls in groups.items():
        durations = sorted(call.duration for call in calls)
        count = len(calls)
        assert rows[function] == dict(
            id=function, name=f"#{function}", file=None, line=None, count=count,
            sum=sum(durations), self=sum(call.self for call in calls), min=durations[0],
            median=durations[count // 2], p90=durations[count * 9 // 10],
            p99=durations[count * 99 // 100], p999=durations[count * 999 // 1000],
            max=durations[-1], unwound=sum(call.ending == "unwound" for call in calls),
            outermost=sum(call.duration for call in calls if function not in call.path[:-1]))


def test_csv_has_the_figures_of_json():
    folder = DATA / "xray/recursion-sum"
    arguments = ("-m", folder / "fib.elf", folder / "fib.xray")
    rows = list(csv.DictReader(io.StringIO(xhost("account", "-f", "csv", *arguments).stdout)))
    assert rows == [{key: str(value) for key, value in dict(row, frequency=10**9).items()}
                    for row in account(*arguments).values()]
    assert rows[0]["file"].endswith("fib.cc")


def test_top_counts_within_each_thread():
    program = Program()
    trace = program.save(program.calls([("a", 1), ("b", 2)], thread=9)
                         + program.calls([("a", 4), ("b", 3)], thread=5))
    rows = xhost("account", "--per-thread", "--top", "1", "-f", "json", *trace).json["functions"]
    assert [(row["thread"], row["name"], row["sum"]) for row in rows] == [(5, "a", 4), (9, "b", 2)]
    assert "1:5" in xhost("account", "--per-thread", *trace).stdout


def test_open_calls_are_listed_apart():
    trace = from_table("+main 0, +f 10, -f 30, +f 40, +g 45")
    result = xhost("account", "-f", "json", *trace).json
    assert [(row["name"], row["count"]) for row in result["functions"]] == [("f", 1)]
    assert [(row["name"], row["sum"]) for row in result["open"]] == [("main", 45), ("f", 5),
                                                                     ("g", 0)]
    assert "   1   45 ns  main\n" in xhost("account", *trace).stdout
    assert "main: 1 open, 45 ns so far" in xhost("account", "-f", "csv", *trace).stderr


def test_columns_for_unwound_and_recursive_calls_appear_when_needed():
    heading = xhost("account", *from_table("+f 0, +f 1, +g 2, -f 5, -f 9")).stdout.split("\n")[0]
    assert heading.split()[:5] == ["calls", "unwound", "total", "outermost", "self"]


def test_recursive_calls_only():
    trace = from_table("+f 0, -f 1, +f 10, +g 11, +f 12, -f 15, -g 16, -f 30")
    rows = account("--recursive-calls-only", *trace, key="name")
    assert {name: (row["count"], row["sum"]) for name, row in rows.items()} == {"f": (2, 23)}


def test_an_unknown_clock_gives_ticks():
    trace = write("trace.xray", basic_log(events("+1 0, -1 1720"), frequency=0))
    assert "1,720 ticks" in xhost("account", trace).stdout
    assert xhost("account", "-f", "json", trace).json["frequency"] == 0


@pytest.mark.parametrize("other", ["--recursive-calls-only", "--format=llvm-csv"])
def test_options_that_exclude_each_other(other):
    assert "thread" in xhost("account", "--per-thread", other, *from_calls(CALLS), status=2).stderr
