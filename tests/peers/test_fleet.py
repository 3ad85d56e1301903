"""The Dask driver on a real local cluster, and the same job with GNU parallel."""
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import ROOT, XHOST, run, write, xhost
from traces import basic_log, random_trace, yaml_map

FLEET = ROOT / "fleet/xhost-fleet"


@pytest.fixture
def good():
    write("app", yaml_map("abcdefgh"))
    write("traces/bad.xray", "no trace, and long enough to tell that it is none")
    return [write(f"traces/{i} é.xray", basic_log(random_trace(i, damage=0.01))) for i in range(20)]


def account(*inputs):
    return xhost("account", "-f", "json", "-m", "app", *inputs).stdout


def test_a_bad_trace_and_a_killed_worker_then_a_second_run(good):
    here = shlex.quote(str(Path().resolve()))
    write("wrapper", f'#!/bin/sh\necho "$*" >> {here}/runs\n'
                     f'mkdir {here}/killed 2>/dev/null && kill -9 $PPID && exit 1\n'
                     f'exec {XHOST} "$@"\n').chmod(0o755)
    command = [FLEET, "--xhost", "./wrapper", "--workers", 2, "-m", "app", "-o", "all.xsum"]
    result = run(*command, *good[:18], good[0].resolve(), "traces/bad.xray",
                 "traces/gone", status=1)
    assert Path("killed").exists()
    assert re.findall(r"failed: .*/traces/(.*?): (\w+)", result.stderr) == [
        ("bad.xray", "not"), ("gone", "No")]
    assert len(re.findall(r"warning: .* é.xray: needed repairs: .* \(and \d+ like it\)\n",
                          result.stderr)) == 1
    assert "holds 18 of 20 traces" in result.stderr
    assert account("all.xsum") == account(*good[:18])

    Path("runs").unlink()
    write(good[3], basic_log(random_trace(99)))
    listing = write("list", "\ufeff" + "".join(f"  {trace}\r\n\r\n" for trace in good))
    assert "3 done, 17 done earlier, 0 failed" in run(*command, "--list", listing).stderr
    assert Path("runs").read_text().count(".xray") == 3
    assert account("all.xsum") == account(*good)


def test_ctrl_c_then_a_second_run(good):
    # As a terminal does, the third run of xhost interrupts the whole process group.
    here = shlex.quote(str(Path().resolve()))
    write("wrapper", f'#!/bin/sh\necho >> {here}/runs\n'
                     f'[ "$(wc -l < {here}/runs)" = 3 ] && kill -INT 0\n'
                     f'exec {XHOST} "$@"\n').chmod(0o755)
    command = [FLEET, "--xhost", "./wrapper", "--workers", 1, "-m", "app", "-o", "all.xsum", *good]
    result = run(*command, status=-signal.SIGINT, start_new_session=True,
                 preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert result.stderr == "xhost-fleet: interrupted; the same command resumes\n"
    assert not Path("all.xsum").exists()
    assert run(*command).stderr.startswith("xhost-fleet: traces: 18 done, 2 done earlier, 0 failed")
    assert account("all.xsum") == account(*good)


def test_the_output_may_not_be_a_trace(good):
    before = good[0].read_bytes()
    result = run(FLEET, "--xhost", XHOST, "-o", good[0], *good, status=1)
    assert "one of the traces" in result.stderr
    assert good[0].read_bytes() == before


def test_the_guides_job_for_gnu_parallel(good):
    script = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/fleet.md").read_text(), re.DOTALL)[1]
    run("bash", "-c", script, env={**os.environ, "PATH": f"{XHOST.parent}:{os.environ['PATH']}",
                                   "HOME": str(Path().resolve())})
    assert account("fleet.xsum") == account(*good)


@contextmanager
def started(*command):
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def cluster():
    """A scheduler on loopback and its address. Its worker's xhost waits for the file `go`."""
    here = shlex.quote(str(Path().resolve()))
    write("wrapper", f'#!/bin/sh\necho >> {here}/runs\n'
                     f'until [ -e {here}/go ]; do sleep 0.05; done\n'
                     f'exec {XHOST} "$@"\n').chmod(0o755)
    script = ("import asyncio, distributed, pathlib\n"
              "async def main():\n"
              "  quiet = dict(host='127.0.0.1', dashboard=False, dashboard_address='127.0.0.1:0')\n"
              "  async with distributed.Scheduler(port=0, **quiet) as scheduler, "
              "distributed.Worker(scheduler.address, nthreads=2, **quiet):\n"
              "    pathlib.Path('address').write_text(scheduler.address)\n"
              "    await scheduler.finished()\n"
              "asyncio.run(main())\n")
    with started(sys.executable, "-c", script) as scheduler:
        wait_for(lambda: Path("address").exists() and Path("address").read_text())
        try:
            yield scheduler, [FLEET, "--xhost", "./wrapper", "-m", "app", "--scheduler",
                              Path("address").read_text()]
        finally:
            write("go", "")


def test_two_runs_on_one_scheduler(good, cluster):
    _, command = cluster
    with started(*command, "-o", "a.xsum", good[0]) as first, \
            started(*command, "-o", "b.xsum", good[0]) as second:
        wait_for(lambda: Path("runs").exists() and Path("runs").read_text() == "\n\n")
        with started(*command, "-o", "c.xsum", "--work-dir", "a.xsum.parts", good[1]) as third:
            assert "waiting for another run" in third.stderr.readline()
            write("go", "")
            assert [each.wait() for each in (first, second, third)] == [0, 0, 0]
    assert account("a.xsum") == account("b.xsum") == account(good[0])
    assert account("c.xsum") == account(good[1])


def test_a_lost_scheduler(good, cluster):
    scheduler, command = cluster
    with started("env", "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT=5s", *command, "-o", "a.xsum",
                 *good) as fleet:
        wait_for(Path("runs").exists)
        scheduler.kill()
        messages = fleet.communicate(timeout=120)[1]
    assert fleet.returncode == 1 and "None" not in messages
    assert "xhost-fleet: error: the scheduler is gone" in messages
