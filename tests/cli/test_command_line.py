import os
import pty
import re
import subprocess

import pytest
from harness import BUILD, XHOST, write, xhost
from traces import basic_log, events, yaml_map


@pytest.fixture(autouse=True)
def trace(in_scratch_folder):
    write("t", basic_log(events("+1 1, +2 2, -2 3, -1 4")))


@pytest.mark.parametrize("words", [
    "graph --edge-label sum t", "graph --edge-label=sum t", "graph -e=sum t", "graph t -esum",
    "graph.so -e SUM -- t", "t --plugin=graph.so -kde sum", "--jobs 2 graph -e max -e sum t",
    "--no-strict --quiet=false graph -e sum t"])
def test_spellings(words):
    assert xhost(*words.split()).stdout == xhost("--plugin", "graph", "-e", "sum", "t").stdout


def test_account_is_the_default():
    assert xhost("t", "-f", "csv").stdout == xhost("account", "-f", "csv", "t").stdout


@pytest.mark.parametrize("words, cause", [
    ("", "--help"), ("graph", "no input"), ("graph t --edge-lable sum", "mean --edge-label?"),
    ("-o g.dot graph t", "graph is a plugin"), ("graph tree t", "tree is a plugin"),
    ("t --frequency 0.1", "at least 1"), ("t --frequency 2GiB", "2.4GHz"),
    ("graph t -e", "needs a value"), ("graph t -e mean", "not 'mean'"), ("graph t -Z", "no option"),
    ("t --jobs 0", "at least 1"), ("t --jobs 1x", "whole number"), ("t --jobs -1", "whole number"),
    ("t --jobs 99999999999999999999", "whole number"), ("t --strict=maybe", "true or false"),
    ("-e sum --plugin graph t", "after its --plugin"), ("acount t", "did you mean account?"),
    ("t -strict", "two dashes"), ("- -", "named twice"), ("t --plugin", "needs a plugin")])
def test_wrong_usage(words, cause):
    result = xhost(*words.split(), status=2)
    assert cause in result.stderr and result.stdout == ""


def test_help_comes_from_the_declarations():
    listed = xhost("--list-plugins").stdout
    for plugin in (BUILD / "plugins").glob("*.so"):
        assert re.search(rf"^  {plugin.stem} +\w", listed, re.MULTILINE)
    assert re.search(r"-e, --edge-label[^(]*\(default: auto\)", xhost("graph", "--help").stdout)
    assert xhost("help", "graph").stdout == xhost("graph", "-h").stdout
    assert "--output-dir DIR" in xhost("--help").stdout
    assert re.match(r"xhost \d+\.\d+\.\d+", xhost("--version").stdout)


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_fitted_names_and_colour(no_colour):
    names = write("map", yaml_map(["ns::outer<" + "pair<int, int>, " * 20 + "int>(int)", "f"]))
    main, terminal = pty.openpty()
    subprocess.run([XHOST, "-m", names, "t"], stdout=terminal, check=True,
                   env={**os.environ, "NO_COLOR": no_colour, "TERM": "xterm"})
    shown = os.read(main, 9999).decode()
    assert "ns::outer<…>(int)" in shown and ("\x1b[" in shown) == (not no_colour)


@pytest.mark.parametrize("text", ["2400000000", "2.4GHz", "2.4e9", "2400M", "2400000 kHz"])
def test_a_frequency_counts_in_thousands(text):
    assert xhost("t", "-f", "json", "--frequency", text).json["frequency"] == 2_400_000_000


def test_an_action_takes_no_value():
    assert "--version takes no value" in xhost("--version=1", status=2).stderr


@pytest.mark.parametrize("words, advice", [
    ("account -o x.csv", "-f csv"), ("account -o X.JSON", "-f json"),
    ("flame -o x.pb.gz", "-f pprof"), ("flame -o x.json", "-f speedscope"),
    ("convert -o x.pftrace", "-f perfetto"), ("graph -o x.svg", "graph writes no svg"),
    ("account -f text -o x.csv", ""), ("account -o x.txt", ""), ("flame -o x.svg", ""),
    ("flame -o x.txt", ""), ("account -o a.csv.d", "")])
def test_a_name_that_suggests_another_format(words, advice):
    said = xhost(*words.split(), "--frequency", 1000, "t").stderr
    assert advice in said and bool(re.search("suggests|writes no", said)) == bool(advice)


def test_help_lists_each_plugin_under_a_question():
    listed = xhost("--list-plugins").stdout.split("\n\n")[0]
    groups = re.findall(r"^\S.*\?\n((?:  .*\n)+)", xhost("--help").stdout, re.M)
    assert len(groups) > 1
    assert sorted("".join(groups).splitlines()) == sorted(listed.splitlines()[1:])
