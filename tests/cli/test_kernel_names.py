"""Names in the kernel, its modules and the vdso."""
import ctypes
import os
import re
import shutil
import struct
from pathlib import Path

import pytest

from harness import run, write, xhost
from naming import cache_entry, module_facts
from perfdata import IN_KERNEL, KERNEL, PAGE, Binary, Process, Recording, padded
from sampled import self_counts

KERNEL_ID, MODULE_ID = "ab" * 20, "cd" * 20
BOOTED, MODULE = 0xffff_ffff_9500_0000, 0xffff_ffff_c040_0000
STEXT = 0x10000
HOST_FEATURE, RELEASE_FEATURE, KSYMBOL = 3, 4, 17


@pytest.fixture(autouse=True)
def without_the_users_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("PERF_BUILDID_DIR", raising=False)


def function(name, size):
    return f".type {name},%function\n{name}: .zero {size}\n.size {name},{size}\n"


def vmlinux(build_id=KERNEL_ID):
    source = write("kernel.s", ".globl _text,_stext\n_text:\n" + function("primary_entry", STEXT)
                   + "_stext:\n" + function("hot_kernel_function", 0x100))
    run("gcc", "-nostdlib", "-static", f"-Wl,-Ttext={KERNEL:#x},-N,-e0,--build-id=0x{build_id}",
        source, "-o", "vmlinux")
    return "vmlinux"


def kallsyms(start=KERNEL + 0x60_0000, module=MODULE + 0x3000):
    """Of another boot than the recorded one."""
    return "".join(f"{address:016x} {rest}\n" for address, rest in [
        (0, "A fixed_percpu_data"), (start, "T _text"), (start, "T primary_entry"),
        (start + STEXT, "T _stext"), (start + STEXT, "t hot_kernel_function"),
        (start + STEXT + 0x100, "T _etext"), (module + 0x40, "t nat_lookup\t[nf_nat]"),
        (module + 0x10, "t nat_setup\t[nf_nat]"), (module + 0x2000, "d nat_table\t[nf_nat]")])


def notes(build_id):
    return (struct.pack("=III", 6, 4, 0x100) + b"Linux\0\0\0" + bytes(4)
            + struct.pack("=III", 4, 20, 3) + b"GNU\0" + bytes.fromhex(build_id))


def kernel_recording(reference="_text", offsets=(STEXT + 0x10,), build_id=KERNEL_ID,
                     length=1 << 25):
    recording = Recording()
    process = Process(recording, 1, 0)
    start = BOOTED + (STEXT if reference == "_stext" else 0)
    process.map(f"[kernel.kallsyms]{reference}", start, length, start)
    if build_id:
        recording.build_ids["[kernel.kallsyms]"] = bytes.fromhex(build_id)
    for offset in offsets:
        process.sample(BOOTED + offset)
    return recording, process


def module_recording(path="/lib/modules/6.1/kernel/nf-nat.ko.xz"):
    recording, process = kernel_recording(offsets=())
    process.map(path, MODULE, 3 * PAGE, 0)
    recording.build_ids[path] = bytes.fromhex(MODULE_ID)
    for offset in (0x18, 0x48, 0x50):
        process.sample(MODULE + offset)
    return recording.write()


def machine(kernel_id=KERNEL_ID, module_id=MODULE_ID, listing=None):
    write("root/sys/kernel/notes", notes(kernel_id))
    write("root/sys/module/nf_nat/notes/.note.gnu.build-id", notes(module_id))
    write("root/proc/modules", f"nf_nat_ftp 4096 0 - Live {MODULE:#x}\n"
                               f"nf_nat 12288 1 nf_nat_ftp, Live {MODULE + 0x3000:#x} (E)\n")
    write("root/proc/kallsyms", listing or kallsyms())
    return "--symfs", "root"


def cached(leaf, contents):
    write(cache_entry(".debug", KERNEL_ID, leaf), contents)
    return ()


def as_made_here(recording):
    here = os.uname()
    recording.features = lambda: {HOST_FEATURE: recording.string(here.nodename),
                                  RELEASE_FEATURE: recording.string(here.release)}
    return recording.write()


@pytest.mark.parametrize("reference", ["_text", "_stext"])
@pytest.mark.parametrize("provide", [
    lambda: ("-m", vmlinux()), lambda: ("-m", write("copy", kallsyms())), machine,
    lambda: cached("kallsyms", kallsyms()), lambda: cached("elf", Path(vmlinux()).read_bytes())])
def test_the_kernel_is_relocated_by_the_recorded_symbol(reference, provide):
    arguments = [*provide(), kernel_recording(reference)[0].write()]
    assert self_counts(*arguments) == {"hot_kernel_function": 1}
    assert xhost("account", *arguments).stderr == ""


def test_a_vmlinux_is_known_by_its_name_and_checked_by_its_id():
    unlisted = kernel_recording(build_id=None)[0].write("unlisted.data")
    assert self_counts("-m", vmlinux("12" * 20), unlisted) == {"hot_kernel_function": 1}
    refusal = xhost("account", "-m", "vmlinux", kernel_recording()[0].write(), status=1).stderr
    assert "vmlinux is not the build that was recorded" in refusal


HIDDEN = re.sub(r"(?m)^\w+", "0" * 16, kallsyms())


@pytest.mark.parametrize("options, advice", [
    ({"kernel_id": "12" * 20}, "a copy of /proc/kallsyms"), ({"listing": HIDDEN}, "sudo cat")])
def test_one_line_says_what_to_pass(options, advice):
    arguments = [*machine(**options), kernel_recording(offsets=(16, 32))[0].write()]
    assert self_counts(*arguments) == {"[kernel.kallsyms]": 2}
    lines = xhost("account", *arguments).stderr.splitlines()
    assert len(lines) == 1 and advice in lines[0]


def test_a_listing_without_addresses_is_refused():
    result = xhost("account", "-m", write("copy", HIDDEN), kernel_recording()[0].write(), status=1)
    assert "copy: all its addresses are 0" in result.stderr


def test_a_listing_of_another_boot_names_nothing_outside_the_mappings():
    recording, process = kernel_recording(offsets=())
    process.sample(KERNEL + 0x60_0010)
    assert self_counts("-m", write("copy", kallsyms()), recording.write()) == {"[kernel]": 1}


@pytest.mark.parametrize("length, is_other_build", [
    (STEXT + 0x100, False), (2 * STEXT, False), (STEXT + 0xf0, True), (STEXT + 0x140, True)])
def test_a_listing_of_another_build_is_told_by_its_length(length, is_other_build):
    recording = kernel_recording(length=length)[0].write()
    warnings = xhost("account", "-m", write("copy", kallsyms()), recording).stderr
    assert ("probably wrong" in warnings) == is_other_build


def test_a_kernel_that_hid_from_perf_needs_a_listing_of_that_boot():
    recording = Recording()
    process = Process(recording, 1, 0)
    process.sample(2**64 - 9000)
    assert xhost("account", recording.write()).stderr == ""
    process.sample(BOOTED + STEXT)
    assert "in the same boot" in xhost("account", recording.write()).stderr
    assert self_counts("-m", write("copy", kallsyms(BOOTED)), "perf.data") == {
        "hot_kernel_function": 1, "[kernel]": 1}


def module_file():
    source = write("module.s", function("nat_pad", 0x10) + function("nat_setup", 0x30)
                   + '.section .init.text,"ax"\n' + function("nat_init", 0x100)
                   + '.section .text.unlikely,"ax"\n' + function("nat_lookup", 0x40)
                   + '.section .modinfo,"a"\n.byte 0\n')
    Path("modules/net").mkdir(parents=True)
    run("gcc", "-nostdlib", "-r", f"-Wl,--build-id=0x{MODULE_ID}", source, "-o",
        "modules/net/nf-nat.ko")
    return "-m", "modules"


@pytest.mark.parametrize("path, provide", [
    ("/lib/modules/6.1/nf-nat.ko.xz", machine), ("[nf_nat]", machine),
    ("/lib/modules/6.1/nf-nat.ko", lambda: ("-m", write("copy", kallsyms()))),
    ("/lib/modules/6.1/nf-nat.ko", module_file)])
def test_a_module_is_named_wherever_it_is_loaded_now(path, provide):
    assert self_counts(*provide(), module_recording(path)) == {"nat_setup": 1, "nat_lookup": 2}


def test_another_build_of_a_module_gives_no_names():
    arguments = [*machine(module_id="12" * 20), module_recording()]
    assert self_counts(*arguments) == {"[nf-nat.ko.xz]": 3}
    assert "functions in kernel modules have no names" in xhost("account", *arguments).stderr


def test_a_bpf_program_has_its_recorded_name():
    recording, process = kernel_recording(offsets=())
    process.add(KSYMBOL, IN_KERNEL, struct.pack("<QIHH", MODULE, 64, 1, 0) + padded("bpf_prog_f"))
    process.sample(MODULE + 63)
    assert self_counts(recording.write()) == {"bpf_prog_f": 1}


def test_the_running_kernel_serves_a_recording_from_this_machine():
    listed = dict((name, int(address, 16)) for address, name in re.findall(
        r"(?m)^(\w+) T (_stext|do_exit)$", Path("/proc/kallsyms").read_text()))
    if not listed.get("do_exit"):
        pytest.skip("the kernel hides its addresses")
    offset = STEXT + listed["do_exit"] - listed["_stext"] + 1
    recording, _ = kernel_recording("_stext", [offset], build_id=None)
    assert self_counts(recording.write()) == {"[kernel.kallsyms]": 1}
    assert self_counts(as_made_here(recording)) == {"do_exit": 1}


def own_vdso():
    start, end = (int(edge, 16) for edge in re.search(
        r"(\w+)-(\w+) .*\[vdso\]", Path("/proc/self/maps").read_text()).groups())
    return Binary(write("vdso.so", ctypes.string_at(start, end - start)))


@pytest.mark.parametrize("has_id", [True, False])
def test_the_vdso_is_this_machines(has_id):
    vdso = own_vdso()
    name, = (name for name in vdso.functions if re.match(r"__\w+_clock_getres@", name))
    recording = Recording()
    process = Process(recording, 1, 0)
    process.map("[vdso]", 0x7ffd_0000_0000, 4 * PAGE, 0)
    process.sample(0x7ffd_0000_0000 + vdso[name])
    if has_id:
        recording.build_ids["[vdso]"] = bytes.fromhex(vdso.build_id)
    path = recording.write() if has_id else as_made_here(recording)
    assert self_counts(path) == {name.split("@")[0]: 1}
    assert module_facts(path)["[vdso]"].file.startswith("/proc/self/fd/")


def test_the_vdso_of_another_kernel_comes_from_the_cache():
    run("gcc", "-shared", "-nostdlib", f"-Wl,--build-id=0x{KERNEL_ID}", "-o", "other.so",
        write("other.s", ".globl __vdso_time\n" + function("__vdso_time", 16)))
    recording = Recording()
    process = Process(recording, 1, 0)
    process.map("[vdso]", 0x7ffd_0000_0000, 1 << 20, 0)
    process.sample(0x7ffd_0000_0000 + Binary("other.so")["__vdso_time"])
    recording.build_ids["[vdso]"] = bytes.fromhex(KERNEL_ID)
    assert self_counts(recording.write()) == {"[vdso]": 1}
    shutil.copy("other.so", cache_entry(".debug", KERNEL_ID, "vdso"))
    assert self_counts(recording.write()) == {"__vdso_time": 1}
