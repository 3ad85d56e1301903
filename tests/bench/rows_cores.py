"""What more processors gain, and what bounds that."""
import re
import resource
import shlex
import statistics
import subprocess

from harness import XHOST, run, xhost
from rows_sources import CHROME_ROUNDS
from rows_unwinding import recordings


def twice_at_once(command):
    line = shlex.join(map(str, command))
    return ["sh", "-c", f"{line} & {line}; wait"]


def gain_of_two_workers(bench, what, words):
    """Two processors seldom give twice one's work, so two separate processes are the measure."""
    one, two = ([XHOST, *words, "--jobs", jobs] for jobs in (1, 2))
    alone, together, apart = bench.measure(one, two, twice_at_once(one), seconds=8)
    share = apart.seconds / 2 / together.seconds
    bench.row(f"{what}: two workers", together, "two processes at once", apart,
              f"{alone.seconds / together.seconds:.2f}x one worker; {share:.0%} of their gain",
              "90%", share >= 0.9)


def share_in_order(bench, what, words, goal):
    """As on a machine with four processors. Waiting for a turn is not counted."""
    shares = [float(re.search(r"in input order: ([\d.]+)%", xhost(
        *words, "--time-in-order", "--jobs", 4, "-o", "/dev/null").stderr)[1]) for _ in range(5)]
    share = statistics.median(shares)
    bench.row(f"{what}: processor time in input order", result=f"{share:.1f}%", goal=f"{goal}%",
              met=share <= goal)


def processor_time(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                   check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def many_workers(bench, what, words):
    commands = {jobs: [XHOST, *words, "--jobs", jobs] for jobs in (2, 16, 64)}
    rounds = [{jobs: processor_time(command) for jobs, command in commands.items()}
              for _ in range(7)]
    for jobs in (16, 64):
        growth = statistics.median(times[jobs] / times[2] for times in rounds)
        cost, = bench.measure(commands[jobs], seconds=1)
        bench.row(f"{what}: {jobs} workers", cost, "2 workers", "",
                  f"{growth:.2f}x the processor time, {cost.megabytes / jobs:.1f} MB a worker",
                  "1.33x, 16 MB", growth <= 4 / 3 and cost.megabytes <= 16 * jobs)


def rows(bench):
    if bench.other_build:
        return
    binary, basic, fdr = bench.workload()
    for name, trace in [("basic log", basic), ("FDR log", fdr)]:
        words = ["account", "-m", binary, trace]
        gain_of_two_workers(bench, f"account, {name}", words)
        share_in_order(bench, f"account, {name}", words, 15)
    share_in_order(bench, "flame, basic log", ["flame", "-m", binary, basic], 15)
    many_workers(bench, "account, basic log", ["account", "-m", binary, basic])

    binary, basic, _ = bench.workload(4, CHROME_ROUNDS)
    marked = bench.once("marked.json", lambda path: run(
        XHOST, "convert", "-f", "chrome", "-m", binary, basic, "-o", path))
    gain_of_two_workers(bench, "account, four JSON files", ["account", *[marked] * 4])
    share_in_order(bench, "account, four JSON files", ["account", *[marked] * 4], 10)
    share_in_order(bench, "flame, DWARF stacks", ["flame", recordings(bench) / "dwarf.data"], 10)
