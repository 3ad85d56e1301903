"""Causes that are no plain call path: a tail call into untraced code, and an argument's value."""
import json
import random

import pytest
from harness import write, xhost
from named import Program, from_calls
from traces import ENTRY, ENTRY_WITH_ARGUMENTS, EXIT, TAIL_EXIT, Record


def tail(*arguments):
    return xhost("tail", "--function", "request", "-f", "json", *arguments)


def with_tail_calls(steps):
    """`steps(number)` gives a request's records as (ticks since the last, kind, name)."""
    program, records, time = Program(), [], 0
    for number in range(500):
        for ticks, kind, name in [(5, ENTRY, "request"), *steps(number)]:
            time += ticks
            records.append(Record(kind, program.id(name), time))
    return program.save(records)


def test_the_gap_after_a_tail_exit_goes_to_the_function_that_jumped():
    trace = with_tail_calls(lambda number: [
        (10, ENTRY, "wait"), (10, TAIL_EXIT, "wait"), (100 if number % 50 else 9100, ENTRY, "log"),
        (10, EXIT, "log"), (10, EXIT, "request")])
    found = tail(*trace).json
    assert [(c["path"], c["after_tail_call"], c["excess"]) for c in found["causes"]] == [
        (["request", "wait"], True, 9000)]
    assert (found["median"], found["threshold"]) == (140, 9140)
    result = xhost("tail", "--function", "request", *trace)
    assert "  wait (after its tail call)\n" in result.stdout and "untraced code" in result.stderr


def test_a_traced_target_of_a_tail_call_keeps_its_time():
    trace = with_tail_calls(lambda number: [
        (10, ENTRY, "a"), (10, TAIL_EXIT, "a"), (1, ENTRY, "b"),
        (100 if number % 50 else 9100, EXIT, "b"), (10, TAIL_EXIT, "request")])
    result = tail(*trace)
    assert [(c["path"], c["after_tail_call"]) for c in result.json["causes"]] == [
        (["request", "b"], False)]
    assert "'request' ends in a tail call (500 times)" in result.stderr


def test_a_path_with_most_of_the_excess_is_not_called_scattered():
    def call(**extra):
        return ("request", 0, *[(step, 100 + extra.get(step, 0)) for step in "abcde"])
    slow = [call(a=4700)] * 2 + [call(**{step: 75}) for step in "bbccddee"]
    result = tail(*from_calls([call()] * 990 + slow))
    assert (result.json["causes"][0]["share"], result.json["scattered"]) == (
        pytest.approx(0.94), False)
    assert "no one path" not in result.stderr
    assert "94.0% of the excess, but leads in only 2 of 10" in result.stderr


def test_more_of_the_same_work_is_not_put_down_to_pre_emption():
    def call(size):
        return ("request", 40 * size, ("a", 30 * size), ("b", 30 * size))
    result = tail(*from_calls([call(1)] * 990 + [call(50)] * 10))
    assert result.json["scattered"] and "as with a larger input" in result.stderr


def requests(seed, arguments, is_slow, count=3000):
    """A Chrome trace. `arguments(chance, number)` gives each call's."""
    chance, events = random.Random(seed), []
    for number in range(count):
        values = arguments(chance, number)
        events.append({"ph": "X", "name": "request", "pid": 1, "tid": 1, "ts": number * 1000,
                       "dur": chance.uniform(9, 11) + 500 * is_slow(values), "args": values})
    return write("trace.json", json.dumps(events))


def usual(chance, number):
    return {"id": number, "tenant": f"t{chance.randrange(50)}", "size": chance.randrange(10_000),
            "load": chance.uniform(-1, 1), "is_read": chance.random() < 0.5}


def marks(*arguments):
    return [(mark["argument"], mark["relation"], mark["value"])
            for mark in tail(*arguments).json["marks"]]


def test_values_that_mark_the_slow_calls():
    assert marks(requests(1, usual, lambda values: values["tenant"] == "t7")) == [
        ("tenant", "=", "t7")]
    assert marks(requests(1, usual, lambda values: values["is_read"])) == [("is_read", "=", "true")]
    assert sorted(marks(requests(1, usual, lambda values: values["tenant"] in ("t7", "t9")))) == [
        ("tenant", "=", "t7"), ("tenant", "=", "t9")]


def test_ranges_that_mark_the_slow_calls():
    [(name, relation, size)] = marks(requests(2, usual, lambda values: values["size"] >= 9700))
    assert (name, relation, int(size)) == ("size", ">=", pytest.approx(9725, abs=25))
    [(name, relation, load)] = marks(requests(2, usual, lambda values: values["load"] < -0.9))
    assert (name, relation, float(load)) == ("load", "<=", pytest.approx(-0.91, abs=0.01))
    early = requests(2, usual, lambda values: values["id"] < 30)
    assert xhost("tail", "--function", "request", early).stdout.endswith(
        "  30 of 30   0 of 2,970  arg.id <= 29 (it keeps rising, so may only tell when)\n")


@pytest.mark.parametrize("seed", range(10))
def test_values_without_a_bearing_are_not_named(seed):
    chance = random.Random(-seed - 1)
    assert marks(requests(seed, usual, lambda _: chance.random() < 0.01, count=1000)) == []


def test_a_late_value_among_many_distinct_ones():
    program, records = Program("request"), []
    for number in range(60_000):
        is_slow = number > 40_000 and number % 20 == 0
        records += [Record(ENTRY_WITH_ARGUMENTS, 1, number * 1000,
                           arguments=(2**63 + (7 if is_slow else number * 2),)),
                    Record(EXIT, 1, number * 1000 + (900 if is_slow else 10))]
    [mark] = tail(*program.save(records)).json["marks"]
    assert (mark["argument"], mark["value"], mark["tail_calls"], mark["other_calls"]) == (
        "0", str(2**63 + 7), 999, 0)


def test_long_texts_are_told_apart_and_stay_text():
    start = "\x1b" + "x" * 300
    trace = requests(3, lambda chance, _: {"query": start + str(chance.randrange(50))},
                     lambda values: values["query"] == start + "7")
    assert marks(trace) == [("query", "=", start[:200] + "...")]
    assert 'arg.query = "\\x1bxxx' in xhost("tail", "--function", "request", trace).stdout


def test_keys_and_conditions():
    trace = requests(1, usual, lambda values: values["tenant"] == "t7")
    assert marks("--where", "arg.tenant!=t7", trace) == []
    [first, *_] = tail("--by", "function,arg.tenant", trace).json["causes"]
    assert "t7" in first["path"][0] and first["share"] > 0.99
