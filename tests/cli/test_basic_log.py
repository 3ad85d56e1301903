import gzip
import random

import pytest
import streams
from harness import repairs, run, write, xhost
from traces import ENTRY, ENTRY_WITH_ARGUMENTS, EXIT, Record, basic_log, events, random_trace


def varied_trace(seed, size):
    chance = random.Random(seed)

    def vary(record):
        record = record._replace(cpu=chance.choice([0, 0, 0, 255]),
                                 function=record.function + (record.function % 3 << 24))
        if record.kind != ENTRY or chance.random() < 0.7:
            return record
        values = tuple(chance.getrandbits(64) for _ in range(chance.randrange(4)))
        return record._replace(kind=ENTRY_WITH_ARGUMENTS, arguments=values)
    return [vary(record) for record in random_trace(seed, size)]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("version", [1, 2, 3])
def test_records_read_back(version, order):
    records = varied_trace(version, 9000)
    assert streams.records(write("t", basic_log(records, version=version, order=order))) == records


def zstd(contents):
    return run("zstd", stdin=contents).bytes


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zstd])
def test_pipes_and_compression(pack):
    records = varied_trace(5, 9000)
    log = basic_log(records)
    packed = pack(log[:70001]) + pack(log[70001:])
    assert streams.records("-", stdin=packed) == records
    assert streams.records(write("t", packed)) == records
    assert streams.records("--from", "0s", "-", stdin=packed) == records


@pytest.mark.parametrize("pack", [gzip.compress, zstd])
def test_cut_compression_keeps_whole_records(pack):
    records = random_trace(6, 20000)
    packed = pack(basic_log(records))
    cut = write("t", packed[:len(packed) * 2 // 3])
    kept = streams.records(cut)
    assert len(kept) > 5000 and kept == records[:len(kept)]
    assert repairs(cut)["cut_compression"] == 1


def test_gzip_may_be_padded_with_zeros():
    records = random_trace(8)
    padded = write("t", gzip.compress(basic_log(records)) + bytes(300_000))
    assert streams.records(padded) == records and repairs(padded) == {}


def test_damaged_compression_is_an_error():
    packed = bytearray(gzip.compress(basic_log(random_trace(7))))
    packed[-6] ^= 1
    assert "damaged gzip data" in xhost(write("t", packed), status=1).stderr


def test_a_compression_bomb_is_refused():
    bomb = zstd(basic_log(events("+1 1, -1 2"))) + zstd(bytes(1 << 24)) * 64
    assert "times its size" in xhost(write("t", bomb), status=1).stderr


def test_zeros_garbage_and_stray_arguments_are_skipped():
    records = events("+1 1, +2 2, -2 3, -1 4")
    argument = basic_log([Record(ENTRY_WITH_ARGUMENTS, 9, 2, arguments=(5,))])[64:]
    log = basic_log(records)
    trace = write("t", log[:96] + argument + log[96:128] + b"\xee" * 32 + log[128:] + bytes(64))
    assert streams.records(trace) == records
    assert repairs(trace) == {"stray_arguments": 1, "stray_bytes": 96}


def leaves(function, start, count, who):
    return [Record(kind, function, start + 10 * i + kind, who, who)
            for i in range(count) for kind in (ENTRY, EXIT)]


@pytest.mark.parametrize("flushed", [0, 700])
@pytest.mark.parametrize("buffered", [5, 500, 3000])
@pytest.mark.parametrize("child_writes_first", [True, False])
def test_records_that_a_fork_wrote_twice_count_once(flushed, buffered, child_writes_first):
    earlier = leaves(1, 100, flushed, 10)
    shared = leaves(2, 10**5, buffered, 10)
    child, parent = leaves(3, 10**6, 4, 11), leaves(4, 10**6, 900, 10)
    first, second = (child, parent) if child_writes_first else (parent, child)
    trace = write("t", basic_log(earlier + shared + first + shared + second))
    assert streams.records(trace) == earlier + shared + first + second
    assert repairs(trace) == {"fork_repeats": len(shared)}


def test_several_children_with_copies_of_different_lengths():
    main = [Record(ENTRY, 1, 5, 10, 10)]
    work = leaves(2, 100, 6, 10)
    children = [leaves(3, 1000, 1, process) for process in (11, 12, 13)]
    end = [Record(EXIT, 1, 2000, 10, 10)]
    log = (main + children[0] + main + work + children[2] + main + work[:4] + children[1] +
           main + work + end)
    assert sorted(streams.records(write("t", basic_log(log)))) == sorted(
        main + work + end + sum(children, []))


def test_a_clock_that_goes_back_is_no_fork():
    records = (events("+1 100, +2 500, -2 480") + events("+3 600, -3 700", thread=2, process=2) +
               events("-1 900"))
    assert streams.records(write("t", basic_log(records))) == records


def test_a_short_copy_that_comes_late():
    earlier, work = leaves(1, 100, 512, 10), leaves(2, 10**5, 3, 10)
    children = [leaves(3, 10**6, 1, process) for process in (11, 12)]
    log = earlier + work + children[1] + work[:2] + children[0]
    assert streams.records(write("t", basic_log(log))) == earlier + work + children[1] + children[0]


def test_a_child_that_calls_nothing():
    shared = [Record(ENTRY, 1, 5, 10, 10)] + leaves(2, 100, 3, 10)
    end = [Record(EXIT, 1, 2000, 10, 10)]
    assert streams.records(write("t", basic_log(shared * 3 + end))) == shared + end
    assert streams.records(write("t", basic_log(shared + end + shared * 2))) == shared + end
    flushed, buffered = leaves(3, 6, 5, 10), leaves(2, 1000, 5, 10)
    log = shared[:1] + flushed + buffered * 3 + end
    assert streams.records(write("t", basic_log(log))) == shared[:1] + flushed + buffered + end


@pytest.mark.parametrize("depth, throws, warns", [(63, 0, False), (64, 0, True), (65, 0, False),
                                                  (1, 62, False), (1, 63, True)])
def test_the_runtimes_default_depth_is_pointed_out(depth, throws, warns):
    steps = ["+1"] * depth + ["+2", "+3", "-2"] * throws
    steps += ["-1"] * (depth - 1)
    log = basic_log(events(",".join(f"{step} {time}" for time, step in enumerate(steps, 1))))
    assert ("max_stack_depth" in xhost(write("t", log)).stderr) == warns
