"""JSON that is not quite JSON, and the note on events that are left out."""
import json

import pytest
from harness import account, repairs, write, xhost
from trace_events import begin, case, folded, trace, whole


@pytest.mark.parametrize("name, stacks, repaired", [
    ("json-bad-name", {"read": 10_000, "write": 6000}, {"broken_events": 1}),
    ("json-bad-trailer", {"main": 35_000, "main;greet": 15_000}, {"broken_trailers": 1}),
    ("json-nonfinite", {"fit": 20_000, "score": 5000}, {}),
])
def test_cases(name, stacks, repaired):
    assert folded(case(name)) == stacks
    assert repairs(case(name)) == repaired


BROKEN = [
    '{"ph":"X","name":"a"b","ts":1,"dur":1}',
    '{"name":"a"b","ph":"X","ts":1,"dur":1}',
    '{"ph":"X","ts":1,"dur":1,"name":"no end}',
    '{"ph":"X","ts":1,"dur":1,"name":"C:\\dir\\{x}"}',
    '{"ph":"X","ts":1,"dur":1,"name":"a\tb"}',
    '{"ph":"X","ts":1,"dur":1,"name":"x","args":{"a":1}',
    '{"ph":"X","ts":1,"args":{"a":oops,"b":[{"name":"c"},{"name":"d","ts":1}]},"dur":1}',
    '{"ph":"X","ts":1,"dur":1,"args":{"a":nanny}}',
]


@pytest.mark.parametrize("separator", [",", ",\r\n  "])
@pytest.mark.parametrize("broken", BROKEN)
def test_a_broken_event_costs_that_event(broken, separator):
    good = [json.dumps(whole("f", 10 * i, 3, args={"a": [{}]})) for i in range(3)]
    listed = [broken, good[0], broken, good[1], good[2], broken]
    path = write("trace.json", '{"traceEvents":[' + separator.join(listed) + '],"end":{"a":1}}')
    assert folded("--by", "function,arg.a", path).popitem()[1] == 9000
    assert repairs(path) == {"broken_events": 3}


def test_broken_neighbours_count_one_by_one():
    path = write("trace.json", f"[{json.dumps(whole('f', 0, 3))}{(',' + BROKEN[1]) * 5}]")
    assert repairs(path) == {"broken_events": 5}
    place = path.read_text().index('b"')
    assert f"offset {place}" in xhost("account", "--strict", path, status=1).stderr


@pytest.mark.parametrize("word", ["-Infinity", "nan", '"a"b"'])
def test_faults_across_the_edge_of_a_piece(word):
    event = '{"ph":"X","name":"g","ts":5,"dur":1,"args":{"a":'
    head, tail = f'[{json.dumps(whole("f", 0, 3))},', f'}}}},{json.dumps(whole("f", 9, 3))}]'
    for before_edge in range(len(word) + 2):
        padding = " " * (2**18 - len(head + event) - before_edge)
        path = write("trace.json", head + padding + event + word + tail)
        assert folded(path) == ({"f": 6000} if '"' in word else {"f": 6000, "g": 1000})


def test_commas_before_brackets_are_harmless():
    path = write("trace.json", '{"traceEvents":[{"ph":"X","name":"f","ts":0,"dur":1,'
                               '"args":{"a":[1,],},},\n],"more":1,}')
    assert account("--strict", path, key="name")["f"]["sum"] == 1000


def test_a_file_of_broken_events_is_refused():
    assert "offset 21: bad JSON" in xhost("account", write("t.json", f"[{BROKEN[0]}]"),
                                          status=1).stderr


def test_what_is_left_out_is_counted():
    path = trace(whole("f", 0, 5), *[begin("x", 1, ph=letter) for letter in "CCstfOvM?"])
    assert ("left out: counter events (2), flow events (3), object events (1), "
            "memory dumps (1), metadata events (1), other events (1)\n"
            ) in xhost("account", path).stderr
    assert xhost("account", trace(whole("f", 0, 5))).stderr == ""
