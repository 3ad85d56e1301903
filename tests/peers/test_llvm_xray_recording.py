"""A fresh recording of the benchmark's four threads gives the figures that llvm-xray gives."""
import csv
import io
import re

import pytest

from harness import ROOT, account, run, write, xhost


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    run(ROOT / "tests/bench/record", folder, 1)
    return folder


@pytest.fixture(params=["basic.xray", "fdr.xray"])
def log(request, recordings):
    return recordings / request.param


def edges(result):
    return dict(re.findall(r'(F\d+ -> F\d+) \[label="(.*?)"', result.stdout))


@pytest.mark.parametrize("figure", ["count", "min", "99p", "sum"])
def test_graph(log, figure):
    theirs = edges(run("llvm-xray-22", "graph", "-e", figure, log))
    assert len(theirs) > 1000
    layout = "dot" if figure == "count" else "llvm-dot"
    assert edges(xhost("graph", "-f", layout, "-e", figure, log)) == theirs


def test_account(log):
    assert xhost("info", "-f", "json", log).json["threads"] >= 4
    # llvm-xray needs the log sorted, and leaves an FDR header on what it sorts.
    basic_version_3 = b"\3\0\0\0"
    in_order = write("sorted.xray",
                     basic_version_3 + run("llvm-xray-22", "convert", "-f", "raw", log).bytes[4:])
    theirs = run("llvm-xray-22", "account", "-f", "csv", in_order).stdout
    assert xhost("llvm-xray", "account", "-f", "csv", log).stdout == theirs

    frequency = xhost("info", "-f", "json", log).json["frequency"]
    ours = {str(id): [str(row["count"])] + [f"{row[key] / frequency:e}" for key in
                                            ("min", "median", "p90", "p99", "max", "sum")]
            for id, row in account(log).items()}
    assert len(ours) > 1000
    assert ours == {row[0]: row[1:8] for row in list(csv.reader(io.StringIO(theirs)))[1:]}
