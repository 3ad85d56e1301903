"""Fresh recordings of --call-graph dwarf give whole stacks, and the same as perf script."""
import json
import re
from pathlib import Path

import pytest

from harness import PROGRAMS, TEST_PLUGINS, repairs, run, write, xhost
from sampled import dump, folded, lines_of

STACKS = ["main;grind_all;grind", "main;realigned;grind", "in_thread;grind", "main;through_plt",
          "main;in_vdso;", "main;interrupted;.*;handler;grind"]
OUTERMOST = re.compile(r"_start|_*clone3?|\[libc.so.6\]")
UNFINISHED = "[unfinished stack];"


def build(*options, compiler="gcc"):
    run(compiler, "-O1", "-g", "-pthread", *options, PROGRAMS / "sampled/frames.c", "-o", "app")


def record(*options, command=("./app",), event="cpu-clock:u"):
    return run("perf", "record", "-N", "--no-bpf-event", "-e", event, "-F", "2000", "-m", "1024",
               "--call-graph", "dwarf", "-o", "perf.data", *options, *command)


def assert_whole(stacks):
    for wanted in STACKS:
        assert any(re.search(wanted, stack) and OUTERMOST.match(stack) for stack in stacks), wanted
    lost = sum(count for stack, count in stacks.items() if stack.startswith(UNFINISHED))
    assert lost <= 0.02 * sum(stacks.values())


@pytest.mark.parametrize("compiler, options", [
    ("gcc", ""), ("gcc", "-no-pie -fcf-protection"), ("clang-22", "-fuse-ld=lld"),
    ("gcc", "-fno-asynchronous-unwind-tables"),
    ("gcc", "-fno-asynchronous-unwind-tables -gz")])
def test_stacks_are_whole(compiler, options):
    build(*options.split(), compiler=compiler)
    record()
    assert_whole(folded("perf.data"))


def test_tables_in_a_separate_debug_file():
    build("-fno-asynchronous-unwind-tables")
    run("objcopy", "--only-keep-debug", "app", "app.debug")
    run("objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", "app")
    record()
    assert_whole(folded("perf.data"))


def test_frame_pointers_stand_in_for_tables():
    build("-g0", "-O0", "-fno-asynchronous-unwind-tables")
    record()
    assert_whole(folded("perf.data"))
    assert "frame pointers stood in" in xhost("tree", "perf.data").stderr


@pytest.mark.parametrize("options", [["-z"], ["--threads"], ["-o", "-"]], ids=" ".join)
def test_every_layout_is_unwound(options):
    build()
    stream = record(*options).bytes
    assert_whole(folded("-" if stream else "perf.data", stdin=stream))


@pytest.mark.parametrize("flags", ["", "-w"], ids=["debug_frame", "frame pointers"])
def test_the_stacks_of_go(flags):
    write("app.go", "package main\nvar sink int\n//go:noinline\n"
          "func grind() { for i := 0; i < 100000000; i++ { sink += i } }\n"
          "func main() { grind() }\n")
    run("go", "build", f"-ldflags={flags}", "app.go")
    record()
    stacks = [stack for stack in folded("perf.data") if "main.grind" in stack]
    assert stacks and all(stack.startswith("runtime.goexit") for stack in stacks)


def test_a_short_copy_is_not_shown_as_a_whole_stack():
    build()
    record("--call-graph", "dwarf,64")
    stacks = folded("perf.data")
    assert any(stack.endswith("grind_all;grind") for stack in stacks)
    assert all(stack.startswith(UNFINISHED) for stack in stacks if "main" in stack)
    assert "dwarf,SIZE" in xhost("flame", "-f", "folded", "perf.data").stderr
    assert repairs("perf.data")["stacks_beyond_copy"] > 10


def test_inlined_functions_become_frames():
    build()
    record()
    assert any(stack.endswith("main;grind_all;grind;grind_step")
               for stack in folded("--inline", "perf.data"))
    places = inlined_at_places("perf.data")
    assert (["grind_step"], ["grind_step"]) in places
    assert [(ours, theirs) for ours, theirs in places if ours != theirs] == []


def test_no_output_replaces_a_recorded_program():
    build("-static")
    record()
    before = Path("app").read_bytes()
    result = xhost("autofdo", "-o", "app", "perf.data", status=None)
    assert result.status != 0 and "error" in result.stderr and Path("app").read_bytes() == before
    xhost("autofdo", "-o", "app.prof", "perf.data")


# perf gives offsets in files, which agree with addresses within a page.
def frames_of_perf(path):
    """For each time, the frames of a stack that perf finishes."""
    text = run("perf", "script", "-i", path, "--no-inline", "--max-stack", "9999", "--ns", "-F",
               "time,ip,sym,dso").stdout
    stacks = {}
    for head, *lines in (block.splitlines() for block in text.strip().split("\n\n")):
        frames = [re.fullmatch(r"\s*(\w+) (.*) \((.*)\)", line).groups() for line in lines]
        if frames and re.fullmatch("_start|_*clone3?|_dl_start_user", frames[-1][1]):
            stacks[int(re.sub(r"\D", "", head))] = [
                (Path(file).name, int(address, 16) % 4096) for address, _, file in frames]
    return stacks


def frames_of_xhost(path):
    """As perf has them: each of the user's calls is one byte before its return address."""
    stacks = {}
    for time, _, _, *places in lines_of("sample", dump(path)):
        frames, is_caller = stacks.setdefault(int(time), []), False
        for module, address in (place.split(":") for place in places):
            frames.append((module.rstrip("!"), (int(address, 16) - is_caller) % 4096))
            is_caller = not module.endswith("!")
    return stacks


def agreement(path):
    ours, theirs = frames_of_xhost(path), frames_of_perf(path)
    return sum(ours[time] == frames for time, frames in theirs.items()), len(theirs)


def inlined_at_places(path):
    """For each address in a stack, the functions that xhost and llvm-symbolizer find inlined."""
    lines = xhost("--inline", "--plugin", TEST_PLUGINS / "dump_frames.so", path).stdout.splitlines()
    places = [line.split("\t") for line in lines if line.startswith("/")]
    questions = "".join(f"{file} 0x{address}\n" for file, address, *_ in places)
    answers = run("llvm-symbolizer-22", "--output-style=JSON", "--no-demangle",
                  stdin=questions.encode()).stdout.splitlines()
    return [(place[2:], [frame["FunctionName"] for frame in json.loads(answer)["Symbol"][:-1]])
            for place, answer in zip(places, answers, strict=True)]


def test_the_stacks_of_an_interpreter_are_those_of_perf_script():
    write("work.py", "import ast, json, re, zlib\n"
          "for module in ast, json.decoder, re:\n"
          "    zlib.compress(ast.dump(ast.parse(open(module.__file__).read())).encode())\n")
    record(command=["/usr/bin/python3", "work.py"])
    same, finished = agreement("perf.data")
    assert finished > 30 and same >= 0.995 * finished
