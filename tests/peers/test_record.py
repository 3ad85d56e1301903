"""xhost record with each real recorder."""
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import XHOST, account, run, write, xhost
from served import Server

# The first word says how it ends: with that status, by `abort`, or after a signal.
MAIN = """
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
long first(long), second(long);
static volatile sig_atomic_t is_told;
static void tell(int number) { is_told = number; }
long request(long size) { return first(size) + second(size); }
int main(int count, char **words) {
  char line[64] = "";
  signal(SIGTERM, tell);
  for (int i = 0; i < 2000; i++) request(i % 50 ? 5000 : 500000);
  printf("read %s\\n", fgets(line, sizeof line, stdin) ? line : "nothing");
  fflush(stdout);
  if (count > 1 && !strcmp(words[1], "abort")) abort();
  while (count > 1 && !strcmp(words[1], "wait") && !is_told) usleep(1000);
  return is_told ? 42 : count > 1 ? atoi(words[1]) : 0;
}
"""
LIBRARY = "long NAME(long n) { volatile long sum = 0; while (n--) sum += n; return sum; }"
XRAY = ["clang-22", "-fxray-instrument", "-fxray-shared", "-fxray-instruction-threshold=1"]
COMPILERS = {"xray": XRAY, "uftrace": ["gcc", "-pg"], "perf": ["gcc"]}


def build(recorder, first="first"):
    compiler = [*COMPILERS[recorder], "-g", f"-Dfirst={first}"]
    for name in ("first", "second"):
        run(*compiler, "-shared", "-fPIC", write(f"{name}.c", LIBRARY.replace("NAME", name)),
            "-o", f"lib{name}.so")
    run(*compiler, write("app.c", MAIN), "-L.", "-lfirst", "-lsecond", "-Wl,-rpath,$ORIGIN",
        "-o", "app")


@pytest.fixture(params=COMPILERS)
def recorder(request):
    build(request.param)
    return request.param


def served_names(folder):
    with Server(folder) as server:
        server.ask("view")
        return {name[0] for name in server.names}


def test_names_survive_a_rebuild_and_a_move(recorder):
    result = xhost("record", "--", "./app", stdin=b"hello")
    assert result.stdout == "read hello\n" and "running " in result.stderr
    assert f"recorder: {recorder}\n" in Path("app-1.xrec/xhost-recording").read_text()
    build(recorder, first="renamed")
    shutil.move("app-1.xrec", "moved")
    rows = account("moved", key="name")
    assert {"main", "request", "first", "second"} <= set(rows) and "renamed" not in rows
    assert {"request", "first", "second"} <= served_names("moved")
    if recorder != "perf":
        assert [rows[name]["count"] for name in ("request", "first", "second")] == [2000] * 3
        causes = xhost("tail", "--function", "request", "-f", "json", "moved").json["causes"]
        assert {cause["path"][-1] for cause in causes[:2]} == {"first", "second"}


def test_libraries_keep_their_numbers():
    build("xray")
    write("app.c", "long first(long), second(long);"
                   "int main(void) { first(1); second(1); second(1); }")
    for order in (["-lfirst", "-lsecond"], ["-lsecond", "-lfirst"]):
        run(*XRAY, "app.c", "-L.", *order, "-Wl,-rpath,$ORIGIN", "-o", "app")
        xhost("record", "-o", order[0][2:], "--", "./app")
        rows = account(order[0][2:], key="name")
        assert (rows["first"]["count"], rows["second"]["count"]) == (1, 2)


def test_python():
    xhost("record", "-o", "run", "--", "/usr/bin/python3", "-c",
          "sum(i * i for i in range(5_000_000))")
    assert "_PyEval_EvalFrameDefault" in account("run", key="name")
    assert "_PyEval_EvalFrameDefault" in served_names("run")


def test_status_and_crash_are_the_programs(recorder):
    xhost("record", "-o", "failed", "--", "./app", "7", status=7)
    xhost("record", "-o", "crashed", "--", "./app", "abort", status=-signal.SIGABRT)
    assert all("first" in account(folder, key="name") for folder in ("failed", "crashed"))


@pytest.mark.parametrize("number, to_group, status", [
    (signal.SIGTERM, False, 42), (signal.SIGINT, True, -signal.SIGINT)])
def test_signals_reach_the_program(recorder, number, to_group, status):
    with subprocess.Popen([XHOST, "record", "-o", "run", "--", "./app", "wait"],
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, start_new_session=True,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as host:
        assert host.stdout.readline() == b"read nothing\n"
        (os.killpg if to_group else os.kill)(host.pid, number)
        assert host.wait(60) == status
    assert "first" in account("run", key="name")


def test_nothing_is_overwritten():
    build("xray")
    for _ in range(2):
        xhost("record", "./app")
    assert sorted(path.name for path in Path().glob("*.xrec")) == ["app-1.xrec", "app-2.xrec"]
    before = account("app-1.xrec")
    result = xhost("record", "-o", "app-1.xrec", "./app", status=1)
    assert "exists" in result.stderr and not result.bytes
    assert account("app-1.xrec") == before


def test_runs_of_two_builds_are_ready_for_diff():
    build("xray")
    xhost("record", "--runs", 3, "-o", "before", "./app")
    write("app.c", MAIN.replace("long request", "void shifts_ids(void) {}\nlong request")
          .replace("second(size);", "second(size) + second(1);"))
    run(*XRAY, "app.c", "-L.", "-lfirst", "-lsecond", "-Wl,-rpath,$ORIGIN", "-o", "app")
    xhost("record", "--runs", 3, "-o", "after", "./app")
    functions = xhost("diff", "--measure", "calls", "--fail-above", 10, "-f", "json", "--baseline",
                      "before", "after", status=3).json["functions"]
    assert [each["name"] for each in functions if each["verdict"] == "slower"] == ["second"]


def test_an_empty_log_gets_advice():
    source = "#include <unistd.h>\nint main(void) { _exit(0); }"
    run(*XRAY, write("app.c", source), "-o", "app")
    said = xhost("record", "./app", status=1).stderr.splitlines()[-1]
    assert "nothing was recorded" in said and "thread_buffer_size=1" in said


def test_an_interrupted_run_stays_out_of_its_series():
    source = """#include <signal.h>
        #include <unistd.h>
        #include <sys/stat.h>
        void step(void) {}
        int main(void) {
          for (int i = 0; i < 3000; i++) step();
          if (mkdir("ran", 0777)) raise(9);
        }"""
    run(*XRAY, write("app.c", source), "-o", "app")
    said = xhost("record", "--runs", 3, "-o", "runs", "./app", status=-9).stderr
    assert "set aside as runs/.run-002" in said
    assert account("runs", key="name")["step"]["count"] == 3000
