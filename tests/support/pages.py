"""Inputs for flame graphs and reports, and readers of the data in them."""
import json
import re
from collections import Counter
from typing import NamedTuple

from harness import PROGRAMS, ROOT, run
from named import Program
from perfdata import Binary, Event, Recording
from sampled import DEMO, HOT, RARE
from traces import ENTRY_WITH_ARGUMENTS, expected_calls

DEMO_TRACE = "-m", ROOT / "demo/server.map.yaml", ROOT / "demo/server.xray.zst"
HOSTILE = "</script><img src=x onerror=alert(1)>"
REMAINDER = "too small or too deep to draw"
# Self times: main 10, parse 20, read 30 + 15, draw 25.
SMALL = ("main", 10, ("parse", 20, ("read", 30)), ("draw", 25, ("read", 15)))


class Frame(NamedTuple):
    path: tuple  # of labels, without "all"
    width: int
    self: int
    count: int


def embedded_data(text):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', text, re.S)[1])


def in_groups(numbers, size):
    return list(zip(*[iter(numbers)] * size))


def frames_of(numbers, names):
    """Also checks that each frame is as wide as its self time and its children together."""
    frames, path, unexplained = [], [], []
    for name, depth, width, self, count in in_groups(numbers, 5):
        assert not any(unexplained[depth:])
        path[depth:] = [names[name][0]]
        unexplained[depth:] = [0 if path[-1] == REMAINDER else width - self]
        if depth:
            unexplained[depth - 1] -= width
        frames.append(Frame(tuple(path[1:]), width, self, count))
    assert not any(unexplained)
    return frames


def folded(text):
    lines = [line.rpartition(" ") for line in text.splitlines()]
    return {path: int(figure) for path, _, figure in lines}


def expected_folded(records, per_thread=False):
    """For a trace without a map."""
    totals = Counter()
    for call in expected_calls(records):
        frames = [f"thread_{call.thread[1]}"] * per_thread + [f"#{id}" for id in call.path]
        totals[";".join(frames)] += call.self
    return dict(+totals)


def sampled_server():
    """A perf recording with 20 samples in main;parse;checksum and 10 in main;parse."""
    run("gcc", "-O1", "-g", "-pthread", "-o", "server", PROGRAMS / "server.c")
    server = Binary("server")
    recording = Recording(chains=True)
    process = recording.start(server)
    for _ in range(20):
        process.sample(server["checksum"], chain=[server["parse"] + 2, server["main"] + 2])
    for _ in range(10):
        process.sample(server["parse"], chain=[server["main"] + 2], thread=101)
    return recording.write()


def uneven_recording():
    """8 samples of 1 page fault in hot, and 2 of 600 in rare."""
    recording = Recording(events=(Event("page-faults", 1, 2),))
    process = recording.start(DEMO)
    for address, period in [(HOT, 1)] * 8 + [(RARE, 600)] * 2:
        process.sample(address, period=period)
    return recording.write("uneven.data")


def two_threads():
    """early for 600 ns, and then late(5) for 100 and late(7) for 300; beside them, other."""
    program = Program()
    records = program.calls([("early", 600), ("late", 100), ("late", 300)])
    for index, argument in (2, 5), (4, 7):
        records[index] = records[index]._replace(kind=ENTRY_WITH_ARGUMENTS, arguments=(argument,))
    return program.save(records + program.calls([("other", 1000)], thread=2))
