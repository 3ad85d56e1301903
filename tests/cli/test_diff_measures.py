"""What the gate can be told to judge, and what it points out unasked."""
import random
import re
import shutil
from pathlib import Path

import pytest
from harness import DATA, write, xhost
from named import Program
from perfdata import Event, Recording
from sampled import DEMO, HOT, MAIN, RARE
from traces import basic_log

GATE = ("--fail-above", 10, "-f", "json")


@pytest.fixture
def program():
    return Program()


def side(program, name, calls, drifts=(1, 1, 1)):
    """A folder with a run for each drift. `calls(cost)` gives a run's calls."""
    for number, drift in enumerate(drifts):
        chance = random.Random(f"{name}{number}")
        made = calls(lambda ticks: round(ticks * drift * chance.uniform(0.98, 1.02)))
        write(f"{name}/{number}.xray", basic_log(program.calls(made)))
    return name


def requests(queries=1, miss=20_000, query=1000, count=500):
    return lambda cost: [
        ("request", cost(400), ("parse", cost(300)), ("lookup", cost(200 if id % 25 else miss)),
         *[("query", cost(query), ("step", cost(100))) for _ in range(queries)])
        for id in range(count)]


def diff(program, old, new, *options, status=0):
    return xhost("diff", "-m", program.map(), "-b", old, new, *options, status=status)


def slower(result):
    return {each["name"]: pytest.approx(each["change"], abs=0.02)
            for each in result.json["functions"] if each["verdict"] == "slower"}


def test_a_query_that_runs_twice(program):
    sides = (side(program, "old", requests(), (1, 1.3, 0.8)),
             side(program, "new", requests(queries=2, count=480), (1.2, 1, 0.9)))
    result = diff(program, *sides, "--measure", "total", "--function", "request", *GATE, status=3)
    assert slower(result) == {"request": 0.55} and len(result.json["functions"]) == 1
    result = diff(program, *sides, "--measure", "calls", *GATE, status=3)
    assert slower(result) == {"query": 1} and "query is called 100.0% more often" in result.stderr
    assert [result.json["functions"][0][key]["cost"] for key in ("baseline", "candidate")] == [1, 2]
    diff(program, *sides, "--measure", "total", "--function", "parse", "--function", "^qu", *GATE)

    result = diff(program, *sides, *GATE)
    assert "request calls query more often" in result.stderr
    assert result.json["more_calls"] == [{"name": "query", "caller": "request", "before": 1,
                                          "after": 2, "caller_change": pytest.approx(0.39, 0.02)}]
    assert ("- query, from 1.00 to 2.00 times in request, which changes that caller's time by +39."
            in diff(program, *sides).stdout)
    assert "- `query`, from 1.00 to 2.00 times in `request`" in diff(
        program, *sides, "-f", "markdown").stdout


def test_a_tail_that_grew(program):
    sides = side(program, "old", requests()), side(program, "new", requests(miss=31_000), (1, 2, 1))
    assert slower(diff(program, *sides, "--measure", "p99", *GATE, status=3)) == {
        "request": 0.5, "lookup": 0.55}
    for measure in ("self", "total", "p90", "calls"):
        assert diff(program, *sides, "--measure", measure, *GATE).json["verdict"] == "same"


def test_a_percentile_on_a_cliff_proves_nothing(program):
    def with_slow(count):
        return lambda cost: [("f", cost(9000 if id < count else 100)) for id in range(1000)]
    sides = side(program, "old", with_slow(9)), side(program, "new", with_slow(10))
    assert diff(program, *sides, "--measure", "p99", *GATE).json["verdict"] == "inconclusive"


def test_two_functions_measure_drift_only_if_they_are_steady(program):
    def pair(own, query, times):
        return lambda cost: [("request", cost(own), *[("query", cost(query))] * times)] * 50
    old = side(program, "old", pair(1000, 1000, 1), (1, 1.4, 0.9))
    total = ("--measure", "total", "--function", "request", *GATE)
    new = side(program, "twice", pair(1000, 1000, 2), (0.9, 1, 1.3))
    assert slower(diff(program, old, new, *total, status=3)) == {"request": 0.5}
    old = side(program, "steady", pair(1000, 1000, 1))
    for name, calls in [("both", pair(1500, 1500, 1)), ("one", pair(1000, 2000, 1))]:
        result = diff(program, old, side(program, name, calls), *total, status=3)
        assert (slower(result), result.json["drift"]) == ({"request": 0.5}, None)


def test_a_slower_whole_does_not_pass_in_silence(program):
    sides = side(program, "old", requests()), side(program, "new", requests(), (1.5,) * 3)
    assert "passes as drift" in diff(program, *sides, "--measure", "total", *GATE).stderr
    assert "slower as a whole" in diff(program, *sides).stdout


def test_calls_are_blind_to_inlining_and_to_the_mix_of_callers(program):
    def calls(is_inlined, idle):
        work = ("work", 500)
        return lambda _: ([("a", 10, work if is_inlined else ("wrapper", 5, work))] * 100
                          + [("b", 10)] * idle + [("b", 10, work)] * (idle // 1000))
    sides = side(program, "old", calls(False, 3000)), side(program, "new", calls(True, 1000))
    found = diff(program, *sides, "--measure", "calls", "--function", "work", *GATE).json
    assert (found["verdict"], found["functions"][0]["change"], found["more_calls"]) == (
        "same", pytest.approx(0, abs=0.03), [])


def test_named_functions(program):
    old = side(program, "old", lambda cost: [("gone", 5), ("tiny", 100), *requests()(cost)])
    new = side(program, "new", lambda cost: [("tiny", 300), *requests()(cost)])
    diff(program, old, new, *GATE)
    assert list(slower(diff(program, old, new, "--function", "tiny", *GATE, status=3))) == ["tiny"]
    assert "gone has no median self time per call on both sides" in diff(
        program, old, new, "--function", "gone", "--function", "parse", *GATE).stderr
    assert "did you mean request?" in diff(program, old, new, "--function", "reqest",
                                           status=1).stderr


def test_a_large_factor_is_written_out(program):
    sides = [side(program, name, lambda _: [("f", ticks)] * 9)
             for name, ticks in [("old", 1000), ("new", 1_500_000)]]
    text = diff(program, *sides).stdout
    assert " 1,500x " in text and "e+" not in text


def test_folders(program):
    sides = side(program, "old", requests(count=20)), side(program, "new", requests(count=20), [1])
    write("old/notes.txt", "made on a quiet machine, with the old build\n")
    found = diff(program, *sides, "-f", "json").json
    assert (found["baseline_runs"], found["candidate_runs"]) == (3, 1)
    Path("empty").mkdir()
    assert "empty" in diff(program, "empty", "new", status=1).stderr
    recording = DATA / "uftrace/server.data"
    for name in "ab":
        shutil.copytree(recording, f"runs/{name}")
    assert xhost("diff", "-b", "runs", "-b", recording, recording, "-f", "json").json[
        "baseline_runs"] == 3


@pytest.mark.parametrize("words, is_mixed", [
    ("-b a1 a2 a3 new1 new2 new3", True), ("-b old/x old/y new/x new/y", True),
    ("-b v1-1 v1-2 v2-1 v2-2", True), ("-b a1 new1 new2", False),
    ("-b run08 run09 run10", False), ("-b a1 -b a2 new1 new2 new3", False)])
def test_a_pattern_behind_baseline(program, words, is_mixed):
    for path in set(words.split()) - {"-b"}:
        write(path, basic_log(program.calls([("f", 10)])))
    result = xhost("diff", "-m", program.map(), *words.split())
    assert ("is named like the baseline" in result.stderr) == is_mixed


@pytest.mark.parametrize("threads", [1, 2])
def test_a_function_that_waits_for_threads_does_not_head_the_list(program, threads):
    for name, query in [("old", 1000), ("new", 3000)]:
        for number in range(3):
            work = requests(query=query, count=100)(lambda ticks: ticks + number)
            records = program.calls(work, thread=threads)
            main = [("main", records[-1].time - records[0].time)]
            write(f"{name}/{number}.xray", basic_log(
                program.calls(main) + records if threads > 1 else program.calls(main + work)))
    functions = diff(program, "old", "new", "-f", "json").json["functions"]
    assert [each["name"] for each in functions if each["waits"]] == ["main"] * (threads > 1)
    assert [each["name"] for each in functions].index("main") == (5 if threads > 1 else 1)
    assert ("main seems only to wait" in diff(program, "old", "new").stdout) == (threads > 1)


def test_summaries_under_a_filter(program):
    for name, calls in [("old", requests()), ("new", requests(queries=2))]:
        for run in Path(side(program, name, calls)).iterdir():
            Path(f"{name}-sums").mkdir(exist_ok=True)
            xhost("summary", "-m", program.map(), "-o", f"{name}-sums/{run.stem}.xsum", run)
    for new in ("new-sums", "new"):
        words = (program, "old-sums", new, "--root", "request", "--measure")
        result = diff(*words, "total", *GATE, status=3)
        assert (slower(result), result.json["measure"]) == (
            {"request": 0.39}, "mean total time per call")
        assert slower(diff(*words, "calls", *GATE, status=3)) == {"query": 1}
    assert "Made with --root request." in diff(*words, "self").stdout
    assert "no single durations" in diff(*words, "p99", status=1).stderr
    diff(program, "old-sums", "new-sums", "--measure", "p99", "--function", "query", *GATE)


def test_keys(program):
    sides = side(program, "old", requests()), side(program, "new", requests(queries=2))
    result = diff(program, *sides, "--by", "thread,function", "--where", "thread=1", "--measure",
                  "calls", "--function", "query", *GATE, status=3)
    assert slower(result) == {"query": 1}


def sampled(path, period, hot=400, **event):
    """`hot` and 100 units of weight, each a million."""
    recording = Recording(chains=True, events=(Event(**event),))
    process = recording.start(DEMO)
    for address, amount in [(HOT, hot), (RARE, 100)]:
        for _ in range(amount * 10**6 // period):
            process.sample(address, [MAIN + 4], period=period)
    recording.write(path)
    return path


def test_the_sampling_rate_does_not_matter():
    runs = sampled("slow.data", 10**6), sampled("fast.data", 250_000)
    found = xhost("diff", "-f", "json", "-b", *runs).json
    hot = found["functions"][0]
    assert (hot["name"], hot["change"], hot["raw_change"]) == ("hot", 0, 0)
    assert [(hot[key]["self"], hot[key]["cost"], hot[key]["self_weight"])
            for key in ("baseline", "candidate")] == [(400, 400, 4e8), (1600, 1600, 4e8)]
    assert found["measure"] == "self " + found["metric"]["name"] != "self samples"
    by_samples = xhost("diff", "-f", "json", "--metric", "samples", "-b", *runs).json
    assert by_samples["functions"][0]["change"] == 3
    main = xhost("diff", "-f", "json", "--measure", "total", "--function", "main", "-b", runs[0],
                 sampled("more.data", 250_000, hot=900)).json["functions"][0]
    assert (main["change"], main["candidate"]["weight"]) == (1, 10**9)
    assert "self or total" in xhost("diff", "--measure", "p99", "-b", *runs, status=2).stderr
    assert 'label="0.00%"' in xhost("graph-diff", *runs).stdout
    assert "+300" not in xhost("graph-diff", *runs).stdout


@pytest.mark.parametrize("command", [("diff", "-b"), ("graph-diff",)])
def test_metrics_that_differ_are_never_compared_in_silence(command):
    clock = sampled("clock.data", 10**6, name="cpu-clock", type=1, config=0)
    faults = sampled("faults.data", 10**6, name="page-faults", type=1, config=2)
    assert "cannot be compared" in xhost(*command, clock, faults, status=1).stderr
    xhost(*command, clock, faults, "--metric", "samples")
    result = xhost(*command, DATA / "summary/version-1-samples.xsum", clock)
    assert "has only numbers of samples" in result.stderr
    assert "cpu-clock" not in result.stdout.split("Warning")[0]


def test_a_chosen_call_is_not_cleared_by_the_drift_of_its_own_callees(program):
    sides = side(program, "old", requests()), side(program, "new", requests(), (1.5, 1.5, 1.5))
    chosen, = diff(program, *sides, "--measure", "total", "--function", "request",
                   *GATE).json["functions"]
    assert chosen["verdict"] == "inconclusive"
    leaf, = diff(program, *sides, "--measure", "total", "--function", "parse",
                 *GATE).json["functions"]
    assert leaf["verdict"] == "same"


def test_work_that_moved_into_a_new_function_is_pointed_out(program):
    def calls(*more):
        return lambda cost: [(name, cost(1000)) for name in ("a", "b", "c", *more)] * 50
    old, new = side(program, "old", calls()), side(program, "new", calls("d"))
    said = re.search(r"Added functions take ([\d.]+)% .* changed by \+([\d.]+)%",
                     diff(program, old, new).stdout)
    assert [float(figure) for figure in said.groups()] == pytest.approx([25, 33.3], abs=2)
    assert "Added" not in diff(program, new, old).stdout
