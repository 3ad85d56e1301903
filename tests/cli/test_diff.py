import random
from itertools import count
from pathlib import Path

import pytest
from harness import DATA, PROGRAMS, run, write, xhost
from named import Program, request
from perfdata import Binary, Recording
from terminal import on_terminal
from traces import GIGAHERTZ, basic_log

numbers = count()


def save(program, calls, frequency=GIGAHERTZ):
    return write(f"{next(numbers)}.xray", basic_log(program.calls(calls), frequency))


def server(program, seed, drift=1.0, frequency=GIGAHERTZ, **factors):
    """One run. Its calls are noisy, a few are pre-empted, and `factors` scale some functions."""
    chance = random.Random(seed)

    def cost(name, ticks):
        stall = 30_000 * (chance.random() < 0.01)
        noisy = ticks * factors.get(name, 1) * drift * chance.uniform(0.9, 1.1) + stall
        return round(noisy * frequency / GIGAHERTZ)

    return save(program, [request(cost) for _ in range(60)], frequency)


def diff(program, baseline, candidate, *options, status=0):
    words = [word for path in baseline for word in ("--baseline", path)]
    return xhost("diff", "-m", program.map(), *words, *candidate, *options, status=status)


def verdicts(result, *ignored):
    return {each["name"]: each["verdict"] for each in result.json["functions"]
            if each["verdict"] not in ("same", *ignored)}


GATE = ("--fail-above", 10, "-f", "json")


@pytest.mark.parametrize("columns", [80, 90, 100, 110])
def test_rows_fit_a_terminal(columns):
    program = Program()
    runs = [server(program, seed, drift=1 + seed / 2) for seed in range(2)]
    shown = on_terminal("diff", "-m", program.map(), "-b", *runs, columns=columns, NO_COLOR="1")
    assert "  handle_request\n" in shown and max(map(len, shown.splitlines())) <= columns
    assert ("before" in shown) == (columns >= 100)


def test_a_gate_with_nothing_to_judge_says_so():
    program = Program()
    old, new = ([save(program, [(name, 100)] * 5) for _ in range(3)] for name in ("old", "new"))
    assert "--fail-above cannot fail" in diff(program, old, new, *GATE).stderr


@pytest.mark.parametrize("seed", range(5))
def test_the_gate_sees_through_drift_three_times_the_regression(seed):
    program, chance = Program(), random.Random(seed)

    def side(**factors):
        drift = chance.choice([1, 1.9])
        return [server(program, chance.random(), drift * chance.uniform(0.7, 1.3), **factors)
                for _ in range(3)]

    baseline = side()
    result = diff(program, baseline, side(checksum=1.3), *GATE, status=3)
    assert verdicts(result) == {"checksum": "slower"} and "checksum is" in result.stderr
    assert result.json["functions"][0]["change"] == pytest.approx(0.3, abs=0.04)
    result = diff(program, baseline, side(), *GATE)
    assert (verdicts(result), result.json["verdict"], result.stderr) == ({}, "same", "")


def sides(program, after, before=({},) * 3):
    return [[server(program, f"{name}{seed}", **options) for seed, options in enumerate(runs)]
            for name, runs in (("before", before), ("after", after))]


def test_drift_is_printed_and_has_its_own_limit():
    program = Program()
    runs = sides(program, [{"drift": 1.5}] * 3)
    assert diff(program, *runs, *GATE).json["drift"] == pytest.approx(0.5, abs=0.02)
    diff(program, *runs, "--fail-drift-above", 60)
    assert "whole run" in diff(program, *runs, "--fail-drift-above", 40, status=3).stderr


def test_a_regression_without_a_limit_is_status_0_and_one_with_it_keeps_the_output():
    program = Program()
    runs = sides(program, [{"checksum": 20, "parse": 0.5}] * 3)
    assert verdicts(diff(program, *runs, "-f", "json"), "negligible") == {
        "checksum": "slower", "parse": "faster"}
    diff(program, *runs, "--fail-above", 0, "-o", "out.txt", status=3)
    assert "Regression: 1 function is slower by over 0%." in Path("out.txt").read_text()


def test_runs_that_disagree_are_inconclusive():
    program = Program()
    runs = sides(program, [{"checksum": factor} for factor in (1, 1, 3)])
    assert verdicts(diff(program, *runs, *GATE)) == {"checksum": "inconclusive"}
    assert "inconclusive for 1 function." in diff(program, *runs).stdout


def test_one_run_a_side_proves_nothing():
    program = Program()
    runs = sides(program, [{"checksum": 2}], [{}])
    result = diff(program, *runs, *GATE)
    first = result.json["functions"][0]
    assert (first["name"], first["low"], result.json["verdict"]) == (
        "checksum", None, "inconclusive")
    assert "cannot fail" in result.stderr
    assert "one run a side" in diff(program, *runs).stdout
    assert "checksum" in diff(program, *runs, *GATE, "--fail-unproven", status=3).stderr


def test_each_side_has_its_binary_and_its_clock():
    old, new = Program("render", "checksum"), Program("checksum", "parse", "render")
    baseline = [server(old, seed, frequency=3 * GIGAHERTZ) for seed in range(3)]
    candidate = [server(new, seed, frequency=GIGAHERTZ // 2, render=1.5) for seed in range(3)]
    result = diff(new, baseline, candidate, "--baseline-binary", old.map("old.yaml"), *GATE,
                  status=3)
    assert verdicts(result) == {"render": "slower"}
    assert result.json["frequency"] == GIGAHERTZ and abs(result.json["drift"]) < 0.01
    assert result.json["functions"][0]["baseline"]["cost"] == pytest.approx(1000, rel=0.03)


def steady(program, **costs):
    """Three equal runs. A function has (ticks, calls)."""
    usual = {"a": (1000, 100), "b": (2000, 100), "c": (3000, 100)}
    calls = [(name, ticks) for name, (ticks, times) in (usual | costs).items()
             for _ in range(times)]
    return [save(program, calls) for _ in range(3)]


def test_text():
    program = Program()
    before = steady(program, old=(500, 1), tiny=(100, 1))
    after = steady(program, a=(1500, 100), b=(2000, 150), new=(700, 2), tiny=(900, 1))
    assert diff(program, before, after).stdout == """\
Compared median self time per call in 3 baseline runs and 3 new runs.
Whole-run drift is +0.0%, and is taken out of each change.

verdict  change  95% interval   before    after  share  calls  calls change  function
slower   +50.0%  +47% to +53%  1.00 µs  1.50 µs  19.9%    100         +0.0%  a
same      +0.0%    -2% to +2%  3.00 µs  3.00 µs  39.9%    100         +0.0%  c
same      +0.0%    -2% to +2%  2.00 µs  2.00 µs  39.9%    150        +50.0%  b
added         -             -        -   700 ns   0.2%      2             -  new
removed       -             -   500 ns        -   0.1%      1             -  old

Not judged: 1 function below 1% of the self time (--all shows them).
Regression: 1 function is slower by over 10%.
"""
    assert "tiny" in diff(program, before, after, "--all").stdout
    assert verdicts(diff(program, before, after, "--min-share", 0.1, "-f", "json"))["tiny"] == (
        "slower")


def test_one_tick_is_no_regression():
    program = Program()
    result = diff(program, steady(program, d=(2, 9000)), steady(program, d=(3, 9000)), *GATE)
    assert verdicts(result) == {"d": "inconclusive"}


def test_markdown_keeps_names_as_text():
    program = Program()
    name = "a|b`<img src=x>\\|\n"
    runs = steady(program, **{name: (1000, 50)}), steady(program, **{name: (2000, 50)})
    lines = diff(program, *runs, "-f", "markdown").stdout.splitlines()
    assert lines[4] == "|:--|" + "--:|" * 7 + ":--|"
    assert lines[5].startswith("| **slower** | **+100.0%** |")
    assert lines[5].endswith(r"| `a\|b\x60<img src=x>\x5c\|\x0a` |")


def test_the_order_of_the_runs_does_not_matter():
    program = Program()
    baseline, candidate = sides(program, [{"parse": 1.2}] * 3)
    assert (diff(program, baseline, candidate, "-f", "json").stdout
            == diff(program, baseline[::-1], candidate[::-1], "-f", "json").stdout)


def test_functions_that_share_a_name_are_pooled():
    program = Program()
    runs = steady(program, twin=(100, 30), TWIN=(900, 31))
    program.ids = ["a", "b", "c", "twin", "twin"]
    functions = diff(program, runs, runs, "-f", "json").json["functions"]
    twins = [each["baseline"] for each in functions if each["name"] == "twin"]
    assert [(twin["calls"], twin["cost"]) for twin in twins] == [(61, 900)]


def test_samples():
    run("gcc", "-O1", "-pthread", PROGRAMS / "server.c", "-o", "server")
    binary = Binary("server")

    def record(length, checksum):
        recording = Recording()
        process = recording.start(binary)
        for name, samples in {"parse": 200, "render": 300, "rehash": 250,
                              "checksum": checksum}.items():
            for _ in range(samples * length):
                process.sample(binary[name])
        recording.write(path := f"{next(numbers)}.data")
        return path

    baseline = [f"--baseline={record(1, 300)}" for _ in range(2)]
    result = xhost("diff", *baseline, record(2, 600), record(2, 610), *GATE, status=3)
    assert verdicts(result, "inconclusive") == {"checksum": "slower"}
    assert result.json["functions"][0]["candidate"]["calls"] is None
    mixed = xhost("diff", *baseline, server(Program(), 1), status=1)
    assert "has samples and" in mixed.stderr


def test_profiles_have_only_means():
    case = DATA / "xray/profiling-mode"
    found = xhost("diff", "-f", "json", "-m", case / "prof.elf", "-b", case / "prof.xray",
                  case / "prof.xray").json
    assert (found["measure"], found["drift"]) == ("mean self time per call", None)
    assert {each["name"]: each["baseline"]["cost"] for each in found["functions"]} == {
        "leaf()": 26311353, "step()": 20553}


def test_sides_that_cannot_be_compared():
    program = Program()
    known, unknown = (save(program, [("f", 5)], frequency) for frequency in (GIGAHERTZ, 0))
    assert "no clock frequency" in diff(program, [known], [unknown], status=1).stderr
    assert "no function names" in xhost("diff", "-b", known, "--baseline-binary", program.map(),
                                        known, status=1).stderr
    assert "missing.xray" in diff(program, ["missing.xray"], [known], status=1).stderr
    assert "--baseline" in diff(program, [], [known], status=2).stderr
    assert "given again" in diff(program, [known, known], [known]).stderr
