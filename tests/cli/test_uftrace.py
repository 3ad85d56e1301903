"""The uftrace source, on recordings of tests/programs/ and on made-up ones."""
import random
import shutil
import struct
from pathlib import Path

import pytest
from call_trees import call_counts, merged_tree, recorded_values, server_calls, thread_trees
from harness import DATA, account, repairs, write, xhost
from uftrace_data import BASE, ENTRY, EXIT, LOST, parse_report, record, recording

SERVER = DATA / "uftrace/server.data"
EDGE = DATA / "uftrace/edge.data"


def copy(folder):
    return Path(shutil.copytree(folder, "copy.data"))


def test_counts_and_self_times_equal_the_report():
    theirs = parse_report((DATA / "uftrace/server.txt").read_text())
    ours = account(SERVER, key="name")
    off_cpu = [theirs.pop(name) for name in list(theirs) if name.startswith("linux:schedule")]
    assert ours.pop("linux:schedule")["count"] == sum(calls for calls, _, _ in off_cpu) > 0
    assert {name: (row["count"], row["self"]) for name, row in ours.items()} == {
        name: (calls, own) for name, (calls, _, own) in theirs.items()}
    assert server_calls(20, 2).items() <= call_counts(SERVER).items()
    assert repairs(SERVER) == {}


def test_time_off_the_cpu_is_its_callers_own_without_switch_events():
    folder = copy(SERVER)
    for path in folder.glob("perf-cpu*.dat"):
        path.unlink()
    with_switches, without = merged_tree(SERVER), merged_tree(folder)
    assert any(path.endswith("linux:schedule") for path in with_switches)
    for path, (_, _, own) in without.items():
        off_cpu = with_switches.get(path + ";linux:schedule", (0, 0, 0))[1]
        assert own == with_switches[path][2] + off_cpu


def test_dlopen_longjmp_fork_and_exec():
    paths = {}
    for thread, path, count, *_ in thread_trees(EDGE):
        if not path.startswith("__"):
            paths.setdefault(thread, {})[path] = count
    parent, child = paths.values()
    assert parent == dict.fromkeys("""main main;args main;dlopen main;dlsym main;plug_fn main;outer
        main;outer;inner main;outer;inner;longjmp main;spawn main;spawn;fork main;spawn;wait
        main;quit main;quit;exit""".split(), 1) | {"main;_setjmp": 2}
    assert child == dict.fromkeys("""main;spawn main;spawn;fork main;spawn;in_child
        main;spawn;execl main;after_exec""".split(), 1) | {"main": 2}
    assert repairs(EDGE) == {"abandoned_calls": 4, "supplied_entries": 1, "open_calls": 3}
    assert account(EDGE, key="name")["spawn"]["count"] == 1


def test_arguments_results_and_events():
    assert recorded_values(EDGE) == [("B", "args", "7, \"hello\", 'z', 2.5"), ("E", "args", "235")]
    events = xhost("convert", "-f", "chrome", EDGE).json["traceEvents"]
    entry = next(event for event in events if event["name"] == "args")
    assert entry["args"]["arguments"] == [7, ord("z")]
    assert [e["args"]["type"] for e in events if e["ph"] == "i"] == [100002, 100004]


def test_values_of_unknown_layout_are_skipped():
    folder = copy(EDGE)
    write(folder / "info", (folder / "info").read_bytes().replace(b":args@", b":else@"))
    assert thread_trees(folder) == thread_trees(EDGE)
    assert repairs(folder)["unread_values"] == 2


@pytest.mark.parametrize("order, word_size, sizes", [("<", 8, True), (">", 4, False)])
def test_other_machines_and_releases(order, word_size, sizes):
    values = struct.pack(order + ("qq" if word_size == 8 else "ii"), -5, 255)
    folder = recording([record(ENTRY, 0, 2, 10, values, order), record(EXIT, 0, 2, 25, b"", order)],
                       ["f", "_ZN2ns1gIiEEvT_"], "argspec:ns::g@arg1,arg2;^ns@arg1/x;ns::g@arg2/x",
                       order, word_size, sizes)
    assert recorded_values(folder) == [("B", "void ns::g<int>(int)", "-5, 0xff")]
    assert list(merged_tree(folder).values()) == [(1, 15, 15)]


def test_lost_records():
    folder = recording([record(ENTRY, 0, 1, 10), record(ENTRY, 1, 2, 20), record(LOST, 0, 9, 0),
                        record(ENTRY, 3, 4, 50), record(EXIT, 3, 4, 55), record(EXIT, 2, 3, 60),
                        record(EXIT, 1, 2, 70), record(LOST, 0, 2, 0), record(ENTRY, 1, 3, 80),
                        record(EXIT, 0, 1, 90)], "abcd")
    assert {path: row[1] for path, row in merged_tree(folder).items()} == {
        "a": 80, "a;b": 50, "a;b;d": 5, "a;b;c": 0, "a;c": 0}
    assert repairs(folder) == {"lost_events": 11, "supplied_entries": 1, "abandoned_calls": 1}


def test_functions_with_one_name_stay_apart():
    folder = recording([record(kind, 0, function, 10 * function + kind)
                        for function in [1, 2] for kind in [ENTRY, EXIT]], ["helper", "helper"])
    assert [row["name"] for row in account(folder).values()] == ["helper", "helper"]


@pytest.mark.parametrize("middle, tail, offset, count",
                         [(b"", b"12345", 32, 5), (bytes(48), b"", 16, 48)])
def test_stray_bytes(middle, tail, offset, count):
    folder = recording([record(ENTRY, 0, 1, 10), middle, record(EXIT, 0, 1, 30), tail], "f")
    assert merged_tree(folder) == {"f": (1, 20, 20)}
    assert repairs(folder) == {"stray_bytes": count}
    assert f"7.dat: offset {offset}" in xhost("account", folder).stderr


def test_text_files_as_an_editor_may_leave_them():
    folder = copy(EDGE)
    for path in [folder / "task.txt", *folder.glob("*.map"), *folder.glob("*.sym")]:
        write(path, b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b" \r\n\r\n  "))
    assert thread_trees(folder) == thread_trees(EDGE)


@pytest.mark.parametrize("name, contents, message", [
    ("info", None, "`info` is missing"), ("info", b"Ftrace!\0", "cut short"),
    ("info", b"Ftrace!\0\x09\0\0\0\x28\0\1\2" + bytes(24), "version 9"),
    ("task.txt", None, "task.txt is missing"), ("task.txt", b"\nSESS pid=1\n", "task.txt: line 2"),
    ("my app.sym", b"what?\n", "my app.sym: line 1"), ("7.dat", b"", "has no calls"),
])
def test_bad_files_are_explained(name, contents, message):
    folder = recording([record(ENTRY, 0, 1, 10)], "f")
    (folder / name).unlink()
    if contents is not None:
        write(folder / name, contents)
    assert message in xhost("account", folder, status=1).stderr


def test_one_file_of_a_recording_is_explained():
    assert "give the folder" in xhost("account", EDGE / "info", status=1).stderr


def test_random_damage_never_crashes():
    chance = random.Random(1)
    folder = copy(EDGE)
    shutil.copy(max(SERVER.glob("perf-cpu*.dat"), key=lambda path: path.stat().st_size), folder)
    for path in sorted(folder.iterdir()) * 6:
        original = path.read_bytes()
        size = chance.choice([len(original), chance.randint(0, len(original))])
        damaged = bytearray(original[:size])
        for _ in range(4 if damaged else 0):
            damaged[chance.randrange(min(len(damaged), 1500))] = chance.randrange(256)
        path.write_bytes(damaged)
        assert xhost("account", folder, status=None).status in (0, 1)
        path.write_bytes(original)


def test_values_have_uftraces_names_and_types():
    values = (struct.pack("<qQQ", -5, 2**64 - 1, 0x7f) + b"\2\0a\"" + b"z\0\0\0"
              + struct.pack("<fd", 0.1, 2) + bytes(4))
    folder = recording([record(ENTRY, 0, 1, 10, values), record(EXIT, 0, 1, 25, bytes(8))], "f",
                       "argspec:f@arg1,arg2/u,arg3/p,arg4/s,arg5/c,fparg1/32,fparg2\n"
                       "retspec:f@retval/x\n")
    assert xhost("calls", "-f", "jsonl", folder).stdout.endswith(
        '"arguments":{"arg1":-5,"arg2":18446744073709551615,"arg3":"0x7f","arg4":"a\\"",'
        '"arg5":"z","fparg1":0.1,"fparg2":2.0,"retval":"0x0"}}\n')
    name, = account("--by=function,arg.arg3", folder, key="name")
    assert "0x7f" in name


@pytest.mark.parametrize("original, name", [(SERVER, "16531.dat"), (EDGE, "16546.dat")])
def test_a_missing_file_of_a_thread_is_damage(original, name):
    folder = copy(original)
    (folder / name).unlink()
    assert repairs(folder)["missing_threads"] == 1
    assert f"{name} is missing" in xhost("account", folder).stderr
    xhost("account", "--strict", folder, status=1)


@pytest.mark.parametrize("command, status", [
    ("-t 1ms ./app", 0), ("-T f@trace_off ./app", 0), ("./app -t 4", 1)])
def test_a_filter_explains_a_missing_file(command, status):
    folder = recording([record(ENTRY, 0, 1, 10), record(EXIT, 0, 1, 20)], "f",
                       f"exename:/no/app\ncmdline:uftrace record {command}\n")
    write(folder / "task.txt", (folder / "task.txt").read_text() + "TASK timestamp=1.0 tid=8 pid=7")
    assert "8.dat" in xhost("account", "--strict", folder, status=status).stderr


@pytest.mark.parametrize("switches, nap, off_cpu", [
    ([30, 980], 980, 950), ([30, 600, 700, 900], 940, 770), ([600, 900], 495, None)])
def test_an_estimated_exit_goes_behind_the_time_off_the_cpu(switches, nap, off_cpu):
    folder = recording([record(ENTRY, 0, 1, 5), record(ENTRY, 1, 2, 10), record(EXIT, 1, 2, 505),
                        record(ENTRY, 1, 3, 1000), record(EXIT, 1, 3, 1100),
                        record(EXIT, 0, 1, 1101)], ["main", "nap", "after"], features=0x862)
    write(folder / "perf-cpu0.dat", b"".join(
        struct.pack("<IHHIIQ", 14, 0 if number % 2 else 0x2000, 24, 7, 7, time)
        for number, time in enumerate(switches)))
    totals = {path: row[1] for path, row in merged_tree(folder).items()}
    assert (totals["main;nap"], totals.get("main;nap;linux:schedule")) == (nap, off_cpu)
    assert (totals["main"], totals["main;after"]) == (1096, 100)


def test_pythons_functions():
    def at(number):
        return (number - BASE - 8) / 0x100

    folder = recording([record(ENTRY, 0, at(1), 10), record(ENTRY, 1, at(2), 20),
                        record(ENTRY, 2, 1, 25), record(EXIT, 2, 1, 26),
                        record(EXIT, 1, at(2), 30), record(EXIT, 0, at(1), 50)], ["native"])
    write(folder / "python.fake.sym", "# symbols: 2\n# path name: python.fake\n#    \n"
          f"{1:016x} T __main__.<module>\n{2:016x} P json.dumps\n{3:016x} ? __sym_end\n")
    write(folder / "python.fake.dbg", "F: 2 json.dumps\nL: 183 /lib/json.py\n")
    assert list(merged_tree(folder)) == [
        "__main__.<module>", "__main__.<module>;json.dumps", "__main__.<module>;json.dumps;native"]
    assert any("json.py" in name for name in account("--by=file", folder, key="name"))
