"""Reading the files of XRay's profiling mode."""
import struct

import pytest
from harness import DATA, SANITIZED, account, repairs, write, xhost

CASE = DATA / "xray/profiling-mode"


def profile(threads, order="<"):
    """From {thread: [(ids from the root, count, ticks)]}."""
    parts = [struct.pack(order + "QQQQ", 0x7872617970726F66, 0x20180424, 0, 9)]
    for number, (thread, paths) in enumerate(threads.items()):
        body = b"".join(struct.pack(f"{order}{len(path) + 1}iQQ", *path[::-1], 0, count, ticks)
                        for path, count, ticks in paths)
        parts.append(struct.pack(order + "IIQ", len(body) + 16, number, thread) + body)
    return b"".join(parts)


def tree(*arguments):
    """{path: (count, sum, self)}"""
    paths = {None: ()}
    figures = {}
    for node in xhost("tree", "--merge", "-f", "json", *arguments).json["nodes"]:
        paths[node["id"]] = paths[node["parent"]] + (node["name"],)
        figures[";".join(paths[node["id"]])] = (node["count"], node["sum"], node["self"])
    return figures


def test_equal_paths_add_up():
    assert tree("-m", CASE / "prof.elf", CASE / "prof.xray") == {
        "step()": (2, 105257037, 105257037 - 105215931),
        "step();leaf()": (4, 105215931, 105215931),
        "leaf()": (1, 26340834, 26340834)}


def test_no_durations_are_invented():
    leaf = account("-m", CASE / "prof.elf", CASE / "prof.xray", key="name")["leaf()"]
    assert (leaf["count"], leaf["sum"]) == (5, 105215931 + 26340834)
    assert {leaf.get(key) for key in ("min", "median", "p90", "p99", "p999", "max")} == {None}
    assert "prof.xray" in xhost("convert", CASE / "prof.xray", status=1).stderr


@pytest.mark.parametrize("order", "<>")
def test_threads_in_either_byte_order(order):
    log = write("log", profile({5: [((1,), 1, 100), ((1, 2), 3, 60)], 6: [((1,), 2, 7)]}, order))
    assert tree(log) == {"#1": (3, 107, 47), "#1;#2": (3, 60, 60)}
    assert tree("--thread", 6, log) == {"#1": (2, 7, 7)}


def test_call_that_had_not_returned():
    log = write("log", profile({5: [((1,), 0, 0), ((1, 2), 3, 60)]}))
    assert tree(log) == {"#1": (1, 60, 0), "#1;#2": (3, 60, 60)}
    assert {id: row["count"] for id, row in account(log).items() if row["count"]} == {2: 3}


def test_open_calls_beside_finished_ones():
    log = write("log", profile({5: [((1,), 1, 500), ((1,), 0, 0), ((1, 2), 1, 10),
                                    ((1, 2, 3), 2, 30), ((1, 4), 1, 5)]}))
    result = xhost("account", "-f", "json", "--strict", log).json
    assert {row["id"]: row["count"] for row in result["functions"]} == {1: 1, 2: 1, 3: 2, 4: 1}
    assert {row["id"]: row["count"] for row in result["open"]} == {1: 1, 2: 1}


def test_totals_after_exceptions():
    """As the runtime writes them when 2 catches what 4 throws."""
    log = write("log", profile({5: [((1,), 1, 600), ((1, 2), 10, 2**64 - 400), ((1, 2, 3), 10, 30),
                                    ((1, 2, 3, 4), 10, 480)]}))
    assert tree(log) == {"#1": (1, 600, 120), "#1;#2": (10, 480, 0), "#1;#2;#3": (10, 480, 0),
                         "#1;#2;#3;#4": (10, 480, 480)}
    assert repairs(log) == {"negative_durations": 1, "short_totals": 2}


def test_deep_path():
    log = write("log", profile({5: [((1,) * 100_000 + (2,), 1, 60)]}))
    assert account(log)[2]["sum"] == 60


def test_cut_at_any_byte():
    log = profile({5: [((1,), 1, 100), ((1, 2), 3, 60)]})
    for size in range(8, len(log), 3 if SANITIZED else 1):
        cut = write("cut", log[:size])
        if size < len(log) - 28:
            assert "cut: " in xhost("tree", cut, status=1).stderr
        else:
            assert tree(cut) == {"#1": (1, 100, 100)}
    assert repairs(write("cut", log[:-1])) == {"cut_buffers": 1, "stray_bytes": 27}
