"""Reads uftrace's report, and makes recordings that a real run cannot be made to give."""
import re
import struct

import pytest
from harness import write

ENTRY, EXIT, LOST, EVENT = range(4)
BASE = 0x55000000
UNITS = {"us": 1e3, "ms": 1e6, "s": 1e9}


def parse_report(text):
    """Calls, total and self time by function. Times are cut to three decimals, or blank if 0."""
    def time(column):
        number, unit = column.split() or ("0", "us")
        step = UNITS[unit] / 1000
        return pytest.approx(float(number) * UNITS[unit] + (step - 1) / 2, abs=step / 2, rel=0)
    rows = re.findall(r"^  (.{10})  (.{10}) +(\d+)  (.*)$", text, re.MULTILINE)
    return {name: (int(calls), time(total), time(own)) for total, own, calls, name in rows}


def record(kind, depth, function, time, payload=b"", order="<"):
    """Function N lies at BASE + N * 0x100. For a lost record, `function` is the count."""
    address = function if kind == LOST else int(BASE + function * 0x100 + 8)
    word = kind | bool(payload) << 2 | 5 << 3 | depth << 6 | address << 16
    return struct.pack(order + "QQ", time, word) + payload


def recording(records, names, settings="", order="<", word_size=8, sizes=False, features=0x62):
    """A folder with one thread. The names are those of the functions 1, 2, and so on."""
    header = struct.pack(order + "8sIHBBQQH6x", b"Ftrace!", 4, 40, 1 + (order == ">"),
                         word_size // 4, features, 0, 1024)
    write("made.data/info", header + settings.encode())
    write("made.data/task.txt", 'SESS timestamp=0.000000001 pid=7 sid=ab exename="/no/my app"\n'
                                "TASK timestamp=0.000000002 tid=7 pid=7\n")
    write("made.data/sid-ab.map", f"{BASE:x}-{BASE + 0x10000:x} r-xp 00000000 00:00 0 /no/my app\n")
    size = "00000080 " if sizes else ""
    write("made.data/my app.sym", "".join(f"{number * 0x100:016x} {size}T {name}\n"
                                          for number, name in enumerate(names, 1)))
    return write("made.data/7.dat", b"".join(records)).parent
