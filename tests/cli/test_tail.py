import json
import random
from collections import Counter
from statistics import mean

import pytest
from harness import write, xhost
from named import Program, from_calls, from_table, recursion, request
from traces import ENTRY, basic_log, expected_calls, random_trace


def tail(function, *arguments):
    return xhost("tail", "--function", function, "-f", "json", *arguments)


def server(seed, count, stall_odds=0.0):
    """Calls like those of server.c. A stall strikes a function as often as it runs."""
    chance = random.Random(seed)

    def cost(_, ticks):
        is_stalled = chance.random() < stall_odds * ticks / 10_000
        return round(ticks * chance.uniform(0.9, 1.1)) + is_stalled * chance.randint(10**6, 10**7)

    calls = [request(cost, rehashes=id % 1000 == 999) for id in range(count)]
    return from_calls([("worker", 10, *calls, ("log_flush", 5, ("copy_buf", 900_000)))])


def test_finds_the_planted_tail_and_not_the_decoy():
    trace = server(1, 5000)
    result = tail("handle_request", "--percentile", 99.9, "--top", 0, *trace)
    found = result.json
    first = found["causes"][0]
    assert first["path"] == ["handle_request", "cache_lookup", "rehash"]
    assert first["share"] > 0.99
    assert (found["tail_calls"], first["tail_calls"], first["leads"]) == (5, 5, 5)
    assert "log_flush" not in result.stdout
    assert (found["scattered"], found["off_cpu"], result.stderr) == (False, None, "")
    assert not tail("handle_request", *trace).json["scattered"]


@pytest.mark.parametrize("seed, count, odds", [(1, 4000, 0.02), (2, 4000, 0.05)])
def test_warns_of_pre_emption(seed, count, odds):
    result = tail("handle_request", *server(seed, count, odds))
    assert result.json["scattered"] and "pre-emption" in result.stderr


def test_a_few_long_stalls_do_not_hide_the_planted_tail():
    result = tail("handle_request", *server(3, 3000, 0.001))
    assert result.json["causes"][0]["path"][-1] == "rehash" and "pre-emption" in result.stderr


def stalled(rare_count, stalled_steps):
    """1,000 calls of five equal steps. Ten are slow, for a rare callee or for a stall."""
    def call(stalled_step=None, *rare):
        return ("f", 0, *[(step, 100 + 9000 * (step == stalled_step)) for step in "abcde"], *rare)
    return from_calls([call()] * 990 + [call(None, ("rare", 1000))] * rare_count
                      + [call(step) for step in stalled_steps])


def shares(side):
    return {cause["path"][-1]: round(cause["share"], 3) for cause in side["causes"]}


def test_stalls_are_set_apart_from_a_cause_that_recurs():
    trace = stalled(6, "aabc")
    result = tail("f", *trace)
    found, one_offs = result.json, result.json["one_offs"]
    assert (shares(found), found["tail_calls"], found["scattered"]) == ({"rare": 1}, 6, False)
    assert "85.7% of the excess is scattered over one-offs" in result.stderr
    assert shares(one_offs) == {"a": 0.429, "b": 0.214, "c": 0.214}
    assert (one_offs["tail_calls"], one_offs["share"]) == (4, pytest.approx(36 / 42))
    text = xhost("tail", "--function", "f", *trace).stdout
    assert "one-offs, set apart: 4 calls, mean 9.50 µs" in text and "hold 85.7% of" in text
    kept = tail("f", "--keep-one-offs", *trace).json
    assert (shares(kept)["rare"], kept["one_offs"], kept["scattered"]) == (0.143, None, True)


@pytest.mark.parametrize("rare_count, steps, first, set_apart, is_scattered", [
    (0, "aaabbccdde", "a", 0, True),  # nothing stands out, so no lucky path is left alone
    (1, "aabbccdde", "a", 0, True),  # once is no recurrence
    (3, "aabbcde", "rare", 7, True),  # a cause, but of the smaller part of the tail
    (6, "aaab", "a", 1, True),  # too often to set apart, too seldom to believe
    (0, "aaaaaaaabc", "a", 2, False),  # a cause on a path that every call takes
])
def test_the_strength_of_the_evidence(rare_count, steps, first, set_apart, is_scattered):
    found = tail("f", *stalled(rare_count, steps)).json
    assert (found["causes"][0]["path"][-1], 10 - found["tail_calls"], found["scattered"]) == (
        first, set_apart, is_scattered)


def two_causes():
    return from_calls([("f", 100, ("a", 50))] * 990 + [("f", 100, ("a", 50, ("deep", 1000)))] * 6
                      + [("f", 600, ("a", 50))] * 4)


def test_text():
    result = xhost("tail", "--function", "f", *two_causes())
    assert (result.stdout, result.stderr) == ("""\
f: 1,000 calls, median 150 ns, p99 650 ns
typical: 990 calls, mean 150 ns
tail: 10 calls, mean 950 ns

share  excess  typical  occurs in  leads in  path
75.0%  600 ns        -    6 of 10         6  a > deep
25.0%  200 ns   100 ns   10 of 10         4  f (self)
""", "")


def test_top():
    assert "1 more" in xhost("tail", "--function", "f", "--top", 1, *two_causes()).stdout


@pytest.mark.parametrize("seed", range(4))
def test_random_traces_match_the_model(seed):
    records = random_trace(seed, size=4000, functions=3, depth=5, damage=0.002 * (seed % 2))
    running, profiles = {}, []
    for call in expected_calls(records):
        if 1 in call.path:
            path = call.path[call.path.index(1):]
            running.setdefault(call.thread, Counter())[path] += call.self
            if len(path) == 1:
                profile = running.pop(call.thread)
                profiles += [(call.duration, profile)] * (call.ending != "open")
    durations = sorted(duration for duration, _ in profiles)
    low, high, threshold = (durations[len(durations) * p // 100] for p in (25, 75, 90))
    slow = [profile for duration, profile in profiles if duration >= threshold]
    typical = [profile for duration, profile in profiles if low <= duration <= high]
    excess = {path: mean(each[path] for each in slow) - mean(each[path] for each in typical)
              for profile in slow for path in profile}
    excess = {path: amount for path, amount in excess.items() if amount > 0}

    found = tail(1, "--percentile", 90, "--top", 0, "--keep-one-offs",
                 write("trace.xray", basic_log(records))).json
    assert (found["calls"], found["threshold"]) == (len(profiles), threshold)
    assert {tuple(int(name[1:]) for name in cause["path"]): (cause["share"], cause["tail_calls"])
            for cause in found["causes"]} == {
        path: pytest.approx((amount / sum(excess.values()), sum(path in each for each in slow)))
        for path, amount in excess.items()}
    ranked = [cause["share"] for cause in found["causes"]]
    assert ranked == sorted(ranked, reverse=True)


def test_off_cpu_time_is_counted_apart():
    program = Program()
    records = program.calls([("f", 100)] * 980 + [("f", 100, ("work", 50))] * 10
                            + [("f", 100, ("lock", 0, ("linux:schedule", 9000)))] * 10)
    names = list(program.ids)
    trace = write("trace.json", json.dumps([
        {"name": names[record.function - 1], "ph": "B" if record.kind == ENTRY else "E",
         "ts": record.time, "pid": 1, "tid": 1} for record in records]))
    found = tail("f", trace).json
    assert [(cause["path"], cause["share"]) for cause in found["causes"]] == [(["f", "work"], 1)]
    assert found["off_cpu"]["share"] == 1
    assert [cause["path"] for cause in found["off_cpu"]["causes"]] == [
        ["f", "lock", "linux:schedule"]]
    assert ("p99 is 9.10 ms, and 100.0% of the excess is off the CPU"
            in xhost("tail", "--function", "f", trace).stdout)


def test_one_slow_call_among_equal_ones_is_the_whole_tail():
    result = tail("f", *from_calls([("f", 10)] * 70_000 + [("f", 10, ("rare", 7))]))
    assert [(c["path"], c["excess"]) for c in result.json["causes"]] == [(["f", "rare"], 7)]
    assert "only 1 of 70,001 calls" in result.stderr


def test_equal_calls_have_no_tail():
    trace = from_calls([("f", 10)] * 3)
    assert tail("f", *trace).json["causes"] == []
    assert "no tail" in xhost("tail", "--function", "f", *trace).stdout


def test_100000_calls_deep():
    shallow = [record._replace(thread=2) for record in recursion(1) * 3]
    deep = recursion(100_000)
    deep[100_000:] = [record._replace(time=record.time + 10**6) for record in deep[100_000:]]
    trace = write("deep.xray", basic_log(deep + shallow))
    result = tail(1, "--top", 1, trace)
    assert len(result.json["causes"][0]["path"]) == 100_000
    assert "recursive calls (99,999)" in result.stderr
    assert "#1 > #1 > (99,991 more) > #1" in xhost("tail", "--function", 1, trace).stdout


@pytest.mark.parametrize("arguments, status, message", [
    ("", 2, "--function"),
    ("--function f --percentile 101", 2, "--percentile"),
    ("--function mai", 1, "did you mean main?"),
    ("--function main", 1, "all are open at the end"),
])
def test_wrong_requests(arguments, status, message):
    trace = from_table("+main 0, +f 1, -f 2")
    assert message in xhost("tail", *arguments.split(), *trace, status=status).stderr
