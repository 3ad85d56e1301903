"""convert and fdr-dump write what llvm-xray writes."""
import pytest
from fdr import fdr_log, random_items
from harness import run, write, xhost
from traces import ENTRY_WITH_ARGUMENTS, basic_log, random_trace


def llvm_xray(*arguments):
    return run("llvm-xray-22", *arguments).bytes


def in_any_frame_order(text):
    events, _, frames = text.partition(b'"stackFrames"')
    return events, sorted(line.rstrip(b",") for line in frames.splitlines())


@pytest.mark.parametrize("version, frequency", [(1, 2 * 10**9), (2, 2_599_998_000), (3, 4 * 10**9)])
def test_convert(version, frequency):
    records = [r._replace(kind=ENTRY_WITH_ARGUMENTS, arguments=(r.time, 2)) if r.kind == 0
               and r.function == 3 else r for r in random_trace(version)]
    log = write("log", basic_log(records, frequency, version))
    for form in ("yaml", "raw", "trace_event"):
        ours = xhost("convert", "-f", form, "--arguments=false", log).bytes
        assert in_any_frame_order(ours) == in_any_frame_order(llvm_xray("convert", "-f", form, log))


@pytest.mark.parametrize("version", range(2, 6))
def test_fdr_dump(version):
    log = write("log", fdr_log(random_items(version, version, 400), version=version))
    assert xhost("fdr-dump", log).bytes == llvm_xray("fdr-dump", log)
    ours, theirs = xhost("fdr-dump", "--verify", log).bytes, llvm_xray("fdr-dump", "--verify", log)
    assert sorted(ours.split(b"\n[New Block]")) == sorted(theirs.split(b"\n[New Block]"))
