"""The report and the SVG flame graph in a real browser."""
from harness import write, xhost
from named import Program, from_calls, from_table
from nodejs import node
from pages import HOSTILE, SMALL, sampled_server, uneven_recording
from traces import yaml_map


def test_pages_can_be_searched_sorted_and_zoomed_offline():
    program = Program()
    trace = program.save(program.calls([SMALL]) + program.calls([(HOSTILE, 100)], thread=2))
    xhost("report", "-o", "report.html", *trace)
    xhost("flame", "-o", "flame.svg", *trace)
    xhost("report", "-o", "empty.html", "--include", "nothing", *trace)
    xhost("report", "-o", "wrong-map.html", "-m", write("other.yaml", yaml_map(["f"])), trace[-1])
    xhost("report", "-o", "uneven.html", uneven_recording())
    xhost("report", "-o", "unwound.html", *from_table("+main 0, +f 10, -main 3735"))
    assert "3.74 µs" in xhost("account", "-m", "map.yaml", "trace.xray").stdout
    xhost("report", "-o", "damaged.html", *from_table("+main 10, -lost 20, +f 30, -f 35"))
    xhost("report", "-o", "samples.html", sampled_server())
    xhost("flame", "-o", "narrow.svg",
          *from_calls([("main", 5000, *[(f"f{index}", 1) for index in range(5000)])]))
    node("pages.js", HOSTILE)
