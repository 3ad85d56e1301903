"""Runs the groups of rows that are named, or all."""
import importlib
import sys
from pathlib import Path

from frame import Bench

known = sorted(path.stem.removeprefix("rows_") for path in Path(__file__).parent.glob("rows_*.py"))
groups = sys.argv[1:] or known
if not set(groups) <= set(known):
    sys.exit(f"the groups are: {', '.join(known)}")
bench = Bench()
for group in groups:
    importlib.import_module(f"rows_{group}").rows(bench)
print(f"\nGoals missed: {'; '.join(bench.misses) or 'none'}")
