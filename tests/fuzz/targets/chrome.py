"""Chrome's JSON."""
import json

from fuzzing import CALLS, records
from harness import write, xhost
from traces import basic_log

COMMANDS = CALLS


def seeds():
    listed = [{"ph": "M", "name": "thread_name", "pid": 1, "tid": "io", "args": {"name": "x"}},
              {"ph": "B", "name": "main", "ts": 1.5, "pid": 1, "tid": "io"},
              {"ph": "X", "name": "2", "ts": 2e0, "dur": 3, "pid": 1, "tid": "io"},
              {"ph": "E", "ts": 9, "pid": 1, "tid": "io"}]
    short = write("short.xray", basic_log(records(1)[:12]))
    return [json.dumps(listed).encode(),
            *(xhost("convert", "-f", form, short).bytes for form in ["chrome", "trace_event"])]
