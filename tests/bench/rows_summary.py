"""Writing and merging summaries."""
from harness import XHOST, xhost
from rows_large_summaries import no_slower
from traces import basic_log, random_trace


def small_summaries(folder):
    folder.mkdir(exist_ok=True)
    for seed in range(1000):
        xhost("summary", "-o", folder / f"{seed}.xsum", "-",
              stdin=basic_log(random_trace(seed, size=1000, functions=12, depth=3)))


def rows(bench):
    binary, basic, _ = bench.workload()
    stored = bench.folder / "reference.xsum"
    bench.within("summary", [XHOST, "summary", "-m", binary, basic, "-o", stored],
                 "account", [XHOST, "account", "-m", binary, basic], times=3)
    share = basic.stat().st_size / stored.stat().st_size
    bench.row("size of that summary", f"{stored.stat().st_size / 1e6:.1f} MB", "the basic log",
              f"{basic.stat().st_size / 1e6:.0f} MB", f"1/{share:.0f}", "1/50", share >= 50)
    for command in ("account", "info"):
        no_slower(bench, f"{command} on that summary", [XHOST, command, stored],
                  [XHOST, command, "-m", binary, basic])
    parts = sorted(bench.once("small-summaries", small_summaries).iterdir())
    bench.within("merging 1,000 small summaries", [XHOST, "summary", *parts],
                 "merging 100", [XHOST, "summary", *parts[:100]], times=12)
