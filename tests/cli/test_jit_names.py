"""Names for code that was made at run time: perf maps and jitdumps."""
import os
import random
from collections import Counter
from pathlib import Path

import pytest

from harness import write, xhost
from naming import JIT_CODE, JIT_PID, jit_dump, jit_recording, perf_map
from sampled import self_counts

FUNCTIONS = [(0, 6, "script grind(int)"), (0x40, 0xb, "JS:*f /app/main.js:3:12")]
OFFSETS = 0, 5, 6, 0x4a
NAMED = {"script grind(int)": 2, "[JIT]": 1, "JS:*f /app/main.js:3:12": 1}
MAP, DUMP = f"perf-{JIT_PID}.map", f"jit-{JIT_PID}.dump"


def test_the_map_in_tmp_is_used_and_never_replaced():
    pid = JIT_PID + os.getpid()
    path = write(f"/tmp/perf-{pid}.map", perf_map(FUNCTIONS))
    try:
        recording = jit_recording(*OFFSETS, pid=pid)
        assert self_counts(recording) == NAMED
        xhost("account", "-o", path, recording, status=2)
        assert path.read_text() == perf_map(FUNCTIONS)
    finally:
        path.unlink()


def test_without_a_map_one_line_says_how_to_get_one():
    assert self_counts(jit_recording(*OFFSETS)) == {"[unknown]": 4}
    line, = xhost("account", "perf.data").stderr.splitlines()
    assert f"/tmp/{MAP}" in line and "--perf-basic-prof" in line


@pytest.mark.parametrize("path, options", [
    (MAP, ["-m", MAP]), ("copy.txt", ["-m", "copy.txt"]), (f"saved/{MAP}", ["-m", "saved"]),
    (f"root/tmp/{MAP}", ["--symfs", "root"])])
def test_a_copy_of_the_map_serves(path, options):
    write(path, perf_map(FUNCTIONS))
    assert self_counts(*options, jit_recording(*OFFSETS)) == NAMED
    assert xhost("account", *options, "perf.data").stderr == ""


def test_the_map_of_another_process_is_not_used():
    other = write("perf-7.map", perf_map(FUNCTIONS))
    assert self_counts("-m", other, jit_recording(0)) == {"[unknown]": 1}
    assert "perf-7.map was not used" in xhost("account", "-m", other, "perf.data").stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
@pytest.mark.parametrize("is_link", [False, True])
def test_a_strangers_map_is_used_only_when_named(is_link):
    path = write(f"root/tmp/{MAP}", perf_map(FUNCTIONS))
    if is_link:
        path.symlink_to(path.rename("target").resolve())
    os.lchown(path, 12345, 12345)
    assert self_counts("--symfs", "root", jit_recording(*OFFSETS)) == {"[unknown]": 4}
    assert "neither you nor root" in xhost("account", "--symfs", "root", "perf.data").stderr
    assert self_counts("-m", path, "perf.data") == NAMED


def test_a_pipe_in_place_of_the_map_is_not_waited_for():
    os.makedirs("root/tmp")
    os.mkfifo(f"root/tmp/{MAP}")
    assert self_counts("--symfs", "root", jit_recording(0)) == {"[unknown]": 1}


@pytest.mark.parametrize("name", [MAP, "copy.txt"])
@pytest.mark.parametrize("change", [
    lambda text: "\ufeff\n" + text.replace("\n", " \r\n\r\n"), str.rstrip,
    lambda text: text.replace("7f1", "  0x00007F1").replace(" 6 ", "\t0x0006\t")])
def test_a_map_may_be_written_in_other_ways(name, change):
    assert self_counts("-m", write(name, change(perf_map(FUNCTIONS))),
                       jit_recording(*OFFSETS)) == NAMED


def test_broken_lines_cost_themselves_alone():
    write(MAP, perf_map(FUNCTIONS[:1]) + "rest of a name\n" + perf_map(FUNCTIONS[1:]) + "7f10")
    assert self_counts("-m", MAP, jit_recording(*OFFSETS)) == NAMED
    assert "line 2 is not ADDRESS SIZE NAME; 2 such" in xhost("account", "-m", MAP,
                                                              "perf.data").stderr


@pytest.mark.parametrize("seed", range(5))
def test_the_newest_code_at_an_address_names_it(seed):
    chance = random.Random(seed)
    functions = [(chance.randrange(200), chance.choice([0, 1, 5, 20, 90]), f"f{number % 25}")
                 for number in range(40)]
    owners = ["[JIT]"] * 300
    for offset, size, name in functions:
        owners[offset:offset + size] = [name] * size
    write(MAP, perf_map(functions))
    assert self_counts("-m", MAP, jit_recording(*range(300))) == Counter(owners)


def test_reused_addresses_are_warned_of_if_they_were_sampled():
    write(MAP, perf_map([(0, 8, "old"), (4, 8, "new"), (32, 8, "same"), (32, 8, "same")]))
    assert xhost("account", "-m", MAP, jit_recording(0, 33)).stderr == ""
    assert "'new'" in xhost("account", "-m", MAP, jit_recording(5)).stderr


@pytest.mark.parametrize("order", "<>")
def test_a_jitdump_is_found_by_its_mapping(order):
    dump = write(DUMP, jit_dump(FUNCTIONS, moves=[(0, 0x100)], order=order)).resolve()
    recording = jit_recording(*OFFSETS, 0x105, dump=dump)
    assert self_counts(recording) == {**NAMED, "script grind(int)": 3}
    dump.rename("copy")
    assert self_counts("-m", "copy", recording) == {**NAMED, "script grind(int)": 3}


def test_the_map_stands_in_for_a_missing_dump():
    write(f"saved/{MAP}", perf_map(FUNCTIONS))
    assert self_counts("-m", "saved", jit_recording(*OFFSETS, dump=f"/gone/{DUMP}")) == NAMED


def test_a_cut_jitdump_keeps_its_whole_records():
    recording = jit_recording(*OFFSETS, dump=Path(DUMP).resolve())
    write(DUMP, jit_dump(FUNCTIONS)[:-1])
    assert self_counts(recording) == {"script grind(int)": 2, "[JIT]": 2}
    assert "cut short" in xhost("account", recording).stderr
    write(DUMP, jit_dump(FUNCTIONS)[:20])
    assert "header is damaged" in xhost("account", recording).stderr


def test_an_nm_listing_is_not_taken_for_a_map():
    listing = write("listing", f"{JIT_CODE:016x} {6:016x} T f\n")
    assert self_counts("-m", listing, jit_recording(0)) == {"[unknown]": 1}
