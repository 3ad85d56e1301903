import gzip

import pytest
from harness import account, write, xhost
from sampled import DEMO, HOT, info
from stack_files import Pprof, field, message, random_stacks, refusal, stacks, summed


def save(profile):
    return write("in.pb.gz", gzip.compress(profile.bytes()))


def heap(**options):
    profile = Pprof("objects/count", "space/bytes", **options)
    profile.sample(["main", "small"], 100, 800, tenant="a", bytes=8)
    profile.sample(["main", "large"], 1, 4096, tenant="b", bytes=4096)
    profile.sample(["main", "freed"], 0, 0)
    return profile


def test_each_sample_type_is_a_metric_and_the_last_is_the_default():
    by_objects = {"main;small": 100, "main;large": 1}
    assert stacks(save(heap())) == {"main;small": 800, "main;large": 4096}
    assert stacks("--metric", "objects", save(heap())) == by_objects
    assert stacks(save(heap(default="objects"))) == by_objects
    assert stacks("-", stdin=heap(default="objects").bytes()) == by_objects
    assert "objects, space" in xhost("account", "--metric", "x", save(heap()), status=2).stderr


def test_samples_are_counted_and_times_are_nanoseconds():
    profile = Pprof("samples/count", "wall/milliseconds")
    profile.sample(["main"], 3, 25)
    result = xhost("account", "-f", "json", save(profile)).json
    assert result["metric"] == {"name": "wall", "unit": "nanoseconds"}
    assert [(row["self"], row["self_weight"]) for row in result["functions"]] == [(3, 25_000_000)]
    assert info(save(profile))["samples"] == 3


@pytest.mark.parametrize("types", [["samples/count"], ["samples/count", "cpu/nanoseconds"]])
def test_samples_may_be_the_default(types):
    profile = Pprof(*types, default="samples")
    profile.sample(["main"], *[3, 70][:len(types)])
    profile.sample([], *[1, 5][:len(types)])
    assert stacks(save(profile)) == {"main": 3, "[unknown]": 1}


def test_labels_are_values():
    path = save(heap())
    assert stacks("--where", "arg.tenant=a", path) == {"main;small": 800}
    assert stacks("--where", "arg.bytes>100", path) == {"main;large": 4096}
    assert sorted(row["self_weight"] for row in account("--by", "arg.tenant", path).values()) == [
        800, 4096]


def test_a_label_gives_the_thread():
    profile = Pprof("cpu/count")
    for weight, thread in enumerate(["4:5", "6:5"], 1):
        profile.sample(["main"], weight, thread=thread)
    assert stacks("--per-thread", save(profile)) == {"thread_4:5;main": 1, "thread_6:5;main": 2}
    assert info(save(profile))["threads"] == 2


def test_inlined_functions_are_frames_with_their_lines():
    profile = Pprof("cpu/nanoseconds")
    profile.sample([profile.location(("step", "a.go", 4), ("run", "a.go", 11))], 7)
    assert stacks(save(profile)) == {"run;step": 7}
    lines = xhost("source", "-f", "json", save(profile)).json["lines"]
    assert [(line["function"], line["line"], line["self"], line["total"]) for line in lines] == [
        ("step", 4, 7, 7), ("run", 11, 0, 7)]


def test_addresses_get_names_from_their_binary():
    (offset, code), base = DEMO.segments[0], 0x5555_0000_0000
    profile = Pprof("cpu/nanoseconds")
    for id, path in enumerate([str(DEMO.path), "/missing/libz.so"], 1):
        start = id * base + code.address
        profile.add(3, message(id, start, start + code.size, offset, profile.string(path)))
        profile.sample([profile.location(address=id * base + HOT + 1, mapping=id)], id)
    assert stacks(save(profile)) == {"hot": 1, "[libz.so]": 2}


def test_random_stacks_over_many_reads_for_any_jobs():
    weighed, profile = random_stacks(2, 8000), Pprof("cpu/nanoseconds")
    for stack, weight in weighed:
        profile.sample(stack, weight)
    path = save(profile)
    assert stacks(path) == summed(weighed)
    assert len({xhost("flame", "-f", "pprof", "--jobs", jobs, path).bytes for jobs in (1, 3)}) == 1


@pytest.mark.parametrize("number, damage, cause", [
    (2, message([99], [1, 1]), "location 99"), (2, message([1], [1]), "1 values for 2"),
    (2, message([1], [1, -5]), "space is negative"), (2, b"\x0a\x7f", "sample is damaged"),
    (2, message([1], [1, 1], message(99)), "label names a string"),
    (4, message(50, 7), "names a mapping"), (4, message(50, 0, 0, message(99)), "names a function"),
    (4, message(1), "location 1 twice"), (5, message(50, 99), "string 99"),
    (5, b"\x08", "field 5 is damaged")])
def test_damage_is_refused_with_its_cause(number, damage, cause):
    profile = heap()
    profile.add(number, damage)
    assert cause in refusal(save(profile))


def test_no_cut_passes_for_a_whole_profile():
    profile = Pprof("cpu/nanoseconds")
    profile.sample(["main", "work"], 7)
    whole = profile.bytes()
    for size in range(1, len(whole)):
        refusal(write("cut", whole[:size]))
    assert "cut off" in refusal(write("cut", whole[:-1]))


def test_limits_and_an_empty_metric():
    assert "limit of 16 MiB" in refusal(write("in", heap().bytes() + b"\x32\x80\x80\x80\x80\x01"))
    assert "sample types" in refusal(write("in", heap().bytes() + field(1, message(1, 1)) * 300))
    profile = Pprof("alloc/bytes", "inuse/bytes")
    profile.sample(["main"], 8, 0)
    assert "no sample has any inuse" in refusal(save(profile))
