"""What each step of docs/optimising.md gains on Duktape, from Debian's duktape-dev."""
import shutil
import statistics
from pathlib import Path

from guide import follow_guide
from harness import ROOT

STEPS = {"fdo": "autofdo", "ordered": "autofdo and order", "bolt": "autofdo, order and BOLT"}
ROUNDS = 21


def build(folder):
    folder.mkdir(exist_ok=True)
    for source in [*Path("/usr/share/duktape").glob("*.[ch]"), ROOT / "tests/bench/duktape_main.c"]:
        shutil.copy(source, folder)
    follow_guide(folder)


def rows(bench):
    if bench.other_build:
        return
    folder = bench.once("duktape", build)
    rounds = [{step: bench.time_once([str(folder / f"app.{step}")]).seconds
               for step in ["plain", *STEPS]} for _ in range(ROUNDS)]
    for step, name in STEPS.items():
        low, median, high = statistics.quantiles(
            [100 * (1 - times[step] / times["plain"]) for times in rounds])
        bench.row(f"Duktape with {name}", f"{statistics.median(t[step] for t in rounds):.3g} s",
                  "clang -O2", f"{statistics.median(t['plain'] for t in rounds):.3g} s",
                  f"{median:.1f}% less time; quartiles {low:.1f}% and {high:.1f}%")
