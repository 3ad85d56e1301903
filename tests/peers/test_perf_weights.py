"""Fresh recordings give the shares that perf itself reports."""
import re
from collections import Counter

import pytest

from harness import PROGRAMS, account, run, write

MAKEFILE = """\
all: a.o b.o c.o d.o ;
%.o: ; gcc -O2 -c {source} -o $@ && ls -lR /usr/include/linux | sort | gzip > $@.gz
"""


def record(*options):
    run("perf", "record", "-N", "--no-bpf-event", "-o", "perf.data", *options)


def in_percent(weights):
    return {name: 100 * weight / sum(weights.values()) for name, weight in weights.items()}


def shares(*options):
    rows = account(*options, key="name")
    return in_percent({name: row["self_weight"] for name, row in rows.items()})


def reported(key, path="perf.data", table=0):
    text = run("perf", "report", "-i", path, "--stdio", "--no-group", "-F", f"period,{key}").stdout
    weights = Counter()
    for period, name in re.findall(r"(?m)^ *(\d+) +(?:\[.\] )?(.*\S)",
                                   text.split("# Event count")[table + 1]):
        weights[name] += int(period)
    return in_percent(weights)


def test_a_sample_weighs_its_period():
    run("gcc", "-O1", PROGRAMS / "sampled/faults.c", "-o", "faults")
    record("-e", "page-faults:u", "-F", "1000", "./faults")
    ours = shares("perf.data")
    assert ours["burst"] == pytest.approx(reported("sym")["burst"], abs=0.1)
    assert ours["burst"] > 90


def test_a_member_of_a_group_weighs_what_its_counter_moved():
    run("gcc", "-O1", PROGRAMS / "sampled/faults.c", "-o", "faults")
    record("-e", "{cpu-clock,page-faults}:Su", "-F", "4000", "./faults")
    ours = shares("--event", "page-faults", "perf.data")
    assert ours["burst"] == pytest.approx(reported("sym", table=1)["burst"], abs=0.1)
    assert ours["burst"] > 80 and shares("perf.data")["trickle"] > 50


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    write(folder / "Makefile", MAKEFILE.format(source=PROGRAMS / "edge.c"))
    # Periods differ from sample to sample only if the event is not a clock.
    run("perf", "record", "-N", "--no-bpf-event", "-o", "perf.data", "--sample-cpu", "-e",
        "page-faults:u", "-F", "4000", "make", "-j4", cwd=folder)
    return folder / "perf.data"


@pytest.mark.parametrize("key, their_key", [("command", "comm"), ("module", "dso"), ("cpu", "cpu")])
def test_the_shares_of_a_parallel_build(build, key, their_key):
    ours, theirs = shares("--by", key, build), reported(their_key, build)
    if key == "cpu":
        theirs = {f"cpu {int(number)}": share for number, share in theirs.items()}
    assert ours == pytest.approx(theirs, abs=0.1)
    assert len(ours) > 3 or key == "cpu"


def test_the_functions_of_a_parallel_build(build):
    ours, theirs = shares(build), reported("sym", build)
    # The two may choose different aliases of a function, and perf lists nameless code by address.
    common = ours.keys() & theirs.keys()
    assert len(common) > 5
    for name in common:
        assert ours[name] == pytest.approx(theirs[name], abs=0.1), name
