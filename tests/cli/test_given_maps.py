"""An XRay map that contradicts its log, and one map for many analyses."""
import os
import threading

import pytest

from harness import DATA, write, xhost
from sleds import assemble
from traces import basic_log, events, yaml_map

TAIL, TAIL_TRACE = DATA / "xray/tail-call/tail.elf", DATA / "xray/tail-call/tail.xray"
COMPLAINT = "has no sled for that"


@pytest.mark.parametrize("as_yaml", [False, True])
def test_a_tail_call_without_its_sled_shows_a_wrong_map(as_yaml):
    right, wrong = TAIL, assemble("other", ["one", "two", "three"])
    if as_yaml:
        right, wrong = (write(name, xhost("extract", "-s", binary).stdout)
                        for name, binary in [("right.yaml", right), ("wrong.yaml", wrong)])
    assert COMPLAINT not in xhost("account", "-m", right, TAIL_TRACE).stderr
    warnings = xhost("account", "-m", wrong, TAIL_TRACE).stderr
    assert warnings.count(f"function 2 ends in a tail call, but {COMPLAINT}") == 1


def test_a_return_from_a_function_that_only_jumps_away_shows_one_too():
    trace = write("trace.xray", basic_log(events("+2 1, -2 2")))
    assert f"function 2 returns, but {COMPLAINT}" in xhost("account", "-m", TAIL, trace).stderr


def test_a_map_of_entries_alone_is_not_judged():
    names = write("names.yaml", yaml_map(["one", "two", "three"]))
    assert COMPLAINT not in xhost("account", "-m", names, TAIL_TRACE).stderr


def test_all_runs_of_a_comparison_share_a_map_from_a_pipe():
    runs = [write(f"{ticks}.xray", basic_log(events(f"+1 1, -1 {ticks}"))) for ticks in (50, 90)]
    os.mkfifo("pipe")
    threading.Thread(target=write, args=("pipe", yaml_map(["piped_name"])), daemon=True).start()
    assert "piped_name" in xhost("diff", "-f", "json", "-m", "pipe", "-b", *runs, timeout=30).stdout
