"""The unwinding tables of an ELF file, used on real stacks."""
from pathlib import Path

from stack_copies import PROBES, probe, record_copies

# With --strict they succeed only if the tables are used.
COMMANDS = [f"flame -f folded --strict -m input {name}.data" for name in PROBES]


def seeds():
    made = []
    for name in PROBES:
        binary, machine, copies = probe(name)
        contents = binary.path.read_bytes()
        # Its size chooses the command.
        made.append(contents + bytes((len(made) - len(contents)) % len(COMMANDS)))
        binary.path, binary.build_id = Path("/input"), ""
        record_copies(binary, machine, copies[::8]).write(f"{name}.data")
    return made
