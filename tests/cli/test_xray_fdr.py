"""Reading flight data recorder logs."""
import gzip
import random
from itertools import accumulate

import fdr
import pytest
from converted import by_thread, items_in, read_items
from fdr import Event, Writer, fdr_log, random_items
from harness import DATA, SANITIZED, account, repairs, write, xhost
from traces import ENTRY, ENTRY_WITH_ARGUMENTS, EXIT, Record, basic_log, events

CASES = DATA / "xray"
CUT_STEP = 7 if SANITIZED else 1  # a sanitized program is slow to start
CALL = events("+1 100, -1 110")
LATER_CALL = events("+2 5000, -2 5020")


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("version", range(1, 6))
def test_every_version_and_byte_order_gives_what_was_written(version, order):
    items = random_items(version, version)
    log = write("log", fdr_log(items, version=version, order=order, per_buffer=9, rotate=5))
    assert by_thread(read_items(log)) == by_thread(items)
    assert repairs(log) == {}


def test_pipes_and_compressed_files():
    items = random_items(1)
    log = gzip.compress(fdr_log(items, per_buffer=9, rotate=3))
    assert by_thread(read_items("-", stdin=log)) == by_thread(items)


def test_ring_that_has_wrapped():
    case = CASES / "fdr-ring-overwrite"
    rows = account("-m", case / "ring.elf", case / "ring.xray", key="name")
    assert (rows["leaf()"]["count"], rows["leaf()"]["sum"]) == (373, 16274)
    assert (rows["step()"]["count"], rows["step()"]["sum"]) == (372, 44005)
    assert repairs(case / "ring.xray") == {"unmatched_exits": 2}


def test_wall_time_orders_buffers_when_the_counter_goes_back():
    writer = Writer()
    second = writer.buffer(CALL).replace(writer.metadata(fdr.WALL_TIME, "QI", 0, 0),
                                         writer.metadata(fdr.WALL_TIME, "QI", 1, 0))
    log = write("log", writer.header() + second + writer.buffer(LATER_CALL))
    assert read_items(log) == LATER_CALL + CALL


def test_version_1_filler():
    assert read_items(CASES / "fdr-v1-padding/v1g.xray") == (
        events("+1 1000, -1 1010", 7, 0) + events("+2 2000, -2 2010", 8, 0))


@pytest.mark.parametrize("filler", [b"\0", b"\x01", b"\x10"])
@pytest.mark.parametrize("padded_size, header_size", [(256, 256), (0, 0), (0, 16384)])
def test_version_1_with_any_filler_or_none(filler, padded_size, header_size):
    writer = Writer(1)
    log = write("log", writer.header(buffer_size=header_size) + b"".join(
        writer.buffer(call, padded_size, filler) for call in (CALL, LATER_CALL)))
    assert read_items("--strict", log) == [r._replace(process=0) for r in CALL + LATER_CALL]


def test_buffer_cut_by_a_typed_event():
    log = CASES / "fdr-typed-event/events.xray"
    items = read_items(log)
    assert [item.arguments for item in items if isinstance(item, Record)] == [(42,), (), (), (), ()]
    assert [(item.data, item.type) for item in items if isinstance(item, Event)] == [
        (b"hello", None), (b"typed", 7)]
    assert {id: (row["count"], row["sum"]) for id, row in account(log).items()} == {
        1: (1, 3926), 2: (1, 1001)}
    assert "offset 210" in xhost("account", log).stderr
    assert repairs(log)["cut_buffers"] == 1


@pytest.mark.parametrize("typed_events, tail", [
    (1, []), (3, []), (1, [Event(b"odd", 200)]), (2, [Event(b"x" * 17, 200)]),
    (2, [Event(b"odd", 200)])])
def test_buffers_after_one_that_typed_events_have_cut(typed_events, tail):
    items = [Event(b"typed", 50 + i, i) for i in range(typed_events)]
    items += events(", ".join(f"+1 {time}, -1 {time + 1}" for time in range(100, 120, 2))) + tail
    writer = Writer()
    ends = list(accumulate(map(len, writer.pieces(items))))
    whole = [item for item, end in zip(items, ends) if end <= ends[-1] - 16 * typed_events]
    log = write("log", writer.header() + writer.buffer(items, short_by=16 * typed_events)
                + writer.buffer(LATER_CALL))
    result = xhost("convert", log)
    assert items_in(result.bytes) == whole + LATER_CALL
    assert f"typed event ({typed_events} here)" in result.stderr


def whole_items(buffers, writer, size):
    """The items within the first `size` bytes of a log, with the arguments that are there too."""
    offset = len(writer.header())
    for items in buffers:
        end = offset + len(writer.preamble(items[0])) + (16 if writer.version > 1 else 0)
        for item, piece in zip(items, writer.pieces(items)):
            end += len(piece)
            arguments = getattr(item, "arguments", ())
            lost = max(0, -(-(end - size) // 16))
            if lost == 0:
                yield item
            elif lost <= len(arguments):
                yield item._replace(arguments=arguments[:-lost])
        offset += len(writer.buffer(items, 256))


def check_cut(log, size, expected, is_noticeable):
    result = xhost("convert", "--sort=false", write("cut", log[:size]), status=0 if expected else 1)
    if expected:
        assert items_in(result.bytes) == expected, size
        assert not is_noticeable or "offset" in result.stderr, size
    else:
        assert "cut: " in result.stderr and result.bytes == b"", size


@pytest.mark.parametrize("version", [1, 5])
def test_fdr_log_cut_at_any_byte(version):
    writer = Writer(version)
    process = 0 if version == 1 else 1
    buffers = [[item._replace(process=process) for item in items] for items in (
        [Record(ENTRY_WITH_ARGUMENTS, 1, 10, arguments=(5, 6)), Event(b"abc", 11),
         Record(EXIT, 1, 12, cpu=3)], LATER_CALL)]
    first = writer.header(buffer_size=256) + writer.buffer(buffers[0], 256)
    log = first + writer.buffer(buffers[1])
    between = range(len(writer.header() + writer.buffer(buffers[0])), len(first) + 1)
    for size in range(0, len(log), CUT_STEP):
        check_cut(log, size, list(whole_items(buffers, writer, size)), size not in between)


def test_basic_log_cut_at_any_byte():
    entry = Record(ENTRY_WITH_ARGUMENTS, 1, 10)
    stages = [[], [], [entry], [entry._replace(arguments=(5,))]]
    stages += [stages[-1] + [Record(EXIT, 1, 20)]]
    log = basic_log(stages[-1])
    for size in range(0, len(log) + 1, CUT_STEP):
        check_cut(log, size, stages[size // 32], size % 32)


@pytest.mark.parametrize("damage", [
    b"\xff" * 16, bytes(24), Writer().function(5, 1, 0), Writer().metadata(fdr.END_OF_BUFFER),
    Writer().metadata(fdr.CUSTOM_EVENT, "i", -5), Writer().metadata(fdr.WALL_TIME),
    Writer().metadata(fdr.CUSTOM_EVENT, "i", 2**31 - 1)])
def test_damage_costs_only_the_rest_of_its_buffer(damage):
    writer = Writer()
    good = writer.buffer(CALL)[16:]
    body = good + damage + writer.function(ENTRY, 9, 1)
    log = write("log", writer.header() + writer.metadata(fdr.EXTENTS, "Q", len(body)) + body
                + writer.buffer(LATER_CALL))
    assert read_items(log) == CALL + LATER_CALL
    assert repairs(log)["stray_bytes"] == len(damage) + 8
    assert f"offset {48 + len(good)}" in xhost("account", "--strict", log, status=1).stderr


def test_empty_buffers_and_bytes_between_buffers():
    writer = Writer()
    log = write("log", writer.header() + writer.metadata(fdr.EXTENTS, "Q", 0) + writer.buffer(CALL)
                + b"\x0f\x0fjunk" + writer.buffer(LATER_CALL))
    assert read_items(log) == CALL + LATER_CALL
    assert repairs(log) == {"stray_bytes": 6}


def test_arguments_and_payloads_across_batches():
    items = [Event(b"p" * 100_000, 1)]
    items += [Record(ENTRY if i % 4096 < 4093 else ENTRY_WITH_ARGUMENTS, 1, i,
                     arguments=() if i % 4096 < 4093 else (i, 1, 2)) for i in range(1, 8300)]
    log = write("log", fdr_log(items, per_buffer=len(items)))
    assert xhost("convert", "-f", "raw", log).bytes == basic_log(items[1:])


def test_random_damage_never_crashes():
    chance = random.Random(1)
    for seed in range(25):
        version = seed % 5 + 1
        log = bytearray(fdr_log(random_items(seed, version, 30), version=version, per_buffer=8))
        for _ in range(6):
            log[chance.randrange(16, len(log))] = chance.choice([0, 1, 15, 11, 13, 255])
        for command in ("convert", "fdr-dump"):
            assert xhost(command, write("log", log), status=None).status in (0, 1)


def test_dump():
    result = xhost("fdr-dump", CASES / "fdr-typed-event/events.xray")
    assert result.stdout == """\
<Buffer: size = 170 bytes>
<Thread ID: 9242>
<Wall Time: seconds = 957.483377>
<PID: 9242>
<CPU: id = 0, tsc = 1798218908676625860>
<Function Enter With Arg: #1 delta = +0>
<Call Argument: data = 42 (hex = 0x2a)>
<Function Exit: #1 delta = +3926>
<Function Enter: #2 delta = +331>
<Custom Event: delta = +130, size = 5, data = 'hello'>
<Typed Event: delta = +451, type = 7, size = 5, data = 'typed'
<Function Exit: #2 delta = +420>
<Function Enter With Arg: #1 delta = +70>
"""
    assert "events.xray: offset 210: " in result.stderr


def test_dump_leaves_out_filler():
    lines = xhost("fdr-dump", "--verify", CASES / "fdr-v1-padding/v1g.xray").stdout.splitlines()
    assert lines.count("[New Block]") == lines.count(" *** <End of Buffer>") == 2
    assert sum("<Function" in line for line in lines) == 4


def test_verify_fails_on_damage_and_on_records_out_of_order():
    for option in ("--verify", "--strict"):
        assert "damaged" in xhost("fdr-dump", option, CASES / "fdr-typed-event/events.xray",
                                  status=1).stderr
    writer = Writer()
    body = writer.preamble(CALL[0]) + writer.metadata(fdr.ARGUMENT, "Q", 1)
    log = write("log", writer.header() + writer.metadata(fdr.EXTENTS, "Q", len(body)) + body)
    assert "<Call Argument" in xhost("fdr-dump", log).stdout
    assert "log: offset 112: an argument record cannot follow a CPU record" in xhost(
        "fdr-dump", "--verify", log, status=1).stderr


def test_dump_refuses_other_inputs():
    assert "no FDR log" in xhost("fdr-dump", write("log", basic_log(CALL)), status=1).stderr
    assert "missing" in xhost("fdr-dump", "missing", status=1).stderr
