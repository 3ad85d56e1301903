"""Ten times the reference workload, and the worst case for memory."""
import struct

from harness import XHOST
from traces import ENTRY, EXIT, basic_log

CALLS = 6_800_000


def distinct_durations(path):
    record = struct.Struct("<HBBiQII8x").pack
    with path.open("wb") as log:
        log.write(basic_log([]))
        for call in range(CALLS):
            # No two calls of a function take the same time, and they come in no order.
            function, start = 1 + call % 2000, call << 24
            log.write(record(0, 0, ENTRY, function, start, 1, 1) +
                      record(0, 0, EXIT, function, start + call * 7919 % (1 << 23), 1, 1))


def rows(bench):
    small, large = bench.workload(), bench.workload(rounds=600)
    for words in (["account"], ["graph", "-e", "99p"], ["report"]):
        bench.within(f"{' '.join(words)}, ten times the workload",
                     [XHOST, *words, "-m", large.binary, large.basic], "the workload",
                     [XHOST, *words, "-m", small.binary, small.basic], times=12, megabytes=256)
    bench.within("account, every duration distinct",
                 [XHOST, bench.once("distinct.xray", distinct_durations)], "the workload",
                 [XHOST, small.basic])
