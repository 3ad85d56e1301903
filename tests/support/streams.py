"""The host's streams, as the test plugin `events` prints them."""
from typing import NamedTuple

from harness import TEST_PLUGINS, xhost
from traces import Record

UNWOUND, OPEN, CLIPPED, NESTED, RECURSES, LEAF, NEGATIVE = (1 << bit for bit in range(7))


class StackEvent(NamedTuple):
    process: int
    thread: int
    function: int
    caller: int
    start: int
    duration: int
    self: int
    depth: int
    flags: int
    node: int


def rows(*arguments, **options):
    lines = xhost(TEST_PLUGINS / "events.so", *arguments, **options).stdout.splitlines()
    return [list(map(int, line.split())) for line in lines]


def records(*arguments, **options):
    return [Record(kind, function, time, thread, process, cpu, tuple(values))
            for process, thread, function, kind, time, cpu, _, *values
            in rows(*arguments, **options)]


def calls(*arguments, **options):
    return [StackEvent(*row) for row in rows("--stream", "calls", *arguments, **options)]
