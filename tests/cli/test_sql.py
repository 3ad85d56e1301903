"""xhost sql, and through it the store."""
import random
import re
import sqlite3
from collections import Counter

import pytest
from harness import DATA, ROOT, account, write, xhost
from named import from_calls
from pages import DEMO_TRACE, SMALL, sampled_server, uneven_recording
from traces import ENTRY, ENTRY_WITH_ARGUMENTS, EXIT, Record, basic_log, random_trace

COLUMNS = "id, parent, thread, function, depth, start, duration, self, process, partial, unwound"


def sql(query, *arguments):
    rows = xhost("sql", "-f", "json", "--query", query, *arguments).json["rows"]
    return [tuple(row.values()) for row in rows]


def unruly_trace(seed, size):
    """With lost records, clocks that step back, and a thread id in two processes."""
    chance = random.Random(seed)
    records = [record._replace(time=record.time - 900 * (chance.random() < 0.01),
                               thread=1 + record.thread % 3, process=record.thread // 3)
               for record in random_trace(seed, size, threads=4, functions=200, damage=0.002)]
    return write(f"trace{seed}.xray", basic_log(records[:size]))


def listed_calls(*arguments):
    return Counter(
        (call["process"], call["thread"], call["name"], call["caller"], call["depth"],
         call["start"], call["duration"], call["self"],
         int(bool({"open", "clipped"} & set(call["flags"]))), int("unwound" in call["flags"]))
        for call in xhost("calls", "-f", "json", *arguments).json["calls"])


def stored_calls(*arguments):
    return Counter(sql("""SELECT c.process, c.thread, c.function AS name, p.function, c.depth,
                                 c.start, c.duration, c.self, c.partial, c.unwound
                          FROM calls c LEFT JOIN calls p ON p.id = c.parent""", *arguments))


@pytest.mark.parametrize("seed, words", enumerate([
    [], ["--from", "50us", "--to", "3ms"], ["--exclude", "1"], ["--root", "#[0-4]"],
    ["--by", "input,function"], ["--where", "function~7"], ["--jobs", 3, "trace0.xray"]]))
def test_the_store_agrees_with_calls(seed, words):
    unruly_trace(0, 3000)
    arguments = *words, unruly_trace(seed, 3000 if seed == 0 else 16_000)
    expected = listed_calls(*arguments)
    assert len(expected) > 100 and stored_calls(*arguments) == expected


@pytest.mark.parametrize("case", ["clock-backwards/back.yaml", "exception/*.xray", "fork/*.xray",
                                  "tail-call/*.xray"])
def test_the_store_agrees_with_calls_on_recordings(case):
    trace = min((DATA / "xray").glob(case))
    assert stored_calls(trace) == listed_calls(trace)


def test_conditions_that_narrow_a_scan_lose_no_row():
    trace = unruly_trace(1, 40_000)
    rows = sql(f"SELECT {COLUMNS} FROM calls", trace)
    plain = sqlite3.connect(":memory:")
    plain.execute("CREATE TABLE calls(%s)" % ", ".join(
        f"{name} {'TEXT' if name == 'function' else 'INTEGER'}" for name in COLUMNS.split(", ")))
    plain.executemany(f"INSERT INTO calls VALUES ({', '.join('?' * 11)})", rows)
    chance = random.Random(1)

    def condition():
        id, parent, thread, function, depth, start, duration, *_ = chance.choice(rows)
        return chance.choice([
            f"id = {id}", f"parent = {parent or id}", f"thread = {thread}", f"depth = {depth}",
            f"function = '{function}'", f"function IN ('{function}', '#3', 'none')",
            f"start = {start}", f"start >= {start}", f"start < {start}", f"start > {start}.5",
            f"start BETWEEN {start} AND {start + 9000}", f"duration >= {duration}",
            f"id = '{id}'", "id = -1", "start > -5", "parent IS NULL", "depth = 99999999999"])

    conditions = [chance.choice([" AND ", " AND ", " OR "]).join(
        condition() for _ in range(chance.randint(1, 3))) for _ in range(200)]
    query = " UNION ALL ".join(
        f"SELECT count(*), sum(id) FROM calls WHERE {each}" for each in conditions)
    assert dict(zip(conditions, sql(query, trace))) == dict(zip(conditions, plain.execute(query)))


def test_thousands_of_threads_write_short_blocks():
    records = [Record(kind, 1, 10 * turn + kind, thread) for thread in range(1, 2200)
               for turn in range(257 if thread < 2100 else 1) for kind in (ENTRY, EXIT)]
    records += [Record(ENTRY, 2, 9000, 1), Record(EXIT, 2, 9005, 1)]
    trace = write("trace.xray", basic_log(records))
    assert sql("SELECT count(*), sum(duration), max(id), sum(id = 258 AND function = '#2') "
               "FROM calls", trace) == [(len(records) // 2, len(records) // 2 + 4,
                                         len(records) // 2, 1)]


def test_percentiles_are_those_of_account():
    rows = sql("""SELECT function, percentile(duration, 0), percentile(duration, 50),
                         percentile(duration, 99.9), percentile(duration, 100)
                  FROM calls WHERE NOT partial GROUP BY function""", *DEMO_TRACE)
    assert set(rows) == {(name, row["min"], row["median"], row["p999"], row["max"])
                         for name, row in account(*DEMO_TRACE, key="name").items() if row["count"]}
    assert sql("SELECT percentile(column1, 50) FROM (VALUES (3), (NULL), (-1.5), (2.5))",
               *from_calls([SMALL])) == [(2.5,)]


def test_arguments_belong_to_their_calls():
    trace = write("trace.xray", basic_log([
        Record(ENTRY_WITH_ARGUMENTS, 1, 10, arguments=(7, 2**64 - 1)), Record(ENTRY, 2, 11),
        Record(EXIT, 2, 12), Record(EXIT, 1, 20)]))
    expected = [("#1", 0, "0", 7), ("#1", 1, "1", str(2**64 - 1))]
    for tables in "calls CROSS JOIN arguments", "arguments CROSS JOIN calls":
        assert sql(f"SELECT function, position, name, value FROM {tables} WHERE call = id",
                   trace) == expected


def test_samples_have_stacks_threads_and_weights():
    recording = sampled_server()
    assert sql("SELECT thread, function, stack, sum(count) FROM samples GROUP BY 1, 2",
               recording) == [(100, "checksum", "main;parse;checksum", 20),
                              (101, "parse", "main;parse", 10)]
    assert sql("SELECT thread, process FROM threads", recording) == [(100, 100), (101, 100)]
    assert sql("SELECT sum(weight) FROM samples WHERE function = 'rare'",
               uneven_recording()) == [(1200,)]
    assert "the table calls is empty" in xhost("sql", "--query", "SELECT * FROM calls",
                                               recording).stderr


def test_the_queries_of_the_manual_run():
    queries = re.findall(r"```\n(.*?)```", (ROOT / "plugins/sql/manual.scd").read_text(), re.S)
    by_thread, over_time, slowest, repeated, by_argument = (
        sql(query, *DEMO_TRACE) for query in queries)
    assert by_thread[0][1] == sum(row[1] for row in over_time) == 3000
    assert slowest[0][0] == "rehash"
    assert repeated[0] == ("worker", "handle_request", 3000)
    assert by_argument == []


def test_formats_keep_names_as_text():
    trace = from_calls([("=cmd()\x1b", 5), ("b", 70)])
    query = "SELECT function, duration, parent, 0.1 AS real FROM calls"
    assert xhost("sql", "--query", query, *trace).stdout.splitlines() == [
        "function    duration  parent  real",
        "=cmd()\\x1b         5       -   0.1",
        "b                 70       -   0.1"]
    assert xhost("sql", "-f", "csv", "--query", query, *trace).stdout.splitlines()[1:] == [
        '"\'=cmd()\\x1b",5,,0.1', '"b",70,,0.1']


@pytest.mark.parametrize("query, status, cause", [
    ("SELECT slip FROM calls", 2, "no such column: slip"),
    ("", 2, "only reads"), ("DELETE FROM threads", 2, "only reads"),
    ("VACUUM INTO 'copy.db'", 2, "only reads"), ("ATTACH 'copy.db' AS other", 2, "only reads"),
    ("SELECT 1; SELECT 2", 2, "one statement"), ("SELECT id, id FROM calls", 2, "named 'id'"),
    ("SELECT percentile(duration, 101) FROM calls", 1, "from 0 to 100"),
    ("SELECT percentile(function, 5) FROM calls", 1, "no number")])
def test_a_wrong_query_is_refused(query, status, cause):
    result = xhost("sql", "-f", "json", "--query", query, *from_calls([SMALL]), status=status)
    assert cause in result.stderr
