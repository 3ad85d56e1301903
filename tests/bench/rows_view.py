"""view and sql on ten times the reference workload.

With XHOST_BENCH_BILLION set, also view on a billion generated calls, which takes minutes and 10 GB
in TMPDIR.
"""
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

from fdr import EXTENTS, Writer
from frame import Cost, load_into_page_cache
from harness import XHOST
from named import Program, request
from nodejs import node
from served import Server

MOST_MEGABYTES = 400
MOST_MOVE_SECONDS = 0.1


def peak_megabytes(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def seconds_of(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def move_row(bench, what, server):
    seconds = node("moves.js", server.address, timeout=None).json
    bench.row(f"{what}: a pan or zoom, until Chromium has painted it",
              result=f"median {statistics.median(seconds) * 1000:.0f} ms, slowest of "
                     f"{len(seconds)} {max(seconds) * 1000:.0f} ms",
              goal=f"{MOST_MOVE_SECONDS * 1000:.0f} ms", met=max(seconds) <= MOST_MOVE_SECONDS)


def workload_rows(bench):
    binary, _, trace = bench.workload(rounds=600)
    inputs = ["-m", binary, trace]
    account, sql = bench.measure([XHOST, "account", *inputs], [
        XHOST, "sql", "--query", "SELECT percentile(duration, 99) FROM calls WHERE depth = 7",
        *inputs])
    load_into_page_cache([str(trace)])
    start = time.perf_counter()
    with Server(*inputs) as server:
        ready = time.perf_counter() - start
        move_row(bench, "view", server)
        end = server.run["timeline"]["extent"][1]
        seconds = statistics.median(
            seconds_of(lambda: server.ask("view", to=end - 1, **{"from": 1})) for _ in range(3))
        bench.row("view: the table of a range that is nearly the whole run",
                  result=f"{seconds:.2f} s", goal="1 s", met=seconds <= 1)
        cost = Cost(ready, peak_megabytes(server))
    ratio = ready / account.seconds
    bench.row("view until ready, FDR log of ten times the workload", cost, "account", account,
              f"{ratio:.2f}x the time", f"4x, {MOST_MEGABYTES} MB",
              ratio <= 4 and cost.megabytes < MOST_MEGABYTES)
    bench.row("sql, a percentile at one depth of that log", sql, "account", account,
              f"{sql.seconds / account.seconds:.2f}x the time")


def write_requests(out, calls):
    """An FDR log of four threads that each handle the same thousand requests over and over."""
    records = Program().calls(request(lambda _, ticks: ticks + turn % 97, turn == 500)
                              for turn in range(1000))
    writer = Writer()
    body = b"".join(writer.pieces(records))
    out.write(writer.header())
    for turn in range(-(-calls * 2 // len(records))):
        first = records[0]._replace(thread=1 + turn % 4, time=1 + turn // 4 * records[-1].time)
        preamble = writer.preamble(first)
        out.write(writer.metadata(EXTENTS, "Q", len(preamble) + len(body)) + preamble)
        out.write(body)


def billion_rows(bench):
    start = time.perf_counter()
    with (subprocess.Popen([sys.executable, __file__], stdout=subprocess.PIPE) as maker,
          Server("-", stdin=maker.stdout) as server):
        ready = time.perf_counter() - start
        calls = sum(lane[4] for lane in server.run["timeline"]["lanes"])
        move_row(bench, "view of a billion calls", server)
        cost = Cost(ready, peak_megabytes(server))
    bench.row(f"view until ready, {calls:,} calls on a pipe", cost, goal=f"{MOST_MEGABYTES} MB",
              met=cost.megabytes < MOST_MEGABYTES)


def rows(bench):
    workload_rows(bench)
    if os.environ.get("XHOST_BENCH_BILLION"):
        billion_rows(bench)


if __name__ == "__main__":
    write_requests(sys.stdout.buffer, 10**9)
