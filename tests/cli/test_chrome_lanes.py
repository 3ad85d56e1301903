"""Async spans, and calls that do not nest."""
import random
from collections import Counter

import pytest
from harness import account, repairs, xhost
from trace_events import begin, case, end, folded, microseconds, trace, whole


def span(name, start, stop, id=1, letters="be", **more):
    return [begin(name, start, ph=letters[0], id=id, **more),
            end(stop, ph=letters[1], id=id, name=name, **more)]


def test_includes_of_clang():
    assert microseconds(case("async-spans")) == {
        "Frontend": (1, 100), "Frontend;Source": (1, 70), "Frontend;Source;Source": (1, 30)}
    assert account(case("async-spans"), key="name")["Source"]["sum"] == 100_000


def test_overlapping_kernels():
    assert microseconds(case("overlap")) == {"matmul": (1, 100), "reduce": (1, 70)}
    shown = xhost("tree", "--strict", case("overlap"))
    assert "thread 7, lane 1" in shown.stdout and "on lanes beside it (1)" in shown.stderr


def test_an_end_that_is_listed_before_its_begin():
    assert microseconds(case("end-listed-first")) == {"frame": (1, 100), "frame;poll": (1, 0)}
    assert folded("--strict", case("end-listed-first")) == {"frame": 100_000}


def test_an_end_with_another_name():
    assert folded(case("end-renamed")) == {"a": 3000, "a;b": 1000, "a;c": 6000}
    assert "name no open call" in xhost("account", case("end-renamed")).stderr


def test_an_end_that_names_a_caller_unwinds():
    path = trace(begin("a", 0), begin("b", 1), end(5, name="a"))
    assert microseconds(path) == {"a": (1, 5), "a;b": (1, 4)}
    assert repairs(path) == {"unwound_calls": 1}


@pytest.mark.parametrize("listed, expected", [
    ([whole("a", 0, 10), whole("b", 2, 9)], {"a": 10, "b": 9}),
    ([begin("a", 0), whole("b", 2, 9), end(10)], {"a": 10, "b": 9}),
    ([begin("m", 0), whole("a", 1, 4), begin("b", 2), end(7), end(9)], {"m": 9, "a": 4, "m;b": 5}),
    # Callees follow their caller to its lane.
    ([whole("a", 0, 10), whole("b", 5, 10), whole("c", 6, 1), whole("d", 12, 1)],
     {"a": 10, "b": 10, "b;c": 1, "b;d": 1}),
    # A span gives way to a call, whichever begins first.
    ([*span("s", 0, 5), whole("a", 3, 4), whole("b", 1, 1)], {"s": 5, "a": 4, "b": 1}),
    ([*span("s", 0, 5), begin("a", 3), end(7)], {"s": 5, "a": 4}),
    ([whole("a", 0, 4), *span("s", 2, 9), whole("b", 5, 1)], {"a": 4, "s": 7, "b": 1}),
    ([*span("s", 0, 5, letters="SF"), whole("a", 1, 2)], {"s": 5, "s;a": 2}),
    # On a lane, only spans of one id nest.
    ([whole("a", 0, 2), *span("s", 1, 9), *span("t", 3, 4), *span("u", 1, 8, id=2)],
     {"a": 2, "s": 8, "s;t": 1, "u": 7}),
    # As clang lists includes that begin together.
    ([*span("Source", 0, 2), *span("Source", 0, 9)], {"Source": 9, "Source;Source": 2}),
    # Ends are told apart by id, category and name, and may be on another thread or come first.
    ([span("s", 0, 0)[0], span("s", 1, 0, id=2)[0], span("s", 0, 9)[1], span("s", 0, 3, id=2)[1]],
     {"s": 9, "s;s": 2}),
    ([span("s", 0, 0)[0], span("t", 1, 0)[0], span("s", 0, 3)[1], span("t", 0, 9)[1]],
     {"s": 3, "t": 8}),
    ([span("s", 0, 7, tid=2)[1], span("s", 1, 0)[0]], {"s": 6}),
])
def test_every_call_keeps_its_duration(listed, expected):
    path = trace(*listed)
    assert microseconds(path) == {name: (1, time) for name, time in expected.items()}
    assert repairs(path) == {}


def test_a_span_that_lacks_an_end_or_a_begin():
    path = trace(span("s", 1, 0)[0], span("t", 0, 3, id=2)[1], whole("a", 2, 8))
    assert microseconds(path) == {"s": (1, 9), "a": (1, 8)}
    assert repairs(path) == {"open_calls": 1, "unmatched_exits": 1}


def test_lanes_are_used_again():
    path = trace(*[whole("k", 10 * i, 25) for i in range(3000)])
    assert xhost("info", "-f", "json", path).json["threads"] == 3


@pytest.mark.parametrize("seed, size, room", [(seed, 200, 300) for seed in range(12)] +
                         [(12, 40_000, 10**6)])
def test_any_intervals_keep_their_durations(seed, size, room):
    chance = random.Random(seed)
    listed, expected = [], Counter()
    for i in range(size):
        name, start, length = f"f{i % 50}", chance.randrange(room), chance.choice([0, 1, 4, 30, 90])
        listed += chance.choice([[whole(name, start, length)],
                                 span(name, start, start + length, i)])
        expected[name] += length * 1000
    # Where the two ends of a span tie, the file's order counts.
    order = {event.get("id"): chance.random() for event in listed}
    listed.sort(key=lambda event: (order[event.get("id")] + event["ts"] * 0.37) % 1)
    for start in range(0, room, room // 10):
        listed += [begin("b", start), begin("b", start + 2), end(start + 7), end(start + 20)]
        expected["b"] += 25_000
    rows = account("--strict", trace(*listed), key="name")
    assert {name: row["sum"] for name, row in rows.items()} == expected
