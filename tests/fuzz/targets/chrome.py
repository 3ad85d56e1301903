"""Chrome's JSON."""
import json

from fuzzing import CALLS, records
from harness import DATA, write, xhost
from traces import basic_log

COMMANDS = [*CALLS, "account --by thread,function,arg.detail input",
            "account --chrome-read samples input"]


def seeds():
    listed = [{"ph": "M", "name": "thread_name", "pid": 1, "tid": "io", "args": {"name": "x"}},
              {"ph": "B", "name": "main", "ts": 1.5, "pid": 1, "tid": "io"},
              {"ph": "X", "name": "2", "ts": 2e0, "dur": 3, "pid": 1, "tid": "io"},
              {"ph": "E", "ts": 9, "pid": 1, "tid": "io"}]
    frame = {"id": 1, "callFrame": {"functionName": "f", "url": "a.js"}}
    profile = {"cpuProfile": {"nodes": [frame], "samples": [1, 1]}, "timeDeltas": [1, 2]}
    listed += [{"ph": "b", "name": "s", "ts": 3, "id2": {"local": 1}, "args": {"a": [{"b": None}]}},
               {"ph": "i", "name": "tick", "ts": 4},
               {"ph": "S", "name": "t", "ts": 4, "id": 2},
               {"ph": "e", "name": "s", "ts": 8, "id2": {"local": 1}, "args": {"c": -1.5}},
               {"ph": "P", "name": "ProfileChunk", "id": 1, "args": {"data": profile}}]
    short = write("short.xray", basic_log(records(1)[:12]))
    return [json.dumps(listed).encode(),
            *(path.read_bytes() for path in sorted(DATA.glob("chrome/*.json"))),
            *(xhost("convert", "-f", form, short).bytes for form in ["chrome", "trace_event"])]
