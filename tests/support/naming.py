"""Small programs, recordings and JIT files for the tests of names."""
import struct
from typing import NamedTuple

from harness import TEST_PLUGINS, run, write, xhost
from perfdata import Binary, Process, Recording

APP = """
volatile long sink;
__attribute__((noinline)) static void grind(void) { for (long i = 0; i < 300; i++) sink += i * 7; }
__attribute__((noinline)) void grind_all(void) { grind(); sink++; }
int main(void) { grind_all(); return 0; }
"""
JIT_CODE = 0x7f10_0000_0000
JIT_PID = 4_200_000_000  # above any that Linux gives out


def compile_app(*flags, name="app", source=APP):
    run("gcc", "-O1", "-Wl,--build-id", write(f"{name}.c", source), *flags, "-o", name)
    return Binary(name)


def recording_of(binary, *addresses):
    recording = Recording()
    process = recording.start(binary)
    for address in addresses:
        process.sample(address)
    return recording


def cache_entry(root, build_id, leaf):
    """Where perf keeps a file. The folder is made."""
    return write(f"{root}/.build-id/{build_id[:2]}/{build_id[2:]}/{leaf}", "")


def jit_recording(*offsets, pid=JIT_PID, dump=None):
    recording = Recording()
    process = Process(recording, pid, 0)
    if dump:
        process.map(dump, JIT_CODE - 0x10000, 0x1000, 0)
    process.map("//anon", JIT_CODE, 0x10000, JIT_CODE)
    for offset in offsets:
        process.sample(JIT_CODE + offset)
    return recording.write()


def perf_map(functions):
    """Of (offset, size, name)."""
    return "".join(f"{JIT_CODE + offset:x} {size:x} {name}\n" for offset, size, name in functions)


def jit_dump(functions, moves=(), order="<"):
    """`moves` is of (index in `functions`, new offset)."""
    def record(kind, body):
        return struct.pack(order + "IIQ", kind, 16 + len(body), 1) + body
    dump = struct.pack(order + "6I2Q", 0x4a695444, 1, 40, 62, 0, 1, 0, 0)
    for index, (offset, size, name) in enumerate(functions):
        dump += record(2, bytes(16))  # source lines
        dump += record(0, struct.pack(order + "II4Q", 1, 1, *[JIT_CODE + offset] * 2, size, index)
                       + name.encode() + bytes(1 + size))
    for index, offset in moves:
        old, size, _ = functions[index]
        dump += record(1, struct.pack(order + "II5Q", 1, 1, JIT_CODE + offset, JIT_CODE + old,
                                      JIT_CODE + offset, size, index))
    return dump


class ModuleFacts(NamedTuple):
    file: str
    debug_file: str
    why_no_lines: str
    section: str


def module_facts(*arguments):
    """By the module's name. A dash stands for NULL."""
    text = xhost("--plugin", TEST_PLUGINS / "module_facts.so", *arguments).stdout
    rows = [line.split("\t") for line in text.splitlines()]
    return {name: ModuleFacts(*rest) for name, *rest in rows}
