"""Recordings of --call-graph dwarf, from the samples in tests/data/unwind or from made-up ones."""
import gzip
import struct
from typing import NamedTuple

from harness import DATA
from perfdata import Binary, Recording

USER_REGISTERS, USER_STACK = 0x1000, 0x2000
PROBES = "x86_64", "aarch64", "aarch64-signed"


class Machine(NamedTuple):
    name: str
    mask: int  # of the registers that perf asks for
    frame_pointer: int  # an index among those
    stack_pointer: int
    program_counter: int

    @property
    def register_count(self):
        return self.mask.bit_count()


X86_64, AARCH64 = Machine("x86_64", 0xff0fff, 6, 7, 8), Machine("aarch64", 2**33 - 1, 29, 31, 32)


class Copy(NamedTuple):
    registers: list
    stack: bytes
    abi: int = 2

    def pack(self, room=8192):
        used = self.stack[:room]
        return struct.pack(f"<{len(self.registers) + 2}Q{room}sQ", self.abi, *self.registers, room,
                           used, len(used))


def probe(name):
    """Its binary, its machine and its samples."""
    machine = X86_64 if name == "x86_64" else AARCH64
    rest, copies = gzip.decompress((DATA / f"unwind/{name}.samples.gz").read_bytes()), []
    head = struct.Struct(f"<{machine.register_count + 2}Q")
    while rest:
        _, *registers, size = head.unpack_from(rest)
        copies.append(Copy(registers, rest[head.size:head.size + size]))
        rest = rest[head.size + size + 8:]
    return Binary(DATA / "unwind" / name), machine, copies


def recording_of(machine, **options):
    recording = Recording(chains=True, **options)
    recording.sample_type |= USER_REGISTERS | USER_STACK
    recording.user_registers, recording.architecture = machine.mask, machine.name
    return recording


def record_copies(binary, machine, copies, room=8192):
    recording = recording_of(machine)
    process = recording.start(binary, base=0)
    for copy in copies:
        process.sample(copy.registers[machine.program_counter], rest=copy.pack(room))
    return recording
