import csv
import os
import random
import re
from collections import Counter
from pathlib import Path

import pytest
from harness import DATA, run, write, xhost
from perfdata import OUTSIDE, Binary, Recording
from stack_files import Pprof

CODE = "package main\n\nfunc run() {\n\tsetUp()\n\t=step()\n}\n"


def lines(*arguments):
    return {(Path(line["file"]).name, line["line"]): (line["self"], line["total"])
            for line in xhost("source", "-f", "json", *arguments).json["lines"]}


def profile_of(weighed):
    """Stacks are of (function, file, line), outermost first."""
    profile = Pprof("cpu/count")
    for stack, weight in weighed:
        profile.sample([profile.location(frame) for frame in stack], weight)
    return write("in.pb", profile.bytes())


def small_profile(file="a.go"):
    return profile_of([([("run", file, 5)], 30), ([("run", file, 4), ("setUp", "b.go", 9)], 60),
                       ([("run", file, 4), "native"], 10)])


@pytest.mark.parametrize("seed", range(3))
def test_a_recursion_counts_each_sample_once(seed):
    chance = random.Random(seed)
    frames = [("f", "a.c", line) for line in range(1, 5)] + [("g", "b.c", 1)]
    weighed = [(chance.choices(frames, k=chance.randint(1, 8)), chance.randint(1, 99))
               for _ in range(80)]
    self, total = Counter(), Counter()
    for stack, weight in weighed:
        self[stack[-1][1:]] += weight
        total.update({frame[1:]: weight for frame in stack})
    assert lines(profile_of(weighed)) == {line: (self[line], total[line]) for line in total}


def test_lines_of_a_program_and_its_library_by_weight():
    write("lib.c", "int work(int x) {\n  return x * 3;\n}\n")
    write("app.c", "int work(int);\nint main(int n, char **w) { return work(n) + 1; }\n")
    run("gcc", "-g", "-shared", "-fPIC", "-o", "libwork.so", "lib.c")
    run("gcc", "-g", "-o", "app", "app.c", "./libwork.so")
    app, library, base = Binary("app"), Binary("libwork.so"), OUTSIDE + 0x100000
    recording = Recording(chains=True)
    process = recording.start(app)
    process.load(library, base)
    process.sample(base + library["work"], [app["main"] + 5], period=600)
    process.sample(app["main"], period=7)
    path = recording.write()
    assert lines(path) == {("lib.c", 1): (600, 600), ("app.c", 2): (7, 607)}
    assert re.search(r"600 +98.8% +600 +98.8% +lib.c:1 +work +int work\(int x\) {",
                     xhost("source", path).stdout)


def test_inlined_code_counts_on_its_own_lines_with_or_without_the_option():
    case = DATA / "perf/inline-name"
    recorded = ["-m", case / "demo", case / "perf.data"]
    found = lines(*recorded)
    assert found == lines("--inline", *recorded)
    assert any(total > self for self, total in found.values())


def test_a_listing_shows_the_source_around_hot_lines():
    write("a.go", "\ufeff" + CODE.replace("\n", "\r\n"))
    result = xhost("source", "--list", "^run$", small_profile())
    assert [line.rstrip() for line in result.stdout.splitlines()] == [
        "Source lines by cpu: 100 in all, 10.0% in code without lines", "", "run in a.go",
        "self  share  total  share  line  source",
        "                              2",
        "                              3  func run() {",
        "                70  70.0%     4      setUp()",
        "  30  30.0%     30  30.0%     5      =step()",
        "                              6  }"]
    assert "10.0% of the cpu" in result.stderr


def test_order_top_and_csv():
    write("a.go", CODE)
    assert list(lines(small_profile())) == [("b.go", 9), ("a.go", 5), ("a.go", 4)]
    assert list(lines("--sort", "total", "--top", 1, small_profile())) == [("a.go", 4)]
    result = xhost("source", "-f", "csv", small_profile())
    assert [row["text"] for row in csv.DictReader(result.stdout.splitlines())] == [
        "", "'=step()", "setUp()"]
    assert "cannot read b.go" in result.stderr


def test_sources_are_sought_in_folders_and_never_replaced():
    source, path = write("tree/pkg/a.go", CODE), small_profile("/build/src/pkg/a.go")
    assert "=step()" in xhost("source", "--source-dir", "tree", path).stdout
    assert xhost("source", "--source-dir", "tree", "-o", source, path, status=None).status
    assert source.read_text() == CODE


def test_a_pipe_is_not_opened_and_text_stays_text():
    os.mkfifo("b.go")
    write("a.go", CODE.replace("=step", "\x1b[2J"))
    assert "\\x1b[2J" in xhost("source", small_profile(), timeout=20).stdout


def test_nothing_to_show_is_an_error():
    assert "debug data" in xhost("source", write("in", "a;b 1\n"), status=1).stderr
    assert "matches no" in xhost("source", "--list", "zz", small_profile(), status=1).stderr
