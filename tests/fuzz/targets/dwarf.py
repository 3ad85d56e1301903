"""Debug data of an ELF file."""
from pathlib import Path

from fuzzing import DEMO, files
from harness import run

COMMANDS = [
    "autofdo --min-coverage 0 -m input profile.pa",
]


def seeds():
    def packed(method):
        run("objcopy", f"--compress-debug-sections={method}", DEMO, "packed")
        return Path("packed").read_bytes()
    return [*files("perf/inline-name/demo"), *files("perf/dwarf5/demo"),
            *files("perf/lld-small-pie/demo"), packed("zlib"), packed("zstd")]
