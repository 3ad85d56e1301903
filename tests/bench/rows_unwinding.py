"""flame on a real recording of --call-graph dwarf. samply comes from conda-forge, on the PATH."""
import shutil
import sysconfig

from harness import ROOT, XHOST, run

PERFPARSER = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/libexec/hotspot-perfparser"


def recordings(bench):
    """The folder with dwarf.data and clang.data."""
    script = ROOT / "tests/bench/record-perf"
    return bench.once("perf", lambda path: run(script, path, timeout=None))


def faster_within(bench, what, command, beside, peer, times, megabytes):
    if not shutil.which(peer[0]):
        bench.row(what, beside=beside, result="not installed", goal=f"{times}x", met=False)
        return
    ours, theirs = bench.measure(command, peer)
    speed = theirs.seconds / ours.seconds
    bench.row(what, ours, beside, theirs, f"{speed:.1f}x as fast", f"{times}x, {megabytes} MB",
              speed >= times and ours.megabytes < megabytes)


def rows(bench):
    path = recordings(bench) / "dwarf.data"
    flame = [XHOST, "flame", path]
    faster_within(bench, "flame, DWARF stacks", flame, "samply import -s",
                  ["samply", "import", "-s", "-o", bench.folder / "samply.json.gz", path], 2, 100)
    faster_within(bench, "flame --inline, DWARF stacks", [*flame, "--inline"], "hotspot-perfparser",
                  [PERFPARSER, "--input", path, "--output", "/dev/null"], 5, 200)
    bench.within("flame, DWARF stacks", flame, "cat", ["cat", path])
