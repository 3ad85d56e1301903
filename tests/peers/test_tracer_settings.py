"""Real recordings made with the settings of XRay and uftrace that change what a log means."""
import shutil
from pathlib import Path

import pytest
from call_trees import merged_tree
from harness import DATA, run, write, xhost
from recorders import record_uftrace
from uftrace_data import parse_report

FIB = """
volatile int zero;
__attribute__((noinline)) int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) + zero; }
int main(void) { return fib(20) == 0; }
"""
NAPS = """
#include <unistd.h>
__attribute__((noinline)) void nap(void) { usleep(300); }
int main(void) { for (int i = 0; i < 20; i++) nap(); }
"""
IDLERS = """
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
void *idle(void *nothing) { return nothing; }
void slow(void) { usleep(2000); }
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, idle, 0);
  pthread_join(thread, 0);
  if (!fork())
    _exit(0);
  wait(0);
  slow();
}
"""


@pytest.mark.parametrize("source, options, warns", [
    (FIB, "", True), (FIB, "func_duration_threshold_us=0", False),
    (NAPS, "func_duration_threshold_us=0", False)], ids=["cut", "whole", "long"])
def test_xrays_threshold(source, options, warns):
    run("clang-22", "-O1", "-fxray-instrument", "-fxray-instruction-threshold=1",
        write("app.c", source), "-o", "app")
    run("./app", env={"XRAY_OPTIONS": "patch_premain=true xray_mode=xray-basic",
                      "XRAY_BASIC_OPTIONS": options})
    assert ("func_duration_threshold_us=0" in xhost(*Path().glob("xray-log.*")).stderr) == warns


def test_uftraces_estimated_returns():
    shutil.copytree(DATA / "uftrace/estimate", ".", dirs_exist_ok=True)
    run("sh", "make.sh")
    theirs = parse_report(run("uftrace", "report").stdout)
    assert merged_tree("uftrace.data")["main;nap"][1] == pytest.approx(
        theirs["nap"][1].expected, rel=0.01)


@pytest.mark.parametrize("options", ["", "--no-libcall", "-F slow"])
def test_a_thread_without_records_is_no_damage(options):
    run("gcc", "-pg", "-pthread", write("app.c", IDLERS), "-o", "app")
    folder = record_uftrace("app.data", *options.split(), "./app")
    assert "missing_threads" not in xhost("info", "-f", "json", folder).json["repairs"]
