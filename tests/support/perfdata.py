"""Makes perf.data recordings of an x86-64 binary that perf, BOLT and AutoFDO read too.

    demo = Binary("demo")
    recording = Recording(branches=True)
    process = recording.start(demo)
    for stack in branch_stacks(demo, seed=1, count=100):
        process.sample(stack[0][1], branches=stack)
    recording.write("perf.data")

Addresses are the binary's own, as nm shows them. Those from OUTSIDE up are left as they are.
perflayouts.py writes a recording as a pipe or a directory, compressed, or out of order.
"""
import random
import re
import struct
from bisect import bisect_left
from pathlib import Path
from typing import NamedTuple

from harness import run

OUTSIDE = 0x7f00_0000_0000  # every process has a library here whose file is missing
KERNEL = 0xffff_ffff_8100_0000
PIE_BASE = 0x5555_5555_4000
PAGE = 4096
MAGIC = int.from_bytes(b"PERFILE2", "little")

COMM, FORK, SAMPLE, MMAP2, FINISHED_ROUND = 3, 7, 9, 10, 68
IN_KERNEL, IN_USER, IS_EXEC, HAS_ID_SIZE = 1, 2, 0x2000, 0x8000
IP, TID, TIME, CALLCHAIN, PERIOD, BRANCH_STACK = 0x1, 0x2, 0x4, 0x20, 0x100, 0x800
READ, CPU, IDENTIFIER = 0x10, 0x80, 0x10000
KERNEL_FOLLOWS, USER_FOLLOWS = 0xffff_ffff_ffff_ff80, 0xffff_ffff_ffff_fe00
PREDICTED_BIT = 1
BUILD_ID_FEATURE, ARCHITECTURE_FEATURE, EVENT_NAMES_FEATURE = 2, 6, 12
FIRST_EVENT_ID = 500
BRANCH = struct.Struct("<3Q")


class Extent(NamedTuple):
    address: int
    size: int

    @property
    def end(self):
        return self.address + self.size


class Binary:
    """`functions` and `sections` (of code) are Extents by name."""

    def __init__(self, path):
        self.path = Path(path).resolve()
        text = run("readelf", "-WhlSsn", self.path).stdout
        self.is_movable = bool(re.search(r"Type: +DYN", text))
        self.build_id = "".join(re.findall(r"Build ID: (\w+)", text)[:1])
        self.segments = [(int(offset, 16), Extent(int(address, 16), int(size, 16)))
                         for offset, address, size
                         in re.findall(r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ ..E", text)]
        self.sections = {name: Extent(int(address, 16), int(size, 16)) for name, address, size
                         in re.findall(r"\] (\S+) +PROGBITS +(\w+) \w+ (\w+) \w+ +W?AX", text)}
        self.functions = {name: Extent(int(address, 16), int(size, 0)) for address, size, name
                          in re.findall(r": (\w+) +(\w+) FUNC +\w+ +\w+ +\d+ (\S+)", text)}

    def __getitem__(self, function):
        return self.functions[function].address


class Event(NamedTuple):
    name: str = "cycles"
    type: int = 0
    config: int = 0


def record(kind, misc, body, order="<"):
    return struct.pack(order + "IHH", kind, misc, 8 + len(body)) + body


def padded(text):
    raw = str(text).encode()
    return raw + bytes(8 - len(raw) % 8)


class Recording:
    """`chains` and `branches` say what each sample has room for. `order` is "<" or ">"."""

    def __init__(self, chains=False, branches=False, events=(Event(),), order="<"):
        self.sample_type = IP | TID | TIME | PERIOD | chains * CALLCHAIN | branches * BRANCH_STACK
        self.sample_type |= IDENTIFIER * (len(events) > 1)
        self.read_format = self.user_registers = 0
        self.flags = [8, 9, 13, 18, 23]  # mmap, comm, task, id_all, mmap2
        self.architecture = "x86_64"
        self.branch_filter = 0x9 if branches else 0  # any branch of the user's
        self.events, self.order = events, order
        self.records = []
        self.build_ids = {}
        self.time = 10**9

    def encode(self, layout, *values):
        return struct.pack(self.order + layout, *values)

    def record(self, kind, body=b"", misc=0):
        return record(kind, misc, body, self.order)

    def bits(self, *numbers):
        """A word of C bit fields."""
        return sum(1 << (bit if self.order == "<" else 63 - bit) for bit in numbers)

    def identifier(self, event):
        return self.encode("Q", FIRST_EVENT_ID + event) * (len(self.events) > 1)

    def start(self, binary, pid=100, base=PIE_BASE):
        """A process that has just begun to run the binary."""
        process = Process(self, pid, base if binary.is_movable else 0)
        process.rename(binary.path.name[:15], misc=IS_EXEC)
        process.load(binary, process.base)
        process.map("/missing/libother.so", OUTSIDE, PAGE, 0)
        return process

    def tick(self):
        self.time += 1000
        return self.time

    def string(self, text):
        return self.encode("I", len(padded(text))) + padded(text)

    def build_id_records(self, kind=0):
        return [self.record(kind, self.encode("i20sB3x", -1, id, len(id)) + padded(path),
                            IN_USER | HAS_ID_SIZE) for path, id in self.build_ids.items()]

    def features(self):
        features = {BUILD_ID_FEATURE: b"".join(self.build_id_records()),
                    ARCHITECTURE_FEATURE: self.string(self.architecture)}
        if len(self.events) > 1:
            features[EVENT_NAMES_FEATURE] = self.encode("II", len(self.events), 112) + b"".join(
                self.attribute(event) + self.encode("I", 1) + self.string(event.name)
                + self.identifier(index) for index, event in enumerate(self.events))
        return {bit: contents for bit, contents in features.items() if contents}

    def attribute(self, event):
        return self.encode("IIQQQQQ24xQQ24x", event.type, 112, event.config, 100_000,
                           self.sample_type, self.read_format, self.bits(*self.flags),
                           self.branch_filter, self.user_registers)

    def write(self, path="perf.data", records=None, more_features=()):
        records = self.records if records is None else records
        ids = [self.identifier(index) for index in range(len(self.events))]
        entries = b"".join(self.attribute(event) + self.encode("QQ", 104 + 8 * index, len(id))
                           for index, (event, id) in enumerate(zip(self.events, ids)))
        entries_at = 104 + sum(map(len, ids))
        data_at, data_size = entries_at + len(entries), sum(map(len, records))
        features = {**self.features(), **dict(more_features)}
        at = data_at + data_size + 16 * len(features)
        with open(path, "wb") as file:
            file.write(self.encode("7Q16xQ24x", MAGIC, 104, 128, entries_at, len(entries), data_at,
                                   data_size, sum(1 << bit for bit in features)))
            file.writelines([*ids, entries])
            file.writelines(records)
            for contents in features.values():
                file.write(self.encode("QQ", at, len(contents)))
                at += len(contents)
            file.writelines(features.values())
        return Path(path)


class Process:
    def __init__(self, recording, pid, base):
        self.recording, self.pid, self.base = recording, pid, base
        self.encode = recording.encode

    def add(self, kind, misc, body):
        recording = self.recording
        trailer = self.encode("IIQ", self.pid, self.pid, recording.tick()) + recording.identifier(0)
        recording.records.append(recording.record(kind, body + trailer, misc))

    def rename(self, name, thread=None, misc=0):
        self.add(COMM, misc, self.encode("II", self.pid, thread or self.pid) + padded(name))

    def map(self, path, start, length, offset):
        readable_code, private = 5, 2
        self.add(MMAP2, IN_KERNEL if start >= KERNEL else IN_USER,
                 self.encode("IIQQQ24xII", self.pid, self.pid, start, length, offset,
                             readable_code, private) + padded(path))

    def load(self, binary, base):
        """For a library, choose a base above OUTSIDE and add it to the library's addresses."""
        for offset, code in binary.segments:
            slack = code.address % PAGE
            self.map(binary.path, base + code.address - slack,
                     -(-(code.size + slack) // PAGE) * PAGE, offset - slack)
        if binary.build_id:
            self.recording.build_ids[binary.path] = bytes.fromhex(binary.build_id)

    def fork(self, pid):
        child = Process(self.recording, pid, self.base)
        child.add(FORK, 0, self.encode("4IQ", pid, self.pid, pid, self.pid, self.recording.time))
        return child

    def runtime(self, address):
        return address if address >= OUTSIDE else address + self.base

    def pack(self, branches):
        predicted = self.recording.bits(PREDICTED_BIT)
        return b"".join(self.encode("3Q", self.runtime(source), self.runtime(target), predicted)
                        for source, target in branches)

    def frames(self, addresses):
        frames, context = [], None
        for address in addresses:
            wanted = KERNEL_FOLLOWS if address >= KERNEL else USER_FOLLOWS
            frames += [wanted] * (wanted != context) + [self.runtime(address)]
            context = wanted
        return self.encode(f"Q{len(frames)}Q", len(frames), *frames)

    def sample(self, address, chain=(), branches=(), period=100_000, thread=None, event=0,
               rest=b""):
        """`chain` is the return addresses, innermost first. `branches` is (from, to) pairs, newest
        first, or what `pack` made of them. `event` is an index in the recording's events.
        `rest` is the fields that follow these."""
        recording = self.recording
        body = recording.identifier(event) + self.encode(
            "QIIQQ", self.runtime(address), self.pid, thread or self.pid, recording.tick(), period)
        if recording.sample_type & CALLCHAIN:
            body += self.frames([address, *chain])
        if recording.sample_type & BRANCH_STACK:
            packed = branches if isinstance(branches, bytes) else self.pack(branches)
            body += self.encode("Q", len(packed) // BRANCH.size) + packed
        mode = IN_KERNEL if address >= KERNEL else IN_USER
        recording.records.append(recording.record(SAMPLE, body + rest, mode))
        if len(recording.records) % 1000 == 0:
            recording.records.append(recording.record(FINISHED_ROUND))


class Transfer(NamedTuple):
    address: int
    operation: str  # "call", "ret", "jmp" or a conditional jump
    target: int  # OUTSIDE if it is indirect
    next: int


def transfers(binary):
    """The instructions that can branch, by address."""
    listing = run("objdump", "-dw", binary.path).stdout
    pattern = r"(?m)^ *(\w+):\t([\w ]+)\t(?:bnd |notrack |repz )?(call|ret|j\w+) *([0-9a-f]*)"
    return sorted(Transfer(int(address, 16), operation, int(target, 16) if target else OUTSIDE,
                           int(address, 16) + len(code.split()))
                  for address, code, operation, target in re.findall(pattern, listing))


def walk(binary, seed, length, roots=None):
    """`length` taken branches, oldest first, of a made-up run along the binary's real control flow.
    It calls the functions named in `roots` (default: all) over and over, the first most often."""
    chance = random.Random(seed)
    code = transfers(binary)
    addresses = [transfer.address for transfer in code]
    odds = [chance.choice([0.02, 0.2, 0.5, 0.9]) for _ in code]
    entries = [binary[name] for name in roots or binary.functions if binary.functions[name].size]
    taken, returns, at = [], [], OUTSIDE
    while len(taken) < length:
        if at == OUTSIDE:
            at = returns.pop() if returns else entries[int(len(entries) * chance.random()**4)]
            taken.append((OUTSIDE + 0x20, at))
            continue
        index = min(bisect_left(addresses, at), len(code) - 1)
        source, operation, target, following = code[index]
        if source < at or chance.random() < 0.001:  # as a longjmp would, so no loop lasts forever
            returns, source, target = [], max(source, at), OUTSIDE
        elif operation == "call":
            returns.append(following)
        elif operation == "ret":
            target = returns.pop() if returns else OUTSIDE
        elif operation != "jmp" and chance.random() > odds[index]:
            at = following
            continue
        taken.append((source, target))
        at = target
    return taken


def branch_stacks(binary, seed, count, depth=16, roots=None):
    """`count` lists of (from, to), each newest first."""
    taken = walk(binary, seed, count * depth, roots)
    return [taken[at:at + depth][::-1] for at in range(0, count * depth, depth)]


def write_branch_samples(path, binary, count, seed=1, depth=32, roots=None):
    """Quick enough for large files: the samples are windows on one walk. 128,000 make 100 MB."""
    recording = Recording(branches=True)
    process = recording.start(binary)
    taken = walk(binary, seed, min(count * depth, 500_000), roots)[::-1]
    packed = process.pack(taken)
    chance = random.Random(seed)
    for _ in range(count):
        at = chance.randint(0, len(taken) - depth)
        process.sample(taken[at][1], branches=packed[at * BRANCH.size:(at + depth) * BRANCH.size])
    return recording.write(path)
