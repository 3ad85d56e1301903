"""The chrome source."""
import gzip
import json
import random
from fractions import Fraction

import pytest
from call_trees import merged_tree, thread_trees
from harness import DATA, account, repairs, write, xhost
from trace_events import begin, end, microseconds, trace, whole
from traces import ENTRY, Record, basic_log, events, expected_calls, random_trace, yaml_map


TWO_CALLS = [begin("main", 0), whole("work", 2, 3), end(10)]
TWO_CALLS_TREE = {"main": (1, 10), "main;work": (1, 3)}
TWO_CALLS_TEXT = ",\n".join(map(json.dumps, TWO_CALLS))


@pytest.mark.parametrize("text", [
    "[%s]", "[%s", "[%s,\n", "[%s,\n]\n", "\ufeff[%s]", "\r\n\t [\r\n%s\r\n]\r\n",
    '{"traceEvents": [%s]}', '{"traceEvents": [%s,]}', "[%s, 7, null, [{\"ph\": \"B\"}], {}]",
    '{"a": {"traceEvents": [1]}, "b": [{"ph": "B"}], "traceEvents": [%s], "c": [{"ph": "B"}]}',
    pytest.param('{"first": "' + "x" * 3_000_000 + '", "traceEvents": [%s]}', id="long string"),
])
def test_every_wrapping_gives_the_same_tree(text):
    path = write("trace.json", text % TWO_CALLS_TEXT)
    assert microseconds(path) == TWO_CALLS_TREE
    assert repairs(path) == {}


def test_a_compressed_pipe():
    packed = gzip.compress(trace(*TWO_CALLS).read_bytes())
    assert account("-", key="name", stdin=packed)["main"]["self"] == 7000


@pytest.mark.parametrize("tail", [',{"ph": "X", "name": "cu', "", ",", ',{"ts": 1\0\0\0', "\0" * 9])
def test_a_cut_file_keeps_its_whole_events(tail):
    head = '{"traceEvents": [' + TWO_CALLS_TEXT
    path = write("trace.json", head + tail)
    assert microseconds(path) == TWO_CALLS_TREE
    assert repairs(path) == {"cut_files": 1}
    assert f"offset {len(head)}" in xhost("account", "--strict", path, status=1).stderr


@pytest.mark.parametrize("start, stop, nanoseconds", [
    ("1798233314552807.001", "1798233314552807.004", 3),
    ('"1798233314552807.2500"', '"1798233314552808"', 750),
    ("1e3", "1.5E+3", 500_000), ("0", "25e-4", 3), ("0.0004", "0.0014999", 1),
    ("-2.5", "1", 3500), ("12345678.87654321", "123456789", 111_111_110_123),
])
def test_times_are_exact(start, stop, nanoseconds):
    path = write("trace.json", '[{"ph":"B","name":"f","ts":%s},{"ph":"E","ts":%s}]' % (start, stop))
    assert account(path, key="name")["f"]["sum"] == nanoseconds


@pytest.mark.parametrize("text, message", [
    ('[{"ph":"B","name":"f"}]', 'offset 1: the event has no "ts"'),
    ('[{"ph":"B","ts":"soon"}]', '"ts" is no number'),
    ('[{"ph":"B","ts":1e300}]', '"ts" is no number'),
    ('[{"ph":"B","ts":9999999999999999}]', '"ts" is no number'),
    ('[{"ph":"X","ts":1,"dur":"1x"}]', '"dur" is no number'),
    ('[{"ph":"X","ts":9e15,"dur":9e15}]', "ends too late"),
    ('[{"ph":"B","ts":1} {"ph":"E"}]', "offset 19: bad JSON"),
    ('[{"ph":"B","ts":1}][{"ph":"E"}]', "bad JSON"),
    ('{"nodes": []}', 'no "traceEvents" list'),
    ('[{"ph":"i","ts":1}]', "has no calls"),
    pytest.param('[{"ph":' + "[" * 20000, "nests over 10000 deep", id="deep"),
    ('[{"ph":"B","ts":1}]'.encode("utf-16"), "UTF-16"),
])
def test_bad_input_is_explained(text, message):
    assert message in xhost("account", write("bad.json", text), status=1).stderr


def test_names_of_threads_and_processes():
    def label(what, name, **ids):
        return {"ph": "M", "name": what, "args": {"name": name}, **ids}
    path = trace(whole("a", 0, 1), whole("b", 0, 1, tid=2), whole("c", 0, 1, tid="stream 7"),
                 label("thread_name", "first", pid=1, tid=1), label("process_name", "app", pid=1),
                 label("thread_name", "as uftrace does", pid=2),
                 label("thread_name", "idle", pid=1, tid=3))
    text = xhost("tree", path).stdout
    assert all(f"({name})" in text for name in ["first", "app", "as uftrace does", "stream 7"])
    assert xhost("info", "-f", "json", path).json["threads"] == 3


def test_mangled_names_are_demangled():
    assert set(account(trace(whole("_Z1fi", 0, 1), whole("g(int)", 1, 1)), key="name")) == {
        "f(int)", "g(int)"}


def test_only_the_totals_of_clang_are_left_out():
    path = trace(whole("Total cost", 0, 5), whole("Total Frontend", 0, 9, tid=2,
                                                  args={"count": 1, "avg ms": 0}))
    assert microseconds(path) == {"Total cost": (1, 5)}


def test_arguments_of_other_writers_are_no_flags():
    assert account(trace(whole("f", 0, 5, args={"open": True})), key="name")["f"]["count"] == 1


@pytest.mark.parametrize("listed, expected", [
    # Callees first, as clang lists them: of two with the same times, the later is the caller.
    ([whole("c", 1, 2), whole("b", 0, 5), whole("a", 0, 5)], "a a;b a;b;c"),
    ([whole("a", 0, 5), whole("b", 0, 5), whole("c", 1, 2)], "a a;b a;b;c"),
    ([whole("c", 1, 2), whole("z", 5, 0), whole("a", 0, 5), whole("b", 5, 2)], "a a;c a;z b"),
    ([whole("y", 3, 0), whole("z", 3, 0)], "y z"),
    ([begin("a", 0), whole("b", 0, 2), end(5)], "a a;b"),
    ([begin("b", 0), end(2), whole("a", 0, 5)], "a a;b"),
    ([whole("a", 0, 5), begin("b", 3), end(5), begin("c", 5), end(6)], "a a;b c"),
    ([begin("a", 0), begin("z", 4), end(4), end(4), whole("b", 4, 1)], "a a;z b"),
    ([begin("b", 1), begin("a", 0), end(2), end(3)], "a a;b"),
    ([whole("a", 0, 1.0006), whole("b", 1.0004, 1)], "a b"),
])
def test_ties_nest_without_repairs(listed, expected):
    assert sorted(merged_tree(trace(*listed))) == expected.split()
    assert repairs("trace.json") == {}


def test_other_damage_is_counted():
    path = trace(whole("a", 0, 5), end(2), whole("b", 6, -1),
                 {"ph": "X", "name": "c", "ts": 7, "pid": 1, "tid": 1}, whole("d", 8, 1))
    assert microseconds(path) == {"a": (1, 5), "b": (1, 0), "c": (1, 2), "c;d": (1, 1)}
    assert repairs(path) == {"unmatched_exits": 1, "negative_durations": 1, "open_calls": 1}


@pytest.mark.parametrize("seed, size", [(1, 300), (2, 300), (3, 300), (4, 100_000)])
def test_any_mixture_in_any_order(seed, size):
    """The largest trace does not fit the sorter's memory."""
    chance = random.Random(seed)
    listed, expected = [], {}
    for call in expected_calls(random_trace(seed, size, depth=4)):
        name, tid = f"f{call.path[-1]}", call.thread[1]
        pair = [begin(name, call.start, tid), end(call.start + call.duration, tid)]
        listed += chance.choice([pair, [whole(name, call.start, call.duration, tid)]])
        path = ";".join(f"f{function}" for function in call.path)
        count, total = expected.get(path, (0, 0))
        expected[path] = (count + 1, total + call.duration)
    chance.shuffle(listed)
    assert microseconds(trace(*listed)) == expected


def test_a_deep_trace():
    path = trace(*[whole("f", depth, 2 * (100_000 - depth)) for depth in range(100_000)])
    assert account(path, key="name")["f"]["count"] == 100_000


def assert_round_trip(*arguments):
    xhost("convert", "-f", "chrome", *arguments, "-o", "trace.json")
    assert thread_trees("trace.json") == thread_trees(*arguments)

    def counts(*inputs):
        rows = account(*inputs).values()
        return sorted((row["name"], row["count"], row["sum"], row["self"]) for row in rows)
    assert counts("trace.json") == counts(*arguments)


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_xray_log_comes_back_the_same(seed):
    """With lost records, calls of no length, a clock that steps back and names that repeat."""
    chance = random.Random(seed)
    records = [record._replace(time=record.time // 8 + chance.choice([0] * 9 + [-50]) + 10**18)
               for record in random_trace(seed, damage=0.05)]
    names = write("map.yaml", yaml_map(["a", "a", "_ZN1KD0Ev", "_ZN1KD2Ev", 'q"\n', "f", "g", "h"]))
    assert_round_trip("-m", names, write("log.xray", basic_log(records)))


def test_an_xray_log_without_names_comes_back_the_same():
    records = events("+1 5, +2 5, -2 5, +2 5, +3 5, -1 5") + [Record(ENTRY, 4, 6)]
    assert_round_trip(write("log.xray", basic_log(records)))


def test_a_uftrace_recording_comes_back_the_same():
    assert_round_trip(DATA / "uftrace/edge.data")


def test_numbers_of_any_length_are_rounded_to_the_nanosecond():
    chance = random.Random(1)
    texts = [str(chance.randrange(10**whole)) + "." * bool(decimals) +
             "".join(chance.choices("0459", k=decimals))
             for whole in range(16) for decimals in range(11) for _ in range(3)] + ["0e99999"]
    listed = ",".join(f'{{"ph":"X","name":"{text}","tid":{tid},"ts":0,"dur":{text}}}'
                      for tid, text in enumerate(texts))
    rows = account(write("trace.json", f"[{listed}]"), key="name")
    assert {name: row["max"] for name, row in rows.items()} == {
        text: int(Fraction(text) * 1000 + Fraction(1, 2)) for text in texts}


def test_a_heatmap_says_that_names_have_no_addresses():
    error = xhost("heatmap", trace(whole("f", 1, 2)), status=1).stderr
    assert "does not say where their code lies" in error and "-m" not in error
