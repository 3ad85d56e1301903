"""What a summary keeps of metrics, keys and filters, and how it is narrowed later."""
import random
import sqlite3
from contextlib import closing

import pytest

from harness import DATA, account, write, xhost
from named import from_table
from perfdata import OUTSIDE, Event, Recording
from sampled import DEMO, HOT, MAIN, RARE
from traces import basic_log, random_trace, yaml_map
from two_events import two_events


def summary(name, *arguments):
    xhost("summary", "-o", name, *arguments)
    return name


def tables(*arguments):
    return [xhost(*command.split(), "-f", "json", *arguments).json
            for command in ("account", "account --per-thread", "tree")]


@pytest.mark.parametrize("choice", [
    "", "--metric samples", "--metric page-faults", "--metric page-faults,cycles,samples",
    "--event page-faults", "--event CYCLES"])
def test_every_metric_is_kept_and_merges(choice):
    stored = summary("one.xsum", two_events())
    assert tables(*choice.split(), stored) == tables(*choice.split(), "perf.data")
    merged = summary("two.xsum", stored, "perf.data")
    assert tables(*choice.split(), merged) == tables(*choice.split(), "perf.data", "perf.data")


@pytest.mark.parametrize("option", ["--event", "--metric"])
def test_the_choice_of_its_maker_is_the_default(option):
    stored = summary("s.xsum", option, "page-faults", two_events())
    assert tables(stored) == tables(option, "page-faults", "perf.data")
    assert tables("--event", "cycles", stored) == tables("perf.data")
    assert xhost("info", "-f", "json", stored).json["inputs"][0]["facts"]["event"] == "page-faults"


def test_an_unknown_event_is_refused_with_the_known_ones():
    stored = summary("s.xsum", two_events())
    assert "the summary has cycles, page-faults" in xhost("--event", "x", stored, status=1).stderr
    assert "only a recording adds" in xhost("--event", "cycles,faults", stored, status=1).stderr


def test_addresses_do_not_pass_for_those_of_another_event():
    stored = summary("s.xsum", two_events())
    xhost("cdf", "--event", "page-faults", stored, status=1)
    assert "not of the chosen one" in xhost("cdf", "--metric", "page-faults", stored).stderr
    xhost("cdf", summary("again.xsum", "--metric", "page-faults", stored), status=1)


def test_weights_have_a_view():
    with closing(sqlite3.connect(summary("s.xsum", two_events()))) as database:
        assert database.execute("SELECT * FROM self_weights WHERE self_weight").fetchall() == [
            ("cycles", "rare", 900, "count", 1), ("cycles", "hot", 300, "count", 3),
            ("page-faults", "main", 12, "count", 2)]


def test_filters_and_warnings_are_told_again_after_a_merge():
    trace = write("t.xray", basic_log(random_trace(1, 200, threads=2)))
    empty = summary("empty.xsum", "-q", "--from", "9s", trace)
    merged = summary("all.xsum", "-q", empty, summary("keyed.xsum", "--by", "thread", trace))
    notes = xhost(summary("again.xsum", merged, merged)).stderr.splitlines()
    assert [note.partition("again.xsum: ")[2][:49] for note in notes] == [
        "it holds results made with --by thread", "it holds results made with --from 9s",
        "a run that made it warned: --from and --to keep n"]
    assert xhost(summary("plain.xsum", trace)).stderr == ""


def test_the_warnings_of_many_parts_stay_few():
    trace = write("t.xray", basic_log(random_trace(1, 20)))
    parts = [summary(f"{n}.xsum", "--exclude", f"x{n}", trace) for n in range(34)]
    notes = xhost(summary("all.xsum", *parts)).stderr
    assert notes.count("made with") == 32 and "and more, which are left out" in notes


def random_samples(chance):
    recording = Recording(chains=True, events=[Event(), Event("page-faults", 1, 2)])
    processes = [recording.start(DEMO, pid) for pid in (100, 200)]
    for _ in range(150):
        process = chance.choice(processes)
        stack = chance.choices([HOT + 1, RARE + 1, MAIN + 1, OUTSIDE + 8], k=chance.randint(1, 5))
        process.sample(stack[0], stack[1:], period=chance.randint(1, 99),
                       thread=process.pid + chance.randrange(2), event=chance.randrange(2))
    return [recording.write()], [100, 101, 200], ["module=demo", "module!=demo", "process=200"]


def random_calls(chance):
    records = random_trace(chance.randrange(99), 600, threads=3, functions=4, damage=0.02)
    names = write("map.yaml", yaml_map(["main", "hot", "rare", "other"]))
    threads = sorted({record.thread for record in records})
    return ["-m", names, write("t.xray", basic_log(records))], threads, [f"thread!={threads[0]}"]


def random_lens(chance, threads, conditions):
    options = [["--root", chance.choice(["hot", "rare|main"])],
               ["--exclude", chance.choice(["hot", "main"])],
               ["--thread", chance.choice(threads)],
               ["--by", chance.choice(["module", "thread,function", "process", "function,module"])],
               ["--where", chance.choice([*conditions, "function=hot", "function~a"])]]
    return [word for option in chance.sample(options, chance.randint(1, 3)) for word in option]


def paths_of(*arguments):
    """Each call path with the figures that totals can give."""
    paths, figures = [], {}
    for node in xhost("tree", "-f", "json", *arguments).json["nodes"]:
        above = paths[node["parent"]] if node["depth"] else (node["process"], node["thread"])
        paths.append((*above, node["name"]))
        figures[paths[-1]] = [node.get(key) for key in (
            "count", "partial_count", "unwound", "sum", "self", "weight", "self_weight")]
    return figures


def totals_of(*arguments):
    """Totals by path do not say how much self time is that of open calls."""
    result = xhost("account", "-f", "json", *arguments).json
    keys = ("count", "sum", "outermost", "weight")
    finished, still_open = ({row["name"]: [row.get(key) for key in keys] for row in result[rows]}
                            for rows in ("functions", "open"))
    open_self = {row["name"]: row["self"] or 0 for row in result["open"]}
    # The row of a module has its open time already.
    return finished, still_open, {
        row["name"]: row["self"] + open_self.get(row["name"], 0) * (row["name"] != "map.yaml")
        for row in result["functions"]}


@pytest.mark.parametrize("make", [random_calls, random_samples])
@pytest.mark.parametrize("seed", range(3))
def test_a_narrowed_summary_equals_its_narrowed_input(make, seed):
    chance = random.Random(seed)
    inputs, threads, conditions = make(chance)
    stored = summary("whole.xsum", *inputs)
    for _ in range(10):
        lens = random_lens(chance, threads, conditions)
        direct = paths_of(*lens, *inputs)
        assert paths_of(*lens, stored) == direct, lens
        assert totals_of(*lens, stored) == totals_of(*lens, *inputs), lens
        assert paths_of(summary("narrow.xsum", *lens, *inputs)) == direct, lens


def test_narrowed_totals_say_that_self_times_include_open_calls():
    stored = summary("s.xsum", *from_table("+f 0, -f 1, +f 2, +g 5, -g 6"))
    result = xhost("account", "--root", "f", "-f", "json", stored)
    assert [result.json[rows][0]["self"] for rows in ("functions", "open")] == [4, None]
    assert "self times include those of open calls" in result.stderr


def test_frames_of_keys_stay_what_they_are():
    case = DATA / "xray/recursion-sum"
    inputs = ["--by", "input,function,file", "-m", case / "fib.elf", case / "fib.xray"]
    stored = summary("s.xsum", *inputs)
    assert tables(stored) == tables(*inputs)
    assert list(account("--function", "fib", stored, key="name")) == list(
        account("--function", "fib", *inputs, key="name")) != []


def test_a_large_summary_passes_through_a_temporary_file():
    records = random_trace(1, 60_000, threads=200, functions=300)
    trace = write("t.xray", basic_log(records))
    stored = summary("s.xsum", trace)
    assert account(stored) == account(trace)
    assert "set TMPDIR" in xhost("summary", trace, status=1, env={"TMPDIR": "missing"}).stderr


@pytest.mark.parametrize("key", ["file", "line"])
def test_the_places_of_single_samples_are_refused(key):
    stored = summary("one.xsum", two_events())
    assert f"has no key '{key}'" in xhost("account", "--by", key, stored, status=2).stderr
