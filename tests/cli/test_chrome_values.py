"""The arguments and instants of Chrome's events, and the names of its threads."""
import json

import pytest
from harness import account, write, xhost
from trace_events import begin, case, end, microseconds, trace, whole


def converted(*arguments):
    events = xhost("convert", "-f", "chrome", *arguments).json["traceEvents"]
    return [event for event in events if event["ph"] != "M"]


def test_a_row_for_each_detail():
    rows = account("--by", "function,arg.detail", case("args-detail"), key="name")
    assert sorted((row["sum"], "Grid<float>" in name, "Pair<int>" in name)
                  for name, row in rows.items()) == [(10_000, False, True), (90_000, True, False)]


def test_values_keep_their_names_and_types():
    values = {"count": 2**64 - 1, "step": -2**63, "ratio": 2.0, "huge": 1e30, "ok": True,
              "text": 'a"\né', "address": "0x7f", "nothing": None, "": 1, "open": False,
              "nested": {"a": [1, -2.5, {"b\n": []}, None, True], "c": {}}, "list": [[], ["x"]]}
    path = write("trace.json", json.dumps([whole("f", 0, 1, args=values)], indent=2))
    entry, _ = converted(path)
    assert json.dumps(entry["args"]) == json.dumps(values)
    assert entry["types"] == "uiffbssjubjj"


def test_an_end_has_values_of_its_own():
    path = trace(end(5, args={"result": 7}), begin("f", 1, args={"size": 3}))
    assert [event["args"] for event in converted(path)] == [{"size": 3}, {"result": 7}]


def test_an_async_span_has_the_values_of_both_ends():
    path = trace(begin("f", 1, ph="b", id=1, args={"url": "/"}),
                 end(5, ph="e", id=1, args={"status": 404}))
    assert converted(path)[0]["args"] == {"url": "/", "status": 404}


def test_numbers_that_json_lacks():
    path = write("trace.json", '[{"ph":"X","name":"f","ts":0,"dur":1,"args":{"a":NaN,"b": -inf,'
                               '"c":[nan, Infinity,{"d":-nan}],"e":"NaN"}}]')
    entry, _ = converted(path)
    assert entry["types"] == "ffjs"
    assert entry["args"] == {"a": "NaN", "b": "-Infinity", "c": ["NaN", "Infinity", {"d": "NaN"}],
                             "e": "NaN"}


def test_values_follow_their_events_through_the_temporary_files():
    count = 70_000
    listed = [whole("f", 10 * (i * 7919 % count), i % 5, tid=i % 3,
                    args={"padding": "x" * (i % 40), "length": i % 5}) for i in range(count)]
    rows = account("--by", "arg.length", trace(*listed), key="name").values()
    assert sorted((row["count"], row["min"], row["max"]) for row in rows) == [
        (count // 5, length * 1000, length * 1000) for length in range(5)]


@pytest.mark.parametrize("phase", "iInRTp")
def test_instants_are_events(phase):
    path = trace(whole("f", 0, 5), begin("tick", 2, ph=phase, args={"n": 1}))
    _, instant, _ = converted(path)
    assert (instant["ph"], instant["ts"], instant["args"]["n"]) == ("i", 2, 1)
    assert "tick" in (instant["name"], instant["args"].get("data"))
    assert microseconds(path) == {"f": (1, 5)}


def test_a_name_stays_in_its_process():
    events = xhost("convert", "-f", "chrome", case("thread-name-leak")).json["traceEvents"]
    assert {(event["pid"], event["args"]["name"]) for event in events if event["ph"] == "M"} == {
        (2, "other")}


@pytest.mark.parametrize("opening", [
    '{"traceEvents":[',
    '{"otherData":{"generator":"xhost"},"displayTimeUnit":"ns","traceEvents":['])
def test_names_at_the_end_of_the_file_select_threads(opening):
    listed = [mark for i in range(6000) for mark in (begin("f", 2 * i, i % 2),
                                                     end(2 * i + 1, i % 2))]
    listed.append(begin("thread_name", 0, ph="M", args={"name": "late"}))
    path = write("trace.json", opening + "\n" + ",\n".join(map(json.dumps, listed)) + "]}")
    assert account("--where", "thread=late", path, key="name")["f"]["count"] == 3000
