"""The PLT and the MiniDebugInfo of an ELF file."""
import lzma
from pathlib import Path

from harness import run, write
from naming import compile_app

COMMANDS = ["account -m input every.pa"]


def seeds():
    app = compile_app("-Wl,-z,noseparate-code",
                      source='int puts(const char *);\nint main(void) { return puts(""); }\n')
    write("every.pa", "".join(f"S {address:x} 1\n" for code in app.sections.values()
                              for address in range(code.address, code.end, 8)))
    run("objcopy", "--only-keep-debug", "app", "mini")
    write("mini.xz", lzma.compress(Path("mini").read_bytes(), check=lzma.CHECK_NONE, preset=0))
    run("objcopy", "-S", "--add-section", ".gnu_debugdata=mini.xz", "app")
    return [Path("app").read_bytes()]
