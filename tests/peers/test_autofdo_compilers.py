"""Clang and GCC apply the profiles, and llvm-profgen finds the same counts."""
import os
import re
from pathlib import Path

import pytest

from harness import DATA, PROGRAMS, run, write, xhost
from perfdata import Binary, write_branch_samples
from profiles import line_counts, read_llvm

SOURCE = DATA / "perf/dwarf5/demo.c"
CASES = DATA / "compilers"
CLANG = ["clang-22", "-O2", "-g", "-fdebug-info-for-profiling"]
PROBES = ["-fpseudo-probe-for-profiling"]
FLOW_SENSITIVE = ["-mllvm", "-enable-fs-discriminator"]
GCC_16 = os.environ.get("XHOST_GCC16")


def record(*compiler, source=SOURCE):
    run(*compiler, source, "-o", "demo")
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


def remarks_on(*command):
    return run(*command, "-fprofile-sample-use=demo.prof", "-Rpass-analysis=sample-profile", "-c",
               "-mllvm", "-report-profile-staleness").stderr


def test_clang_applies_the_body_of_a_coroutine():
    command, source = ["clang++-22", "-std=c++20", *CLANG[1:]], CASES / "coroutine.cpp"
    record(*command, source=source)
    xhost("autofdo", "perf.data", "-o", "demo.prof")
    functions = read_llvm(Path("demo.prof").read_text())
    hottest = max(functions["_Z4pumpl"].lines.values())
    assert hottest > 10 and not any("." in name for name in functions)
    assert f"Applied {hottest} samples" in remarks_on(*command, source)


@pytest.mark.parametrize("form", ["llvm", "extbinary"])
def test_clang_applies_every_probe_of_a_real_recording(form):
    command, source = [*CLANG[:3], *PROBES], CASES / "churn.c"
    record(*command, source=source)
    assert "reached a pseudo probe" in xhost("autofdo", "-f", form, "perf.data", "-o",
                                             "demo.prof").stderr
    churn = read_llvm(xhost("autofdo", "perf.data").stdout)["churn"]
    remarks = remarks_on(*command, source)
    applied = re.findall(r"ProbeId=(\d+),.*OriginalSamples=(\d+)", remarks)
    assert max(churn.lines.values()) > 10
    assert {(str(number), str(count)) for (number, _), count in churn.lines.items()
            if count} <= set(applied)
    assert re.search(r"\(0/[1-9]\) of functions' profile are invalid", remarks)
    changed = write("changed.c", source.read_text().replace("    else", "    else if (sink)"))
    assert re.search(r"\(1/[1-9]\) of functions' profile are invalid",
                     remarks_on(*command, changed))
    by_lines = read_llvm(xhost("autofdo", "--use-probes=false", "perf.data").stdout)["churn"]
    assert by_lines.checksum is None and by_lines.total > 10


def test_a_build_that_has_lost_its_probes_gets_no_profile_of_lines():
    run(*CLANG[:3], *PROBES, CASES / "churn.c", "-o", "demo")
    write_branch_samples("perf.data", Binary("demo"), 20)
    run("objcopy", "--wildcard", "--remove-section=.pseudo_probe*", "demo")
    assert "--use-probes=false" in xhost("autofdo", "perf.data", status=1).stderr
    assert "churn:" in xhost("autofdo", "--use-probes=false", "perf.data").stdout


def test_clang_s_code_generator_applies_flow_sensitive_counts():
    command = ["clang++-22", *CLANG[1:], *FLOW_SENSITIVE, PROGRAMS / "inlined.cpp"]
    run(*command, "-o", "demo")
    write_branch_samples("perf.data", Binary("demo"), 300)
    assert "-f extbinary" in xhost("autofdo", "perf.data").stderr
    assert "warning" not in xhost("autofdo", "-f", "extbinary", "perf.data", "-o=demo.prof").stderr
    applied = re.findall(r"Applied [1-9].*offset: \d+\.(\d+)", remarks_on(*command))
    assert max(map(int, applied)) > 0xff  # the bits that the code generator adds


def test_the_symbol_list_tells_cold_functions_from_new_ones():
    run(*CLANG, SOURCE, "-o", "demo")
    given = "-f", "extbinary", "-m", "demo", write("a.pa", f"S {Binary('demo')['hot']:x} 100\n")
    source = write("newer.c", SOURCE.read_text() + "int added(int x) { return x + 1; }\n")

    def entry_counts(*options):
        xhost("autofdo", *given, *options, "-o", "demo.prof")
        code = run(*CLANG, "-fprofile-sample-use=demo.prof", "-S", "-emit-llvm", source,
                   "-o-").stdout
        counts = dict(re.findall(r'(!\d+) = !{!"function_entry_count", i64 (-?\d+)', code))
        labels = dict(re.findall(r"define .*@(\w+)\(.*!prof (!\d+)", code))
        return [int(counts[labels[name]]) for name in ("rare", "added")]
    assert entry_counts() == [-1, -1]
    assert entry_counts("--symbol-list") == [0, -1]


@pytest.mark.skipif(not GCC_16, reason="XHOST_GCC16 names no GCC 16")
def test_gcc_16_keeps_the_counts_of_vectorised_and_unrolled_loops():
    record(GCC_16, "-O3", "-g", source=write(
        "copies.c", (CASES / "copies.c").read_text().replace("200000", "20000")))
    xhost("autofdo", "-f", "gcc", "--gcov-version", 3, "perf.data", "-o", "demo.afdo")
    notes = run(GCC_16, "-O3", "-g", "-fauto-profile=demo.afdo", "-fopt-info-vec", "-c", "copies.c",
                "-fdump-ipa-afdo_offline-details=dump").stderr
    dump = Path("dump").read_text()
    assert re.search(r" [1-9]\d+ a\[i\] = ", dump)
    # Offset 9 is a closing brace, which has code but no statement.
    assert not re.findall(r"Removing unmatched count (?!9:)\S+:[1-9]\d*", dump)
    assert re.search(r"copies.c:6:\d+: optimized: loop vectorized", notes)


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


def as_text(path):
    return run("llvm-profdata-22", "merge", "--sample", "--text", path, "-o", "-").stdout


def checksums(bodies, path=()):
    found = {(*path, key): body.checksum for key, body in bodies.items()}
    for key, body in bodies.items():
        found.update(checksums(body.inlined, (*path, key)))
    return found


@pytest.mark.parametrize("flags", [[], FLOW_SENSITIVE, PROBES, PROBES + FLOW_SENSITIVE],
                         ids=["lines", "flow-sensitive", "probes", "flow-sensitive probes"])
def test_counts_equal_llvm_profgen(flags):
    run("clang++-22", *CLANG[1:3 if PROBES[0] in flags else 4], *flags, "-no-pie",
        PROGRAMS / "inlined.cpp", "-o", "inlined")
    write_branch_samples("perf.data", Binary("inlined"), 1000)
    run("llvm-profgen-22", "--binary=inlined", "--perfdata=perf.data", "--format=text", "-o=peer")
    xhost("autofdo", "perf.data", "-o", "text")
    ours, theirs = (read_llvm(Path(name).read_text()) for name in ("text", "peer"))
    counts = [{key: count for key, count in line_counts(side).items() if count}
              for side in (ours, theirs)]
    assert len(counts[0]) > 20 and counts[0] == counts[1]
    assert checksums(ours) == checksums(theirs)
    xhost("autofdo", "-f", "extbinary", "perf.data", "-o", "binary")
    assert as_text("binary") == as_text("text")
