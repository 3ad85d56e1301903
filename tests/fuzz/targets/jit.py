"""A JIT's perf map or jitdump."""
from naming import jit_dump, jit_recording, perf_map

COMMANDS = ["account -m input perf.data"]
FUNCTIONS = [(0, 6, "old"), (4, 9, "JS:*f main.js:3:12"), (0x40, 1, "_Z1fv")]


def seeds():
    jit_recording(0, 5, 0x20, 0x40, 0x100)
    return [perf_map(FUNCTIONS).encode(),
            *(jit_dump(FUNCTIONS, [(1, 0x100)], order) for order in "<>")]
