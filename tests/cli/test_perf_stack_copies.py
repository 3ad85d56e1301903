"""Unwinding the stack copies of --call-graph dwarf."""
import random
import re
import struct
from pathlib import Path

import pytest

from harness import DATA, repairs, write, xhost
from perfdata import KERNEL, OUTSIDE, PAGE, Binary
from perflayouts import compressed, directory, pipe, shuffled
from sampled import folded, places
from stack_copies import AARCH64, PROBES, X86_64, Copy, probe, record_copies, recording_of

WHOLE = re.compile("_start;begin(;call_kernel;sigreturn;handler)?"
                   "(;work(;realigns(;saves(;leaf)?)?)?)?")
UNFINISHED = "[unfinished stack];"
STACK = 0x7ffc_0000_0000


def made_copy(machine, address, words, frame_pointer=1):
    registers = [0] * machine.register_count
    registers[machine.program_counter] = address
    registers[machine.stack_pointer], registers[machine.frame_pointer] = STACK, frame_pointer
    return Copy(registers, struct.pack(f"<{len(words)}Q", *words))


def unfinished_count(stacks):
    return sum(count for stack, count in stacks.items() if stack.startswith(UNFINISHED))


@pytest.mark.parametrize("name", PROBES)
def test_real_stacks_are_whole(name):
    stacks = folded("--strict", record_copies(*probe(name)).write())
    assert all(map(WHOLE.fullmatch, stacks)), stacks
    assert sum(stacks.values()) == 150
    assert sum(count for stack, count in stacks.items() if "handler" in stack) == 50
    assert any(stack.endswith("leaf") for stack in stacks)


@pytest.mark.parametrize("name", PROBES[:2])
def test_a_recording_that_does_not_name_its_machine(name):
    recording = record_copies(*probe(name))
    wanted = folded(recording.write())
    recording.architecture = ""
    assert folded(recording.write()) == wanted


def test_every_layout_and_number_of_workers_gives_the_same():
    binary, machine, copies = probe("x86_64")
    recording, chance = record_copies(binary, machine, copies * 8), random.Random(1)
    wanted = places("--jobs", 1, recording.write())
    assert len(wanted) == 1200
    mixed = shuffled(recording, chance, 100)
    for path in [recording.write("mixed.data", mixed), write("saved.pipe", pipe(recording, mixed)),
                 recording.write("packed.data", compressed(recording, mixed, chance)),
                 directory(recording, "threads", chance)]:
        assert places("--jobs", 3, path) == wanted


def test_each_stack_meets_the_mappings_of_its_moment():
    binary, machine, copies = probe("x86_64")
    recording = recording_of(machine)
    process = recording.start(binary)
    code = binary.segments[0][1].address // PAGE * PAGE
    for copy in copies * 4:
        for path in [binary.path, "/missing/other"]:
            process.map(path, code, PAGE, 0)
            process.sample(copy.registers[machine.program_counter], rest=copy.pack())
    stacks = folded("--jobs", 4, recording.write())
    assert sum(count for stack, count in stacks.items() if WHOLE.fullmatch(stack)) == 600
    assert stacks[UNFINISHED + "[other]"] == 600


@pytest.mark.parametrize("name", PROBES[:2])
@pytest.mark.parametrize("room", [0, 8, 64, 200])
def test_a_short_copy_gives_the_inner_frames_and_says_so(name, room):
    whole = places(record_copies(*probe(name)).write())
    path = record_copies(*probe(name), room=room).write()
    cut = [(ours, theirs) for ours, theirs in zip(places(path), whole) if ours != theirs]
    assert len(cut) >= 50 and all(theirs.startswith(ours) for ours, theirs in cut)
    assert unfinished_count(folded(path)) == len(cut)
    assert repairs(path) == {"stacks_beyond_copy": len(cut)}


def test_the_users_frames_follow_the_kernels():
    binary, machine, copies = probe("x86_64")
    user, = places(record_copies(binary, machine, copies[:1]).write())
    recording = recording_of(machine)
    process = recording.start(binary)
    process.sample(KERNEL + 0x10, [KERNEL + 0x20], rest=copies[0].pack())
    without_registers = bytes(16)
    process.sample(KERNEL + 0x10, [KERNEL + 0x20], rest=without_registers)
    kernel = "[kernel]!:ffffffff81000010 [kernel]!:ffffffff81000020"
    assert places("--strict", recording.write()) == [f"{kernel} {user}", kernel]


def test_frame_pointers_lead_through_code_without_a_file():
    binary, machine, _ = probe("x86_64")
    returns = binary["_start"] + 10
    copies = [made_copy(machine, OUTSIDE, [0, STACK + 24, OUTSIDE + 9, 0, returns], STACK + 8),
              made_copy(machine, OUTSIDE, [0, 0, 12345], STACK + 8),
              made_copy(machine, OUTSIDE, [returns], 0)]
    path = record_copies(binary, machine, copies).write()
    assert folded(path) == {"_start;[libother.so]": 1, UNFINISHED + "[libother.so]": 2}
    assert repairs(path) == {"stacks_without_file": 2}
    assert "frame pointers stood in for missing unwinding tables in 1 of 3" in xhost(
        "tree", path).stderr


@pytest.mark.parametrize("offset, pushed", [(0, 1), (6, 2), (16, 0), (22, 0), (27, 1)])
def test_the_stubs_of_lld_have_no_table(offset, pushed):
    binary = Binary(DATA / "perf/lld-small-pie/demo")
    copy = made_copy(X86_64, binary.sections[".plt"].address + offset,
                     [7] * pushed + [binary["_start"] + 20])
    stack, = folded("--strict", record_copies(binary, X86_64, [copy]).write())
    assert stack.startswith("_start;")


def test_other_machines_are_named_as_the_cause():
    binary, machine, copies = probe("x86_64")
    recording = record_copies(binary, machine, [copies[0], copies[0]._replace(abi=1)])
    assert repairs(recording.write()) == {"stacks_of_other_machines": 1}
    recording.architecture = "riscv64"
    assert repairs(recording.write()) == {"stacks_of_other_machines": 2}
    assert "x86-64 and AArch64" in xhost("tree", "perf.data").stderr
    wrong_file = made_copy(AARCH64, binary["leaf"], [0, 0])
    assert repairs(record_copies(binary, AARCH64, [wrong_file]).write()) == {
        "stacks_without_file": 1}


def scrambled(chance, contents, start, end, count):
    contents = bytearray(contents)
    for _ in range(count):
        contents[chance.randrange(start, end)] = chance.randrange(256)
    return bytes(contents)


@pytest.mark.parametrize("name", PROBES[:2])
def test_damaged_stack_bytes_cost_that_stack_alone(name):
    binary, machine, copies = probe(name)
    wanted, chance = places(record_copies(binary, machine, copies).write()), random.Random(1)
    recording = recording_of(machine)
    process = recording.start(binary)
    for copy in copies:
        address, packed = copy.registers[machine.program_counter], copy.pack(len(copy.stack))
        process.sample(address, rest=scrambled(chance, packed, 0, len(packed), 40))
        process.sample(address, rest=packed[:chance.randrange(8, len(packed), 8)])
        process.sample(address, rest=packed)
    assert places(recording.write())[2::3] == wanted
    assert unfinished_count(folded("perf.data")) == sum(repairs("perf.data").values()) > 150


@pytest.mark.parametrize("name", PROBES[:2])
def test_damaged_tables_lose_no_sample(name):
    binary, machine, copies = probe(name)
    original = binary.path.read_bytes()
    start = original.index(b"\x01zR\0") - 8
    binary.path = Path("damaged").resolve()
    path = record_copies(binary, machine, copies * 3).write()
    for seed in range(15):
        write("damaged", scrambled(random.Random(seed), original, start, start + 300, 4))
        assert sum(folded(path).values()) == 450


def test_an_absurd_register_in_a_table_costs_only_its_functions_stacks():
    binary, machine, copies = probe("x86_64")
    wanted = folded(record_copies(binary, machine, copies).write())
    contents = binary.path.read_bytes()
    start = contents.index(b"\x01zR\0") - 8
    # An entry has its function's size, the length of its extra data, and then its instructions.
    at = contents.index(struct.pack("<IB", binary.functions["saves"].size, 0), start) + 5
    undefined_register = b"\x07\xff\x7f"
    binary.path = write("damaged", contents[:at] + undefined_register + contents[at + 3:])
    binary.path = binary.path.resolve()
    stacks = folded(record_copies(binary, machine, copies).write())
    others = {stack: count for stack, count in wanted.items() if "saves" not in stack}
    assert others.items() <= stacks.items()
    assert "frame pointers stood in" in xhost("tree", "perf.data").stderr


def test_a_file_that_ends_inside_a_copy():
    recording = record_copies(*probe("x86_64"))
    contents = recording.write().read_bytes()
    write("cut.data", contents[:contents.index(recording.records[-1]) + 3000])
    assert sum(folded("cut.data").values()) == 149
    assert repairs("cut.data") == {"stray_bytes": 3000, "unfinished_recordings": 1}
