"""Records tests/data/uftrace/ and tests/data/ctf/ afresh: python3 record_samples.py"""
import os
import shutil
import tempfile

from harness import DATA, run
from recorders import FUNCTION_EVENTS, build, lttng_daemon, record_uftrace

PLAIN = ["-O1", "-fno-optimize-sibling-calls"]


def keep(folder, name):
    shutil.rmtree(DATA / name, ignore_errors=True)
    # Symbols of the system's libraries are most of a recording, and no record needs them.
    shutil.copytree(folder, DATA / name,
                    ignore=shutil.ignore_patterns("lib*", "ld-*", "default.opts", "index"))


def record_with_uftrace():
    build("server.c", "-pg", *PLAIN)
    build("edge.c", "-pg")
    build("plug.c", "-pg", "-shared", "-fPIC", output="plug.so")
    keep(record_uftrace("server.data", "./server", 20, 2), "uftrace/server.data")
    keep(record_uftrace("edge.data", "--no-event", "-A", "args@arg1/i32,arg2/s,arg3/c,fparg1", "-R",
                        "args@retval/i32", "-T", "in_child@read=page-fault", "./edge"),
         "uftrace/edge.data")
    report = run("uftrace", "report", "-d", "server.data").bytes
    (DATA / "uftrace/server.txt").write_bytes(report)


def record_with_lttng(lttng):
    server = build("server.c", "-finstrument-functions", *PLAIN, output=lttng.home / "server")
    small = ["--subbuf-size=4k", "--num-subbuf=64"]
    lossy = ["--subbuf-size=4k", "--num-subbuf=2", "--read-timer=200000"]
    for name, requests, options in [
            ("normal", 10, {"channel": small}), ("fast", 10, {"fast": True}),
            ("bare", 10, {"events": FUNCTION_EVENTS, "contexts": ["vtid"]}),
            ("lossy", 100, {"channel": lossy})]:
        session = lttng.record(name, [server, requests, 2], **options)
        keep(next(session.rglob("metadata")).parent, f"ctf/{name}")
    shutil.copy(server, DATA / "ctf")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, lttng_daemon() as daemon:
        os.chdir(scratch)
        record_with_uftrace()
        record_with_lttng(daemon)
