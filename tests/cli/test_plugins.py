"""Loading plugins, and what the host does when one misbehaves."""
import os
import shutil
from pathlib import Path

import pytest
from harness import BUILD, TEST_PLUGINS, write, xhost
from traces import basic_log, events, random_trace

FAULTY = TEST_PLUGINS / "faulty.so"


@pytest.fixture
def trace():
    return write("t", basic_log(events("+1 1, +2 2, -2 3, -1 4")))


@pytest.mark.parametrize("version, status, expected", [
    ("shorter", 0, "20"), ("longer", 0, "20 finished"), ("major", 1, "ABI version 2"),
    ("reserved", 1, "--config takes a name or letter that is the host's"),
    ("role", 1, "newer xhost"), ("stub", 1, "too short"), ("null", 1, "descriptor is missing")])
def test_descriptors_of_other_versions(trace, version, status, expected):
    result = xhost(TEST_PLUGINS / "other_version.so", trace, status=status,
                   env={**os.environ, "XHOST_TEST_VERSION": version})
    assert result.stdout == expected if status == 0 else expected in result.stderr


@pytest.mark.parametrize("name, status, cause", [
    (TEST_PLUGINS / "no_entry.so", 1, "does not export xhost_plugin_v1"),
    ("./t", 1, "cannot be loaded"), ("./gone.so", 1, "No such file"),
    ("grpah", 2, "did you mean graph?"), ("grpah.so", 2, "did you mean graph?"),
    ("zzzzzz", 2, "--list-plugins")])
def test_what_is_no_plugin(trace, name, status, cause):
    assert cause in xhost("--plugin", name, trace, status=status).stderr


def test_plugins_are_not_found_through_the_current_folder(trace):
    shutil.copy(TEST_PLUGINS / "count_calls.so", "mine.so")
    environment = {**os.environ, "XHOST_PLUGIN_PATH": "::"}
    assert "did you mean ./mine.so?" in xhost("mine.so", trace, status=2, env=environment).stderr
    assert xhost("./mine.so", trace).stdout == "2\n"


def test_the_order_of_plugin_folders(trace):
    for folder, plugin in [("option", "count_calls.so"), ("variable", "faulty.so")]:
        Path(folder).mkdir()
        shutil.copy(TEST_PLUGINS / plugin, f"{folder}/graph.so")
    environment = {**os.environ, "XHOST_PLUGIN_PATH": "missing:variable"}
    assert xhost("graph", trace, env=environment).stdout == "2"
    assert xhost("graph", trace, "--plugin-dir", "option", env=environment).stdout == "2\n"


@pytest.mark.parametrize("fault, cause", [
    ("error", "faulty: out of \\x1b[31mluck"), ("silent", "faulty: the plugin failed")])
def test_a_failing_plugin_stops_alone(trace, fault, cause):
    write("a", "old")
    result = xhost("--plugin", FAULTY, "--fault", fault, "-o", "a", "--plugin", "graph", "-o", "b",
                   trace, status=1)
    assert cause in result.stderr
    assert sorted(os.listdir()) == ["a", "b", "t"] and Path("a").read_text() == "old"
    assert Path("b").read_bytes() == xhost("graph", trace).bytes


@pytest.mark.parametrize("fault, cause", [("crash", "crashed: segm"), ("exit", "called exit")])
def test_a_crash_is_reported_under_the_plugins_name(trace, fault, cause):
    result = xhost("--plugin", "graph", "-o", "b", "--plugin", FAULTY, "--fault", fault, "-o", "a",
                   trace, status=None)
    assert result.status != 0 and f"plugin faulty {cause}" in result.stderr
    assert os.listdir() == ["t"]


def test_a_plugin_that_has_had_enough_still_finishes():
    trace = write("t", basic_log(random_trace(1, 20000)))
    seen = int(xhost(FAULTY, "--fault", "done", "--jobs", 1, trace).stdout)
    assert 0 < seen < int(xhost(FAULTY, trace).stdout)


# `view` serves until it is stopped.
@pytest.mark.parametrize(
    "name", sorted({path.stem for path in BUILD.glob("plugins/*.so")} - {"view"}))
def test_bundled_plugins_pass_the_check(name):
    options = ["--query", "SELECT * FROM calls"] if name == "sql" else []
    assert f"passed  {name}" in xhost("--check-plugin", name, *options).stdout


@pytest.mark.parametrize("fault, finding", [
    ("stride", "wider items"), ("kinds", "unknown kinds"), ("batches", "batches of one"),
    ("global", "two instances"), ("workers", "several workers"), ("error", "refuses all"),
    ("exit", "calls exit")])
def test_the_check_finds_each_mistake(fault, finding):
    lines = xhost("--check-plugin", FAULTY, "--fault", fault, status=1).stdout.splitlines()
    failures = [line for line in lines if line.startswith("FAILED")]
    assert any(finding in line for line in failures) and len(failures) < 4


def test_the_check_takes_the_users_input(trace):
    assert "ok      your input, wider items" in xhost("--check-plugin", FAULTY, trace).stdout


def test_a_wish_of_a_later_version_is_refused(trace):
    assert "needs a newer xhost" in xhost(FAULTY, "--fault", "newer", trace, status=1).stderr


def test_the_check_allows_a_second_output_and_hides_its_own_input():
    findings = xhost("--check-plugin", FAULTY, "--also", "more").stdout
    assert "refused samples: faulty needs single function calls\n" in findings


def test_help_names_a_value_by_its_type():
    assert "--also FILE" in xhost(FAULTY, "--help").stdout


def test_a_plugin_is_not_overwritten(trace):
    shutil.copy(FAULTY, "mine.so")
    assert "would overwrite" in xhost("./mine.so", trace, "-o", "mine.so", status=2).stderr


def test_the_list_says_why_a_file_is_not_in_it():
    write("mine/broken.so", "text")
    assert "broken.so: cannot be loaded" in xhost("--plugin-dir", "mine", "--list-plugins").stderr


@pytest.mark.parametrize("size", [10, 100, 1000, 5000])
def test_a_cut_plugin_harms_no_other_run(size):
    write("folder/cut.so", (BUILD / "plugins/graph.so").read_bytes()[:size])
    trace = write("t", '[{"ph":"X","name":"f","pid":1,"tid":1,"ts":0,"dur":1}]')
    assert "function" in xhost("--plugin-dir", "folder", trace).stdout
    assert "cannot be loaded" in xhost("--plugin-dir", "folder", "cut", trace, status=1).stderr
