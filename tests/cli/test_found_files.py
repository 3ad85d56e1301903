"""Recorded files that lie elsewhere now, and names that lie outside the symbol table."""
import lzma
import os
import re
import shutil
from pathlib import Path

import pytest

from harness import run, write, xhost
from naming import cache_entry, compile_app, module_facts, recording_of
from sampled import self_counts


@pytest.fixture
def app(tmp_path, monkeypatch):
    """perf.data has one sample in `grind`, and one in no function."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("PERF_BUILDID_DIR", raising=False)
    binary = compile_app("-g")
    code = binary.segments[0][1]
    nowhere = next(address for address in range(code.address, code.end) if not any(
        section.address <= address < section.end for section in binary.sections.values()))
    recording_of(binary, binary["grind"] + 1, nowhere).write()
    return binary


NAMED, NAMELESS = {"grind": 1, "[app]": 1}, {"[app]": 2}


def move(source, target):
    shutil.move(source, write(target, ""))


def split_off(debug_file):
    run("objcopy", "--only-keep-debug", "app", write(debug_file, ""))
    run("strip", "app")


@pytest.mark.parametrize("root, options", [
    ("home/.debug", []), ("unpacked", ["-m", "unpacked"]), ("root/.debug", ["--symfs", "root"])])
def test_a_rebuilt_program_is_found_in_perfs_cache(app, root, options):
    move("app", cache_entry(root, app.build_id, "elf"))
    compile_app("-O2")
    assert self_counts(*options, "perf.data") == NAMED
    assert xhost("account", *options, "perf.data").stderr == ""


def test_the_cache_may_be_elsewhere_and_in_the_old_layout(app, monkeypatch):
    move("app", f"cache/.build-id/{app.build_id[:2]}/{app.build_id[2:]}")
    assert self_counts("perf.data") == NAMELESS
    monkeypatch.setenv("PERF_BUILDID_DIR", "cache")
    assert self_counts("perf.data") == NAMED


def test_a_cached_file_of_another_build_is_not_used(app):
    compile_app("-O2")
    move("app", cache_entry("home/.debug", app.build_id, "elf"))
    assert self_counts("perf.data") == NAMELESS


def test_a_given_copy_keeps_the_recorded_name(app):
    move("app", "elf")
    assert self_counts("-m", "elf", "perf.data") == NAMED


def test_no_output_replaces_a_file_that_was_found(app):
    entry = cache_entry("home/.debug", app.build_id, "elf")
    move("app", entry)
    xhost("account", "-o", entry, "perf.data", status=2)
    assert entry.read_bytes().startswith(b"\x7fELF")


def test_a_folder_is_searched_for_the_recorded_build(app):
    move("app", "builds/monday/bin/app")
    compile_app("-O2")
    move("app", "builds/friday/bin/app")
    assert self_counts("-m", "builds", "perf.data") == NAMED
    unlisted = recording_of(app, app["grind"])
    unlisted.build_ids.clear()
    assert self_counts("-m", "builds", unlisted.write()) == {"[app]": 1}
    assert self_counts("-m", "builds/monday", unlisted.write()) == {"grind": 1}


def test_symfs_stands_for_the_root(app):
    unlisted = recording_of(app, app["grind"])
    unlisted.build_ids.clear()
    os.mkdir("root")
    assert self_counts("--symfs", "root", unlisted.write()) == {"[app]": 1}
    move("app", f"root{app.path}")
    assert self_counts("--symfs", "root", unlisted.write()) == {"grind": 1}
    assert "no such folder" in xhost("account", "--symfs", "rot", "perf.data", status=1).stderr


@pytest.mark.parametrize("place, options", [
    ("home/.debug/.build-id/{}/debug", []), ("store/.build-id/{}.debug", ["-m", "store"]),
    ("store/deep/app.debug", ["-m", "store"]),
    ("root/usr/lib/debug/.build-id/{}.debug", ["--symfs", "root"])])
def test_debug_files_are_found_in_the_same_places(app, place, options):
    path = place.format(f"{app.build_id[:2]}/{app.build_id[2:]}")
    split_off(path)
    assert self_counts(*options, "perf.data") == NAMED
    assert os.path.samefile(module_facts(*options, "perf.data")["app"].debug_file, path)


def test_a_program_that_was_stripped_later_has_its_cached_names(app):
    shutil.copy("app", cache_entry("home/.debug", app.build_id, "elf"))
    run("strip", "app")
    assert self_counts("perf.data") == NAMED


def test_a_packed_archive_is_refused_with_advice(app):
    archive = write("perf.data.tar.bz2", b"BZh91AY&SY\0")
    assert "tar xf" in xhost("account", "-m", archive, "perf.data", status=1).stderr


def add_mini_debug_info(change=bytes):
    split_off("mini")
    write("mini.xz", change(lzma.compress(Path("mini").read_bytes(), preset=0)))
    run("objcopy", "--add-section", ".gnu_debugdata=mini.xz", "app")


def test_mini_debug_info_names_a_stripped_program(app):
    add_mini_debug_info()
    assert self_counts("perf.data") == self_counts("-m", "app", "perf.data") == NAMED


def test_mini_debug_info_adds_to_the_exported_names():
    app = compile_app("-rdynamic")
    split_off("mini")
    run("objcopy", "-S", "--keep-symbol=grind", "mini")
    write("mini.xz", lzma.compress(Path("mini").read_bytes(), preset=0))
    run("objcopy", "--add-section", ".gnu_debugdata=mini.xz", "app")
    recording = recording_of(app, app["grind"], app["grind_all"])
    assert self_counts(recording.write()) == {"grind": 1, "grind_all": 1}


@pytest.mark.parametrize("change, cause", [
    (lambda packed: packed[:-40], "no whole xz stream"),
    (lambda packed: lzma.compress(b"text", preset=0), "no whole ELF file")])
def test_damaged_mini_debug_info_is_reported(app, change, cause):
    add_mini_debug_info(change)
    assert self_counts("perf.data") == NAMELESS
    assert cause in xhost("account", "perf.data").stderr


CALLER = """
#include <stdio.h>
#include <stdlib.h>
void *volatile kept;
int main(int count, char **words) {
  kept = (void *)free;
  kept = malloc(count);
  free(kept);
  return puts(getenv(*words));
}
"""


@pytest.mark.parametrize("flags", [
    [], ["-no-pie", "-fno-pie"], ["-Wl,-z,now"], ["-fuse-ld=gold"],
    *[["-fcf-protection", "-Wl,-z,ibtplt"]] * (os.uname().machine == "x86_64")], ids=" ".join)
def test_plt_entries_have_the_names_that_objdump_gives(flags):
    app = compile_app(*flags, source=CALLER)
    stubs = re.findall(r"(?m)^(\w+) <(\w+@plt)>:", run("objdump", "-d", "app").stdout)
    assert {"puts@plt", "free@plt"} <= {name for _, name in stubs}
    addresses, expected = [], {}
    for count, (address, name) in enumerate(stubs, 1):
        addresses += [int(address, 16) + at % 8 for at in range(count)]
        expected[name] = count
    run("strip", "app")
    assert self_counts(recording_of(app, *addresses).write()) == expected
