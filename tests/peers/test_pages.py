"""The report, the viewer and the SVG flame graph in real browsers."""
import gzip
import json
from pathlib import Path

import pytest
from harness import write, xhost
from named import Program, from_calls, from_table
from nodejs import node
from pages import DEMO_TRACE, HOSTILE, SMALL, sampled_server, two_threads, uneven_recording
from served import Server
from traces import yaml_map

LONG_NAME = "lookup(StringRef, " + "std::vector<int>, " * 30 + "int)"


def save_small_pages():
    program = Program()
    trace = program.save(program.calls([SMALL]) + program.calls([(HOSTILE, 100)], thread=2))
    xhost("report", "-o", "report.html", *trace)
    xhost("flame", "-o", "flame.svg", *trace)
    xhost("report", "-o", "empty.html", "--include", "nothing", *trace)
    xhost("report", "-o", "wrong-map.html", "-m", write("other.yaml", yaml_map(["f"])), trace[-1])
    xhost("report", "-o", "samples.html", uneven_recording())
    *names, trace = from_table("+main 0, -lost 20, +f 3700, +g 3705, -f 3735")
    packed = write("trace.xray.gz", gzip.compress(Path(trace).read_bytes()))
    xhost("report", "-o", "damaged.html", *names, packed)


def save_wide_pages():
    deep = ("deepest", 4000)
    for _ in range(60):
        deep = ("level", 0, deep)
    trace = from_calls([("main", 2000, deep, (LONG_NAME, 3000), ("StringRef::size()", 1000),
                         *[(f"tiny{index}", 2) for index in range(1803)])])
    xhost("report", "-o", "wide.html", *trace)
    xhost("flame", "-o", "wide.svg", *trace)


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_pages(browser):
    save_small_pages()
    save_wide_pages()
    xhost("report", "-o", "demo.html", *DEMO_TRACE)
    p999, longest = xhost("sql", "-f", "json", "--query", """
        SELECT time_text(percentile(duration, 99.9)), time_text(max(duration))
        FROM calls WHERE function = 'handle_request'""", *DEMO_TRACE).json["rows"][0].values()
    with (Server(*DEMO_TRACE) as demo, Server(*two_threads()) as threads,
          Server(sampled_server()) as samples):
        node("pages.js", browser, json.dumps({
            "hostile": HOSTILE, "longName": LONG_NAME, "p999": p999, "longest": longest,
            "demo": demo.address, "threads": threads.address, "samples": samples.address}),
            timeout=900)
