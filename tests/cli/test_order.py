"""order, and the profile for BOLT."""
import random

import pytest
from harness import DATA, write, xhost
from perfdata import write_branch_samples
from sampled import DEMO, dump, ranges
from traces import basic_log, events, random_trace, yaml_map

NAMES = ["main", "setup", "serve", "parse", "log", "never"]


def calls(path, times):
    """That many calls of the path's last function, inside one call of each of the others."""
    return [f"+{id}" for id in path[:-1]] + [f"+{path[-1]}", f"-{path[-1]}"] * times + [
        f"-{id}" for id in reversed(path[:-1])]


def order(steps, *words, names=NAMES, **options):
    log = basic_log(events(",".join(f"{step} {time}" for time, step in enumerate(steps, 1))))
    return xhost("order", "-m", write("map", yaml_map(names)), write("t", log), *words, **options)


STEPS = ["+1", *calls([2], 1), *calls([5], 40), *calls([3, 4], 30) * 9, "-1"]


def test_a_callee_follows_its_caller_and_what_never_ran_is_left_out():
    listed = order(STEPS).stdout.split()
    assert sorted(listed) == sorted(NAMES[:5])
    assert listed.index("parse") == listed.index("serve") + 1 < listed.index("setup")


def test_start_up_order():
    assert order(STEPS, "--startup").stdout.split() == ["main", "setup", "log", "serve", "parse"]


def test_sections_for_gold():
    assert order(calls([1], 1), "-f", "gold").stdout.split() == [
        ".text.main", ".text.hot.main", ".text.startup.main", ".text.unlikely.main"]


@pytest.mark.parametrize("name", ["two\nlines", "a*", "# comment"])
def test_a_name_that_a_linker_would_misread_is_left_out(name):
    result = order(calls([1], 3) + calls([2], 1), names=["main", name])
    assert result.stdout == "main\n" and "25.0% of what ran" in result.stderr
    assert "no linker symbol" in order(calls([2], 1), names=["main", name], status=1).stderr


@pytest.mark.parametrize("seed", range(4))
def test_each_function_that_ran_is_listed_once_in_any_order_of_inputs(seed):
    names = [f"f{id}" for id in range(1, 41)]
    traces = [random_trace(seed * 2 + part, 400, functions=40) for part in (0, 1)]
    inputs = [write(f"t{part}", basic_log(records)) for part, records in enumerate(traces)]
    random.Random(seed).shuffle(inputs)
    listed, again = (xhost("order", "-m", write("map", yaml_map(names)), *paths).stdout.split()
                     for paths in (inputs, inputs[::-1]))
    assert listed == again
    assert sorted(listed) == sorted({f"f{record.function}" for trace in traces for record in trace})


def test_branch_stacks_give_the_calls():
    write_branch_samples("perf.data", DEMO, 200, roots=["main"])
    result = xhost("order", "perf.data", "-m", DEMO.path)
    assert {"main", "hot"} <= set(result.stdout.split()) and "no calls" not in result.stderr


@pytest.mark.parametrize("has_branches, kinds", [(True, ["run", "branch"]), (False, ["address"])])
def test_a_profile_for_bolt_reads_back_to_the_same_ranges(has_branches, kinds):
    recording = DATA / "perf/dwarf5/perf.data"
    if has_branches:
        write_branch_samples(recording := "perf.data", DEMO, 200)
    xhost("bolt", "-m", DEMO.path, recording, "-o", "profile.pa")
    for kind in kinds:
        before, after = ({place: count for place, count in ranges(kind, dump(
            "-m", DEMO.path, path)).items() if place[0] == "demo"}
            for path in (recording, "profile.pa"))
        assert before and after == before


def test_a_trace_has_no_profile_for_bolt():
    assert "needs samples" in xhost("bolt", write("t", basic_log(events("+1 1"))), status=1).stderr
