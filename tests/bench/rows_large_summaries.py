"""Summaries and trees of traces with very many paths, functions or threads."""
import random
import struct

from harness import XHOST, xhost
from traces import ENTRY, EXIT, basic_log

RECORD = struct.Struct("<HBBiQII8x").pack


def write_stacks(path, stacks):
    """A log of (thread, functions) pairs, each a nest of calls that take some random time."""
    chance, time = random.Random(1), 0
    with path.open("wb") as log:
        log.write(basic_log([]))
        for thread, functions in stacks:
            for kind, order in ((ENTRY, functions), (EXIT, functions[::-1])):
                for function in order:
                    time += 1 + int(chance.random() * 200)
                    log.write(RECORD(0, 0, kind, function, time, thread, 1))


def many_paths(path):
    """477,000 paths: each of 500 functions has 8 callees."""
    chance, seen = random.Random(2), set()
    callees = [chance.sample(range(1, 500), 8) for _ in range(500)]

    def stacks():
        while len(seen) < 477_000:
            stack = [0]
            for _ in range(8):
                stack.append(chance.choice(callees[stack[-1]]))
                seen.add(tuple(stack))
            yield 1, stack[1:]
    write_stacks(path, stacks())


def many_functions(path):
    write_stacks(path, ((1 + turn % 2, [first, first + 1]) for turn in range(6)
                        for first in range(1, 100_000, 2)))


def many_threads(path):
    write_stacks(path, ((thread, [1, 2 + call % 9]) for thread in range(1, 10_001)
                        for call in range(27)))


def no_slower(bench, what, on_summary, on_trace):
    ours, theirs = bench.measure(on_summary, on_trace)
    time, memory = ours.seconds / theirs.seconds, ours.megabytes / theirs.megabytes
    bench.row(what, ours, "its trace", theirs, f"{time:.2f}x the time, {memory:.1f}x the memory",
              "1x, 3x", time <= 1 and memory <= 3)


def rows(bench):
    trace = bench.once("many-paths.xray", many_paths)
    stored = bench.folder / "many-paths.xsum"
    xhost("summary", "-o", stored, trace)
    for command in ("account", "info"):
        no_slower(bench, f"{command} on a summary of 477,000 paths", [XHOST, command, stored],
                  [XHOST, command, trace])
    bench.within("tree --depth 2 on 477,000 paths", [XHOST, "tree", "--depth", 2, trace],
                 "the whole tree", [XHOST, "tree", trace], megabytes=60)
    # The goals are a third of what xhost 1.0 takes for these logs.
    for what, make, megabytes in (("100,000 functions", many_functions, 148),
                                  ("10,000 threads", many_threads, 41)):
        trace = bench.once(f"{make.__name__.replace('_', '-')}.xray", make)
        bench.within(f"summary of {what}", [XHOST, "summary", trace], "account", [XHOST, trace],
                     megabytes=megabytes)
