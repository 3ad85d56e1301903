"""replay beside uftrace's, on a recording of the reference workload."""
from harness import XHOST
from recorders import record_uftrace
from rows_sources import build_workload, millions

ROUNDS = 10


def rows(bench):
    program = bench.once("workload-pg", lambda path: build_workload(path, "-pg"))
    folder = bench.once("uftrace-short.data", lambda path: record_uftrace(
        path, "--no-event", "--no-libcall", program, ROUNDS))
    theirs = ["uftrace", "replay", "--no-pager", "-d", folder]
    bench.faster(f"replay, uftrace, {millions(folder)}", [XHOST, "replay", folder],
                 "uftrace replay", theirs, times=5)
    bench.faster("replay --min-duration 100us", [XHOST, "replay", "--min-duration=100us", folder],
                 "uftrace replay -t 100us", [*theirs, "-t", "100us"])
