"""The recordings in tests/data/perf give the counts of their notes."""
import pytest

from harness import DATA, xhost
from sampled import folded, info, self_counts

CASES = {  # all samples, and those of the binary's functions
    "callchain": (168, {"hot": 168}),
    "deferred-chains": (16, {"grind": 16}),
    "dwarf5": (192, {"hot": 190, "rare": 2}),
    "fork": (238, {"hot": 237}),
    "gcov-version": (197, {"hot": 195}),
    "high-address": (196, {"hot": 196}),
    "inline-name": (170, {"hot": 170}),
    "killed": (181, {"hot": 180, "rare": 1}),
    "lib-only": (193, {"[libdemo.so]": 192}),
    "lld-small-pie": (189, {"hot": 189}),
    "no-lbr-empty": (188, {"hot": 186, "rare": 1}),
    "old-mmap": (100, {"hot": 100}),
    "preagg-crlf": (600, {"hot": 600}),
    "preagg-zero": (100, {"hot": 70, "[unknown]": 30}),
    "renamed": (194, {"hot": 192, "rare": 1}),
    "two-events": (259, {"hot": 259}),
    "two-exec-segments": (190, {"hot": 188, "rare": 1}),
    "zstd": (165, {"hot": 163, "rare": 1}),
}


def case(name):
    folder = DATA / "perf" / name
    return "-m", folder / "demo", folder / ("profile.pa" if "preagg" in name else "perf.data")


def test_every_folder_is_a_case():
    assert {path.parent.name for path in DATA.glob("perf/*/NOTE.md")} == {*CASES, "wrong-binary"}


@pytest.mark.parametrize("name", CASES)
def test_counts(name):
    total, functions = CASES[name]
    counts = self_counts(*case(name))
    assert {function: counts[function] for function in functions} == functions
    facts = info(*case(name))
    assert facts["samples"] == sum(counts.values()) == total
    assert bool(facts["repairs"]) == (name == "killed")


@pytest.mark.parametrize("command", ["account", "info"])
def test_another_build_is_refused_with_both_ids(command):
    result = xhost(command, *case("wrong-binary"), status=1)
    assert "ca9614c4c5e4e265" in result.stderr and "fbddf4847048841a" in result.stderr
    assert result.stdout == ""


def test_a_killed_recording_is_called_unfinished():
    assert "unfinished" in xhost("account", *case("killed")).stderr
    assert "unfinished" in xhost("account", "--strict", *case("killed"), status=1).stderr


def test_a_binary_without_samples_is_named():
    assert "demo was not used" in xhost("account", *case("lib-only")).stderr
    counts = self_counts("-m", DATA / "perf/lib-only/libdemo.so", *case("lib-only"))
    assert counts["hot"] == 190


def test_two_clocks_add_up_and_can_be_chosen():
    assert "adding up cpu-clock" in xhost("account", *case("two-events")).stderr
    for event, count in [("cpu-clock", 173), ("task-clock", 86), ("task-clock,cpu-clock", 259)]:
        assert self_counts("--event", event, *case("two-events")) == {"hot": count}
        assert info("--event", event, *case("two-events"))["samples"] == 259


def test_two_clocks_do_not_double_the_time():
    both = xhost("account", "-f", "json", *case("two-events"))
    assert both.json["metric"]["unit"] == "count"
    assert sum(row["self_weight"] for row in both.json["functions"]) == 259
    assert "by their samples" in both.stderr
    one = xhost("account", "-f", "json", "--metric", "cpu-clock", *case("two-events"))
    assert one.json["metric"]["unit"] == "nanoseconds"


def test_deferred_chains_give_the_callers():
    stack, = folded("--strict", *case("deferred-chains"))
    assert stack.endswith(";main;grind_all;grind")


def test_each_forked_process_is_a_thread():
    assert info(*case("fork"))["threads"] == 3
