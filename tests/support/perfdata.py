"""Makes perf.data recordings of an x86-64 binary that perf, BOLT and AutoFDO read too.

    demo = Binary("demo")
    recording = Recording(branches=True)
    process = recording.start(demo)
    for stack in branch_stacks(demo, seed=1, count=100):
        process.sample(stack[0][1], branches=stack)
    recording.write("perf.data")

Addresses are the binary's own, as nm shows them. Those from OUTSIDE up are left as they are.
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

COMM, FORK, SAMPLE, MMAP2, FINISHED_ROUND = 3, 7, 9, 10, 68
IN_KERNEL, IN_USER, IS_EXEC, HAS_ID_SIZE = 1, 2, 0x2000, 0x8000
IP, TID, TIME, CALLCHAIN, PERIOD, BRANCH_STACK = 0x1, 0x2, 0x4, 0x20, 0x100, 0x800
USER_FOLLOWS = 0xffff_ffff_ffff_fe00
PREDICTED = 2
BUILD_ID_FEATURE, ARCHITECTURE_FEATURE = 2, 6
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


def record(kind, misc, body):
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def padded(text):
    raw = str(text).encode()
    return raw + bytes(8 - len(raw) % 8)


class Recording:
    """One event, `cycles`. `chains` and `branches` say what each sample has room for."""

    def __init__(self, chains=False, branches=False):
        self.sample_type = IP | TID | TIME | PERIOD | chains * CALLCHAIN | branches * BRANCH_STACK
        self.records = []
        self.build_ids = {}
        self.time = 10**9

    def start(self, binary, pid=100, base=PIE_BASE):
        """A process that has just begun to run the binary."""
        process = Process(self, pid, base if binary.is_movable else 0)
        process.add(COMM, IS_EXEC, struct.pack("<II", pid, pid) + padded(binary.path.name[:15]))
        process.load(binary, process.base)
        process.map("/missing/libother.so", OUTSIDE, PAGE, 0)
        return process

    def tick(self):
        self.time += 1000
        return self.time

    def features(self):
        ids = b"".join(record(0, IN_USER | HAS_ID_SIZE,
                              struct.pack("<i20sB3x", -1, id, len(id)) + padded(path))
                       for path, id in self.build_ids.items())
        features = {BUILD_ID_FEATURE: ids, ARCHITECTURE_FEATURE: struct.pack("<I8s", 8, b"x86_64")}
        return {bit: contents for bit, contents in features.items() if contents}

    def attribute(self):
        flags = 1 << 8 | 1 << 9 | 1 << 13 | 1 << 18 | 1 << 23  # mmap, comm, task, id_all, mmap2
        any_user_branch = 0x9 if self.sample_type & BRANCH_STACK else 0
        return struct.pack("<IIQQQQQ24xQ32x", 0, 112, 0, 100_000, self.sample_type, 0, flags,
                           any_user_branch)

    def write(self, path="perf.data"):
        entry = self.attribute() + bytes(16)
        data_size = sum(map(len, self.records))
        features = self.features()
        at = 104 + len(entry) + data_size + 16 * len(features)
        with open(path, "wb") as file:
            file.write(struct.pack("<8s6Q16xQ24x", b"PERFILE2", 104, len(entry), 104, len(entry),
                                   104 + len(entry), data_size, sum(1 << bit for bit in features)))
            file.write(entry)
            file.writelines(self.records)
            for contents in features.values():
                file.write(struct.pack("<QQ", at, len(contents)))
                at += len(contents)
            file.writelines(features.values())
        return Path(path)


class Process:
    def __init__(self, recording, pid, base):
        self.recording, self.pid, self.base = recording, pid, base

    def add(self, kind, misc, body):
        trailer = struct.pack("<IIQ", self.pid, self.pid, self.recording.tick())
        self.recording.records.append(record(kind, misc, body + trailer))

    def map(self, path, start, length, offset):
        readable_code, private = 5, 2
        self.add(MMAP2, IN_USER, struct.pack("<IIQQQ24xII", self.pid, self.pid, start, length,
                                             offset, readable_code, private) + padded(path))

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
        child.add(FORK, 0, struct.pack("<4IQ", pid, self.pid, pid, self.pid, self.recording.time))
        return child

    def runtime(self, address):
        return address if address >= OUTSIDE else address + self.base

    def pack(self, branches):
        return b"".join(BRANCH.pack(self.runtime(source), self.runtime(target), PREDICTED)
                        for source, target in branches)

    def sample(self, address, chain=(), branches=(), period=100_000, thread=None):
        """`chain` is the return addresses, innermost first. `branches` is (from, to) pairs, newest
        first, or what `pack` made of them."""
        recording = self.recording
        address = self.runtime(address)
        body = struct.pack("<QIIQQ", address, self.pid, thread or self.pid, recording.tick(),
                           period)
        if recording.sample_type & CALLCHAIN:
            frames = [USER_FOLLOWS, address, *map(self.runtime, chain)]
            body += struct.pack(f"<Q{len(frames)}Q", len(frames), *frames)
        if recording.sample_type & BRANCH_STACK:
            packed = branches if isinstance(branches, bytes) else self.pack(branches)
            body += struct.pack("<Q", len(packed) // BRANCH.size) + packed
        recording.records.append(record(SAMPLE, IN_KERNEL if address >= KERNEL else IN_USER, body))
        if len(recording.records) % 1000 == 0:
            recording.records.append(record(FINISHED_ROUND, 0, b""))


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
