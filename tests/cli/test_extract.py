"""Instrumentation maps in ELF files, as `extract` prints them."""
import random

import pytest
import yaml

from harness import DATA, run, write, xhost
from sleds import assemble, sleds_of

CASES = DATA / "xray"


def functions(*arguments):
    return {sled["id"]: (sled["function-name"], sled["function"]) for sled in sleds_of(*arguments)}


def test_the_layout_is_that_of_llvm_xray():
    written = CASES / "yaml-map-names/fib.map.yaml"
    assert xhost("extract", "-s", written).stdout == written.read_text()
    assert xhost("extract", CASES / "tail-call/tail.elf").stdout.splitlines()[:2] == [
        "---", "- { id: 1, address: 0x1140, function: 0x1140, kind: function-enter, "
        "always-instrument: false, function-name: '', version: 2 }"]


@pytest.mark.parametrize("binary, addresses", [
    ("map-arm32-negative/arm-after.elf", [0x10000, 0x10058, 0x100B4]),
    ("map-big-endian/s390x.elf", [0x1001210, 0x1001260, 0x10012C0]),
    ("map-big-endian/mips.elf", [0x201C0, 0x20260, 0x20314])])
def test_other_classes_and_byte_orders(binary, addresses):
    assert functions(CASES / binary) == dict(enumerate(zip(["f", "g", "_start"], addresses), 1))


def test_a_typed_event_has_a_sled():
    sleds = sleds_of(CASES / "map-typed-sled/events.elf")
    assert [(sled["id"], sled["function-name"], sled["kind"]) for sled in sleds] == [
        (1, "witharg(long)", "log-args-enter"), (1, "witharg(long)", "function-exit"),
        (2, "emit()", "function-enter"), (2, "emit()", "custom-event"),
        (2, "emit()", "typed-event"), (2, "emit()", "function-exit")]


@pytest.mark.parametrize("version", [0, 1, 2])
@pytest.mark.parametrize("flags", ["-no-pie", "-pie", "-shared", "-c",
                                   "-pie -Wl,-z,pack-relative-relocs"])
def test_each_version_in_each_kind_of_file(version, flags):
    names = ["zeta", "alpha", "middle"]
    binary = assemble("program", names, *flags.split(), version=version)
    sleds = sleds_of(binary)
    assert [(sled["id"], sled["function-name"], sled["address"] - sled["function"],
             sled.get("version", 0)) for sled in sleds] == [
        (id, name, offset, version) for id, name in enumerate(names, 1) for offset in (0, 8)]
    if flags != "-c":
        listing = run("nm", binary).stdout
        assert all(f"{sled['function']:016x} t {sled['function-name']}\n" in listing
                   for sled in sleds)


def test_addresses_left_to_the_loader_come_from_relocations():
    binary = assemble("program", ["first", "second"], "-pie", version=1)
    expected = sleds_of(binary)
    run("objcopy", "--dump-section", "xray_instr_map=map", binary)
    entries = bytearray(open("map", "rb").read())
    for at in range(0, len(entries), 32):
        entries[at:at + 16] = bytes(16)
    run("objcopy", "--update-section", f"xray_instr_map={write('map', bytes(entries))}", binary)
    assert sleds_of(binary) == expected


def test_a_stripped_binary_has_addresses_for_names():
    run("strip", "-o", "stripped", CASES / "tail-call/tail.elf")
    assert functions("stripped")[1] == ("@(1140)", 0x1140)
    assert functions("stripped", "-m", CASES / "tail-call/tail.elf")[1] == ("callee(int)", 0x1140)


def test_names_can_stay_mangled():
    assert functions("--no-demangle", CASES / "tail-call/tail.elf")[1][0] == "_Z6calleei"


def test_names_stay_text():
    names = ["a, b: {c}", "it's", "true", "#1", "0x10"]
    assert [name for name, _ in functions(assemble("program", names, "-pie")).values()] == names


def test_an_empty_map_is_an_empty_list():
    assert yaml.safe_load(xhost("extract", write("empty.yaml", "[]")).stdout) == []


def test_files_without_a_map_are_explained():
    run("objcopy", "--only-keep-debug", CASES / "tail-call/tail.elf", "tail.debug")
    assert "only debug data" in xhost("extract", "tail.debug", status=1).stderr
    assert "-fxray-instrument" in xhost("extract", DATA / "perf/dwarf5/demo", status=1).stderr
    assert "one binary" in xhost("extract", "tail.debug", "tail.debug", status=2).stderr


@pytest.mark.parametrize("entries, problem", [
    (bytes(33), "33, is no multiple of 32"), (bytes(16) + b"\x09" + bytes(15), "unknown kind 9")])
def test_a_broken_map_is_refused(entries, problem):
    binary = assemble("program.o", [], "-c")
    run("objcopy", "--add-section", f"xray_instr_map={write('map', entries)}", binary)
    assert problem in xhost("extract", binary, status=1).stderr


def test_a_damaged_binary_gives_a_map_or_an_error():
    whole = (CASES / "tail-call/tail.elf").read_bytes()
    assert "cut short" in xhost("extract", write("cut", whole[:5000]), status=1).stderr
    chance = random.Random(1)
    for _ in range(40):
        damaged = bytearray(whole)
        for _ in range(60):
            damaged[chance.choice([chance.randrange(4, 64), -chance.randrange(1, 6000)] +
                                  [-chance.randrange(1, 6000)] * 60)] = chance.randrange(256)
        write("damaged", bytes(damaged))
        for command in (["extract", "-s", "damaged"],
                        ["account", "-f", "csv", "-m", "damaged", CASES / "tail-call/tail.xray"]):
            result = xhost(*command, status=None)
            assert result.status == 0 or (result.status == 1 and "damaged" in result.stderr)
