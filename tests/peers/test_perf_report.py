"""Fresh recordings give the counts that perf itself reports."""
import re
from collections import Counter

import pytest

from harness import account, run, write
from sampled import info

PROGRAM = r"""
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
static volatile long sink;
void leaf(int n) { while (n--) sink += n; }
void recurse(int depth) {
  for (int i = 0; i < 40000; i++) sink++;
  depth ? recurse(depth - 1) : leaf(90000);
}
void *work(void *unused) { for (int i = 0; i < 60; i++) recurse(i % 4); return unused; }
int main(int count, char **words) {
  pthread_t thread;
  if (count == 1 && fork() == 0) {
    work(0);
    execl(words[0], words[0], "again", (char *)0);
  }
  pthread_create(&thread, 0, work, 0);
  work(0);
  pthread_join(thread, 0);
  wait(0);
}
"""
FUNCTIONS = "leaf", "recurse", "work"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    source = write(tmp_path_factory.mktemp("program") / "program.c", PROGRAM)
    run("gcc", "-O0", "-pthread", source, "-o", source.with_suffix(""))
    return source.with_suffix("")


def record(program, *options):
    return run("perf", "record", "-N", "--no-bpf-event", "-F", "5000", "-e", "cpu-clock:u",
               "-o", "perf.data", *options, program)


def reported(path):
    text = run("perf", "report", "-i", path, "--stdio", "--no-children", "-g", "none", "-F",
               "sample,sym").stdout
    counts = Counter()
    for count, name in re.findall(r"(?m)^ *(\d+) +\[.\] (\S+)", text):
        counts[name] += int(count)
    return counts


@pytest.mark.parametrize("options", [
    [], ["-g"], ["-z", "-g"], ["--threads"], ["--threads", "-z"], ["--buildid-mmap"], ["-m", "8"],
    ["-d", "--sample-cpu", "-R"], ["--call-graph", "dwarf,256"], ["-e", "task-clock:u"],
    ["-o", "-"], ["-o", "-", "-z", "-g"]], ids=" ".join)
def test_samples_by_function(program, options):
    stream = record(program, *options).bytes
    path = write("saved.pipe", stream) if "-" in options else "perf.data"
    theirs = reported(path)
    ours = account("-" if stream else path, stdin=stream, key="name")
    assert theirs["leaf"] > 10 and theirs["recurse"] > 10
    for name in FUNCTIONS:
        assert ours.get(name, {"self": 0})["self"] == theirs[name]
    assert info(path)["samples"] == sum(theirs.values())


def test_totals_through_call_chains(program):
    record(program, "-g")
    text = run("perf", "script", "-i", "perf.data", "-F", "tid,ip,sym").stdout
    samples = [sample.split() for sample in text.strip().split("\n\n")]
    ours = account("perf.data", key="name")
    for name in FUNCTIONS:
        assert ours[name]["sum"] == sum(name in sample for sample in samples) > 10
    assert info("perf.data")["threads"] == len({sample[0] for sample in samples})
