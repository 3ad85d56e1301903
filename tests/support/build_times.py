"""Runs config/build-time.ini."""
import json
import re
from pathlib import Path

from harness import ROOT, xhost

CONFIG = ROOT / "config/build-time.ini"


def build_times(folder):
    """By section: the microseconds of each file or detail, the costliest first."""
    sections = re.findall(r"^\[(\w+:.*)\]", CONFIG.read_text(), re.MULTILINE)
    as_json = [word for section in sections for word in ("--plugin", section, "-f", "json")]
    xhost("--config", CONFIG, "--output-dir", "out", *as_json, folder)
    tables = {}
    for section in sections:
        written = json.loads(Path(f"out/{section.replace(':', '-')}.json").read_text())
        table = tables[section.split(":")[1]] = {}
        for row in written.get("nodes") or written["functions"]:
            if row["name"].endswith(".json"):
                table[Path(row["name"]).stem] = row["sum"] // 1000
            elif "detail=" in row["name"]:
                table[row["name"].split("detail=", 1)[1][:-1]] = row["sum"] // 1000
    return tables
