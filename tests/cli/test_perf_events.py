"""Choosing among a recording's events."""
import pytest

from harness import xhost
from perfdata import Event, Recording
from perflayouts import pipe
from sampled import DEMO, HOT, MAIN, RARE, dump, info, ranges, self_counts

DUMMY, CYCLES, MISSES = Event("dummy:HG", 1, 9), Event("cycles:u"), Event("cache-misses", 0, 3)
RAW = Event("cpu/event=0xc4,umask=0x20/pp", 4, 0x20c4)


def record(counts):
    """The last event's samples come first."""
    recording = Recording(events=list(counts))
    process = recording.start(DEMO)
    for event, count in reversed(list(enumerate(counts.values()))):
        for _ in range(count):
            process.sample(HOT, event=event)
    return recording


def test_the_first_event_with_samples_is_used_and_the_rest_named():
    recording = record({DUMMY: 0, RAW: 0, CYCLES: 3, MISSES: 9000})
    for name, stdin in [(recording.write(), b""), ("-", pipe(recording))]:
        result = xhost("account", "-f", "json", name, stdin=stdin)
        assert result.json["functions"][0]["self"] == 3
        assert "using cycles:u (3 samples) and leaving out cache-misses (9,000" in result.stderr
        assert info(name, stdin=stdin)["samples"] == 9003


@pytest.mark.parametrize("big, little", [
    (Event("cpu_core/cycles:P/", 0, 4 << 32), Event("cpu_atom/cycles:P/", 0, 8 << 32)),
    (Event("cpu_core/inst_retired.any/", 4, 0x100), Event("cpu_atom/inst_retired.any/", 8, 0xc0)),
])
def test_the_cores_of_a_hybrid_machine_add_up(big, little):
    path = record({big: 1, little: 2, MISSES: 4}).write()
    assert self_counts(path) == {"hot": 3}
    assert "adding up cpu_core" in xhost("account", path).stderr
    assert self_counts("--event", big.name.split("/")[1].split(":")[0], path) == {"hot": 3}
    assert self_counts("--event", "cpu_atom", path) == {"hot": 2}


@pytest.mark.parametrize("wish, count", [
    ("cycles", 9), ("cycles:u", 1), ("Cache-Misses", 2), (RAW.name, 4),
    ("cpu/event=0xc4,umask=0x20/", 4), (f"{RAW.name}, cache-misses", 6)])
def test_choosing_by_name(wish, count):
    path = record({CYCLES: 1, MISSES: 2, RAW: 4, Event("cycles:k"): 8}).write()
    assert self_counts("--event", wish, path) == {"hot": count}
    assert ("different things" in xhost("account", "--event", wish, path).stderr) == (count == 6)


@pytest.mark.parametrize("wish, problem", [
    ("cache", "no event is called 'cache'"), ("cycles,", "no event is called ''"),
    ("cache-misses", "no samples of 'cache-misses'")])
def test_a_choice_that_gives_nothing_lists_the_events(wish, problem):
    result = xhost("account", "--event", wish, record({CYCLES: 1, MISSES: 0}).write(), status=1)
    assert problem in result.stderr and "has cycles:u" in result.stderr


def test_inputs_of_different_events_are_not_added_silently():
    cycles, misses = record({CYCLES: 1}).write("a.data"), record({MISSES: 1}).write("b.data")
    assert xhost("account", cycles, cycles).stderr == ""
    result = xhost("account", cycles, misses)
    assert "a.data has cycles, and b.data has cache-misses" in result.stderr


@pytest.mark.parametrize("kinds, run_count", [(0x8, 1), (0x10, 0), (0x400, 0)],
                         ids=["any", "any_call", "cond"])
def test_only_records_of_all_branches_give_runs_of_code(kinds, run_count):
    recording = Recording(branches=True)
    recording.branch_filter = kinds | 0x1
    recording.start(DEMO).sample(RARE, branches=[(HOT + 9, RARE), (MAIN + 5, HOT)])
    result = dump(recording.write())
    assert len(ranges("run", result)) == run_count
    assert ranges("address", result) == {("demo", RARE, RARE): 1}
    assert result.stderr.count("no runs of code") == 1 - run_count
