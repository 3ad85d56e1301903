"""Input past a limit of docs/limits.md is refused by name, in little memory and time."""
import gzip
import os
import resource
import sqlite3
import struct
from array import array
from contextlib import closing
from pathlib import Path

import pytest

import uftrace_data
from fdr import CUSTOM_EVENT, EXTENTS, Writer
from harness import DATA, SANITIZED, run, write, xhost
from perfdata import OUTSIDE, PAGE, Event, Recording
from perflayouts import COMPRESSED, pipe
from sampled import DEMO, HOT
from traces import ENTRY, ENTRY_WITH_ARGUMENTS, EXIT, Record, basic_log, events, yaml_trace

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitizer reserves terabytes of addresses")

MEBIBYTE = 1 << 20
FDR = Writer()
ONE_CALL = events("+1 1, -1 2")


def capped(*arguments, megabytes=100, seconds=2, **options):
    """The seconds are the process's own, so a busy machine does not use them up."""
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes * MEBIBYTE,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)
    return xhost(*arguments, "--jobs", 1, preexec_fn=cap, **options)


def refusal(*arguments, status=1, **options):
    return capped(*arguments, status=status, **options).stderr


def zstd(contents, *flags):
    return run("zstd", "-1", *flags, stdin=contents).bytes


def fdr_buffer(body, thread=1):
    body = FDR.preamble(Record(ENTRY, 1, 1, thread)) + body
    return FDR.metadata(EXTENTS, "Q", len(body)) + body


def padded(name, start, size):
    """A file that goes on in zeros, which take no room on the disk."""
    os.truncate(write(name, start), size)
    return name


def test_depth():
    log = FDR.header() + fdr_buffer(FDR.function(ENTRY, 1, 1) * (2**22 + 1))
    assert "nest over 4194304 deep" in refusal("account", "-", stdin=log, megabytes=300)


def test_threads():
    words = array("I", basic_log(ONE_CALL[:1])[32:] * (2**20 + 1))
    words[4::8] = array("I", range(1, 2**20 + 2))
    log = basic_log([]) + words.tobytes()
    assert "over 1048576 threads" in refusal("account", "-", stdin=log, megabytes=1200, seconds=9)


def test_functions():
    words = array("I", bytes(8 << 22))
    words[0::2] = array("I", range(16 | EXIT << 1, (2**22 + 1) << 4, 16))
    log = FDR.header() + fdr_buffer(words.tobytes())
    assert "more than 4194303 different functions" in refusal("account", "-", stdin=log,
                                                              megabytes=1000, seconds=9)


def test_tree_nodes():
    chain = FDR.function(ENTRY, 1, 1) * (2**20 - 1)
    log = FDR.header() + b"".join(fdr_buffer(FDR.function(ENTRY, root, 1) + chain, root)
                                  for root in range(1, 18))
    assert "over 16777216 nodes" in refusal("tree", "-", stdin=log, megabytes=2500, seconds=30)


def test_modules():
    recording = Recording()
    process = recording.start(DEMO)
    for number in range(2**16):
        process.map(f"/missing/{number}.so", OUTSIDE, PAGE, 0)
        process.sample(OUTSIDE)
    assert "more than 65535 binaries" in refusal("account", recording.write(), megabytes=200)


def test_a_payload():
    size = 64 * MEBIBYTE + 1
    start = fdr_buffer(FDR.metadata(CUSTOM_EVENT, "ii", size, 1))
    log = FDR.header() + FDR.metadata(EXTENTS, "Q", len(start) + size) + start[16:]
    assert "limit of 67108864 bytes" in refusal("info", padded("log", log, 2 * size), megabytes=50)


def test_arguments():
    log = basic_log([Record(ENTRY_WITH_ARGUMENTS, 1, 1, arguments=(7,))])
    assert "262144 arguments" in refusal("info", "-", stdin=log + log[-32:] * 2**18)


@pytest.mark.parametrize("name, text, words", [
    ("a.json", '[{"ph": "B", "ts": 1, "name": "' + "f" * (MEBIBYTE + 1) + '"}]', "1048576 bytes"),
    ("a.json", '[{"ph": "B", "ts": 1, "args": ' + "[" * MEBIBYTE, "nests over 10000 deep"),
    ("a.pa", "S 1000 1\nS " + "1" * MEBIBYTE, "65535 bytes"),
    ("a.yaml", yaml_trace(ONE_CALL) + "".join(f"%TAG !t{n}! x\n" for n in range(10**5)) + "---\n",
     "over 100 %TAG"),
    ("a.yaml", yaml_trace([]).replace("...", "  - " + "[" * MEBIBYTE), "expected a record"),
], ids=["name", "JSON nesting", "line", "YAML directives", "YAML nesting"])
def test_text(name, text, words):
    assert words in refusal("info", write(name, text))


def test_a_config_file():
    config = write("a.ini", "#" * (2**24 + 1))
    assert "at most 16777216 bytes" in refusal("--config", config, status=2)


@pytest.mark.parametrize("pack", [gzip.compress, zstd])
def test_a_file_that_unpacks_to_gigabytes(pack):
    error = refusal("info", "-", stdin=pack(basic_log([])) + pack(bytes(4 * MEBIBYTE)) * 1000)
    assert "over 500 times" in error


def test_a_zstd_window():
    log = basic_log(ONE_CALL)
    assert capped("info", "-", stdin=zstd(log, "--long=27"), megabytes=200)
    assert "window of over 128 MiB" in refusal("info", "-", stdin=zstd(log, "--long=28"))


def test_perf_records_that_unpack_to_gigabytes():
    recording = Recording()
    frame = zstd(recording.record(0x101, bytes(2**15 - 8)) * 2000, "-9")
    stream = pipe(recording, [recording.record(COMPRESSED, frame)] * 5000)
    assert "over 10000 times" in refusal("info", "-", stdin=stream)


def test_perf_events():
    recording = Recording(events=[Event()] * (2**14 + 1))
    assert "more than 16384 events" in refusal("info", recording.write())


def test_a_perf_section():
    contents = bytearray(Recording().write().read_bytes())
    struct.pack_into("<Q", contents, 32, 2**31)
    assert "more than 268435456 bytes" in refusal("info", padded("big", contents, 2**32))


def test_forks_do_not_copy_mappings():
    recording = Recording()
    parent = recording.start(DEMO)
    for number in range(10_000):
        parent.map("//anon", OUTSIDE + number * PAGE, PAGE, 0)
    for _ in range(10_000):
        parent.fork(200).map("//anon", OUTSIDE, PAGE, 0)
    parent.sample(HOT)
    assert xhost("info", "-f", "json", recording.write(), timeout=20).json["samples"] == 1


def changed_summary(script):
    xhost("summary", "-o", "a.xsum", write("log", basic_log(ONE_CALL)))
    with closing(sqlite3.connect("a.xsum")) as database:
        database.executescript(script)
    return Path("a.xsum")


def test_a_summary():
    start = changed_summary("").read_bytes()
    assert "at most 2000000000 bytes" in refusal("info", padded("big", start, 2 * 10**9 + 1))


MANY_REPAIRS = """
    DROP TABLE repairs;
    CREATE TABLE repairs AS WITH RECURSIVE n (i) AS
      (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000) SELECT 'a' AS name FROM n;
    ALTER TABLE repairs ADD description %s;
    ALTER TABLE repairs ADD count DEFAULT 1"""


@pytest.mark.parametrize("column, words", [
    ("AS (substr(hex(zeroblob(400000)), 1, 1))", "a column is computed"),
    ("DEFAULT '" + "x" * 900_000 + "'", "more bytes than the file"),
], ids=["generated", "default"])
def test_a_summary_that_makes_up_its_values(column, words):
    assert words in refusal("info", changed_summary(MANY_REPAIRS % column))


def test_a_summary_with_nested_views_for_a_table():
    views = "".join(f"CREATE VIEW v{level} AS SELECT a.name FROM v{level - 1} a, v{level - 1} b;"
                    for level in range(1, 16))
    changed = changed_summary("DROP TABLE repairs; CREATE VIEW v0 AS SELECT 1 AS name;" + views +
                              "CREATE VIEW repairs AS SELECT * FROM v15")
    assert "is a view" in refusal("info", changed)


def with_sections(path, name, contents, flags=0):
    """A copy of a 64-bit binary with a section for each of `contents`. Equal ones share bytes."""
    binary = bytearray(path.read_bytes())
    table_at, = struct.unpack_from("<Q", binary, 40)
    count, names = struct.unpack_from("<HH", binary, 60)
    table = binary[table_at:table_at + 64 * count]
    names_at, = struct.unpack_from("<Q", table, 64 * names + 24)
    name_at = binary.index(name, names_at) - names_at
    places = {}
    for section in contents:
        if places.setdefault(section, len(binary)) == len(binary):
            binary += section + bytes(-len(section) % 8)
        table += struct.pack("<IIQQQQ24x", name_at, 1, flags, 0, places[section], len(section))
    struct.pack_into("<Q", binary, 40, len(binary))
    struct.pack_into("<H", binary, 60, len(table) // 64)
    return write("binary", binary + table)


def test_sections_that_overlap():
    binary = with_sections(DATA / "xray/exception/exc.elf", b"xray_instr_map",
                           [bytes(MEBIBYTE)] * 10_000)
    assert "sections overlap" in refusal("extract", binary)


@pytest.mark.parametrize("is_gnu_style", [False, True])
def test_debug_sections_that_unpack_to_gigabytes(is_gnu_style):
    size, is_compressed, by_zstd = 32 * MEBIBYTE, 0x800, 2
    frame = zstd(bytes(size))
    sections = [(b"ZLIB" + struct.pack(">QB", size, number) if is_gnu_style else
                 struct.pack("<IIQQ", by_zstd, number, size, 1)) + frame for number in range(200)]
    binary = with_sections(DEMO.path, b".debug_str", sections, 0 if is_gnu_style else is_compressed)
    recording = Recording()
    recording.start(DEMO).sample(HOT)
    result = capped("autofdo", "-m", binary, recording.write(), megabytes=200, status=None)
    assert "over 500 times" in result.stderr


def test_many_busy_threads_in_time_order_wait_on_disk():
    calls = (FDR.function(ENTRY, 1, 1) + FDR.function(EXIT, 1, 1)) * 2000
    log = FDR.header() + b"".join(fdr_buffer(calls, thread) for thread in range(1, 4001))
    rows = capped("calls", "--time-order", "--limit", 4000, "-f", "jsonl", "-", stdin=log,
                  megabytes=90, seconds=9).stdout.splitlines()
    assert len(set(rows)) == 4000


def test_large_payloads_in_time_order_are_not_all_held():
    event = FDR.metadata(CUSTOM_EVENT, "ii", 2**18, 1) + bytes(2**18)
    log = FDR.header() + fdr_buffer(event * 300)
    capped("convert", "-f", "raw", "-o", os.devnull, "-", stdin=log, megabytes=50)


def test_a_program_that_loads_a_library_over_and_over():
    count, second = 100_000, 10**9
    folder = uftrace_data.recording([uftrace_data.record(kind, 0, 1, time * second + 5)
                                     for time in range(count) for kind in (ENTRY, EXIT)], ["work"])
    with open(folder / "task.txt", "a") as tasks:
        tasks.writelines(f'DLOP timestamp={time}.000000003 tid=7 sid=ab base=7f0000000000 '
                         'libname="/no/plug.so"\n' for time in range(count))
    assert capped("account", "-f", "json", folder).json["functions"][0]["count"] == count
