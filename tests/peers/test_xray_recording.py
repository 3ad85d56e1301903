"""Records with clang, as docs/recording-xray.md says, and reads the result."""
import os
import re
from pathlib import Path

import pytest
from converted import by_thread, items_in, read_items
from fdr import Event
from harness import BUILD, ROOT, account, repairs, run, write, xhost
from traces import Record

GUIDE = (ROOT / "docs/recording-xray.md").read_text()
RECORDER = re.search(r"```cpp\n(.*?)```", GUIDE, re.S)[1]
FIB = """
[[gnu::noinline, clang::optnone]] int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
"""
MAIN = "int main() { return fib(10) != 55; }"
FIB_CALLS = 177
EVENTS = """
#include <cstdlib>
#include <pthread.h>
bool is_typed;
[[clang::xray_always_instrument, clang::xray_log_args(1)]] void step(long i) {
  if (i % 50 == 0 && is_typed) __xray_typedevent(7, "typed", 5);
  else if (i % 50 == 0) __xray_customevent("plain", 5);
}
void *work(void *) { for (long i = 0; i < 1000; i++) step(i); return nullptr; }
int main() {
  is_typed = std::getenv("TYPED");
  pthread_t other;
  pthread_create(&other, nullptr, work, nullptr);
  work(nullptr);
  pthread_join(other, nullptr);
}
"""


def follow_guide(prefix):
    """Runs the commands that write the log with this prefix."""
    script, = (block for block in re.findall(r"```sh\n(.*?)```", GUIDE, re.S)
               if f"xray_logfile_base={prefix}." in block)
    output = run("sh", "-e", "-c", script,
                 env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}).stdout
    assert "fib(int)" in output
    log, = Path().glob(f"{prefix}.*")
    return log


@pytest.mark.parametrize("prefix", ["basic", "fdr", "profile"])
def test_each_mode(prefix):
    write("app.cc", FIB + MAIN)
    write("recorder.cc", RECORDER)
    rows = account("-m", "app", follow_guide(prefix), key="name")
    assert (rows["fib(int)"]["count"], rows["main"]["count"]) == (FIB_CALLS, 1)
    assert rows["fib(int)"]["self"] + rows["main"]["self"] == rows["main"]["sum"]


def test_shared_library():
    write("demo.cc", FIB)
    write("user.cc", "int fib(int);" + MAIN)
    rows = account("-m", "user", "-m", "1=libdemo.so", follow_guide("shared"), key="name")
    assert (rows["fib(int)"]["count"], rows["fib(int)"]["id"]) == (FIB_CALLS, 1 << 24 | 1)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("events")
    run("clang++-22", "-fxray-instrument", "-fxray-instruction-threshold=1", "-pthread",
        write(folder / "app.cc", EVENTS),
        write(folder / "recorder.cc", RECORDER), "-o", folder / "app")
    return folder / "app"


def record(program, buffers, **environment):
    run(program, env={"RECORD_MODE": "xray-fdr", "XRAY_FDR_OPTIONS": (
        f"func_duration_threshold_us=0 buffer_size=4096 buffer_max={buffers}"), **environment})
    log, = Path().glob("xray-log.*")
    return log


def steps_by_thread(items):
    steps = {}
    for item in items:
        if isinstance(item, Record) and item.arguments:
            steps.setdefault(item.thread, []).append(item.arguments[0])
    return list(steps.values())


def test_arguments_and_events_as_llvm_xray_reads_them(program):
    log = record(program, 100)
    items = read_items(log)
    assert steps_by_thread(items) == [list(range(1000))] * 2
    assert [item.data for item in items if isinstance(item, Event)] == [b"plain"] * 40
    theirs = run("llvm-xray-22", "convert", "-f", "yaml", log).bytes
    assert by_thread(items) == by_thread(items_in(theirs))
    assert xhost("fdr-dump", log).bytes == run("llvm-xray-22", "fdr-dump", log).bytes


def test_ring_that_has_wrapped(program):
    threads = steps_by_thread(read_items(record(program, 5)))
    assert threads and all(0 < steps[0] and steps[-1] == 999 and steps == sorted(steps)
                           for steps in threads)


def test_typed_events_cost_only_the_ends_of_buffers(program):
    log = record(program, 100, TYPED="1")
    items = read_items(log)
    assert {(item.type, item.data) for item in items if isinstance(item, Event)} == {(7, b"typed")}
    first, second = steps_by_thread(items)
    assert all(len(steps) >= 980 and steps == sorted(set(steps)) for steps in (first, second))
    assert repairs(log)
