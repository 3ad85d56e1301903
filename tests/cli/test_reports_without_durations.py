"""Samples and profiling-mode files have no single durations, and none is made up."""
import pytest

from graphs import graph_of
from harness import DATA, account, run, write, xhost
from perfdata import Binary, Recording

LATENCIES = ["min", "median", "p90", "p99", "p999", "max"]
PROFILE = ("-m", DATA / "xray/profiling-mode/prof.elf", DATA / "xray/profiling-mode/prof.xray")


@pytest.fixture
def samples():
    run("gcc", "-o", "program", write("program.c", """
        int leaf(int n) { return n + 1; }
        int step(int n) { return leaf(n) + 1; }
        int main(int n, char **words) { return step(n) + 1; }"""))
    binary = Binary("program")
    recording = Recording(chains=True)
    process = recording.start(binary)
    for path in ["leaf step main"] * 5 + ["step main"] * 2 + ["leaf step step main"]:
        innermost, *callers = [binary[name] + 4 for name in path.split()]
        process.sample(innermost, callers)
    recording.write("perf.data")
    return "perf.data"


def test_account_counts_samples(samples):
    rows = account(samples, key="name")
    assert {name: (row["sum"], row["self"]) for name, row in rows.items()} == {
        "main": (8, 0), "step": (8, 2), "leaf": (6, 6)}
    assert {row[key] for row in rows.values() for key in LATENCIES} == {None}
    assert xhost("account", "-s", "self", "--top", "1", "--metric", "samples", samples).stdout == (
        "Metric: samples, 8 in all\n\n"
        "total  total %  self  self %  module   function\n"
        "    6    75.0%     6   75.0%  program  leaf\n")


def test_graph_and_stack_count_samples(samples):
    assert graph_of("graph", samples).named_edges() == {
        ("", "main"): "8", ("main", "step"): "8", ("step", "step"): "1", ("step", "leaf"): "6"}
    assert xhost("stack", "-f", "folded", samples).stdout == (
        "main;step 2\nmain;step;leaf 5\nmain;step;step;leaf 1\n")
    assert "8 samples in all" in xhost("stack", samples).stdout


def test_info_counts_samples(samples):
    result = xhost("info", "-f", "json", samples).json
    assert (result["samples"], result["records"], result["calls"]) == (8, 0, None)


def test_samples_are_not_compared_with_calls(samples):
    assert "cannot be compared" in xhost("graph-diff", samples, PROFILE[2], status=1).stderr


def test_a_profile_has_counts_and_sums():
    step = account(*PROFILE, key="name")["step()"]
    assert (step["count"], step["sum"], step["self"]) == (2, 105257037, 41106)
    assert {step[key] for key in LATENCIES} == {None}
    assert xhost("account", *PROFILE).stdout.split()[:4] == ["calls", "total", "self", "function"]
    assert graph_of("graph", *PROFILE).named_edges()["step()", "leaf()"] == "4"


@pytest.mark.parametrize("command", ["account -s 99p", "graph -e min", "graph -b max",
                                     "stack -f llvm-text"])
def test_a_latency_is_refused(command, samples):
    for arguments in ([samples], PROFILE):
        assert "durations" in xhost(*command.split(), *arguments, status=1).stderr
