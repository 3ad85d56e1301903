"""The registers and stacks of --call-graph dwarf, with switches between them."""
import shutil
from pathlib import Path

from perflayouts import pipe
from stack_copies import PROBES, probe, record_copies

BINARIES = " ".join(f"-m {name}" for name in PROBES)
COMMANDS = [f"flame -f folded --strict {BINARIES} input", f"info {BINARIES} input",
            f"tree --inline --metric off-cpu {BINARIES} input"]
SWITCH, OUT, RECORDS_SWITCHES = 14, 0x2000, 26


def seeds():
    made = []
    for binary, machine, copies in map(probe, PROBES):
        shutil.copy(binary.path, ".")
        for copy in copies[0], copies[-1]:
            recording = record_copies(binary, machine, [copy], room=max(2048, len(copy.stack)))
            recording.flags.append(RECORDS_SWITCHES)
            for misc in OUT, 0:
                trailer = recording.encode("IIQ", 100, 100, recording.tick())
                recording.records.append(recording.record(SWITCH, trailer, misc))
            made += [Path(recording.write()).read_bytes(), pipe(recording)]
    return made
