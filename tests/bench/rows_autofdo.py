"""Profiles of 100 MB of generated branch samples, with workload.cpp as the program."""
from functools import partial

from harness import ROOT, XHOST, run
from perfdata import Binary, write_branch_samples
from profiles import line_counts, read_llvm

# create_gcov reads nothing newer than DWARF 4. With one build id, one recording fits both links.
COMPILE = ["g++", "-O2", "-gdwarf-4", "-fno-pie", "-fno-gnu-unique", "-c"]
LINK = ["g++", "-no-pie", "-pthread", "-Wl,--build-id=0x" + "5a" * 20]
PADDED_DWARF_BYTES = 120 << 20
CLANG_BUILDS = {
    "pseudo probes": ["-fpseudo-probe-for-profiling"],
    "flow-sensitive": ["-fdebug-info-for-profiling", "-mllvm", "-enable-fs-discriminator"],
}


def link_padded(folder):
    """The same code at the same addresses, then private copies of it that never run."""
    (folder / "padding.ld").write_text("SECTIONS { .padding : { *(.text .text.*) } }")
    run("ld", "-r", "--force-group-allocation", "-T", "padding.ld", "workload.o", "-o", "padding.o",
        cwd=folder)
    run("objcopy", "--wildcard", "--localize-symbol=*", "padding.o", cwd=folder)
    sizes = [row.split() for row in run("size", "-A", folder / "padding.o").stdout.splitlines()]
    copies = PADDED_DWARF_BYTES // sum(int(row[1]) for row in sizes if row and row[0] in (
        ".debug_info", ".debug_line", ".debug_loc", ".debug_ranges"))
    run(*LINK, "workload.o", *["padding.o"] * copies, "-o", "padded", cwd=folder)


def record(folder):
    folder.mkdir(exist_ok=True)
    run(*COMPILE, ROOT / "tests/bench/workload.cpp", "-o", folder / "workload.o")
    run(*LINK, "workload.o", "-o", "program", cwd=folder)
    link_padded(folder)
    write_branch_samples(folder / "perf.data", Binary(folder / "program"), 128_000)


def record_with_clang(flags, folder):
    folder.mkdir(exist_ok=True)
    run("clang++-22", "-O2", "-g", *flags, "-no-pie", "-pthread", ROOT / "tests/bench/workload.cpp",
        "-o", folder / "program")
    write_branch_samples(folder / "perf.data", Binary(folder / "program"), 128_000)


def clang_rows(bench, what):
    for kind, flags in CLANG_BUILDS.items():
        folder = bench.once("autofdo-" + kind.replace(" ", "-"), partial(record_with_clang, flags))
        program, recording = folder / "program", folder / "perf.data"
        bench.faster(f"autofdo -f extbinary, {kind}, {what}",
                     [XHOST, "autofdo", "-f", "extbinary", "--symbol-list", "-m", program,
                      recording], "llvm-profgen",
                     ["llvm-profgen-22", f"--binary={program}", f"--perfdata={recording}",
                      "--populate-profile-symbol-list", "-o", folder / "peer.prof"], times=10)


def counted_lines(command):
    counts = line_counts(read_llvm(run(*command).stdout))
    return {key: count for key, count in counts.items() if count}


def rows(bench):
    folder = bench.once("autofdo", record)
    binary, recording = f"--binary={folder}/program", folder / "perf.data"

    def ours(program, *words):
        return [XHOST, "autofdo", *words, "-m", folder / program, recording]

    what = "100 MB of branch samples"
    bench.faster(f"autofdo -f llvm, {what}", ours("program"), "llvm-profgen",
                 ["llvm-profgen-22", binary, f"--perfdata={recording}", "--format=text", "-o",
                  folder / "peer.prof"], times=10, memory=4)
    clang_rows(bench, what)
    bench.faster(f"autofdo -f gcc, {what}", ours("program", "-f", "gcc"), "create_gcov",
                 ["create_gcov", binary, f"--profile={recording}", f"--gcov={folder}/peer.afdo"],
                 times=10)
    if counted_lines(ours("padded")) != counted_lines(ours("program")):
        raise SystemExit("code that never ran changed the profile")
    bench.within("autofdo, binary with 120 MB more DWARF", ours("padded"), "without it",
                 ours("program"), times=2)
