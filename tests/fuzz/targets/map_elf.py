"""Symbols and sleds of an ELF file."""
from fuzzing import files

COMMANDS = [
    "extract -s input",
    "account -f json -m input calls.xray",
    "heatmap -f csv -m input calls.xray",
]


def seeds():
    return [*files("xray/map-*/*.elf"), *files("xray/shared-library/*.so"),
            *files("xray/names-escaping/*.elf")]
