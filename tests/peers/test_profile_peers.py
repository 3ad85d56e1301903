"""Profiles of real runs give the figures of their own tools."""
import re
from collections import Counter
from pathlib import Path

from harness import PROGRAMS, account, run, write, xhost
from stack_files import stacks


def pprof_top(path, unit, *options):
    """Flat and cumulative figures by the rest of their row."""
    table = run("go", "tool", "pprof", "-top", "-nodefraction=0", "-nodecount=0", f"-unit={unit}",
                *options, path).stdout
    row = r"(?m)^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+% +(.*?)(?: \(\S*inline\))?$"
    return {name: (int(flat), int(cumulative))
            for flat, cumulative, name in re.findall(row, table) if int(cumulative)}


def weights(*arguments):
    return {name: (row["self_weight"], row["weight"])
            for name, row in account(*arguments, key="name").items()}


def line_weights(*arguments):
    return {f"{line['function']} {line['file']}:{line['line']}": (line["self"], line["total"])
            for line in xhost("source", "-f", "json", *arguments).json["lines"]}


def test_profiles_of_go():
    run("go", "run", PROGRAMS / "tenants.go")
    assert weights("cpu.pb.gz") == pprof_top("cpu.pb.gz", "ns")
    large = weights("--where", "arg.tenant=large", "cpu.pb.gz")
    assert large == pprof_top("cpu.pb.gz", "ns", "-tagfocus=tenant=large") and "main.serve" in large
    assert line_weights("cpu.pb.gz") == pprof_top("cpu.pb.gz", "ns", "-lines")
    assert weights("heap.pb.gz") == pprof_top("heap.pb.gz", "B")
    assert (weights("--metric", "alloc_objects", "heap.pb.gz")
            == pprof_top("heap.pb.gz", "count", "-sample_index=alloc_objects"))


LOOP = """static inline unsigned step(unsigned x) {
  return x & 1 ? x * 3 + 1 : x / 2;
}
__attribute__((noinline)) unsigned run(unsigned x) {
  unsigned n = 0;
  for (; x > 1 && n < 1000; n++)
    x = step(x);
  return n;
}
int main(void) {
  volatile unsigned total = 0;
  for (unsigned i = 1; i < 400000; i++)
    total += run(i);
}
"""


def record_loop(*flags):
    run("gcc", "-O2", "-g", "-fno-omit-frame-pointer", *flags, "-o", "loop", write("loop.c", LOOP))
    run("perf", "record", "-q", "-N", "-g", "-e", "cpu-clock:u", "-o", "perf.data", "./loop")


def test_pprof_lists_the_lines_that_were_sampled():
    record_loop()
    xhost("flame", "-f", "pprof", "-o", "loop.pb.gz", "perf.data")
    ours = {line: figures for line, figures in line_weights("perf.data").items()
            if "loop.c" in line}
    assert ours.items() <= pprof_top("loop.pb.gz", "ns", "-lines").items()
    assert ours[f"step {Path.cwd()}/loop.c:2"][0] > 0
    listing = run("go", "tool", "pprof", "-list", "^run$", "loop.pb.gz").stdout
    assert re.search(r"\d\w*s +7: +x = step\(x\);", listing)


def leaves(path):
    counts = Counter()
    for stack, count in stacks(path).items():
        counts[tuple(re.findall(r"\b(?:main|run)\b", stack))] += count
    return counts


def test_the_text_of_perf_script_gives_what_the_recording_gives():
    for flags in [], ["-no-pie"]:
        record_loop(*flags)
        for fields in [], ["-F", "comm,pid,tid,event,ip,dso", "--show-mmap-events", "--header"]:
            text = write("script.txt", run("perf", "script", "-i", "perf.data", *fields).bytes)
            assert leaves(text) == leaves("perf.data")
            assert xhost("autofdo", "-m", "loop", text).stdout == xhost(
                "autofdo", "-m", "loop", "perf.data").stdout != ""
