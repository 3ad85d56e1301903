"""Runs in which symbol tables are much of the work."""
from harness import XHOST, write
from rows_unwinding import recordings
from traces import basic_log, random_trace, yaml_map

FUNCTIONS, RUNS = 100_000, 20


def write_runs(folder):
    write(folder / "map.yaml", yaml_map([f"app::part{number % 300}::function{number}(int)"
                                         for number in range(FUNCTIONS)]))
    for seed in range(RUNS):
        side = "before" if seed % 2 else "after"
        write(folder / side / f"{seed}.xray", basic_log(random_trace(seed, 2000, functions=50)))


def rows(bench):
    path = recordings(bench) / "clang.data"
    bench.faster("account, a compilation with kernel names", [XHOST, "account", path],
                 "perf report -g none",
                 ["perf", "report", "-i", path, "--stdio", "--no-inline", "-g", "none"], times=8)
    runs = bench.once("small-runs", write_runs)
    names, after = ["-m", runs / "map.yaml"], sorted(runs.glob("after/*"))
    bench.within(f"diff, {RUNS} small traces and a map of {FUNCTIONS:,} functions",
                 [XHOST, "diff", *names, "--baseline", runs / "before", *after], "account",
                 [XHOST, "account", *names, *runs.glob("before/*"), *after], times=1.5)
