"""Every seed and past finding of the fuzzers passes through all the commands of its target."""
import runpy

import pytest

from harness import BUILD, ROOT, run

FUZZ = ROOT / "tests/fuzz"
SEEDS = runpy.run_path(str(FUZZ / "seeds.py"))


def replay(paths):
    """Pairs of exit status and command."""
    lines = run(BUILD / "tests/fuzz/fuzz-replay", *paths, timeout=60).stdout.splitlines()
    return [tuple(line.split(" ", 1)) for line in lines]


@pytest.mark.parametrize("target", SEEDS["TARGETS"])
def test_each_command_reads_some_seed_and_survives_the_findings(target):
    outcomes = replay(SEEDS["prepare"](target))
    commands = {command for _, command in outcomes}
    assert commands and {command for status, command in outcomes if status == "0"} == commands
    findings = sorted(FUZZ.glob(f"findings/{target}/*"))
    assert len(replay(findings)) == len(findings) * len(commands)


def test_all_findings_belong_to_a_target():
    assert {path.name for path in FUZZ.glob("findings/*")} <= set(SEEDS["TARGETS"])
