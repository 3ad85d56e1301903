"""Writes Chrome's trace events, and reads back what xhost makes of them."""
import json

from call_trees import merged_tree
from harness import DATA, write, xhost


def whole(name, ts, dur, tid=1, **more):
    return {"ph": "X", "name": name, "ts": ts, "dur": dur, "pid": 1, "tid": tid, **more}


def begin(name, ts, tid=1, **more):
    return {"ph": "B", "name": name, "ts": ts, "pid": 1, "tid": tid, **more}


def end(ts, tid=1, **more):
    return {"ph": "E", "ts": ts, "pid": 1, "tid": tid, **more}


def trace(*listed):
    return write("trace.json", json.dumps({"traceEvents": listed}))


def microseconds(path):
    """Calls and total time by call path."""
    return {name: (count, total / 1000) for name, (count, total, _) in merged_tree(path).items()}


def case(name):
    return DATA / f"chrome/{name}.json"


def folded(*arguments, **options):
    lines = xhost("flame", "-f", "folded", *arguments, **options).stdout.splitlines()
    return {stack: int(figure) for stack, figure in (line.rsplit(" ", 1) for line in lines)}
