"""Maps and inline stacks of what real compilers make, beside LLVM's own tools."""
import json
import os

import pytest

from harness import DATA, PROGRAMS, TEST_PLUGINS, run, write, xhost
from sleds import sleds_of

XRAY = ["-O1", "-fxray-instrument", "-fxray-instruction-threshold=1"]
LAMBDA_LINES = ["32", "33"]
THREE_FUNCTIONS = DATA / "xray/map-big-endian/x.c"


@pytest.mark.parametrize("target", [
    "x86_64", "aarch64", "armv7", "riscv32", "riscv64", "s390x", "loongarch64", "powerpc64le",
    "mips", "mips64el", "hexagon"])
def test_each_processor_s_map(target):
    fixed_layout = ["-mno-relax"] if "riscv" in target else []
    run("clang-22", f"--target={target}-linux-gnu", *XRAY, *fixed_layout, "-ffunction-sections",
        "-c", THREE_FUNCTIONS, "-o", "x.o")
    run("ld.lld-22", "x.o", "-o", "x", "--defsym=__xray_FunctionEntry=f",
        "--defsym=__xray_FunctionExit=f")

    def outline(file):
        return [(sled["id"], sled["function-name"], sled["kind"],
                 sled["address"] - sled["function"]) for sled in sleds_of(file)]
    assert outline("x.o") == outline("x")
    assert sorted({row[:2] for row in outline("x")}) == [(1, "f"), (2, "g"), (3, "_start")]


@pytest.mark.parametrize("flags", [[], ["-s", "--no-demangle"]])
@pytest.mark.parametrize("kind", ["-pie", "-no-pie", "-s"])
def test_extract_equals_llvm_xray(kind, flags):
    run("clang-22", *XRAY, kind, PROGRAMS / "server.c", "-o", "server")
    assert (xhost("llvm-xray", "extract", *flags, "server").stdout ==
            run("llvm-xray-22", "extract", *flags, "server").stdout)


def our_stacks(*given):
    printed = xhost("--plugin", TEST_PLUGINS / "inline_stacks.so", *given,
                    write("profile.pa", "S 1000 1\n")).stdout
    return {address: [frame.split("|") for frame in frames]
            for address, *frames in (line.split("\t") for line in printed.splitlines())}


def llvm_stacks(binary, addresses):
    printed = run("llvm-symbolizer-22", "--output-style=JSON", "--no-demangle", "--obj", binary,
                  stdin="\n".join(addresses).encode()).stdout
    keys = ["FunctionName", "FileName", "Line", "Column", "Discriminator", "StartLine"]
    return {answer["Address"]: [[str(frame[key]) for key in keys] for frame in answer["Symbol"]
                                if frame["FileName"]]
            for answer in map(json.loads, printed.splitlines())}


def comparable(stack):
    """LLVM names the outermost frame after its ELF symbol, and knows no line for GCC's lambdas."""
    return [[name if level < len(stack) else "", os.path.normpath(file), *place,
             "" if file.endswith("inlined.cpp") and place[0] in LAMBDA_LINES else declared]
            for level, (name, file, *place, declared) in enumerate(stack, 1)]


@pytest.mark.parametrize("command", [
    "g++ -gdwarf-2", "g++ -gdwarf-3 -gz=zlib-gnu", "g++ -gdwarf-4 -gsplit-dwarf", "g++ -g -gz",
    "g++ -g -gsplit-dwarf", "g++ -g -flto", "clang++-22 -gdwarf-4 -fdebug-info-for-profiling",
    "clang++-22 -g -gsplit-dwarf -ffunction-sections",
    "clang++-22 -gline-tables-only -fdebug-info-for-profiling -fuse-ld=lld -gz=zstd"])
def test_inline_stacks_equal_llvm_symbolizer(command):
    run(*command.split(), "-O2", PROGRAMS / "inlined.cpp", "-o", "inlined")
    ours = our_stacks("-m", "inlined")
    run("objcopy", "--decompress-debug-sections", "inlined")
    theirs = llvm_stacks("inlined", ours)
    assert all(frame[-1] != "0" for stack in ours.values() for frame in stack)
    assert max(map(len, ours.values())) >= 3
    assert [(address, stack, theirs[address]) for address, stack in ours.items()
            if comparable(stack) != comparable(theirs[address])][:1] == []


@pytest.mark.parametrize("command", ["gcc -gdwarf-3", "gcc -g -gz", "gcc -g -gdwarf64",
                                     "gcc -g -gz=zlib-gnu", "clang-22 -g -fuse-ld=lld -gz=zstd"])
def test_a_long_function_that_the_linker_dropped_lends_no_lines(command):
    source = write("gc.c", "volatile int sum;\nint main(void) {\n  sum += 1;\n  return sum;\n}\n"
                           "void dropped(void) {\n" + "  sum += 1;\n" * 2000 + "}\n")
    run(*command.split(), "-fPIE", "-pie", "-ffunction-sections", "-Wl,--gc-sections", source,
        "-o", "gc")
    lines = {frame[2] for stack in our_stacks("-m", "gc").values() for frame in stack}
    assert set("234") <= lines <= set("2345")


def test_split_dwarf_that_libdw_cannot_follow_is_explained():
    run("clang++-22", "-O2", "-gdwarf-4", "-gsplit-dwarf", "-fsplit-dwarf-inlining",
        PROGRAMS / "inlined.cpp", "-o", "inlined")
    result = xhost("--plugin", TEST_PLUGINS / "inline_stacks.so", "-m", "inlined",
                   write("profile.pa", "S 1000 1\n"))
    assert "-fno-split-dwarf-inlining" in result.stderr and "no error" not in result.stderr
