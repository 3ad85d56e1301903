"""XRay's profiling mode."""
from fuzzing import files

COMMANDS = [
    "account --exclude 2 input",
    "tree input",
    "tree --merge -f json input input",
    "graph input",
    "flame -f pprof input",
    "stack input",
    "report input",
]


def seeds():
    return files("xray/profiling-mode/*.xray")
