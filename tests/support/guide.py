"""Runs the commands of docs/optimising.md in a folder of C files."""
import os
import re

from harness import BUILD, ROOT, run


def follow_guide(folder):
    tools = folder / "tools"
    tools.mkdir(exist_ok=True)
    for name in ("clang", "llvm-bolt", "perf2bolt"):
        (tools / name).write_text(f'#!/bin/sh\nexec {name}-22 "$@"\n')
        (tools / name).chmod(0o755)
    commands = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/optimising.md").read_text(), re.DOTALL)
    path = f"{tools}:{BUILD}:{os.environ['PATH']}"
    return run("sh", "-ec", "".join(commands), cwd=folder, timeout=None,
               env=os.environ | {"PATH": path, "HOME": str(folder)})
