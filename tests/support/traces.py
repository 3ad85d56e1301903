"""Makes XRay traces, and says what the accountant should find in them."""
import random
import struct
from collections import defaultdict
from typing import NamedTuple

ENTRY, EXIT, TAIL_EXIT, ENTRY_WITH_ARGUMENTS = range(4)
KINDS = ["function-enter", "function-exit", "function-tail-exit", "function-enter-arg"]
GIGAHERTZ = 10**9


class Record(NamedTuple):
    kind: int
    function: int
    time: int
    thread: int = 1
    process: int = 1
    cpu: int = 0
    arguments: tuple = ()


class Call(NamedTuple):
    path: tuple  # of function ids, from the root
    start: int
    duration: int
    self: int
    thread: tuple  # process and thread id
    ending: str  # "exit", "unwound" or "open"


def events(table, thread=1, process=1):
    """Records from a table such as "+1 100, +2 110, -2 120, -1 130"."""
    return [Record(ENTRY if what[0] == "+" else EXIT, int(what[1:]), int(time), thread, process)
            for what, time in map(str.split, table.split(","))]


def basic_log(records, frequency=GIGAHERTZ, version=3, order="<"):
    parts = [struct.pack(order + "HHIQ16x", version, 0, 3, frequency)]
    for r in records:
        parts.append(struct.pack(order + "HBBiQII8x", 0, r.cpu, r.kind, r.function, r.time,
                                 r.thread, r.process))
        parts += [struct.pack(order + "H2xiIIQ8x", 1, r.function, r.thread, r.process, value)
                  for value in r.arguments]
    return b"".join(parts)


def yaml_trace(records, frequency=GIGAHERTZ, version=1):
    lines = ["---", "header:", f"  version: {version}", "  type: 0", "  constant-tsc: true",
             "  nonstop-tsc: true", f"  cycle-frequency: {frequency}", "records:"]
    for r in records:
        arguments = f"args: {list(r.arguments)}, " if r.arguments else ""
        lines.append(f"  - {{ type: 0, func-id: {r.function}, {arguments}cpu: {r.cpu}, "
                     f"thread: {r.thread}, process: {r.process}, kind: {KINDS[r.kind]}, "
                     f"tsc: {r.time} }}")
    return "\n".join(lines + ["...", ""])


def yaml_map(names):
    """An instrumentation map in which the names have the ids 1, 2, and so on."""
    def quoted(name):
        return '"' + "".join(c if c.isalnum() else f"\\U{ord(c):08x}" for c in name) + '"'
    return "---\n" + "".join(
        f"- {{ id: {id}, address: {id << 12:#x}, function: {id << 12:#x}, kind: function-enter, "
        f"always-instrument: true, function-name: {quoted(name)} }}\n"
        for id, name in enumerate(names, 1)) + "...\n"


def random_trace(seed, size=300, threads=3, functions=8, depth=6, damage=0.0):
    """Well-formed and in time order, but for a share `damage` of lost records."""
    chance = random.Random(seed)
    stacks = {thread: [] for thread in range(1, threads + 1)}
    records = []
    time = 1000
    thread = 1
    while len(records) < size or any(stacks.values()):
        if chance.random() < 0.1:
            thread = chance.randint(1, threads)
        stack = stacks[thread]
        time += chance.choice([1, 2, 3, 10, chance.randint(1, 5000)])
        may_enter = len(records) < size and len(stack) < depth
        if may_enter and (not stack or chance.random() < 0.5):
            stack.append(chance.randint(1, functions))
            records.append(Record(ENTRY, stack[-1], time, thread))
        elif stack:
            records.append(Record(EXIT, stack.pop(), time, thread))
    return [record for record in records if chance.random() >= damage]


def expected_calls(records):
    """A plain model of the accountant's default rules."""
    stacks = defaultdict(list)
    last_times = {}
    calls = []

    def close(thread, time, ending):
        stack = stacks[thread]
        path = tuple(frame[0] for frame in stack)
        _, start, children = stack.pop()
        duration = max(0, time - start)
        if stack:
            stack[-1][2] += duration
        calls.append(Call(path, start, duration, max(0, duration - children), thread, ending))

    for r in records:
        thread = (r.process, r.thread)
        stack = stacks[thread]
        last_times[thread] = r.time
        if r.kind in (ENTRY, ENTRY_WITH_ARGUMENTS):
            stack.append([r.function, r.time, 0])
        elif any(frame[0] == r.function for frame in stack):
            while stack[-1][0] != r.function:
                close(thread, r.time, "unwound")
            close(thread, r.time, "exit")
    for thread, stack in stacks.items():
        while stack:
            close(thread, last_times[thread], "open")
    return calls
