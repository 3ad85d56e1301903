"""report and flame on the reference workload."""
from harness import XHOST, xhost

MOST_MEGABYTES = 5


def rows(bench):
    binary, trace, _ = bench.workload()
    account, report, flame = ([XHOST, plugin, "-m", binary, trace]
                              for plugin in ("account", "report", "flame"))
    bench.within("report --no-timeline, basic log", [*report, "--no-timeline"], "account", account,
                 times=2)
    bench.within("report, basic log", report, "account", account, times=2)
    size = len(xhost(*report[1:]).bytes) / 1e6
    bench.row("report, size of the page", result=f"{size:.1f} MB", goal=f"{MOST_MEGABYTES} MB",
              met=size < MOST_MEGABYTES)
    bench.within("flame, basic log", flame, "account", account)
