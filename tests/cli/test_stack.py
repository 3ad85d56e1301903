from collections import Counter

import pytest

from harness import write, xhost
from named import Program, from_calls, recursion
from traces import basic_log, events, expected_calls, random_trace

CALLS = [("main", 100, ("parse", 300, ("read", 2000), ("read", 1000)), ("log", 600))]


def folded(*arguments):
    lines = xhost("stack", "-f", "folded", *arguments).stdout.splitlines()
    return {line.rsplit(" ", 1)[0]: int(line.rsplit(" ", 1)[1]) for line in lines}


def test_the_top_stacks_read_like_backtraces():
    assert xhost("stack", "--top", "2", "--frames", "2", *from_calls(CALLS)).stdout == """\
2 of 4 stacks, 4.00 µs in all

share     self    total  calls  function and callers
75.0%  3.00 µs  3.00 µs      2  read
        300 ns  3.30 µs      1    parse
                                  and 1 more
15.0%   600 ns   600 ns      1  log
        100 ns  4.00 µs      1    main
"""


@pytest.mark.parametrize("sort, first", [("sum", "main"), ("count", "read")])
def test_other_orders(sort, first):
    assert xhost("stack", "-s", sort, *from_calls(CALLS)).stdout.splitlines()[3].endswith(first)


def test_threads_merge_unless_asked():
    program = Program()
    trace = program.save(program.calls([("f", 5)], thread=8) + program.calls([("f", 2)], thread=3))
    assert folded(*trace) == {"f": 7}
    assert folded("--counts", *trace) == {"f": 2}
    assert folded("--per-thread", *trace) == {"thread_3;f": 2, "thread_8;f": 5}
    lists = xhost("stack", "--per-thread", *trace).stdout.splitlines()
    assert [line for line in lists if "stacks" in line] == ["Thread 3: 1 of 1 stacks, 2 ns in all",
                                                            "Thread 8: 1 of 1 stacks, 5 ns in all"]
    assert xhost("stack", "--separate-threads", "--top", "1", *trace).stdout.endswith("thread 8\n")


@pytest.mark.parametrize("seed", range(6))
def test_folded_self_times_sum_to_the_roots(seed):
    records = random_trace(seed, damage=seed % 2 * 0.03)
    calls = expected_calls(records)
    expected = Counter()
    for call in calls:
        expected[";".join(f"#{function}" for function in call.path)] += call.self
    stacks = folded(write("trace.xray", basic_log(records)))
    assert stacks == dict(+expected)
    assert sum(stacks.values()) == sum(call.duration for call in calls if len(call.path) == 1)


@pytest.mark.parametrize("top", [1, 7, 40])
def test_a_short_list_is_the_start_of_the_whole_one(top):
    trace = write("trace.xray", basic_log(random_trace(top, size=2000)))

    def rows(count):
        lines = xhost("stack", "-s", "count", "--top", count, trace).stdout.splitlines()
        return [line.split() for line in lines[3:]]
    short = rows(top)
    assert sum(row[0].endswith("%") for row in short) == top
    assert short == rows(0)[:len(short)]


def test_a_very_deep_stack():
    trace = write("trace.xray", basic_log(recursion(100_000)))
    assert xhost("stack", trace).stdout.startswith("10 of 100,000 stacks")
    assert "\n#99999 #1 " in xhost("stack", "-f", "llvm-text", trace).stdout


def test_threads_with_one_id_in_two_processes_are_told_apart():
    trace = write("t", basic_log(events("+1 0, -1 2", 5, 3) + events("+1 0, -1 7", 5, 4)))
    assert folded("--per-thread", trace) == {"thread_3:5;#1": 2, "thread_4:5;#1": 7}
    assert "Thread 4:5: " in xhost("stack", "--per-thread", trace).stdout
