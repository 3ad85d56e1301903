"""diff and tail on fresh recordings of small programs that once misled them."""
import shutil
from pathlib import Path

import pytest
from harness import DATA, run, xhost


def record(case):
    shutil.copytree(DATA / "answers" / case, ".", dirs_exist_ok=True)
    run("sh", "make.sh")


def test_a_query_that_runs_twice():
    record("query-twice")
    runs = ["-m", "app", *[f"--baseline={path}" for path in Path().glob("a?.app.*")],
            *Path().glob("b?.app.*"), "--fail-above", 10, "-f", "json"]
    found = xhost("diff", "--measure", "calls", *runs, status=3).json
    assert {each["name"]: each["change"] for each in found["functions"]} == {
        "query": 1, "request": 0}
    assert [(each["name"], each["caller"]) for each in found["more_calls"]] == [
        ("query", "request")]
    # Whether the times prove it depends on the machine, so the benchmark counts that.
    [request] = xhost("diff", "--function", "request", "--measure", "total", *runs,
                      status=None).json["functions"]
    assert request["name"] == "request" and request["low"] < request["change"] < request["high"]


def test_a_wait_behind_a_tail_call():
    record("tail-call-wait")
    first = xhost("tail", "-m", "app", "--function", "request", "-f", "json",
                  *Path().glob("log.app.*")).json["causes"][0]
    assert (first["path"], first["after_tail_call"]) == (["request", "wait_for_db"], True)


def test_two_sampling_rates():
    record("two-rates")

    def weight(path):
        lines = run("perf", "script", "-F", "period,ip,sym", "-i", path).stdout.splitlines()
        return sum(int(line.split()[0]) for line in lines if line.split()[-1] == "grind")

    [grind] = xhost("diff", "--function", "grind", "-f", "json", "-b", "slow.data",
                    "fast.data").json["functions"]
    assert grind["raw_change"] == pytest.approx(weight("fast.data") / weight("slow.data") - 1,
                                                abs=1e-5)
