"""The folders of xhost record as inputs, and what the command refuses before it runs anything."""
import shutil
from pathlib import Path

import pytest
from harness import DATA, XHOST, account, run, write, xhost
from sleds import assemble

SHARED = DATA / "xray/shared-library"


def version_1(folder, label="xhost recording 1\nrecorder: xray\ncommand: ./dso\n"):
    """As xhost-record(1) specifies it. Users have such folders, so this never changes."""
    write(f"{folder}/xhost-recording", label)
    for place, name in [("logs/xray.dso.AbCdEf", "dso.xray"), ("objects/0/dso", "dso.elf"),
                        ("objects/1/libdemo.so", "libdemo.so")]:
        write(f"{folder}/{place}", (SHARED / name).read_bytes())
    return folder


def ticks(*words):
    return {name: row["sum"] for name, row in account(*words, key="name").items()}


def test_version_1_needs_no_flag():
    found = ticks(version_1("run"))
    assert found == ticks("-m", SHARED / "dso.elf", "-m", f"1={SHARED}/libdemo.so",
                          SHARED / "dso.xray")
    assert account("run/", key="name")["lib_leaf()"]["id"] == 1 << 24 | 1


def test_version_1_with_a_folder_as_its_log():
    write("run/xhost-recording", "xhost recording 1\n")
    shutil.copytree(DATA / "uftrace/server.data", "run/logs/uftrace.data")
    assert ticks("run") == ticks(DATA / "uftrace/server.data")


@pytest.mark.parametrize("label", ["\ufeffxhost recording 1\r\n", "xhost recording 1"])
def test_a_label_as_an_editor_saves_it(label):
    assert ticks(version_1("saved", label)) == ticks(version_1("clean"))


def test_unknown_entries_are_passed_over():
    for name in ("notes.txt", "logs/.DS_Store", "objects/.hidden", "later/x"):
        write(f"extra/{name}", "x")
    assert ticks(version_1("extra")) == ticks(version_1("clean"))


@pytest.mark.parametrize("label, cause", [
    ("xhost recording 2\n", "this recording has version 2, and this xhost reads version 1"),
    ("xhost recording one\n", "line 1 is not"), ("x", "line 1 is not"), ("", "line 1 is not")])
def test_other_versions_are_refused(label, cause):
    assert f"run/xhost-recording: {cause}" in xhost(version_1("run", label), status=1).stderr


def test_a_damaged_folder_is_named():
    write(version_1("two") + "/objects/1/second", "x")
    assert "two/objects/1 should" in xhost("two", status=1).stderr
    shutil.rmtree(version_1("none") + "/logs")
    assert "none/logs holds no log" in xhost("none", status=1).stderr


def test_runs_add_up_unless_their_builds_differ():
    once = ticks(version_1("runs/run-001"))
    version_1("runs/run-002")
    assert ticks("runs") == {name: 2 * total for name, total in once.items()}
    shutil.copy(assemble("other", ["other"]), "runs/run-002/objects/0/dso")
    assert "are different builds" in xhost("runs", status=1).stderr


def test_its_own_names_win_over_a_rebuilt_program():
    words = ["-m", assemble("rebuilt", ["wrong", "worse"]), version_1("run")]
    assert ticks(*words) == ticks("run")
    assert "rebuilt is not used" in xhost(*words).stderr


@pytest.mark.parametrize("words, status, cause", [
    ([], 2, "name a command"),
    (["--", "./absent"], 1, "cannot run ./absent: No such file"),
    (["--by", "module", "--", "true"], 2, "--by is for reading a recording"),
    (["--with", "xray", "--", "true"], 1, "has no XRay instrumentation map"),
    (["--runs", "0", "--", "true"], 2, "--runs")])
def test_refusals_leave_nothing(words, status, cause):
    assert cause in xhost("record", *words, status=status).stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize("recorder, package", [("perf", "linux-perf"), ("uftrace", "uftrace")])
def test_a_missing_recorder_gets_one_line(recorder, package):
    lines = run(XHOST, "record", "--with", recorder, "--", shutil.which("true"), status=1,
                env={"PATH": str(Path.cwd())}).stderr.splitlines()
    assert len(lines) == 1 and f"apt install {package}" in lines[0]


def test_a_forbidding_system_gets_advice_and_the_program_does_not_run():
    write("bin/perf", "#!/bin/sh\necho 'Consider adjusting perf_event_paranoid' >&2\nexit 255\n")
    Path("bin/perf").chmod(0o755)
    said = run(XHOST, "record", "--", shutil.which("touch"), "ran", status=1,
               env={"PATH": str(Path("bin").resolve())}).stderr
    assert "sysctl kernel.perf_event_paranoid=2" in said.splitlines()[-1]
    assert [path.name for path in Path().iterdir()] == ["bin"]


def test_a_recording_goes_by_its_own_name():
    one, two = version_1("one"), version_1("two")
    assert ticks("--where", "input=one", one, two) == ticks(one)
    assert xhost("info", "-f", "json", one).json["inputs"][0]["path"] == "one"


@pytest.mark.parametrize("folder", ["new/../keep", "keep/", "new/..", "a/b/c"])
def test_a_refused_recording_leaves_all_as_it_was(folder):
    write("keep/mine", "text")
    xhost("record", "--with", "xray", "-o", folder, "--", "true", status=1)
    assert Path("keep/mine").read_text() == "text" and not Path("a").exists()


@pytest.mark.parametrize("words", ["--quiet record true", "--plugin record true",
                                   "record --print-config -- true"])
def test_a_command_is_never_taken_for_inputs(words):
    assert "record runs by itself" in xhost(*words.split(), status=2).stderr


def test_the_help_says_that_the_output_is_a_folder():
    assert "--output DIR" in xhost("record", "--help").stdout
