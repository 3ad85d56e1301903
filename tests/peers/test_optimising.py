"""The guide's commands work, and the linkers and BOLT apply what xhost writes."""
import re
from pathlib import Path

import pytest
from guide import follow_guide
from harness import DATA, run, write, xhost
from perfdata import Binary, write_branch_samples

SOURCE = DATA / "perf/dwarf5/demo.c"
PROGRAM = """
#include <stdio.h>
#define STEP(name, cost) __attribute__((noinline)) unsigned name(unsigned x) { \\
  for (int i = 0; i < cost; i++) x = x % 7 ? x * 33 + (x >> 9) : x + 1; return x; }
STEP(warm, 300) STEP(unused, 1) STEP(hot, 1000)
int main(int count, char **words) {
  unsigned x = count > 5 ? unused(1) : 1;
  for (int i = 0; i < 20000; i++) x = warm(hot(x));
  printf("result %u\\n", x);
}
"""


def by_address(program, names):
    return sorted(names, key=Binary(program).__getitem__)


def test_the_guide():
    write("app.c", PROGRAM)
    result = follow_guide(Path.cwd())
    outputs = [run(f"./app.{step}").stdout for step in ("plain", "fdo", "ordered", "bolt")]
    assert len(set(outputs)) == 1
    order = Path("app.order").read_text().split()
    assert {"hot", "warm"} <= set(order) and by_address("app.ordered", order) == order
    assert re.search(r"BOLT-INFO: [1-9]\d* out of \d+ functions .* have non-empty", result.stdout)
    assert "99%" in result.stdout


@pytest.mark.parametrize("linker, form, flag", [("lld", "symbols", "--symbol-ordering-file"),
                                                ("gold", "sections", "--section-ordering-file")])
def test_a_linker_applies_the_order(linker, form, flag):
    build = ["gcc", "-O2", "-ffunction-sections", write("app.c", PROGRAM), f"-fuse-ld={linker}"]
    run(*build, "-o", "app")
    binary = Binary("app")
    write("profile", "".join(f"S {binary[name]:x} {count}\n"
                             for name, count in [("hot", 9000), ("main", 700), ("warm", 5)]))
    xhost("order", "-m", "app", "-f", form, "-o", "order", "profile")
    run(*build, f"-Wl,{flag}=order", "-o", "ordered")
    names = ["hot", "main", "warm"]
    assert by_address("app", names) != names == by_address("ordered", names)


def test_bolt_finds_every_branch_in_the_program():
    run("clang-22", "-O2", "-Wl,--emit-relocs", SOURCE, "-o", "demo")
    write_branch_samples("perf.data", Binary("demo"), 300, roots=["main"])
    xhost("bolt", "-o", "demo.pa", "perf.data")
    for name, words in [("ours", ["--pa", "-p", "demo.pa"]), ("theirs", ["-p", "perf.data"])]:
        run("perf2bolt-22", "demo", *words, "-o", name)

    def inside(name):
        """Counts of branches within the program, without mispredictions."""
        rows = [line.split() for line in Path(name).read_text().splitlines()]
        return {tuple(row[:6]): row[7] for row in rows if row[0] == row[3] == "1"}
    assert len(inside("ours")) > 5 and inside("ours").keys() == inside("theirs").keys()
