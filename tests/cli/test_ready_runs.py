"""The files in config/, each run as its own comment says."""
import re
from pathlib import Path

import pytest
from harness import DATA, ROOT, xhost

INPUTS = {"TRACE": ("xray/recursion-sum", "fib.elf", "fib.xray"),
          "perf.data": ("perf/dwarf5", "demo", "perf.data")}


@pytest.mark.parametrize("config", sorted((ROOT / "config").glob("*.ini")), ids=lambda p: p.stem)
def test_each_section_writes_its_file(config):
    text = config.read_text()
    usage = re.search(rf"xhost --config {config.name} --output-dir out -m PROGRAM (\S+)", text)
    case, program, trace = INPUTS[usage[1]]
    xhost("--config", config, "--output-dir", "out", "-m", DATA / case / program,
          DATA / case / trace)
    sections = [name.replace(":", "-") for name in re.findall(r"^\[(.*)\]", text, re.MULTILINE)]
    written = [path.stem for path in Path("out").iterdir() if path.stat().st_size]
    assert sorted(written) == sorted(sections)
