"""xhost llvm-bolt-heatmap writes the same bytes as llvm-bolt-heatmap 22."""
import random
import re
from pathlib import Path

import pytest
from harness import run, write, xhost
from heatmaps import map_cells
from perfdata import Binary, write_branch_samples

PEER = "llvm-bolt-heatmap-22"
FUNCTIONS = 120


def program_text():
    """It has no C library, and so no sections that share a block, where the peer is wrong."""
    lines = ["static volatile unsigned sink;"]
    for n in range(FUNCTIONS):
        section = ".far" if n % 5 == 0 else ".text"
        call = f"if (x % 3 == 0) f{n // 2}(x / 3);" if n else ""
        lines.append(f'__attribute__((noinline, section("{section}"))) static void f{n}(unsigned x)'
                     f"{{ for (unsigned i = 0; i < {n % 7 + 1}; i++) {{"
                     + "".join(f"if (x >> {bit} & 1) sink += i;" for bit in range(n % 23))
                     + f"}} {call} }}")
    calls = "".join(f"f{n}(x * 2654435761u);" for n in range(0, FUNCTIONS, 3))
    lines.append(f"void _start(void) {{ for (unsigned x = 0; x < 20000; x++) {{ {calls} }}"
                 '__asm__ volatile("syscall" :: "a"(60), "D"(0)); }')
    return "\n".join(lines)


@pytest.fixture(scope="module", params=["fixed", "movable"])
def program(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    kind = ["-static"] if request.param == "fixed" else ["-fPIE", "-pie"]
    run("gcc", "-O1", "-fno-toplevel-reorder", "-nostdlib", "-falign-functions=64", *kind,
        "-Wl,--section-start=.text=0x440000,--section-start=.far=0x880000",
        "-Wl,--defsym=__hot_start=0x440100,--defsym=__hot_end=0x441000",
        "-o", folder / "program", write(folder / "program.c", program_text()))
    return Binary(folder / "program")


def without_repeated_rows(text):
    """The peer follows a row whose only count is in its first cell with an empty copy."""
    return re.sub(r"(?m)^((0x\w+: ).*\n)\2\.+\n", r"\1", text)


def assert_same_files(program, *arguments):
    for folder in ("ours", "theirs"):
        Path(folder).mkdir()
    run(PEER, program.path, *arguments, "-o", "theirs/out")
    xhost("llvm-bolt-heatmap", program.path, *arguments, "-o", "ours/out")
    ours, theirs = ({path.name: without_repeated_rows(path.read_text())
                     for path in Path(folder).iterdir()} for folder in ("ours", "theirs"))
    assert ours == theirs
    assert ours["out"] == Path("ours/out").read_text()
    assert len(map_cells(ours["out"])) > 50


def test_a_fresh_recording(program):
    run("perf", "record", "-q", "-N", "-e", "cpu-clock:u", "-F", "10000", "-o", "perf.data",
        program.path)
    assert_same_files(program, "--ba", "-p", "perf.data", "--print-mappings")


@pytest.mark.parametrize("options", [
    "", "--ba", "--block-size=16,32,1K --line-size=48",
    "--min-address=0x440800 --max-address=0x443000"])
def test_branch_stacks(program, options):
    assert_same_files(program, "-p", write_branch_samples("perf.data", program, 1000),
                      *options.split())


@pytest.mark.parametrize("seed, options", enumerate([
    "", "--ba --block-size=128,256KB", "--max-address=0x1ffffffff --print-mappings --line-size=7"]))
def test_pre_aggregated_text(program, seed, options):
    chance = random.Random(seed)
    lines = ["E cycles", "S 700000 12", "S 200000000 5"]
    for function in chance.choices(list(program.functions.values()), k=400):
        start, end = sorted(chance.randrange(function.address, function.end) for _ in range(2))
        count = int(chance.paretovariate(0.5))
        lines.append(chance.choice([
            f"S {start:x} {count}", f"B {end:x} {start:x} {count} 0",
            f"{chance.choice('Ffr')} {start:x} {end:x} {count}",
            f"{chance.choice('TR')} {end:x} {start:x} {end:x} {count}",
            f"T {end:x} {start:x} ffffffffffffffff {count}"]))
    assert_same_files(program, "--pa", "-p", write("profile.pa", "\n".join(lines) + "\n"),
                      *options.split())
