import json

import pytest
from harness import account, write, xhost
from stack_files import (PLAIN_NAMES, evented_profile, random_stacks, refusal, sampled_profile,
                         speedscope, stacks, summed)

NAMES = ["main", "parse"]
SAMPLED = sampled_profile([[0, 1], [0], [0, 1], []], [2, 1, 3, 4])
EVENTED = evented_profile("O0 0, O1 1, C1 2.5, O1 3, C1 6, C0 10")


def save(*profiles, frames=NAMES):
    return write("in.json", speedscope(frames, *profiles))


def test_weights_without_a_unit_are_samples():
    assert stacks(save(SAMPLED)) == {"main;parse": 5, "main": 1, "[unknown]": 4}


def test_weights_in_seconds_are_time_and_profiles_are_threads():
    path = save(sampled_profile([[0, 1], [0]], [0.01, 0.025], "seconds", "MainThread"),
                sampled_profile([[1]], [7], "microseconds", "worker"))
    assert stacks("--per-thread", path) == {
        "thread_1;main;parse": 10_000_000, "thread_1;main": 25_000_000, "thread_2;parse": 7000}
    assert stacks("--where", "thread=worker", "--metric", "samples", path) == {"parse": 1}


def test_units_do_not_add_up():
    path = save(sampled_profile([[0], [1]], [5, 6], "nanoseconds"),
                sampled_profile([[1]], [64], "bytes"))
    assert (stacks(path), stacks("--metric", "bytes", path)) == (
        {"main": 5, "parse": 6}, {"parse": 64})
    assert "leaving out 1 of its 2" in xhost("account", path).stderr


def test_events_are_calls():
    parse = account(save(EVENTED), key="name")["parse"]
    assert (parse["count"], parse["min"], parse["max"]) == (2, 1_500_000, 3_000_000)
    assert stacks(save(evented_profile("O0 -5, C0 2", "none", -5))) == {"main": 7}
    late = evented_profile(f"O0 {2**62}, C0 {2**62 + 1}", "nanoseconds")
    assert stacks(save(late)) == {"main": 1}


def test_events_in_bytes_are_a_metric():
    result = xhost("account", "-f", "json", save(evented_profile("O0 0, C0 64", "bytes"))).json
    assert (result["metric"]["unit"], result["functions"][0]["weight"]) == ("bytes", 64)


def test_profiles_of_another_type_are_left_out_with_a_warning():
    result = xhost("flame", "-f", "folded", save(EVENTED, SAMPLED))
    assert result.stdout == "main 5500000\nmain;parse 4500000\n"
    assert "warning" in result.stderr and "1 of its 2 profiles" in result.stderr


def test_lines_make_no_functions_but_files_do():
    frames = [{"name": "init", "file": file, "line": line, "col": None}
              for file, line in [("a.py", 3), ("a.py", 4), ("b.py", 3)]]
    path = save(sampled_profile([[0], [1], [2]], [1, 2, 4]), frames=frames)
    assert sorted(row["self"] for row in account(path).values()) == [3, 4]
    lines = xhost("source", "-f", "json", path).json["lines"]
    assert [(line["file"], line["line"], line["self"]) for line in lines] == [
        ("b.py", 3, 4), ("a.py", 4, 2), ("a.py", 3, 1)]


@pytest.mark.parametrize("sorts_keys", [False, True])
def test_random_stacks_in_any_layout(sorts_keys):
    weighed = random_stacks(3, 12_000)
    profile = sampled_profile([[PLAIN_NAMES.index(name) for name in stack] for stack, _ in weighed],
                              [weight for _, weight in weighed])
    document = json.loads(speedscope(PLAIN_NAMES, profile, other={"profiles": [1]}))
    text = json.dumps({"$schema": "https://www.speedscope.app/file-format-schema.json", **document},
                      sort_keys=sorts_keys, indent=sorts_keys or None)
    assert stacks("-", stdin=("\ufeff" + text.replace("\n", "\r\n")).encode()) == summed(weighed)


@pytest.mark.parametrize("profile, cause", [
    (SAMPLED | {"weights": [1]}, "fewer weights"), (SAMPLED | {"samples": [[0]]}, "more weights"),
    (sampled_profile([[2]], [1]), "names frame 2"), (sampled_profile([[0.5]], [1]), "whole number"),
    (sampled_profile([[0]], [-1]), "negative"), (sampled_profile([0], [1]), "must be a list"),
    (sampled_profile([[0]], [float("nan")]), "negative or too large"),
    (SAMPLED | {"unit": "furlongs"}, "'furlongs'"), (SAMPLED | {"type": "x"}, "neither evented"),
    (SAMPLED | {"weights": None}, "lacks its samples or weights"),
    (evented_profile("X0 1"), "O or C"), (EVENTED | {"events": [{"type": "O"}]}, "needs type"),
    (evented_profile("O0 1, C1 2", "bytes"), "not the innermost")])
def test_damage_is_refused_with_its_place(profile, cause):
    error = refusal(save(profile))
    assert "offset" in error and cause in error


def test_zeros_are_where_a_file_ends():
    text = speedscope(NAMES, SAMPLED)
    whole = xhost("flame", "-f", "folded", write("in.json", text)).stdout
    assert xhost("flame", "-f", "folded", write("in.json", text + "\0" * 9)).stdout == whole
    for size in range(len(text) - 40, len(text)):
        assert "cut off" in refusal(write("in.json", text[:size] + "\0" * 9))


def test_cut_and_joined_files_are_refused():
    text = speedscope(NAMES, SAMPLED)
    assert "cut off" in refusal(write("in.json", text[:-20]))
    assert "offset" in refusal(write("in.json", text * 2))
