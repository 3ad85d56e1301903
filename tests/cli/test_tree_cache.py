"""Workers count the tree in small caches first, which must not show in its figures."""
import statistics

import pytest
from harness import write, xhost
from named import Program
from pages import expected_folded, folded
from traces import basic_log, random_trace


def test_calls_that_fill_an_entry_or_do_not_fit_in_one():
    durations = [2**24 - 1] * 66_000 + [2**24, 3, 2**33, 5]
    trace = write("trace.xray", basic_log(Program().calls([("f", time) for time in durations])))
    [node] = xhost("tree", "-f", "json", "--jobs", 1, trace).json["nodes"]
    assert [node[key] for key in ("count", "sum", "self", "min", "max")] == [
        len(durations), sum(durations), sum(durations), 3, 2**33]
    assert node["deviation"] == pytest.approx(statistics.stdev(durations))


def test_paths_of_many_threads_that_compete_for_entries():
    records = random_trace(1, size=30_000, threads=300, functions=3)
    stacks = xhost("flame", "-f", "folded", "--per-thread", write("trace.xray", basic_log(records)))
    assert folded(stacks.stdout) == expected_folded(records, per_thread=True)
