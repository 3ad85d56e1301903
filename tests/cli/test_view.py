"""xhost view's server, and its answers beside those of the other plugins."""
import os
import random
import re
import resource
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fdr import EXTENTS, Writer
from harness import DATA, account, run, write, xhost
from named import Program, from_calls, recursion, request
from pages import (DEMO_TRACE, SMALL, embedded_data, in_groups, sampled_server, two_threads,
                   uneven_recording)
from served import Server
from traces import ENTRY, EXIT, Record, basic_log, expected_calls, random_trace

WRITER = Writer()


def marks(server, lane, depth, **question):
    """The name, id, start and duration of each, and how far its extent reaches on either side."""
    rows = server.ask("marks", rows=f"{lane}.{depth}", **question)["rows"]
    return in_groups(rows[0][2:], 6) if rows else []


def table(server, **question):
    functions = server.ask("view", **question)["view"]["functions"]
    return {server.names[name][1]: figures for name, *figures in functions}


def leading_cause(tail, names):
    return [names[name][0] for name in tail["ranking"]["causes"][0]["path"]]


def one_thread(records):
    """An FDR log, from records that are bytes already."""
    body = WRITER.preamble(Record(ENTRY, 1, 1)) + records
    return write("trace.xray", WRITER.header() + WRITER.metadata(EXTENTS, "Q", len(body)) + body)


def large_trace():
    """Its store needs a file."""
    call = WRITER.function(ENTRY, 1, 99_999) + WRITER.function(EXIT, 1, 99_999)
    return one_thread(call * 150_000)


def test_it_answers_only_under_its_token_and_host():
    with Server(*from_calls([SMALL])) as server:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/", server.address)
        home, port = server.parts.path, server.parts.port
        assert server.get(home)[0] == server.get(home, Host=f"localhost:{port}")[0] == 200
        for path in "/", "/run", home[:-1], home[:-2] + "x/", f"/{'0' * 32}/run":
            assert server.get(path)[0] == 403
        for host in f"other.test:{port}", "127.0.0.1", f"127.0.0.1:{port}0":
            assert server.get(home, Host=host)[0] == 403
        assert server.get(home, "POST")[0] == 405
        assert server.get(home + "trace.xray")[0] == 404


def test_odd_questions_get_an_error_or_nothing():
    with Server(*from_calls([SMALL])) as server:
        for question in "to=x", "from=-1", f"to={2**64}", "rows=1", "rows=" + "0.0-" * 1001:
            assert server.get(f"{server.parts.path}marks?{question}")[0] == 400
        assert server.get(server.parts.path + "view?run=9")[0] == 410
        assert marks(server, 7, 0, cells=9) == marks(server, 0, 2**32 - 1, cells=9) == []
        assert marks(server, 0, 0, cells=0) == marks(server, 0, 0, cells=1, to=1, **{"from": 2})
        assert len(marks(server, 0, 1, cells=1, to=2**64 - 1)) == 1
        assert server.ask("call", call=6)["call"] is server.ask("study", function=99)["study"]
        assert table(server, **{"from": 900, "to": 999}) == {}


def test_a_port_in_use_is_refused():
    trace = from_calls([SMALL])
    with Server(*trace) as server:
        result = xhost("view", "--no-open", "--port", server.parts.port, *trace, status=1)
    assert f"cannot listen on {server.parts.netloc}" in result.stderr


def test_it_opens_the_browser_and_leaves_no_file():
    browser = write("browser", '#!/bin/sh\necho "$1" >opening && mv opening opened\n')
    browser.chmod(0o755)
    Path("scratch").mkdir()
    environment = os.environ | {"BROWSER": "./browser", "TMPDIR": "scratch"}
    with Server(large_trace(), opens=True, env=environment) as server:
        files = run("ls", "-l", f"/proc/{server.process.pid}/fd", status=None).stdout
        assert "/scratch/" in files and not os.listdir("scratch")
        for _ in range(6000):
            if not Path("opened").exists():
                time.sleep(0.01)
    assert Path("opened").read_text().strip() == server.address
    assert not os.listdir("scratch")


@pytest.mark.parametrize("words, advice", [(["view", "--no-open"], "set TMPDIR"),
                                           (["report"], "--no-timeline")])
def test_a_full_disk_is_a_clear_error(words, advice):
    result = xhost(*words, large_trace(), status=1,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    assert "cannot write a temporary file in" in result.stderr and advice in result.stderr
    assert result.stdout == ""


def test_marks_are_true_calls_that_cover_the_window_and_keep_its_longest():
    records = random_trace(1, size=90_000, threads=1, depth=1)
    calls = [(call.start - records[0].time, call.duration) for call in expected_calls(records)]
    chance = random.Random(1)
    with Server(write("trace.xray", basic_log(records))) as server:
        for _ in range(25):
            span = calls[-1][0] >> chance.randrange(12)
            first = chance.randint(0, calls[-1][0] - span)
            cells = chance.choice([1, 3, 40, 700])
            found = marks(server, 0, 0, cells=cells, to=first + span, **{"from": first})
            inside = [call for call in calls if call[0] <= first + span and sum(call) >= first]
            assert len(found) <= cells
            assert all(calls[id - 1] == (start, length) for _, id, start, length, *_ in found)
            assert max(mark[3] for mark in found) == max(length for _, length in inside)
            extents = [(start - before, start + length + after)
                       for *_, start, length, before, after in found]
            for start, length in chance.sample(inside, min(len(inside), 30)):
                assert any(low <= start and start + length <= high for low, high in extents)


@pytest.mark.parametrize("thread", [None, 2])
def test_a_range_has_the_figures_of_a_report_of_that_window(thread):
    records = [record._replace(time=2 * record.time)
               for record in random_trace(2, size=30_000, damage=0.0005)]
    trace = write("trace.xray", basic_log(records))
    first, last = records[2000].time + 1, records[-2000].time + 1
    data = embedded_data(xhost("report", "--from", first, "--to", last, trace,
                               *["--thread", thread] * bool(thread)).stdout)
    with Server(trace) as server:
        chosen = {"thread": server.keys.index([f"1:{thread}", ""])} if thread else {}
        assert table(server, to=last - records[0].time, **{"from": first - records[0].time},
                     **chosen) == {data["names"][name][1]: [*figures, latency[5]]
                                   for name, *figures, latency in data["views"][0]["functions"]}


def test_a_range_of_samples_is_weighed():
    with Server(uneven_recording()) as server:
        (name, _, start, *_), = marks(server, 0, 0, cells=99)[1:]
        assert server.names[name][0] == "rare"
        rows = table(server, to=start, **{"from": 1})
    assert {name: figures[:3] for name, figures in rows.items()} == {
        "hot": [7, 7, 7], "rare": [1, 600, 600]}


def test_neighbouring_samples_form_a_span():
    with Server(sampled_server()) as server:
        spans = [marks(server, 0, depth, cells=99) for depth in range(3)]
        assert [[server.names[mark[0]][0] for mark in row] for row in spans] == [
            ["main"], ["parse"], ["checksum"]]
        assert spans[0][0][3] == 2 * marks(server, 1, 0, cells=99)[0][3]


def test_a_study_agrees_with_account_and_tail():
    row = account(*DEMO_TRACE, key="name")["handle_request"]
    with Server(*DEMO_TRACE) as server:
        table(server)
        study = server.study("handle_request")
    assert study["ranks"][4::5] == [row[key] for key in "min median p90 p99 p999 max".split()]
    assert sum(study["cells"][2::8]) == 3000 and study["slowest"][4] == row["max"]
    assert [tail["percentile"] for tail in study["tails"]] == [99, 99.9]
    for tail in study["tails"]:
        expected = xhost("tail", "--function", "handle_request", "--percentile", tail["percentile"],
                         "-f", "json", *DEMO_TRACE).json["causes"][0]
        assert leading_cause(tail, server.names) == expected["path"][1:]
        assert tail["ranking"]["causes"][0]["share"] == pytest.approx(expected["share"], abs=1e-4)


def test_a_tail_call_into_untraced_code_is_named():
    records = [record for turn in range(200) for record in (
        Record(ENTRY, 1, turn * 9000), Record(ENTRY, 2, turn * 9000 + 1),
        Record(2, 2, turn * 9000 + 2), Record(EXIT, 1, turn * 9000 + (9 if turn % 50 else 5000)))]
    with Server(write("trace.xray", basic_log(records))) as server:
        table(server)
        tail = server.study("#1")["tails"][0]
    assert leading_cause(tail, server.names) == ["#2"]
    assert tail["ranking"]["causes"][0]["isAfterJump"]


def test_a_report_estimates_the_tail_of_many_calls():
    chance, program = random.Random(1), Program()
    trace = program.save(program.calls(
        request(lambda _, ticks: ticks + chance.randrange(99), turn % 512 == 0)
        for turn in range(8000)))
    data = embedded_data(xhost("report", *trace).stdout)
    for tail in data["studies"][0]["tails"]:
        assert tail["compared"][0] < tail["compared"][1] == 8000
        assert leading_cause(tail, data["names"]) == ["cache_lookup", "rehash"]


def test_an_estimate_names_the_percentile_at_which_its_tail_begins():
    callees = (WRITER.function(ENTRY, 2, 0) + WRITER.function(EXIT, 2, 0)) * 99
    trace = one_thread(b"".join(
        WRITER.function(ENTRY, 1, 0) + callees + WRITER.function(EXIT, 1, duration)
        for duration in range(10_000)))
    tail, *_ = embedded_data(xhost("report", trace).stdout)["studies"][0]["tails"]
    assert 9900 < tail["threshold"] == round(100 * tail["percentile"])


def test_a_call_has_its_arguments_and_pickers_read_again():
    with Server(*two_threads()) as server:
        assert server.ask("call", call=3)["call"] == {"ending": "", "self": 300,
                                                      "values": [["0", "7"]]}
        assert "function,arg.0" in server.run["groupings"]
        old = server.ask("run", by="function,arg.0")["serial"]
        assert len(table(server)) == 4
        status, reason = server.get(server.parts.path + "run?by=colour")
        assert status == 409 and "no key 'colour'" in reason
        assert server.get(f"{server.parts.path}view?run={old}")[0] == 410
        server.ask("run")
        assert len(table(server)) == 3


def test_answers_side_by_side_are_those_in_turn():
    with Server(large_trace()) as server:
        paths = [server.parts.path + question for question in (
            "study?function=1", "view?from=5&to=9999999999", "marks?rows=0.0&cells=99",
            "call?call=7")]
        table(server)
        expected = [server.get(path) for path in paths]
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(server.get, paths * 3)) == expected * 3


def test_a_pipe_can_be_viewed_but_not_read_again():
    *names, trace = from_calls([SMALL])
    with (subprocess.Popen(["cat", trace], stdout=subprocess.PIPE) as pipe,
          Server(*names, "-", stdin=pipe.stdout) as server):
        assert len(table(server)) == 4 and "groupings" not in server.run
        assert server.get(server.parts.path + "run?by=module")[0] == 409


def test_inputs_without_single_calls_have_no_timeline():
    case = DATA / "xray/profiling-mode"
    for arguments in ["-m", case / "prof.elf", case / "prof.xray"], [write("a.folded", "a;b 3\n")]:
        with Server(*arguments) as server:
            assert server.run["timeline"] is None
            assert table(server, to=5) and marks(server, 0, 0, cells=9) == []
            assert "slowest" not in server.study(server.names[-1][0])


def test_a_recursion_100000_deep():
    with Server(write("deep.xray", basic_log(recursion(100_000)))) as server:
        assert marks(server, 0, 99_999, cells=9)[0][2:4] == (99_999, 1)
        assert table(server, to=9)["#1"][:3] == [10, 9, 9]
