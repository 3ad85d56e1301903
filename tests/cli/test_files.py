"""Inputs that cannot be read, and outputs that cannot be written."""
import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from harness import DATA, TEST_PLUGINS, XHOST, run, write, xhost
from traces import basic_log, events, random_trace

LOG = basic_log(events("+1 1, -1 2"))


def folder_contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("contents, cause", [
    (None, "No such file"), (b"", "is empty"), (LOG[:20], "cut inside its header"),
    (LOG[:32], "trace is empty"), (LOG[:40], "trace is empty"),
    (b"Dear reader, this is a letter and no trace.\n", "not a trace"),
    ((DATA / "xray/fork/fork.elf").read_bytes(), "name it with -m")])
def test_an_unreadable_input_leaves_the_old_output(contents, cause):
    if contents is not None:
        write("in.xray", contents)
    write("out", "old")
    before = folder_contents()
    stderr = xhost("graph", "in.xray", "-o", "out", status=1).stderr
    assert "in.xray: " in stderr and cause in stderr
    assert folder_contents() == before


def test_a_file_name_cannot_steer_the_terminal():
    assert "\\x1b[2J" in xhost("./\x1b[2J", status=1).stderr


@pytest.mark.parametrize("arguments, cause", [
    (["graph", "-o", "t"], "an input"), (["graph", "-o", "link"], "an input"),
    (["graph", "-m", "map", "-o", "map"], "an input"),
    (["--plugin", "graph", "--plugin", "account"], "both write to standard output"),
    (["--plugin", "graph", "-o", "x", "--plugin", "account", "-o", "./x"], "both write"),
    (["--plugin", "graph", "-o", "/dev/stdout", "--plugin", "account"], "both write")])
def test_clashes_are_refused_up_front(arguments, cause):
    Path("link").symlink_to(write("t", LOG))
    write("map", "---\n[]\n")
    before = folder_contents()
    assert cause in xhost(*arguments, "t", status=2).stderr
    assert folder_contents() == before


def test_output_dir_names_files_by_plugin_and_format():
    xhost("--output-dir", "a/b", "--plugin", "graph", "--plugin", "account", "-f", "csv",
          "--plugin", "graph:slow", "--plugin", "graph", write("t", LOG))
    assert sorted(os.listdir("a/b")) == [
        "account.csv", "graph-2.dot", "graph-slow.dot", "graph.dot"]


def test_an_output_keeps_its_mode_and_its_link():
    write("real", "old").chmod(0o640)
    Path("link").symlink_to("real")
    Path("dangling").symlink_to("new")
    xhost("--plugin", "graph", "-o", "link", "--plugin", "info", "-o", "dangling", write("t", LOG))
    assert Path("link").is_symlink() and Path("real").stat().st_mode & 0o777 == 0o640
    assert "digraph" in Path("real").read_text() and "xray-basic" in Path("new").read_text()


def test_an_output_that_the_shell_opened_is_appended_to():
    write("log", "kept\n")
    with open("log", "a") as log:
        subprocess.run([XHOST, "graph", "-o", "/dev/stdout", write("t", LOG)],
                       stdout=log, check=True)
    assert Path("log").read_text().startswith("kept\ndigraph")


def test_a_full_disk():
    trace = write("t", basic_log(random_trace(1, 3000)))
    assert "No space left" in xhost("graph", trace, "-o", "/dev/full", status=1).stderr
    write("out", "old")
    before = folder_contents()
    stderr = xhost("convert", "-f", "yaml", "--sort=false", trace, "-o", "out", status=1,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))).stderr
    assert "cannot write out" in stderr and folder_contents() == before


def test_a_missing_output_folder():
    assert "cannot write no/out" in xhost("graph", write("t", LOG), "-o", "no/out", status=1).stderr


@pytest.mark.parametrize("order", ["--sort=true", "--sort=false"])
def test_a_closed_pipe_ends_quietly_and_others_finish(order):
    command = [XHOST, write("t", basic_log(random_trace(1, 20000))), "--plugin", "convert", "-f",
               "yaml", order, "--plugin", "graph", "-o", "out"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.read(10)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)
    assert Path("out").read_bytes() == xhost("graph", "t").bytes


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_partial_file(ending):
    write("t", LOG)
    write("out", "old")
    before = folder_contents()
    process = subprocess.Popen(
        [XHOST, TEST_PLUGINS / "faulty.so", "--fault", "pause", "-o", "out", "t"],
        stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL))
    assert b"waiting" in process.stderr.readline()
    assert folder_contents() != before
    process.send_signal(ending)
    assert process.wait(timeout=10) == -ending and folder_contents() == before


def test_an_input_that_cannot_feed_a_plugin():
    stderr = xhost("convert", "-f", "yaml", DATA / "perf/fork/perf.data", status=1).stderr
    assert "convert needs single function calls; " in stderr and "has samples" in stderr
    assert "do not add up" in xhost(write("t", LOG), DATA / "perf/fork/perf.data", status=1).stderr


def in_shell(command, **options):
    return run("sh", "-c", f'"$0" {command}', XHOST, **options)


@pytest.mark.parametrize("closed", [">&-", "2>&-", "<&- 2>&-", "<&- >&- 2>&-"])
def test_no_file_takes_the_place_of_a_closed_stream(closed):
    damaged = write("t", basic_log(events("+1 1, +2 2, -2 3")))
    assert in_shell(f"t -o out {closed}").stdout == ""
    assert Path("out").read_bytes() == xhost(damaged).bytes


def test_a_closed_stream_that_is_needed_is_an_error():
    write("t", LOG)
    assert "standard output" in in_shell("t >&-", status=1).stderr
    assert "standard input" in in_shell("- <&-", status=1).stderr


def test_a_failed_run_leaves_no_new_folder():
    Path("old").mkdir()
    xhost("--output-dir", "old/new//deeper/", "missing", status=1)
    assert os.listdir("old") == []


def test_a_pipe_cannot_feed_two_readings():
    os.mkfifo("pipe")
    assert "would each read pipe" in xhost("--plugin", "info", "--plugin", "diff", "--baseline",
                                           write("t", LOG), "-o", "d", "pipe", status=2).stderr


def test_perf_data_is_the_default_input():
    assert "nothing to do" in xhost(status=2).stderr
    write("perf.data", (DATA / "perf/callchain/perf.data").read_bytes())
    for words in ([], ["account"]):
        result = xhost(*words)
        assert result.stdout == xhost("perf.data").stdout and "so it is perf.data" in result.stderr


def test_a_plain_folder_stands_for_the_inputs_below_it():
    for name in ("runs/a", "runs/deep/b", "runs/.hidden/c"):
        write(name, LOG)
    write("runs/notes.txt", "no trace")
    os.mkfifo("runs/pipe")
    result = xhost("account", "-f", "json", "runs")
    assert result.json["functions"][0]["count"] == 2
    assert "holds 2 xray-basic inputs; 2 other files" in result.stderr
    xhost("summary", "-o", "runs/all.xsum", "runs")
    assert "name the inputs that you mean" in xhost("runs", status=1).stderr


def test_the_notes_of_many_inputs_are_summed_up():
    for number in range(9):
        write(f"build/{number}.json", """[{"ph":"X","name":"f","pid":1,"tid":1,"ts":0,"dur":1},
                                          {"ph":"C","name":"c","pid":1,"ts":0,"args":{"n":1}}]""")
    stderr = xhost("build").stderr
    assert stderr.count(".json: ") == 3 and "have notes too (6)" in stderr
