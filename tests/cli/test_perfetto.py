"""The perfetto source."""
import json
import random
import zlib

import pytest
from call_trees import merged_tree, thread_trees
from harness import DATA, repairs, write, xhost
from perfetto_packets import (BEGIN, CLEARED, COUNTER, END, INSTANT, NEEDS_STATE, annotation, begin,
                              clock, defaults, end, event, field, interned, legacy, nested, packet,
                              process, snapshot, text, thread, thread_track, track, whole)
from traces import expected_calls, random_trace

TWO_CALLS = [thread_track(), begin("main", 0), whole("work", 20, 50), end(100)]
TWO_CALLS_TREE = {"main": (1, 100), "main;work": (1, 30)}


def trace(*packets):
    return write("trace.pftrace", b"".join(packets))


def nanoseconds(*arguments):
    return {path: figures[:2] for path, figures in merged_tree(*arguments).items()}


def stored_zstd(data):
    """One frame with one raw block."""
    return b"\x28\xb5\x2f\xfd\x00\x58" + (len(data) << 3 | 1).to_bytes(3, "little") + data


@pytest.mark.parametrize("packets", [
    TWO_CALLS, TWO_CALLS[::-1], [packet(zlib=zlib.compress(b"".join(TWO_CALLS)))],
    [TWO_CALLS[0], packet(zstd=stored_zstd(b"".join(TWO_CALLS[1:3]))), TWO_CALLS[3]],
    [packet(ftrace=bytes(300_000)), *TWO_CALLS],
], ids=["plain", "backwards", "zlib", "zstd", "long packet"])
def test_slices_of_a_thread(packets):
    assert nanoseconds("--strict", "--thread", 6, trace(*packets)) == TWO_CALLS_TREE


def test_other_tracks_are_threads_of_their_process():
    path = trace(packet(track=track(uuid=9, process=process(pid=5, name="app"))),
                 thread_track(name="ui"),
                 *[packet(track=track(uuid=uuid, parent=9, name="requests")) for uuid in (2, 3, 4)],
                 whole("draw", 0, 100), begin("get", 10, 2), whole("dns", 10, 15, 2),
                 whole("put", 20, 30, 3),
                 end(50, 2), whole("get", 60, 70, 4), whole("late", 0, 5, 7),
                 packet(track=track(uuid=7, parent=9, name="disk")))
    assert nanoseconds("--strict", path) == {"draw": (1, 100), "get": (2, 50), "get;dns": (1, 5),
                                             "put": (1, 10), "late": (1, 5)}
    for name, functions in {"ui": {"draw"}, "requests, lane 2": {"put", "get"},
                            "disk": {"late"}}.items():
        assert set(nanoseconds("--where", f"thread={name}", "--where", "process=5",
                               path)) == functions


def test_interned_names_belong_to_a_sequence_until_it_is_cleared():
    def named(sequence, name):
        return packet(sequence, flags=CLEARED, interned=interned(names=[text(id=1, text=name)]),
                      defaults=defaults(event=event(track=1)))

    def call(sequence, time):
        return (packet(sequence, flags=NEEDS_STATE, time=time, event=event(type=BEGIN, name_id=1)) +
                packet(sequence, flags=NEEDS_STATE, time=time + 1, event=event(type=END)))
    path = trace(thread_track(), call(1, 0), named(1, "a"), named(2, "b"), call(1, 10), call(2, 20),
                 named(1, "c"),
                 call(1, 30), packet(2, dropped=1), call(2, 40),
                 packet(1, flags=CLEARED, defaults=defaults(event=event(track=1))), call(1, 50))
    assert nanoseconds(path) == {name: (1, 1) for name in ["a", "b", "c", "(unnamed)"]}
    assert repairs(path) == {"events_without_state": 4, "lost_packets": 1, "unknown_names": 1}


def test_clocks():
    path = trace(
        thread_track(), packet(snapshot=snapshot(clocks=[clock(id=6, time=10_000),
                                                         clock(id=3, time=0)])),
        packet(snapshot=snapshot(clocks=[clock(id=6, time=90_000), clock(id=3, time=50_000)])),
        packet(2, defaults=defaults(clock=64),
               snapshot=snapshot(clocks=[clock(id=64, time=7, is_incremental=1, unit=1000),
                                         clock(id=3, time=1000)])),
        begin("boot", 10_000), begin("steps", 1, sequence=2),
        packet(2, time=2, event=event(type=COUNTER, track=8)), end(3, sequence=2),
        whole("sleeps", 40_000, 60_000, clock=3), end(100_001),
        begin("no clock", 5, sequence=3, clock=64))
    assert nanoseconds(path) == {"boot": (1, 90_001), "boot;steps": (1, 5000),
                                 "boot;sleeps": (1, 50_000)}
    assert repairs(path) == {"events_without_time": 1}
    unrelated = trace(*TWO_CALLS, whole("f", 200, 300, clock=1))
    assert "no snapshot ties" in xhost("account", unrelated).stderr


def test_annotations_are_values():
    notes = [annotation(name_id=1, text_id=1), annotation(name="flag", flag=1),
             annotation(name="size", unsigned=7),
             annotation(name="step", signed=-7), annotation(name="ratio", real=0.5),
             annotation(name="this", pointer=255),
             annotation(name="json", json='{ "a": [1, NaN] }'), annotation(name="bad", json="{"),
             annotation(name="number", json="12"),
             annotation(name="map", entries=[annotation(name_id=1, items=[annotation(signed=1),
                                                                          annotation()])]),
             annotation(name="old", nested=nested(type=1, keys=["k"],
                                                  values=[nested(type=2,
                                                                 items=[nested(text="t")])]))]
    path = trace(thread_track(), packet(interned=interned(keys=[text(id=1, text="url")],
                                                          texts=[text(id=1, text="/")])),
                 begin("f", 0, annotations=notes),
                 packet(time=1, event=event(type=INSTANT, name="tick", track=1)), end(2))
    entry, instant, _ = xhost("convert", "-f", "chrome", path).json["traceEvents"]
    assert json.dumps(entry["args"]) == json.dumps({
        "url": "/", "flag": True, "size": 7, "step": -7, "ratio": 0.5, "this": "0xff",
        "json": {"a": [1, "NaN"]},
        "bad": "{", "number": 12, "map": {"url": [1, None]}, "old": {"k": ["t"]}})
    assert instant["ph"] == "i" and "tick" in json.dumps(instant)


def test_events_in_the_manner_of_chromes_json():
    def old(name, phase, delta, **more):
        return packet(event=event(name=name, delta_us=delta, categories=["c"],
                                  legacy=legacy(phase=ord(phase), **more)))
    path = trace(packet(flags=CLEARED, old_thread=thread(pid=5, tid=6, reference_us=100)),
                 old("a", "B", 0),
                 old("x", "X", 1, duration_us=2), old("s", "b", 3, id=1), old("flow", "s", 1),
                 old(None, "E", 1),
                 old("other", "X", 0, duration_us=1, tid=7), old("s", "e", 4, id=1))
    assert nanoseconds("--strict", path) == {"a": (1, 6000), "a;x": (1, 2000), "s": (1, 6000),
                                             "other": (1, 1000)}
    assert set(nanoseconds("--thread", 7, path)) == {"other"}


def test_what_is_left_out_is_counted():
    path = trace(*TWO_CALLS, packet(ftrace=b""), packet(time=1, event=event(type=COUNTER, track=2)),
                 field(1, field(33, b"")))
    notes = xhost("account", path).stderr
    assert "left out: counter events (1), bundles of ftrace events (1), other packets (1)" in notes


@pytest.mark.parametrize("tail, repair", [
    (b"\n", "cut_files"), (begin("cut", 200)[:-1], "cut_files"), (bytes(50), "cut_files"),
    (field(1, b"\x5a\x7f"), "broken_packets"), (packet(zlib=b"no zlib"), "broken_packets"),
    (packet(zstd=stored_zstd(bytes(9))[:-1]), "broken_packets"),
    (packet(zlib=zlib.compress(b"\n\x09")), "broken_packets"),
])
def test_damage_costs_only_its_packet(tail, repair):
    path = trace(*TWO_CALLS, tail)
    assert nanoseconds(path) == TWO_CALLS_TREE
    assert repairs(path) == {repair: 1}


def deep_annotation():
    note = annotation(signed=1)
    for _ in range(70):
        note = annotation(name="a", items=[note])
    return note


@pytest.mark.parametrize("tail, message", [
    (b"stray", f"offset {len(b''.join(TWO_CALLS))}: no packet begins here"),
    (b"\n\xff\xff\xff\x7f", "over 64 MiB"),
    (packet(zlib=zlib.compress(packet(zlib=zlib.compress(b"")))), "hold compressed packets"),
    (packet(zstd=b"\x28\xb5\x2f\xfd\x00\x58" + b"\x02\x00\x10\x00" * 600), "grow to over 64 MiB"),
    (begin("f", 200, annotations=[deep_annotation()]), "nests over 64 deep"),
], ids=["stray", "long", "twice packed", "bomb", "deep"])
def test_bad_input_is_explained(tail, message):
    assert message in xhost("account", "--by", "function,arg.a", trace(*TWO_CALLS, tail),
                            status=1).stderr


def test_a_trace_without_track_events():
    path = trace(packet(ftrace=b"\x08\x01"))
    assert "no track events" in xhost("account", path, status=1).stderr


@pytest.mark.parametrize("seed", range(3))
def test_any_tracks_in_any_order(seed):
    chance = random.Random(seed)
    packets, expected, uuids = [], {}, {}
    for call in expected_calls(random_trace(seed, 2000, depth=4)):
        uuid = uuids.setdefault(call.thread, len(uuids) + 1)
        packets += [begin(f"f{call.path[-1]}", call.start, uuid),
                    end(call.start + call.duration, uuid)]
        path = ";".join(f"f{function}" for function in call.path)
        count, total = expected.get(path, (0, 0))
        expected[path] = (count + 1, total + call.duration)
    chance.shuffle(packets)
    for uuid in uuids.values():
        descriptor = chance.choice([thread_track(uuid, tid=uuid),
                                    packet(track=track(uuid=uuid, name="t"))])
        packets.insert(chance.choice([0, 0, 500]), descriptor)
    assert nanoseconds("--strict", trace(*packets)) == expected


def test_a_recording_comes_back_the_same():
    xhost("convert", "-f", "perfetto", DATA / "uftrace/edge.data", "-o", "trace.pftrace")
    assert thread_trees("trace.pftrace") == thread_trees(DATA / "uftrace/edge.data")
