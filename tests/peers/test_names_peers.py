"""Real programs of several languages have the hottest functions that perf reports."""
import os
import re
import shutil
from collections import Counter

import pytest

from harness import run, write, xhost
from naming import APP, compile_app, recording_of
from perfdata import Binary
from sampled import self_counts

SCRIPT = r"""
const text = require("fs").readFileSync(__filename, "utf8").repeat(200);
function count(words) {
  const counts = new Map();
  for (const word of words) counts.set(word, (counts.get(word) || 0) + 1);
  return counts;
}
function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
for (let i = 0; i < 25; i++) JSON.stringify([...count(text.split(/\W+/))].sort(), fibonacci(26));
"""
GO = """package main
import ("fmt"; "sort")
func main() {
  counts := map[string]int{}
  for i := 0; i < 400000; i++ { counts[fmt.Sprint(i*7919%50021, "x")]++ }
  var words []string
  for word := range counts { words = append(words, word) }
  sort.Strings(words)
}
"""
RUST = """fn main() {
  let mut counts = std::collections::BTreeMap::new();
  for i in 0..60_000u64 { *counts.entry(format!("{}", i * 7919 % 5003)).or_insert(0) += 1; }
}
"""
LONG_APP = APP.replace("300", "60000000")


def record(*command, options=("-e", "cpu-clock:u", "-N"), **more):
    return run("perf", "record", "--no-bpf-event", "-F", "4000", "-o", "perf.data", *options,
               "--", *command, **more)


def reported(mode):
    """Without PLT entries, which perf 6.1 numbers wrongly in some files."""
    text = run("perf", "report", "-i", "perf.data", "--stdio", "--no-demangle", "-F",
               "sample,sym").stdout
    counts = Counter()
    for count, name in re.findall(rf"(?m)^ *(\d+) +\[{mode}\] (?!0x|0000)(.*?) *$", text):
        counts[name] += int(count) * (not name.endswith("@plt"))
    return +counts


def compare_top_twenty(mode="."):
    """An alias, such as `free` for `cfree`, has the count under a name that perf does not use."""
    ours, theirs = self_counts("--no-demangle", "perf.data"), reported(mode)
    top = theirs.most_common(20)
    aliases = Counter(count for name, count in ours.items() if name not in theirs)
    renamed = Counter(count for name, count in top if ours.get(name) != count)
    assert len(top) >= 10 and renamed.total() <= len(top) // 3 and renamed <= aliases, (top, ours)
    return " ".join(name for name, _ in top if name in ours)


def test_node():
    record("node", "--perf-basic-prof", "--no-concurrent-recompilation", write("w.js", SCRIPT))
    process, = set(run("perf", "script", "-i", "perf.data", "-F", "pid").stdout.split())
    try:
        assert "fibonacci" in compare_top_twenty()
    finally:
        os.unlink(f"/tmp/perf-{process}.map")


def test_a_jitdump_of_node():
    record("node", "--perf-prof", write("w.js", SCRIPT))
    counts = self_counts("perf.data")
    assert sum(count for name, count in counts.items() if "fibonacci" in name) > 20


def test_go():
    run("go", "build", "-o", "app", write("app.go", GO))
    record("./app")
    assert "runtime." in compare_top_twenty()


def test_rust():
    run("rustc", "-o", "app", write("app.rs", RUST))
    record("./app")
    assert "btree" in compare_top_twenty()
    assert any(name.startswith("alloc::collections::btree") for name in self_counts("perf.data"))


def test_the_kernel_in_a_system_wide_run():
    work = ["sh", "-c", "for i in $(seq 25); do ls -lR /usr/include/linux; done >/dev/null"]
    if record(*work, options=["-a", "-e", "cpu-clock:k", "-N"], status=None).status:
        pytest.skip("this user may not record the whole system")
    compare_top_twenty("k")


def test_perf_archive_carries_the_names_to_another_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    compile_app(source=LONG_APP)
    record("./app", options=["-e", "cpu-clock:u"])
    run("perf", "archive", "perf.data")
    shutil.rmtree(".debug")
    os.unlink("app")
    assert "grind" not in self_counts("perf.data")
    os.mkdir("unpacked")
    run("tar", "xf", "perf.data.tar.bz2", "-C", "unpacked")
    assert Counter(self_counts("-m", "unpacked", "perf.data")).most_common(1)[0][0] == "grind"


@pytest.mark.parametrize("flags", [
    "--target=x86_64-linux-gnu", "--target=x86_64-linux-gnu -fcf-protection",
    "--target=aarch64-linux-gnu", "--target=aarch64-linux-gnu -mbranch-protection=standard"])
def test_plt_entries_of_lld(flags):
    source = write("calls.c", "void one(void), two(void);\nvoid f(void) { one(); two(); two(); }\n")
    run("clang-22", *flags.split(), "-fuse-ld=lld", "-shared", "-fPIC", "-nostdlib", source,
        "-o", "calls.so")
    code = run("llvm-objdump-22", "-d", "--disassemble-symbols=f", "calls.so").stdout
    targets = [int(target, 16) for target in re.findall(r"\t(?:callq|bl)\t0x(\w+)", code)]
    recording = recording_of(Binary("calls.so"), *targets)
    assert self_counts(recording.write()) == {"one@plt": 1, "two@plt": 2}


def test_pseudo_probes_leave_a_unit_its_lines():
    source = write("app.c", APP.replace("static ", ""))
    run("clang-22", "-O2", "-g", "-fpseudo-probe-for-profiling", source, "-o", "app")
    assert re.search(r" \d{9,10} ", run("llvm-dwarfdump-22", "--debug-line", "app").stdout)
    app = Binary("app")
    recording_of(app, *range(app["grind"], app.functions["grind"].end)).write()
    result = xhost("account", "--by", "line", "perf.data")
    assert "app.c:3" in result.stdout and not result.stderr
