"""The command line of llvm-xray. tests/peers compares the outputs with the real tool's."""
import os
from pathlib import Path

import pytest

from harness import DATA, XHOST, run, write, xhost
from traces import basic_log, events

SUBCOMMANDS = ["account", "convert", "extract", "fdr-dump", "graph", "graph-diff", "stack"]
FIB = DATA / "xray/recursion-sum"
CSV = "funcid,count,min,median,90%ile,99%ile,max,sum,debug,function\n"


def trace_of(table, name="trace.xray"):
    return write(name, basic_log(events(table), frequency=0))


@pytest.fixture
def skipped_exit():
    return trace_of("+1 10000, +2 10001, +3 10002, -3 10003, -1 10004")


def sums(*words, **options):
    lines = xhost("llvm-xray", "account", *words, **options).stdout.splitlines()
    return {int(line.split(",")[0]): float(line.split(",")[7]) for line in lines[1:]}


def test_the_text_layout():
    assert xhost("llvm-xray", "account", trace_of("+1 0, -1 2")).stdout == (
        "Functions with latencies: 1\n"
        "   funcid      count [      min,       med,       90p,       99p,       max]       sum  "
        "function    \n"
        "        1          1 [ 2.000000,  2.000000,  2.000000,  2.000000,  2.000000]  2.000000  "
        "(unknown): #1\n")


@pytest.mark.parametrize("words", [
    "-f csv -d", "-f=csv --d", "--format csv -deduce-sibling-calls=1", "-format=csv -kd",
    "-kdf csv", "-df=csv", "-f text -f csv -k=false -d=True", "-d -f csv --",
    "-d -f csv -i raw -t elf --input-format=yaml --instr-map-format=yaml -m= --color"])
def test_ways_to_spell_options(words, skipped_exit):
    assert sums(*words.split(), skipped_exit) == {1: 4, 2: 3, 3: 1}


@pytest.mark.parametrize("words, message", [
    ("account -fcsv T", "unknown option '-fcsv'"),
    ("account -fk csv T", "unknown option '-fk'"),
    ("account -f json T", "-f: takes text|csv, not 'json'"),
    ("account -k=yes T", "-k: takes true or false"),
    ("account -p x T", "-p: takes a whole number"),
    ("account T -f", "-f needs a value"),
    ("account", "0 were given"),
    ("account T T", "2 were given"),
    ("graph-diff T", "1 was given"),
    ("acount T", "unknown subcommand 'acount'"),
    ("stack --all T", "go only together"),
    ("stack --stack-format=flame T", "go only together"),
    ("stack --per-thread-stacks --aggregate-threads T", "exclude each other"),
    ("account missing.xray", "missing.xray"),
])
def test_every_mistake_gives_status_1(words, message):
    trace_of("+1 0, -1 2", "T")
    result = xhost("llvm-xray", *words.split(), status=1)
    assert message in result.stderr and result.stdout == ""


def test_a_skipped_exit_needs_a_flag(skipped_exit):
    assert "offset 160" in xhost("llvm-xray", "account", skipped_exit, status=1).stderr
    assert sums("-f", "csv", "-k", skipped_exit) == {3: 1}
    xhost("llvm-xray", "graph", skipped_exit, status=1)
    xhost("llvm-xray", "graph-diff", "--d1", skipped_exit, skipped_exit, status=1)
    xhost("llvm-xray", "graph-diff", "-d", "--d2=false", skipped_exit, skipped_exit, status=1)
    xhost("llvm-xray", "graph-diff", "--d1", "--k2", skipped_exit, skipped_exit)
    assert "Unique Stacks: 1" in xhost("llvm-xray", "stack", skipped_exit).stdout


@pytest.mark.parametrize("subcommand", ["account -d", "graph -d", "stack"])
def test_an_exit_that_matches_nothing_needs_keep_going(subcommand):
    trace = trace_of("+1 0, -2 1, -1 5")
    assert "-k" in xhost("llvm-xray", *subcommand.split(), trace, status=1).stderr
    assert "#1" in xhost("llvm-xray", *subcommand.split(), "-k", trace).stdout


@pytest.mark.parametrize("layout", ["raw", "yaml", "trace_event"])
def test_convert_takes_any_exit(layout):
    assert xhost("llvm-xray", "convert", "-f", layout, trace_of("+1 0, +3 1, -2 2, -1 5")).bytes


def test_a_call_without_an_exit_is_a_leaf():
    output = xhost("llvm-xray", "stack", trace_of("+1 0, +2 1, -1 4")).stdout
    assert [line.split() for line in output.splitlines() if line.startswith("#")][:2] == [
        ["#0", "#1", "1", "4"], ["#1", "#2", "1", "3"]]


@pytest.mark.parametrize("words, ids", [
    ("", [1, 2, 3]), ("-r dsc", [3, 2, 1]), ("-s sum", [2, 3, 1]), ("-s sum -r dsc -p 0x2", [1, 3]),
    ("-s count -r dsc -p -1", [1, 2, 3])])
def test_order(words, ids):
    trace = trace_of("+1 0, -1 9, +2 10, -2 11, +3 20, -3 25")
    assert list(sums("-f", "csv", *words.split(), trace)) == ids


@pytest.mark.parametrize("words, name", [
    ("", "fib(int)"), ("--no-demangle", "_Z3fibi"), ("--no-demangle --demangle", "fib(int)")])
def test_the_last_word_on_demangling_wins(words, name):
    assert name in xhost("llvm-xray", "extract", "-s", *words.split(), FIB / "fib.elf").stdout


@pytest.mark.parametrize("link", ["llvm-xray", "llvm-xray-22"])
def test_through_a_link(link):
    os.symlink(XHOST, link)
    run(f"./{link}", "account", "-f=csv", "-o", "out.csv", "-m", FIB / "fib.elf", FIB / "fib.xray")
    assert Path("out.csv").read_text().startswith(CSV + "1,15,")


def test_response_files(skipped_exit):
    write("inner", "-d\n")
    write("empty", " \n")
    write("outer", "\ufeff-f 'csv'\r\n  @inner @empty\r\n\r\n")
    assert sums("@outer", skipped_exit) == {1: 4, 2: 3, 3: 1}
    write("loop", "@loop")
    assert "too many" in xhost("llvm-xray", "account", "@loop", status=1).stderr
    write("wide", "-d".encode("utf-16"))
    assert "wide: not UTF-8" in xhost("llvm-xray", "account", "@wide", status=1).stderr


def test_help_and_version():
    overview = xhost("llvm-xray").stdout
    assert overview == xhost("llvm-xray", "--help").stdout
    for subcommand in SUBCOMMANDS:
        assert f"  {subcommand} " in overview
        page = xhost("llvm-xray", subcommand, "-h").stdout
        assert f"Usage: xhost llvm-xray {subcommand} " in page
    assert xhost("llvm-xray", "--version").stdout == xhost("--version").stdout
