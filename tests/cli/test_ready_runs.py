"""The files in config/, each run as its own comment says."""
import re
from pathlib import Path

import pytest
from harness import DATA, ROOT, xhost

FIB, DEMO = DATA / "xray/recursion-sum", DATA / "perf/dwarf5"
INPUTS = {"-m PROGRAM TRACE": ["-m", FIB / "fib.elf", FIB / "fib.xray"],
          "-m PROGRAM perf.data": ["-m", DEMO / "demo", DEMO / "perf.data"],
          "BUILD-FOLDER": [DATA / "chrome/build"]}


@pytest.mark.parametrize("config", sorted((ROOT / "config").glob("*.ini")), ids=lambda p: p.stem)
def test_each_section_writes_its_file(config):
    text = config.read_text()
    usage = re.search(rf"xhost --config {config.name} --output-dir out (.+)", text)
    xhost("--config", config, "--output-dir", "out", *INPUTS[usage[1]])
    sections = [name.replace(":", "-")
                for name in re.findall(r"^\[(?!run\])(.*)\]", text, re.MULTILINE)]
    written = [path.stem for path in Path("out").iterdir() if path.stat().st_size]
    assert sorted(written) == sorted(sections)
