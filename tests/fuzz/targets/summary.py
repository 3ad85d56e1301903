"""Summaries."""
import sqlite3
from contextlib import closing
from pathlib import Path

from fuzzing import made_recording
from harness import write, xhost
from traces import basic_log, random_trace

COMMANDS = [
    "account input",
    "account --per-thread input input",
    "tree --details input",
    "graph input",
    "flame input",
    "stack input",
    "info input",
    "cdf input",
    "autofdo -m demo input",
    "diff --baseline input input",
    "report input",
]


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


def seeds():
    few = write("few.xray", basic_log(random_trace(1, 12, threads=2, functions=3, damage=0.1)))
    sampled = made_recording("<").write()
    # SQLite stores a small number in few bytes, which no change in place can make large.
    wide = ("UPDATE nodes SET count = 1 << 62, sum = 1 << 62, self = 1 << 62, max = 1 << 62;"
            "UPDATE ranges SET start = 1 << 62, end = 1 << 62, count = 1 << 62;"
            "UPDATE functions SET address = 1 << 62, size = 1 << 62, ordinal = 1 << 30;"
            "UPDATE trace SET frequency = 1 << 62, first_time = 1 << 62, last_time = 1 << 62")
    return [small_summary(inputs, change) for change in ["", wide]
            for inputs in [["-m", "program.yaml", few], ["-m", "demo", sampled]]]
