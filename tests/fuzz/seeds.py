"""Makes each fuzz target's first inputs. usage: seeds.py [TARGET]

It fills the current folder: seeds/, and the other files that the commands of targets.c name.
Without a target it lists them.
"""
import gzip
import json
import random
import shutil
import sqlite3
import struct
import sys
from contextlib import closing
from pathlib import Path

import perflayouts
from fdr import fdr_log, random_items
from harness import DATA, ROOT, run, write, xhost
from perfdata import Binary, Event, Recording, branch_stacks
from traces import Record, basic_log, random_trace, yaml_map, yaml_trace

DEMO = DATA / "perf/callchain/demo"
# Runs through the code of any small position-independent program.
PROFILE = "".join(f"F {at:x} {at + 31:x} 100\n" for at in range(0x1000, 0x2000, 32))
NAMES = ["main", "_ZN2ns4workEi", "a b", "f<\"&>", "5", "6", "7", "8"]


def files(pattern):
    return [path.read_bytes() for path in sorted(DATA.glob(pattern))]


def xray_logs(kind):
    return [log for log in files("xray/*/*.xray") if log[2:4] == struct.pack("<H", kind)]


def records(seed):
    return [item for item in random_items(seed, size=30) if isinstance(item, Record)]


def xray_basic():
    made = [basic_log(records(version), version=version, order=order)
            for version, order in [(1, "<"), (2, "<"), (3, "<"), (3, ">")]]
    return [*xray_logs(0), *made, basic_log(random_trace(1, 40, damage=0.2)),
            gzip.compress(made[2], mtime=0), run("zstd", stdin=made[2]).bytes]


def xray_fdr():
    return xray_logs(1) + [
        fdr_log(random_items(version, version, 30), version=version, order=order, per_buffer=12,
                rotate=version % 2) for version in range(1, 6) for order in "<>"]


def xray_yaml():
    converted = [xhost("convert", DATA / "xray" / name).bytes
                 for name in ["fdr-typed-event/events.xray", "yaml-event-data/cust.xray"]]
    return [text for text in files("xray/*/*.yaml") if b"records:" in text] + [
        *converted, yaml_trace(records(1)[:12]).encode()]


def xray_profile():
    return files("xray/profiling-mode/*.xray")


def map_elf():
    return [*files("xray/map-*/*.elf"), *files("xray/shared-library/*.so"),
            *files("xray/names-escaping/*.elf")]


def dwarf():
    def packed(method):
        run("objcopy", f"--compress-debug-sections={method}", DEMO, "packed")
        return Path("packed").read_bytes()
    return [*files("perf/inline-name/demo"), *files("perf/dwarf5/demo"),
            *files("perf/lld-small-pie/demo"), packed("zlib"), packed("zstd")]


def map_text():
    return [*files("xray/*/*.map.yaml"), yaml_map(NAMES[:3]).encode(),
            *(run("nm", *flags, DEMO).bytes for flags in [["-n"], ["-S", "-C"]])]


def made_recording(order):
    demo = Binary("demo")
    recording = Recording(chains=True, branches=True, order=order,
                          events=[Event("cpu-clock", 1, 0), Event("task-clock", 1, 1)])
    process = recording.start(demo)
    for number, stack in enumerate(branch_stacks(demo, seed=1, count=6, depth=3)):
        process = process.fork(200) if number == 3 else process
        process.sample(stack[0][1], [source for source, _ in stack], stack, event=number % 2)
    return recording


def perf():
    seeds = [recording for name in ["callchain", "killed", "old-mmap", "zstd"]
             for recording in files(f"perf/{name}/perf.data")]
    for recording in map(made_recording, "<>"):
        packed = perflayouts.compressed(recording, recording.records, random.Random(1),
                                        perflayouts.COMPRESSED2)
        seeds += [Path(recording.write()).read_bytes(), perflayouts.pipe(recording),
                  perflayouts.pipe(recording, packed)]
    return seeds


def preaggregated():
    at = Binary("demo")["main"]
    return [*files("perf/*/*.pa"), f"E cycles\nS {at:x} 3\nS X:{at + 4:x} 1\n".encode(),
            f"B {at:x} {at + 9:x} 5 1\nF {at:x} {at + 9:x} 2\nf {at:x} {at + 2:x} 1\n"
            f"T {at:x} {at + 4:x} {at + 9:x} 7\nR {at:x} {at + 4:x} {at + 9:x} 1\n".encode()]


def uftrace():
    """A folder as one file, with its longer record files cut short."""
    def member(path):
        return b"\n==> %s\n%s" % (path.name.encode(), path.read_bytes()[:2048])
    return [b"".join(map(member, sorted(folder.iterdir())))
            for folder in sorted(DATA.glob("uftrace/*.data"))]


def chrome():
    listed = [{"ph": "M", "name": "thread_name", "pid": 1, "tid": "io", "args": {"name": "x"}},
              {"ph": "B", "name": "main", "ts": 1.5, "pid": 1, "tid": "io"},
              {"ph": "X", "name": "2", "ts": 2e0, "dur": 3, "pid": 1, "tid": "io"},
              {"ph": "E", "ts": 9, "pid": 1, "tid": "io"}]
    short = write("short.xray", basic_log(records(1)[:12]))
    return [json.dumps(listed).encode(),
            *(xhost("convert", "-f", form, short).bytes for form in ["chrome", "trace_event"])]


def small_summary(inputs, change=""):
    """Small pages and no views, so that most bytes are contents."""
    xhost("summary", "-o", "whole.xsum", *inputs)
    Path("small.xsum").unlink(missing_ok=True)
    with closing(sqlite3.connect("small.xsum")) as small:
        small.executescript("PRAGMA page_size = 512; ATTACH 'whole.xsum' AS whole")
        for pragma in ["application_id", "user_version"]:
            value, = small.execute(f"PRAGMA whole.{pragma}").fetchone()
            small.execute(f"PRAGMA {pragma} = {value}")
        tables = "SELECT name FROM whole.sqlite_master WHERE type = 'table'"
        for name, in small.execute(tables).fetchall():
            small.execute(f"CREATE TABLE {name} AS SELECT * FROM whole.{name}")
        small.executescript(change)
    return Path("small.xsum").read_bytes()


def summary():
    few = write("few.xray", basic_log(random_trace(1, 12, threads=2, functions=3, damage=0.1)))
    sampled = made_recording("<").write()
    # SQLite stores a small number in few bytes, which no change in place can make large.
    wide = ("UPDATE nodes SET count = 1 << 62, sum = 1 << 62, self = 1 << 62, max = 1 << 62;"
            "UPDATE ranges SET start = 1 << 62, end = 1 << 62, count = 1 << 62;"
            "UPDATE functions SET address = 1 << 62, size = 1 << 62, ordinal = 1 << 30;"
            "UPDATE trace SET frequency = 1 << 62, first_time = 1 << 62, last_time = 1 << 62")
    return [small_summary(inputs, change) for change in ["", wide]
            for inputs in [["-m", "program.yaml", few], ["-m", "demo", sampled]]]


def config():
    return [path.read_bytes() for path in sorted(ROOT.glob("config/*.ini"))] + [
        xhost("account", "--print-config", "--from", "1ms", "--include", "a|b", "calls.xray").bytes]


TARGETS = {make.__name__.replace("_", "-"): make
           for make in [perf, xray_fdr, uftrace, map_elf, dwarf, summary, xray_basic,
                        xray_profile, preaggregated, map_text, xray_yaml, chrome, config]}


def prepare(target):
    """Returns the seeds' paths."""
    shutil.copyfile(DEMO, "demo")
    write("profile.pa", PROFILE)
    write("program.yaml", yaml_map(NAMES))
    write("calls.xray", basic_log(random_trace(1, 20)))
    return [write(f"seeds/{number}", seed) for number, seed in enumerate(TARGETS[target]())]


if __name__ == "__main__":
    if sys.argv[1:]:
        prepare(sys.argv[1])
    else:
        print(*TARGETS, sep="\n")
