import gzip
import itertools
import json
import random
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from harness import DATA, account, write, xhost
from perfdata import KERNEL, Binary, Recording, branch_stacks
from traces import basic_log, events, random_trace, yaml_map

RESULTS = [["account", "-f", "json"], ["account", "--per-thread", "-f", "csv"],
           ["graph", "-e", "99p", "-v", "sum"], ["tree", "-f", "json"], ["flame", "-f", "folded"]]
CAPTION = re.compile(rb'^graph \[.*?"\];$', re.M | re.S)  # it names the inputs
FIB = DATA / "xray/recursion-sum"
numbers = itertools.count()


def summary(*arguments):
    path = Path(f"{next(numbers)}.xsum")
    xhost("summary", "-o", path, *arguments)
    return path


def results(*arguments, runs=RESULTS):
    folder = Path(f"out{next(numbers)}")
    plugins = [word for run in runs for word in ("--plugin", *run)]
    xhost("--output-dir", folder, *plugins, *arguments)
    return {path.name: CAPTION.sub(b"", path.read_bytes()) for path in folder.iterdir()}


def merged_somehow(parts, chance):
    parts = list(parts)
    while len(parts) > 1:
        chance.shuffle(parts)
        count = chance.randint(1, len(parts))
        parts[:count] = [summary(*parts[:count])]
    return parts[0]


def query(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


@pytest.mark.parametrize("seed", range(4))
def test_any_grouping_and_order_equals_one_direct_run(seed):
    chance = random.Random(seed)
    stretch = 1 << 38 if seed == 3 else 1
    names = ["-m", write("map", yaml_map(["a", "b'\"", "c", "d", "a", ""]))] if seed % 2 else []
    traces = [write(f"t{i}", basic_log(
        [r._replace(time=r.time * stretch)
         for r in random_trace(seed * 10 + i, 1500, threads=1 + i % 3, damage=0.01 * (i % 2))],
        frequency=2_600_000_000)) for i in range(5)]
    direct = results(*names, *traces)
    parts = [summary(*names, trace) for trace in traces]
    assert results(merged_somehow(parts, chance)) == direct
    assert results(merged_somehow(parts, chance)) == direct
    assert results(*names, parts[3], *traces[:3], parts[4]) == direct
    facts = [xhost("info", "-f", "json", *inputs).json for inputs in (traces, [summary(*parts)])]
    assert all(facts[0][key] == facts[1][key] for key in ("records", "threads", "repairs"))


@pytest.mark.parametrize("seed", range(3))
def test_functions_of_different_builds_join_by_name(seed):
    chance = random.Random(seed)
    trace = write("t", basic_log(random_trace(seed, functions=4)))
    maps = [write(f"map{i}", yaml_map(chance.sample("abcdefg", 4))) for i in range(5)]
    parts = [summary("-m", names, trace) for names in maps]
    together = results(*parts)
    assert results(merged_somehow(parts, chance)) == together
    alone = [account("-m", names, trace, key="name") for names in maps]
    for name, row in account(*parts, key="name").items():
        assert row["sum"] == sum(rows[name]["sum"] for rows in alone if name in rows)


def test_different_clocks_keep_counts_sums_and_percentiles_exact():
    traces = [write(f"t{i}", basic_log(random_trace(i), frequency=frequency))
              for i, frequency in enumerate([2_600_000_000, 2_600_000_000, 3_100_000_007, 10**6])]
    merged = account(merged_somehow(map(summary, traces), random.Random(1)))
    for id, row in account(*traces).items():
        for key in ("self", "outermost"):
            assert abs(merged[id].pop(key) - row.pop(key)) <= row["count"] // 2
        assert merged[id] == row


def test_names_and_lines_need_no_binary_and_another_build_does_not_disturb():
    shutil.copy(FIB / "fib.elf", "app")
    direct = results("-m", "app", FIB / "fib.xray")
    stored = summary("-m", "app", FIB / "fib.xray")
    Path("app").unlink()
    assert results(stored) == direct
    shutil.copy(DATA / "xray/fork/fork.elf", "app")
    assert results("-m", "app", stored) == direct


def test_a_function_of_two_builds_has_the_line_of_the_given_one():
    binary, trace = ["-m", FIB / "fib.elf"], FIB / "fib.xray"
    old, new = summary(*binary, trace), summary(*binary, trace)
    query(old, "UPDATE modules SET path = 'old', build_id = 'abcd'")
    query(old, "UPDATE functions SET line = line - 1")
    assert account(*binary, old, trace)[1]["line"] == account(*binary, trace)[1]["line"]
    assert results(*binary, new, old) == results(*binary, old, trace)


def test_a_binary_given_later_names_the_ids():
    assert account("-m", FIB / "fib.elf", summary(FIB / "fib.xray"))[1]["name"] == "fib(int)"


def test_samples_and_addresses():
    case = DATA / "perf/callchain"
    binary, recording = ["-m", case / "demo"], case / "perf.data"
    runs = [["account", "-f", "json"], ["tree", "-f", "json"], ["heatmap"], ["cdf", "-f", "csv"],
            ["autofdo"]]
    part = summary(*binary, recording)
    assert results(*binary, summary(part, part), runs=runs) == results(
        *binary, recording, recording, runs=runs)
    assert results(*binary, summary(recording), runs=runs[2:]) == results(
        *binary, recording, runs=runs[2:])


def test_other_plugins_that_need_only_shared_results():
    inputs = ["-m", FIB / "fib.elf", FIB / "fib.xray"]
    stored = summary(*inputs)
    runs = [["heatmap"], ["cdf", "-f", "csv"], ["stack"]]
    assert results(*inputs[:2], stored, runs=runs) == results(*inputs, runs=runs)
    page = xhost("report", stored).stdout
    assert "fib(int)" in page and '<template id="layout-pictures">' in page
    assert "fib(int)" in xhost("diff", "-f", "json", "--baseline", stored, *inputs).stdout


def test_a_profiling_mode_file():
    case = DATA / "xray/profiling-mode"
    inputs = ["-m", case / "prof.elf", case / "prof.xray"]
    assert results(summary(*inputs), runs=RESULTS[:1]) == results(*inputs, runs=RESULTS[:1])


@pytest.mark.parametrize("words, cause", [
    (["convert"], "convert needs single function calls"), (["calls"], "calls needs single"),
    (["--to", "5"], "the filters need single calls"), (["autofdo"], "needs samples")])
def test_what_needs_more_refuses_a_summary(words, cause):
    stderr = xhost(*words, summary(FIB / "fib.xray"), status=1).stderr
    assert cause in stderr and "has only a summary of calls" in stderr


def test_views():
    names = write("map", yaml_map(["main", "'); DROP TABLE stats; --"]))
    stored = summary("-m", names, write("t", basic_log(events("+1 0, +2 500, -2 2000, -1 4000"))))
    assert query(stored, "SELECT name, calls, total, self, p99 FROM account") == [
        ("main", 1, 4, 2.5, 4), ("'); DROP TABLE stats; --", 1, 1.5, 1.5, 1.5)]
    assert query(stored, "SELECT caller, total FROM edges") == [(None, 4), ("main", 1.5)]
    assert query(stored, "SELECT self FROM self_times") == [(2.5,), (1.5,)]
    assert query(stored, "SELECT path FROM call_paths WHERE depth = 1") == [
        ("main;'); DROP TABLE stats; --",)]


@pytest.mark.parametrize("change, cause", [
    ("PRAGMA user_version = 3", "format version 3"),
    ("PRAGMA application_id = 5", "no xhost summary"),
    ("DROP TABLE nodes", "a table is missing"), ("DELETE FROM trace", "trace, row 1"),
    ("DELETE FROM functions WHERE id = 1", "refers to a row that is missing"),
    ("UPDATE stats SET count = count + 1", "not that of value_counts"),
    ("UPDATE stats SET value_counts = x'ff'", "cannot be decoded"),
    ("DELETE FROM stats WHERE grouping = 'edge'", "fewer rows"),
    ("DELETE FROM groupings", "a grouping is missing"),
    ("UPDATE functions SET is_group = 1", "neither a function nor a group"),
    ("UPDATE nodes SET parent = id", "nodes, row 1"), ("UPDATE nodes SET sum = 'x'", "wrong type"),
    ("DROP TABLE repairs; CREATE VIEW repairs AS WITH RECURSIVE n AS (SELECT 1 UNION ALL "
     "SELECT 1 FROM n) SELECT count(*) FROM n", "damaged")])
def test_a_changed_database_is_refused_and_left_untouched(change, cause):
    stored = summary(FIB / "fib.xray")
    for statement in change.split("; "):
        query(stored, statement)
    before = stored.read_bytes()
    assert cause in xhost("summary", stored, status=1).stderr
    assert stored.read_bytes() == before and list(Path().iterdir()) == [stored]


@pytest.mark.parametrize("size", [16, 99, 100, 4096, -1])
def test_a_cut_summary(size):
    part = write("part", summary(FIB / "fib.xray").read_bytes()[:size])
    assert "is cut" in xhost(part, status=1).stderr


def test_a_summary_that_a_viewer_has_touched_or_a_pipe_carries():
    stored = summary(FIB / "fib.xray")
    expected = account(stored)
    for statement in ["CREATE INDEX mine ON nodes (self)", "CREATE TABLE notes (text)", "VACUUM",
                      "PRAGMA journal_mode = WAL"]:
        query(stored, statement)
    assert account("-", stdin=gzip.compress(stored.read_bytes())) == expected


def test_branch_stacks_keep_their_runs_at_the_kernels_edge():
    demo = Binary(DATA / "perf/dwarf5/demo")
    recording = Recording(branches=True)
    process = recording.start(demo)
    hot = demo["hot"]
    for stack in branch_stacks(demo, seed=1, count=40):
        process.sample(hot, branches=[(stack[0][1] + 70, KERNEL), *stack])
    inputs = ["-m", DATA / "perf/dwarf5/demo", recording.write()]
    runs = [["cdf", "-f", "csv"], ["autofdo"]]
    stored = summary(*inputs)
    assert query(stored, "SELECT count(*) FROM ranges WHERE is_cut") != [(0,)]
    assert results(*inputs[:2], stored, runs=runs) == results(*inputs, runs=runs)


def test_thread_names_do_not_depend_on_the_order_of_inputs():
    def named(*names):
        events = [{"ph": "M", "name": "thread_name", "pid": 1, "tid": 2, "args": {"name": name}}
                  for name in names]
        events.append({"ph": "X", "name": "f", "pid": 1, "tid": 2, "ts": 0, "dur": 5})
        return summary(write(names[-1], json.dumps(events)))
    first, second = named("aardvark", "worker"), named("zebra")
    text = xhost("tree", first, second).stdout
    assert "worker" in text and text == xhost("tree", second, first).stdout


def test_counts_of_samples_are_not_converted_with_the_clock():
    recording = DATA / "perf/callchain/perf.data"
    other_clock = summary("--frequency", "2GHz", recording)
    assert account(other_clock, recording, key="name") == account(recording, recording, key="name")
