"""However a recording is stored, cut or damaged, its whole samples come out the same."""
import gzip
import random
from pathlib import Path

import pytest

from harness import DATA, SANITIZED, XHOST, run, write, xhost
from perfdata import FINISHED_ROUND, OUTSIDE, SAMPLE, Binary, Event, Recording, branch_stacks
from perflayouts import (COMPRESSED, COMPRESSED2, compressed, directory, pipe, shuffled,
                         without_rounds)
from sampled import DEMO, HOT, dump, info, lines_of, self_counts

OTHER = Binary(DATA / "perf/lld-small-pie/demo")
STACKS = branch_stacks(DEMO, seed=1, count=50, depth=8)
CLOCKS = Event("cpu-clock", 1, 0), Event("task-clock", 1, 1)


def busy_machine(seed, steps, order="<"):
    """Processes that fork and run other programs at the same addresses, so that order matters."""
    chance = random.Random(seed)
    recording = Recording(chains=True, branches=True, events=CLOCKS, order=order)
    processes = [recording.start(DEMO)]
    for step in range(steps):
        process, stack, roll = chance.choice(processes), chance.choice(STACKS), chance.random()
        if roll < 0.01:
            processes.append(process.fork(1000 + step))
        elif roll < 0.03:
            recording.start(chance.choice([DEMO, OTHER]), process.pid)
        elif roll < 0.05:
            process.map(f"/missing/lib{step}.so", OUTSIDE, chance.randint(1, 64), 0)
        else:
            process.sample(stack[0][1], [source for source, _ in stack[:chance.randint(0, 4)]],
                           stack, thread=process.pid + chance.randint(0, 1) * 10**6,
                           event=chance.randint(0, 1))
    return recording


@pytest.mark.parametrize("seed, order", [(1, "<"), (2, ">")])
def test_all_layouts_give_the_same_samples_in_time_order(seed, order):
    chance = random.Random(seed)
    wanted = dump(busy_machine(seed, 3000).write("plain.data")).stdout
    assert wanted.count("sample") > 2500
    recording = busy_machine(seed, 3000, order)
    rounds = shuffled(recording, chance, 400)
    unmarked = shuffled(recording, chance, 1500, marks_rounds=False)
    scrambled = chance.sample(unmarked, len(unmarked))
    files = [recording.write("rounds.data", rounds),
             recording.write("scrambled.data", scrambled),
             recording.write("81.data", compressed(recording, unmarked, chance, COMPRESSED)),
             recording.write("83.data", compressed(recording, rounds, chance, COMPRESSED2)),
             write("rounds.data.gz", gzip.compress(Path("rounds.data").read_bytes(), 1)),
             write("saved.pipe", pipe(recording, rounds)),
             directory(recording, "threads", chance),
             directory(recording, "packed", chance, lambda its: compressed(recording, its, chance))]
    for number, path in enumerate(files):
        assert dump("--strict", "--jobs", 1 + number % 3, path).stdout == wanted, path
    for stream in [pipe(recording, rounds), pipe(recording, unmarked), files[0].read_bytes(),
                   pipe(recording, compressed(recording, rounds, chance))]:
        assert dump("--strict", "-", stdin=stream).stdout == wanted


def test_a_pipe_needs_no_temporary_file(monkeypatch):
    monkeypatch.setenv("TMPDIR", "/nonexistent")
    recording = busy_machine(3, 1000)
    assert info("-", stdin=pipe(recording))["samples"] == info(recording.write())["samples"] > 900


@pytest.mark.parametrize("order", "<>")
def test_the_magic_of_early_versions(order):
    path = busy_machine(4, 50, order).write()
    assert dump(write("old.data", b"PERFFILE" + path.read_bytes()[8:])).stdout == dump(path).stdout


@pytest.mark.parametrize("layout", ["file", "pipe"])
def test_a_cut_anywhere_keeps_the_whole_samples(layout):
    recording = busy_machine(5, 12)
    whole = pipe(recording) if layout == "pipe" else recording.write().read_bytes()
    samples = lines_of("sample", dump(write("whole.data", whole)))
    ends = {whole.index(record) + len(record): record[0] for record in recording.records}
    for size in random.Random(5).sample(range(1, len(whole)), 120) + list(ends):
        count = sum(end <= size and kind == SAMPLE for end, kind in ends.items())
        result = dump(write("cut.data", whole[:size]), status=0 if count else 1)
        assert lines_of("sample", result) == samples[:count], size
        assert "cut.data" in result.stderr or layout == "pipe" and size in ends
        assert ("needed repairs" in result.stderr) == (
            count > 0 and (layout == "file" or size not in ends)), size


def test_a_cut_in_compressed_records_keeps_the_blocks_before_it():
    recording = busy_machine(6, 2000)
    whole = recording.write(records=compressed(recording, recording.records, random.Random(6)))
    result = dump(write("cut.data", whole.read_bytes()[:whole.stat().st_size * 2 // 3]))
    kept = lines_of("sample", result)
    assert 400 < len(kept) < 1800 and kept == lines_of("sample", dump(whole))[:len(kept)]
    assert "unfinished" in result.stderr


@pytest.mark.parametrize("layout", ["file", "pipe", "zstd"])
def test_changed_bytes_never_crash(layout):
    chance = random.Random(7)
    recording = busy_machine(7, 10)
    records = compressed(recording, recording.records, chance) if layout == "zstd" else None
    whole = pipe(recording) if layout == "pipe" else recording.write(records=records).read_bytes()
    for _ in range(80):
        damaged = bytearray(whole)
        for _ in range(chance.randint(1, 12)):
            damaged[chance.randrange(8, len(whole))] = chance.choice([0, 1, 8, 0x7f, 0xff])
        result = xhost("account", write("bad.data", damaged), status=None, timeout=20)
        assert result.status == 0 or result.status == 1 and "bad.data" in result.stderr


def two_samples_around(*between):
    recording = Recording()
    process = recording.start(DEMO)
    process.sample(HOT)
    recording.records += between
    process.sample(HOT)
    return recording


def made(kind, layout, *values):
    recording = Recording()
    return recording.record(kind, recording.encode(layout, *values))


@pytest.mark.parametrize("record, repairs", [
    (made(2, "QQ16x", 0, 41), {"lost_records": 41}),
    (made(13, "Q16x", 7), {"lost_samples": 7}),
    (made(SAMPLE, "Q", 1), {"malformed_records": 1}),
    (made(SAMPLE, "QIIQ", 1, 1, 1, 10**9), {"malformed_records": 1}),
    (made(10, "3Q", 1, 2, 10**9), {"malformed_records": 1}),
    (made(200, "3s", b"new"), {}),
    (made(66, "I", 13) + bytes(16), {}),
    (made(71, "Q32x", 300_000) + bytes(300_000), {}),
], ids=["lost", "lost-samples", "no-time", "no-period", "short-map", "unknown", "tracing", "aux"])
def test_records_that_are_no_samples(record, repairs):
    recording = two_samples_around(record)
    for facts in info(recording.write()), info("-", stdin=pipe(recording)):
        assert (facts["samples"], facts["repairs"]) == (2, repairs)


def test_a_record_without_a_size_ends_the_data():
    recording = two_samples_around(bytes(8))
    facts = info(recording.write())
    assert facts["samples"] == 1
    assert facts["repairs"] == {"stray_bytes": 8 + len(recording.records[-1])}


def test_text_after_a_saved_pipe():
    text = b"[ perf record: Woken up 1 times to write data ]\n"
    facts = info("-", stdin=pipe(two_samples_around()) + text)
    assert (facts["samples"], facts["repairs"]) == (2, {"stray_bytes": len(text)})


def test_each_reason_for_having_no_samples():
    recording = Recording()
    process = recording.start(DEMO)
    assert "record for longer" in xhost("account", recording.write(), status=1).stderr
    for more, reason in [(made(71, "Q32x", 0), "perf inject --itrace"), (bytes(8), "damaged")]:
        path = recording.write(records=recording.records + [more])
        assert reason in xhost("account", path, status=1).stderr
    process.sample(HOT)
    folder = directory(recording, "threads", random.Random(1))
    assert "name their directory" in xhost("account", folder / "data", status=1).stderr


def test_a_pipe_that_breaks_its_promise_of_order_is_reported():
    recording = Recording()
    process = recording.start(DEMO)
    for _ in range(9000):
        process.sample(HOT)
    records = without_rounds(recording)
    late = [*records[2:50], *[recording.record(FINISHED_ROUND)] * 2, *records[50:], *records[:2]]
    assert info("-", stdin=pipe(recording, late))["repairs"] == {"late_records": 2}
    assert self_counts("--strict", recording.write(records=late)) == {"hot": 9000}


@pytest.mark.skipif(SANITIZED, reason="a sanitizer keeps freed memory")
def test_memory_is_bounded_without_rounds():
    recording = Recording(branches=True)
    process = recording.start(DEMO)
    stack = process.pack(STACKS[0] * 200)
    for _ in range(2000):
        process.sample(HOT, branches=stack)
    records = without_rounds(recording)
    for path, megabytes in [(recording.write(records=records), 16),
                            (write("saved.pipe", pipe(recording, records)), 32)]:
        assert path.stat().st_size > 70 << 20
        result = run("sh", "-c", 'ulimit -d "$0" && exec "$@"', megabytes << 10, XHOST, "info",
                     "--jobs", "1", "-f", "json", path)
        assert result.json["samples"] == 2000
        path.unlink()
