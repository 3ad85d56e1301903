"""Clang and GCC apply the profiles, and llvm-profgen finds the same counts."""
import re
from pathlib import Path

import pytest

from harness import DATA, PROGRAMS, run, write, xhost
from perfdata import Binary, write_branch_samples
from profiles import line_counts, read_llvm

SOURCE = DATA / "perf/dwarf5/demo.c"
CLANG = ["clang-22", "-O2", "-g", "-fdebug-info-for-profiling"]


def record(*compiler):
    run(*compiler, SOURCE, "-o", "demo")
    run("perf", "record", "-q", "-N", "-e", "cpu-clock:u", "-F", "10000", "-o", "perf.data",
        "./demo", 300)


def test_clang_applies_a_real_recording():
    record(*CLANG)
    xhost("autofdo", "perf.data", "-o", "demo.prof")
    hot = read_llvm(Path("demo.prof").read_text())["hot"]
    remarks = run(*CLANG, "-fprofile-sample-use=demo.prof", "-Rpass-analysis=sample-profile", "-c",
                  SOURCE).stderr
    applied = {(int(line), int(count))
               for line, count in re.findall(r"demo.c:(\d+):\d+: remark: Applied (\d+)", remarks)}
    (mix,) = hot.inlined.values()
    assert max(mix.lines.values()) > 10
    assert {(4 + offset, count) for (offset, _), count in mix.lines.items() if count} <= applied
    assert (20, hot.lines[4, 0]) in applied


def gcc_dump(compiler, source):
    run(compiler, "-O2", "-g", "-fauto-profile=demo.afdo", "-fdump-tree-optimized=dump", "-c",
        source)
    return Path("dump").read_text()


def test_gcc_applies_a_real_recording():
    record("gcc", "-O2", "-g")
    xhost("autofdo", "-f", "gcc", "perf.data", "-o", "demo.afdo")
    assert set(re.findall(r"Function (\w+).*\(hot\)\n", gcc_dump("gcc", SOURCE))) == {"hot"}


@pytest.mark.parametrize("definition", [
    "static inline unsigned mix(unsigned x)\n{\n  return x * x + 1;\n}\n",
    "static auto mix = [](unsigned x)\n{\n  return x * x + 1;\n};\n"], ids=["call", "lambda"])
def test_gcc_applies_counts_that_only_inlined_code_has(definition):
    source = write("demo.cpp", definition + 'extern "C" unsigned hot(unsigned x, int n)\n'
                   "{\n  while (n--)\n    x = mix(x);\n  return x;\n}\nint main() {}\n")
    run("g++", "-O2", "-g", source, "-o", "demo")
    product = re.search(r"(\w+):\t.*mul", run("objdump", "--disassemble=hot", "demo").stdout)[1]
    given = "-m", "demo", write("profile.pa", f"S {product} 4321\n")
    hot = read_llvm(xhost("autofdo", *given).stdout)["hot"]
    assert not any(hot.lines.values()) and hot.total == 4321
    xhost("autofdo", "-f", "gcc", *given, "-o", "demo.afdo")
    dump = gcc_dump("g++", source)
    assert "(hot)" in dump and "[count: 4321]" in dump


def test_llvm_profdata_reads_the_oldest_afdo_layout():
    given = "-m", DATA / "perf/dwarf5/demo", DATA / "perf/dwarf5/perf.data"
    xhost("autofdo", "-f", "gcc", "--gcov-version", "0x3430372a", *given, "-o", "old.afdo")
    text = run("llvm-profdata-22", "merge", "--sample", "--text", "old.afdo", "-o", "-").stdout
    assert read_llvm(text)["hot"].inlined == read_llvm(
        xhost("autofdo", *given).stdout)["hot"].inlined


def test_debug_data_without_declarations_is_explained():
    run("clang-22", "-O2", "-gline-tables-only", SOURCE, "-o", "demo")
    given = "-m", "demo", write("profile.pa", f"S {Binary('demo')['hot']:x} 100\n")
    assert "-fdebug-info-for-profiling" in xhost("autofdo", *given, status=1).stderr
    assert "demo.c:17" in xhost("autofdo", "-f", "annotate", *given).stdout


@pytest.mark.parametrize("flags", [[], ["-mllvm", "-enable-fs-discriminator"]])
def test_counts_equal_llvm_profgen(flags):
    run("clang++-22", *CLANG[1:], *flags, "-no-pie", PROGRAMS / "inlined.cpp", "-o", "inlined")
    write_branch_samples("perf.data", Binary("inlined"), 1000)
    run("llvm-profgen-22", "--binary=inlined", "--perfdata=perf.data", "--format=text", "-o=peer")
    functions = read_llvm(Path("peer").read_text())
    theirs = line_counts(functions)
    ours = line_counts(read_llvm(xhost("autofdo", "-m", "inlined", "perf.data").stdout))
    # It also counts code with line 0, and raises a line to the number of its calls.
    calls = {(name, place) for name, body in functions.items() for place, _ in body.targets}
    compared = {key: count for key, count in theirs.items()
                if count and key[-1][0] < 0x8000 and key not in calls}
    assert len(compared) > 30 and any(key[-1][1] for key in compared)
    assert {key: ours.get(key) for key in compared} == compared
