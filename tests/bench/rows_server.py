"""How often tail and diff are right about real recordings of server.c and gate.c."""
import itertools
import os
import shutil
import statistics

from harness import PROGRAMS, run, xhost

TRIALS = 20
GATES = ["three runs a side: --measure calls names a doubled call",
         "three runs a side: --measure total names its caller",
         "three runs a side: --measure calls is silent on one binary",
         "three runs a side: --measure total is silent on one binary",
         "five runs a side: --measure p99 names a p99 that grew by half",
         "five runs a side: --measure p99 is silent on one binary"]


def build(path, *flags, source="server.c"):
    run("clang-22", "-O1", "-fno-optimize-sibling-calls", "-pthread", "-fxray-instrument",
        "-fxray-instruction-threshold=1", *flags, PROGRAMS / source, "-o", path)


def record(binary, folder, name, requests, buffer=1024):
    """One run with one worker."""
    base = folder / f"{name}-"
    run(binary, requests, 1, env=os.environ | {
        "XRAY_OPTIONS": f"patch_premain=true xray_mode=xray-basic xray_logfile_base={base}",
        "XRAY_BASIC_OPTIONS": f"func_duration_threshold_us=0 thread_buffer_size={buffer}"})
    return next(folder.glob(f"{name}-*"))


def tail_trial(folder, binary):
    """The share of rehash, and whether the decoy is blamed."""
    causes = xhost("tail", "--function", "handle_request", "--percentile", 99.9, "--top", 0, "-f",
                   "json", "-m", binary, record(binary, folder, "tail", 10_000)).json["causes"]
    return (sum(cause["share"] for cause in causes if cause["path"][-1] == "rehash"),
            any("log_flush" in cause["path"] for cause in causes))


def diff_trial(folder, old, new, *options):
    """The functions that fail the gate. The sides take turns."""
    words = []
    for turn in range(3):
        words += ["--baseline", record(old, folder, f"old{turn}", 3000),
                  record(new, folder, f"new{turn}", 3000)]
    result = xhost("diff", "--fail-above", 10, "-f", "json", "--baseline-binary", old, "-m", new,
                   *words, *options, status=None)
    slower = [each["name"] for each in result.json["functions"] if each["verdict"] == "slower"]
    assert result.status == (3 if slower else 0), result.stderr
    return slower


def gates_trial(folder, old, twice, slow_miss):
    """For each of GATES, whether it was right. All use the same runs, which take turns."""
    builds = {"old": old, "again": old, "twice": twice, "miss": slow_miss}

    def take_turns(turns, *sides):
        for turn, side in itertools.product(turns, sides):
            (folder / side).mkdir(exist_ok=True)
            # With the usual buffer, XRay's own writes strike 1% of the requests and set the p99.
            record(builds[side], folder / side, turn, 5000, buffer=65536)

    def slower(side, *options):
        result = xhost("diff", "--fail-above", 10, "-f", "json", "--baseline-binary", old, "-m",
                       builds[side], "--baseline", folder / "old", folder / side, *options,
                       status=None)
        names = [each["name"] for each in result.json["functions"] if each["verdict"] == "slower"]
        assert result.status == (3 if names else 0), result.stderr
        return names

    take_turns(range(3), *builds)
    right = [slower("twice", "--measure", "calls") == ["query"],
             slower("twice", "--measure", "total", "--function", "request") == ["request"],
             not slower("again", "--measure", "calls"), not slower("again", "--measure", "total")]
    take_turns(range(3, 5), "old", "again", "miss")
    return right + [slower("miss", "--measure", "p99", "--function", "request") == ["request"],
                    not slower("again", "--measure", "p99")]


def rows(bench):
    old = bench.once("server", build)
    new = bench.once("server-v2", lambda path: build(path, "-DV2"))

    def trials(trial, *binaries):
        folder = bench.folder / "server-runs"
        for _ in range(TRIALS):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            yield trial(folder, *binaries)

    shares, decoys = zip(*trials(tail_trial, old))
    share = statistics.median(shares)
    bench.row("tail at p99.9: the share of the planted cause",
              result=f"median {share:.0%}; over 80% in {sum(s > 0.8 for s in shares)} of {TRIALS}",
              goal="80%", met=share > 0.8)
    bench.row("tail at p99.9: blames the decoy", result=f"{sum(decoys)} of {TRIALS}", goal="0",
              met=not any(decoys))
    named = sum("checksum" in slower for slower in trials(diff_trial, old, new))
    silent = sum(not slower for slower in trials(diff_trial, old, old))
    builds = [bench.once(f"gate-{name}", lambda path: build(path, f"-D{name}", source="gate.c"))
              for name in ("PLAIN", "TWICE", "SLOW_MISS")]
    right = map(sum, zip(*trials(gates_trial, *builds)))
    for what, count in [("three runs a side: names the planted regression", named),
                        ("three runs a side: is silent on one binary", silent), *zip(GATES, right)]:
        bench.row(f"diff --fail-above 10, {what}", result=f"{count} of {TRIALS}",
                  goal=str(TRIALS - 1), met=count >= TRIALS - 1)
