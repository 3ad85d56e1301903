import gzip

from harness import write, xhost
from traces import basic_log, events, yaml_trace

WHOLE = events("+1 100, +2 110, -2 120, -1 2100") + events("+1 105, -1 106", thread=2)


def test_json_counts_what_is_there():
    result = xhost("info", "-f", "json", write("a.xray", basic_log(WHOLE))).json
    inputs = result.pop("inputs")
    assert [entry["thread"] for entry in result.pop("thread_list")] == [1, 2]
    assert result == dict(format="xray-basic", frequency=10**9, records=6, samples=0, calls=3,
                          threads=2, first_time=100, last_time=2100, repairs={},
                          metric=dict(name="time", unit="ticks"))
    assert [(entry["path"], entry["facts"]["version"]) for entry in inputs] == [("a.xray", "3")]


def test_text_names_each_repair_and_its_place():
    trace = write("a.xray", basic_log(events("+1 0, -9 1, -1 2000")) + b"xy")
    lines = [" ".join(line.split()) for line in xhost("info", trace).stdout.splitlines()]
    assert {"format xray-basic", "records 3", "duration 2.00 µs"} <= set(lines)
    assert [line.split(", first at ")[1] for line in lines if line.startswith("repair")] == [
        "offset 128 of a.xray", "offset 64 of a.xray"]


def test_an_offset_in_a_compressed_file_says_that_it_is_unpacked():
    trace = write("a.gz", gzip.compress(basic_log(events("+1 0, -9 1, -1 2000"))))
    assert "first at unpacked offset 64 of a.gz" in xhost("info", trace).stdout


def test_inputs_add_up():
    result = xhost("info", "-f", "json", write("a.xray", basic_log(WHOLE)),
                   write("b.yaml", yaml_trace(WHOLE))).json
    assert (result["format"], result["records"]) == ("mixed", 12)
    assert [entry["records"] for entry in result["inputs"]] == [6, 6]
