"""The unwinding tables of an ELF file, used on real stacks."""
from pathlib import Path

from stack_copies import PROBES, probe, record_copies

COMMANDS = [f"flame -f folded {name}.data" for name in PROBES]


def seeds():
    made = []
    for name in PROBES:
        binary, machine, copies = probe(name)
        made.append(binary.path.read_bytes())
        binary.path, binary.build_id = Path("input").resolve(), ""
        record_copies(binary, machine, copies[::8]).write(f"{name}.data")
    return made
