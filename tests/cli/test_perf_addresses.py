"""Each address is translated by the mappings of its own process and moment."""
import random
import shutil

import pytest

from harness import DATA, write, xhost
from perfdata import (CALLCHAIN, IN_USER, KERNEL, MMAP2, OUTSIDE, PAGE, PIE_BASE, SAMPLE, Binary,
                      Process, Recording, padded)
from perflayouts import pipe
from sampled import DEMO, HOT, MAIN, RARE, dump, lines_of, places, self_counts


def test_a_child_keeps_the_mappings_of_its_fork_and_exec_drops_them():
    recording = Recording()
    parent = recording.start(DEMO)
    child = parent.fork(200)
    parent.map("/missing/new.so", OUTSIDE, PAGE, 0x3000)
    for process in parent, child:
        process.sample(HOT)
        process.sample(OUTSIDE + 1)
    recording.start(DEMO, pid=200, base=0x1000_0000).sample(RARE)
    child.sample(HOT)
    parent.sample(HOT)
    assert places(recording.write()) == [
        f"demo:{HOT:x}", "new.so+:3001", f"demo:{HOT:x}", "libother.so+:1", f"demo:{RARE:x}",
        f"-:{PIE_BASE + HOT:x}", f"demo:{HOT:x}"]


@pytest.mark.parametrize("seed", range(3))
def test_new_mappings_hide_just_what_they_overlap(seed):
    chance = random.Random(seed)
    recording = Recording()
    models, wanted = {Process(recording, 1, 0): {}}, []
    for step in range(3000):
        process = chance.choice(list(models))
        roll, page = chance.random(), chance.randrange(64)
        if roll < 0.01:
            models[process.fork(2 + step)] = dict(models[process])
        elif roll < 0.2:
            pages, offset, is_file = chance.randint(0, 12), chance.randrange(9), roll > 0.05
            process.map(f"/missing/{step}" if is_file else "//anon", OUTSIDE + page * PAGE,
                        pages * PAGE, offset * PAGE)
            models[process].update({page + i: is_file and (step, offset + i) for i in range(pages)})
        else:
            within = chance.choice([0, 1, PAGE - 1])
            process.sample(OUTSIDE + page * PAGE + within)
            known = models[process].get(page)
            wanted.append(f"{known[0]}+:{known[1] * PAGE + within:x}" if known
                          else f"-:{OUTSIDE + page * PAGE + within:x}")
    assert places("--symfs", ".", recording.write()) == wanted  # not this machine's JIT maps


def test_a_build_id_in_the_mapping_finds_a_renamed_binary():
    recording = Recording()
    process = Process(recording, 1, PIE_BASE)
    has_build_id = 0x4000
    process.add(MMAP2, IN_USER | has_build_id,
                recording.encode("IIQQQB3x20s8x", 1, 1, PIE_BASE, 2 * PAGE, 0, 20,
                                 bytes.fromhex(DEMO.build_id)) + padded("/gone/a b (deleted)"))
    process.sample(HOT)
    assert self_counts("-m", DEMO.path, recording.write()) == {"hot": 1}
    assert self_counts(recording.write()) == {"[a b]": 1}


def test_a_file_rebuilt_since_the_recording_is_not_used():
    recording = Recording()
    recording.start(Binary(shutil.copy(DEMO.path, "demo"))).sample(HOT)
    assert self_counts(recording.write()) == {"hot": 1}
    shutil.copy(DATA / "perf/wrong-binary/demo", "demo")
    assert self_counts(recording.write()) == {"[demo]": 1}


def test_files_of_another_host_without_build_ids_are_doubted():
    recording = Recording()
    recording.start(DEMO).sample(HOT)
    features = {3: recording.string("no host has this name")}
    recording.features = lambda: features
    assert "another host" not in xhost("account", "-", stdin=pipe(recording)).stderr
    recording.build_ids.clear()
    assert "another host" in xhost("account", "-", stdin=pipe(recording)).stderr


def test_kernel_frames_are_one_unless_a_listing_names_them():
    recording = Recording(chains=True)
    process = recording.start(DEMO)
    process.map("[kernel.kallsyms]_text", KERNEL, 1 << 20, KERNEL)
    process.sample(KERNEL + 0x210, chain=[KERNEL + 0x200, RARE, MAIN + 1])
    listing = write("kallsyms", f"{KERNEL + 0x100:x} T fault\n{KERNEL + 0x200:x} t clear\t[fast]\n"
                                f"{KERNEL + 0x300:x} T _etext\n")

    def names(*options):
        nodes = xhost("tree", "-f", "json", *options, recording.write()).json["nodes"]
        return [node["name"] for node in nodes]

    assert names() == ["main", "rare", "[kernel.kallsyms]"]
    assert names("-m", listing) == ["main", "rare", "fault", "clear"]


def test_a_kernel_that_has_moved_is_found_in_its_elf_file():
    recording = Recording()
    process = Process(recording, 1, 0)
    start = KERNEL + 0x20_0000
    process.map("[kernel.kallsyms]_text", start, PAGE, start)
    recording.build_ids["[kernel.kallsyms]"] = bytes.fromhex(DEMO.build_id)
    process.sample(start + HOT - DEMO.segments[0][1].address)
    assert self_counts("-m", DEMO.path, recording.write()) == {"hot": 1}


def test_a_guest_is_not_looked_up_in_the_host():
    recording = Recording()
    recording.start(DEMO).sample(HOT)
    guest_user = 5
    recording.records.append(recording.record(SAMPLE, recording.records[-1][8:], guest_user))
    assert self_counts(recording.write()) == {"hot": 1, "[unknown]": 1}


def test_the_branches_of_call_graph_lbr_are_the_callers():
    recording = Recording(chains=True, branches=True)
    recording.branch_filter |= 1 << 11
    recording.start(DEMO).sample(HOT, chain=[OUTSIDE], branches=[(RARE, HOT), (MAIN + 4, RARE)])
    assert places(recording.write()) == [f"demo:{HOT:x} demo:{RARE + 1:x} demo:{MAIN + 5:x}"]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("read_format, counters", [(0x15, [1, 2, 3, 4]), (0xe, [2, 9, 1, 2, 3, 4])])
def test_every_field_before_the_branches_is_stepped_over(order, read_format, counters):
    recording = Recording(branches=True, order=order)
    process = recording.start(DEMO)
    address, read, raw, has_index = 0x8, 0x10, 0x400, 1 << 17
    recording.sample_type |= address | read | CALLCHAIN | raw
    recording.read_format = read_format
    recording.branch_filter |= has_index
    mispredicted, wrong_path = recording.bits(0), recording.bits(24 if order == "<" else 25)
    here = process.runtime(HOT)
    branches = [here, here + 1, mispredicted, here + 2, here + 3, wrong_path, 0, 0, 0]
    recording.records.append(recording.record(SAMPLE, b"".join([
        recording.encode("QIIQQQ", here, 100, 101, 2 * 10**9, 0xdead, 77),
        recording.encode(f"{len(counters)}Q", *counters), process.frames([HOT, MAIN + 1]),
        recording.encode("I12x", 12), recording.encode("11Q", 3, 31, *branches), b"more fields"])))
    assert lines_of("sample", dump("--strict", recording.write())) == [[
        "2000000000", "101", "77", f"demo:{HOT:x}", f"demo:{MAIN + 1:x}", "missed", f"demo:{HOT:x}",
        f"demo:{HOT + 1:x}"]]


def test_threads_have_the_names_that_they_ran_under():
    recording = Recording()
    process = recording.start(DEMO)
    process.rename("worker", thread=101)
    process.sample(HOT, thread=101)
    process.fork(200).sample(HOT)
    process.fork(300)
    text = xhost("tree", recording.write()).stdout
    assert "process 100 (demo)" in text and "thread 101 (worker)" in text
    assert "thread 200 (demo)" in text and "300" not in text
