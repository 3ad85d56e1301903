"""Makes XRay flight data recorder (FDR) logs, from traces.Record and Event."""
import random
import struct
from collections import defaultdict
from typing import NamedTuple

from traces import ENTRY, ENTRY_WITH_ARGUMENTS, EXIT, GIGAHERTZ, TAIL_EXIT, random_trace

(NEW_BUFFER, END_OF_BUFFER, CPU, WRAP, WALL_TIME, CUSTOM_EVENT, ARGUMENT, EXTENTS, TYPED_EVENT,
 PROCESS) = range(10)


class Event(NamedTuple):
    data: bytes
    time: int
    type: object = None  # a number makes it a typed event
    thread: int = 1
    process: int = 1
    cpu: int = 0


class Writer:
    """Lays records out as the runtime of one version and byte order does."""

    def __init__(self, version=5, order="<"):
        self.version = version
        self.order = order

    def header(self, frequency=GIGAHERTZ, buffer_size=16384):
        return struct.pack(self.order + "HHIQQ8x", self.version, 1, 3, frequency, buffer_size)

    def metadata(self, kind, layout="", *fields):
        # Bit fields fill a byte from the top on a big-endian machine.
        first = kind << 1 | 1 if self.order == "<" else kind | 0x80
        return struct.pack(self.order + "B" + layout, first, *fields).ljust(16, b"\xaa")

    def function(self, kind, function, delta):
        word = function << 4 | kind << 1 if self.order == "<" else kind << 28 | function
        return struct.pack(self.order + "II", word, delta)

    def event(self, event, delta):
        size = len(event.data)
        if event.type is not None:
            return self.metadata(TYPED_EVENT, "iiH", size, delta, event.type) + event.data
        if self.version < 5:
            return self.metadata(CUSTOM_EVENT, "iQH", size, event.time, event.cpu) + event.data
        return self.metadata(CUSTOM_EVENT, "ii", size, delta) + event.data

    def preamble(self, first):
        seconds, nanoseconds = divmod(first.time, GIGAHERTZ)
        return (self.metadata(NEW_BUFFER, "i", first.thread)
                + self.metadata(WALL_TIME, "QI", seconds, nanoseconds // 1000)
                + (self.metadata(PROCESS, "i", first.process) if self.version >= 3 else b"")
                + self.metadata(CPU, "HQ", first.cpu, first.time))

    def pieces(self, items):
        """The bytes of each item, with the records that must go before and after it."""
        cpu, time = items[0].cpu, items[0].time
        for item in items:
            piece = b""
            if item.cpu != cpu:
                cpu, time = item.cpu, item.time
                piece = self.metadata(CPU, "HQ", cpu, time)
            elif not 0 <= item.time - time < 2**31:
                piece, time = self.metadata(WRAP, "Q", item.time), item.time
            if isinstance(item, Event):
                piece += self.event(item, item.time - time)
            else:
                piece += self.function(item.kind, item.function, item.time - time)
                piece += b"".join(self.metadata(ARGUMENT, "Q", value) for value in item.arguments)
            if not isinstance(item, Event) or item.type is not None or self.version == 5:
                time = item.time
            yield piece

    def buffer(self, items, buffer_size=0, filler=b"\xff", short_by=0):
        """One thread's items. The runtime leaves a buffer 16 bytes short for each typed event."""
        body = self.preamble(items[0]) + b"".join(self.pieces(items))
        if self.version == 1:
            return (body + self.metadata(END_OF_BUFFER)).ljust(buffer_size, filler)
        size = len(body) - short_by
        return self.metadata(EXTENTS, "Q", size) + body[:size]


def split_into_buffers(items, per_buffer):
    """Lists of one thread's items, in the order in which they were begun."""
    buffers = []
    current = defaultdict(list)
    for item in items:
        thread = (item.process, item.thread)
        if len(current[thread]) in (0, per_buffer):
            current[thread] = []
            buffers.append(current[thread])
        current[thread].append(item)
    return buffers


def fdr_log(items, frequency=GIGAHERTZ, version=5, order="<", per_buffer=50, rotate=0,
            filler=b"\xff"):
    """`rotate` moves that many of the oldest buffers to the end, as in a ring that has wrapped.

    Version 1 has no process ids and version 2 takes the thread's. Typed events need version 5.
    """
    writer = Writer(version, order)
    buffers = split_into_buffers(items, per_buffer)
    size = max([len(writer.buffer(items)) for items in buffers], default=0) + 24
    return writer.header(frequency, size) + b"".join(
        writer.buffer(items, size, filler) for items in buffers[rotate:] + buffers[:rotate])


def random_items(seed, version=5, size=120):
    """A well-formed trace in time order, with all that a log of this version can hold."""
    chance = random.Random(seed)
    items = []
    gap = cpu = 0
    for record in random_trace(seed, size):
        gap += 2**33 if chance.random() < 0.02 else 0
        cpu = chance.randrange(256) if chance.random() < 0.05 else cpu
        process = {1: 0, 2: record.thread}.get(version, 7)
        record = record._replace(time=record.time + gap, cpu=cpu, process=process)
        if record.kind == ENTRY and chance.random() < 0.2:
            arguments = tuple(chance.getrandbits(64) for _ in range(chance.randint(1, 3)))
            record = record._replace(kind=ENTRY_WITH_ARGUMENTS, arguments=arguments)
        elif record.kind == EXIT and chance.random() < 0.1:
            record = record._replace(kind=TAIL_EXIT)
        items.append(record)
        if chance.random() < 0.1:
            event_type = chance.choice([None, chance.randrange(2**16)]) if version == 5 else None
            items.append(Event(chance.randbytes(chance.randint(1, 20)), record.time, event_type,
                               record.thread, process, cpu))
    return items
