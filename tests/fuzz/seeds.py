"""Fills the current folder for one fuzz target. usage: seeds.py [TARGET]

It writes seeds/, the file `target` that the driver reads, and the other files that commands name.
Without a target it lists them.
"""
import runpy
import shutil
import sys
from pathlib import Path

from fuzzing import DEMO, NAMES
from harness import write
from traces import basic_log, random_trace, yaml_map

TARGETS = {path.stem.replace("_", "-"): path
           for path in sorted(Path(__file__).parent.glob("targets/*.py"))}
# Runs through the code of any small position-independent program.
PROFILE = "".join(f"F {at:x} {at + 31:x} 100\n" for at in range(0x1000, 0x2000, 32))


def prepare(name):
    """Returns the seeds' paths."""
    target = runpy.run_path(str(TARGETS[name]))
    kind = "folder" if target.get("IS_FOLDER") else "file"
    write("target", "".join(f"{line}\n" for line in [kind, *target["COMMANDS"]]))
    shutil.copyfile(DEMO, "demo")
    write("profile.pa", PROFILE)
    write("program.yaml", yaml_map(NAMES))
    write("calls.xray", basic_log(random_trace(1, 20)))
    return [write(f"seeds/{number}", seed) for number, seed in enumerate(target["seeds"]())]


if __name__ == "__main__":
    if sys.argv[1:]:
        prepare(sys.argv[1])
    else:
        print(*TARGETS, sep="\n")
