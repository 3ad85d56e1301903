"""account on uftrace, LTTng and Chrome traces."""
import json

from harness import ROOT, XHOST, run, xhost
from recorders import lttng_daemon, record_uftrace

UFTRACE_ROUNDS = 46
LTTNG_ROUNDS = 10
CHROME_ROUNDS = 4


def build_workload(path, instrumentation):
    run("clang++-22", "-DTHREADS=4", "-O1", "-fno-inline", "-fno-optimize-sibling-calls",
        "-pthread", instrumentation, ROOT / "tests/bench/workload.cpp", "-o", path, timeout=None)
    return path


def record_lttng(path):
    with lttng_daemon() as lttng:
        program = build_workload(lttng.home / "workload", "-finstrument-functions")
        lttng.record(path, [program, LTTNG_ROUNDS])
        path.joinpath("workload").write_bytes(program.read_bytes())


def write_whole_calls(path, marked):
    """The same calls as clang would list them: X events with short names, in order of end."""
    stacks, numbers = {}, {}
    with open(marked) as lines, open(path, "w") as out:
        separator = '{"traceEvents":['
        for line in lines:
            if line.startswith('{"ph":"B"'):
                event = json.loads(line.rstrip(",\n"))
                stacks.setdefault(event["tid"], []).append(event["ts"])
            elif line.startswith('{"ph":"E"'):
                event = json.loads(line.rstrip(",\n"))
                start = stacks[event["tid"]].pop()
                number = numbers.setdefault(event["name"], len(numbers))
                out.write(f'{separator}{{"pid":1,"tid":{event["tid"]},"ts":{start:.3f},"ph":"X",'
                          f'"dur":{event["ts"] - start:.3f},"name":"function{number}"}}')
                separator = ","
        out.write("]}")


def millions(trace):
    return f"{xhost('info', '-f', 'json', trace).json['records'] / 1e6:.1f} million records"


def rows(bench):
    program = bench.once("workload-pg", lambda path: build_workload(path, "-pg"))
    folder = bench.once("uftrace.data", lambda path: record_uftrace(
        path, "--no-event", "--no-libcall", program, UFTRACE_ROUNDS))
    bench.faster(f"account, uftrace, {millions(folder)}", [XHOST, "account", folder],
                 "uftrace report", ["uftrace", "report", "-d", folder], times=5)

    folder = bench.once("lttng", record_lttng)
    bench.within(f"account, LTTng, {millions(folder)}",
                 [XHOST, "account", "-m", folder / "workload", folder],
                 "babeltrace2 -o dummy", ["babeltrace2", "-o", "dummy", folder], times=1.5)

    yajl = bench.once("bare_yajl", lambda path: run(
        "cc", "-O2", ROOT / "tests/bench/bare_yajl.c", "-lyajl", "-o", path))
    binary, basic, _ = bench.workload(4, CHROME_ROUNDS)
    marked = bench.once("marked.json", lambda path: xhost(
        "convert", "-f", "chrome", "-m", binary, basic, "-o", path))
    numbered = bench.once("numbered.json", lambda path: run(
        "llvm-xray-22", "convert", "-f", "trace_event", basic, "-o", path))
    whole = bench.once("whole.json", lambda path: write_whole_calls(path, marked))
    traces = {"from convert": marked, "from llvm-xray": numbered, "X events": whole}
    for name, trace in traces.items():
        bench.within(f"account, Chrome JSON, {name}", [XHOST, "account", trace],
                     "a bare yajl parse", [yajl, trace], times=2)
