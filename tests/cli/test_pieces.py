"""A log gives the same results wherever it is cut into pieces, and on any number of workers.

These also run under ThreadSanitizer.
"""
import random
from pathlib import Path

import pytest
from fdr import fdr_log, random_items
from harness import DATA, TEST_PLUGINS, write, xhost
from traces import ENTRY, ENTRY_WITH_ARGUMENTS, TAIL_EXIT, basic_log, random_trace, yaml_trace

# With only these, each worker pairs its own piece.
STATS = [["account", "-f", "json"], ["account", "--per-thread", "-f", "json"],
         ["graph", "-e", "99p", "-v", "sum"], ["info", "-f", "json"]]
RECORDS = [TEST_PLUGINS / "events.so", "--stream", "records"]
CALLS = [TEST_PLUGINS / "events.so", "--stream", "calls"]


def results(runs, *words, **options):
    plugins = [word for run in runs for word in ("--plugin", *run)]
    stderr = xhost("--output-dir", "out", *plugins, *words, **options).stderr
    names = ["account.json", "account-2.json", "graph.dot", "info.json"]
    return stderr, [Path("out", name).read_bytes() for name in names]


def damaged(log, chance):
    """Some bytes are overwritten, and the end is cut."""
    log = bytearray(log[:-chance.randint(1, 40)])
    for _ in range(3):
        at = chance.randrange(len(log) // 2, len(log) - 40)
        log[at:at + 32] = chance.choice([bytes(32), b"\xff" * 32])
    return bytes(log)


def rough_trace(seed):
    chance = random.Random(seed)

    def vary(record):
        if chance.random() < 0.004:
            return record._replace(time=record.time - 50)
        if chance.random() < 0.1:
            arguments = (7,) * chance.randint(1, 11)
            return (record._replace(kind=ENTRY_WITH_ARGUMENTS, arguments=arguments)
                    if record.kind == ENTRY else record._replace(kind=TAIL_EXIT))
        return record
    return list(map(vary, random_trace(seed, 600, functions=4, depth=9, damage=0.005 * (seed % 3))))


def assert_same_in_any_pieces(log, option, sizes):
    path = write("t", log)
    in_order = results([*STATS, CALLS], path, "--jobs", 1, option, "1M")
    records = xhost(*RECORDS, path, option, "1M").bytes
    for size, jobs in zip(sizes, [4, 2, 5, 3, 16] * 2):
        assert results(STATS, path, "--jobs", jobs, option, size) == in_order
        assert xhost(*RECORDS, path, "--jobs", jobs, option, size).bytes == records
    return records


@pytest.mark.parametrize("seed", range(6))
def test_a_basic_log(seed):
    log = basic_log(rough_trace(seed))
    log = damaged(log, random.Random(seed)) if seed % 2 else log
    records = assert_same_in_any_pieces(log, "--xray-piece-records", [1, 1, 2, 7, 50, 333])
    assert xhost(*RECORDS, "-", "--xray-piece-records", 3, stdin=log).bytes == records


def test_the_second_copy_from_a_fork():
    log = (DATA / "xray/fork/fork.xray").read_bytes()
    assert_same_in_any_pieces(log, "--xray-piece-records", range(1, 9))


@pytest.mark.parametrize("seed", range(6))
def test_an_fdr_log(seed):
    version = 5 - seed % 5
    log = fdr_log(random_items(seed, version, 400), version=version, order="<>"[seed % 2],
                  per_buffer=150)
    log = damaged(log, random.Random(seed)) if seed % 2 else log
    assert_same_in_any_pieces(log, "--xray-piece-bytes", [8, 1, 8, 24, 100, 512])


def test_a_stack_too_deep_to_note_for_each_piece():
    records = random_trace(1, 9000, threads=1, functions=3, depth=2)
    deep = [records[0]._replace(time=time) for time in range(1000)] + [records[0]] * 30
    assert_same_in_any_pieces(basic_log(deep + records), "--xray-piece-records", [100, 1000])


def yaml_inputs(count):
    """Each has threads and functions of its own, and some are long enough for a temporary file."""
    def records(seed):
        return [r._replace(thread=r.thread + seed, function=r.function + seed)
                for r in rough_trace(seed) * (1 + seed % 2 * 20)]
    return [write(f"t{seed}", yaml_trace(records(seed))) for seed in range(count)]


@pytest.mark.parametrize("stream", [RECORDS, CALLS, ["calls", "-f", "jsonl", "--by", "thread"]])
def test_inputs_that_are_read_side_by_side(stream):
    inputs = yaml_inputs(7)
    inputs.insert(3, write("basic", basic_log(rough_trace(9))))
    first, *others = [xhost(*stream, *inputs, "--jobs", jobs) for jobs in (1, 2, 5)]
    assert all((other.stderr, other.bytes) == (first.stderr, first.bytes) for other in others)


def test_of_inputs_side_by_side_the_first_error_counts():
    inputs = yaml_inputs(5)
    for path in inputs[2:]:
        write(path, path.read_text().replace("func-id: 5", "func-id: five"))
    errors = {xhost(*inputs, "--jobs", jobs, status=1).stderr for jobs in (1, 4)}
    assert len(errors) == 1 and "t2: line" in errors.pop()
