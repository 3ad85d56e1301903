"""What several fuzz targets share."""
import struct

from fdr import random_items
from harness import DATA
from perfdata import Binary, Event, Recording, branch_stacks
from traces import Record

DEMO = DATA / "perf/callchain/demo"
NAMES = ["main", "_ZN2ns4workEi", "a b", "f<\"&>", "5", "6", "7", "8"]

# Every shared result that calls can give, under each rule of the accountant.
CALLS = [
    "account -m program.yaml input",
    "account -k --per-thread -f json input",
    "account --recursive-calls-only --exclude 2 --from 1us --to 1s input",
    "tree --details --root [13] input",
    "graph -k -d -e 99p -c sum input",
    "calls --time-order -f jsonl input",
    "calls --slowest 3 input",
    "convert input",
    "convert -f chrome input",
    "convert -f trace_event --llvm-xray-rules input",
    "convert -f raw --sort=false input",
    "info input",
    "tail --function main -m program.yaml input",
    "flame --per-thread input input",
]

# The same for samples whose frames are names.
PROFILES = [
    "account input",
    "account --per-thread --exclude 2 -f json input input",
    "tree --by thread,module,function,line --inline input",
    "info --strict input",
    "stack -f folded input",
    "flame input",
    "flame -f pprof input",
    "flame -f speedscope input",
]


def files(pattern):
    return [path.read_bytes() for path in sorted(DATA.glob(pattern))]


def xray_logs(kind):
    return [log for log in files("xray/*/*.xray") if log[2:4] == struct.pack("<H", kind)]


def records(seed):
    return [item for item in random_items(seed, size=30) if isinstance(item, Record)]


def made_recording(order):
    demo = Binary("demo")
    recording = Recording(chains=True, branches=True, order=order,
                          events=[Event("cpu-clock", 1, 0), Event("task-clock", 1, 1)])
    process = recording.start(demo)
    for number, stack in enumerate(branch_stacks(demo, seed=1, count=6, depth=3)):
        process = process.fork(200) if number == 3 else process
        process.sample(stack[0][1], [source for source, _ in stack], stack, event=number % 2)
    return recording
