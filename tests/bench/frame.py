"""Times commands and prints each result as a row of a Markdown table."""
import os
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from harness import BUILD, ROOT, XHOST, run


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Recording(NamedTuple):
    binary: Path
    basic: Path
    fdr: Path


def load_into_page_cache(words):
    """The kernel may have dropped a large input since it was made."""
    for path in (Path(word) for word in words if word.startswith("/")):
        for file in filter(Path.is_file, [path, *path.rglob("*")]):
            subprocess.run(["cat", file], stdout=subprocess.DEVNULL, check=True)


class Bench:
    def __init__(self):
        self.folder = Path(os.environ.get("XHOST_BENCH", BUILD / "bench")).resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.costs = {}
        self.misses = []
        self.other_build = os.environ.get("XHOST_BENCH_BESIDE")
        print("| What | xhost | Beside | Its cost | Result | Goal |\n|---|---|---|---|---|---|")

    def once(self, name, make):
        """A file or folder that `make(path)` writes, unless an earlier run did."""
        path = self.folder / name
        done = self.folder / f"{name}.done"
        if not done.exists():
            make(path)
            done.touch()
        return path

    def workload(self, threads=4, rounds=60):
        """A recording of workload.cpp. The defaults give the reference workload."""
        folder = self.once(f"workload-{threads}-{rounds}", lambda path: run(
            ROOT / "tests/bench/record", path, rounds, threads, timeout=None))
        return Recording(folder / "workload", folder / "basic.xray", folder / "fdr.xray")

    def time_once(self, command):
        report = self.folder / "time.txt"
        start = time.perf_counter()
        status = subprocess.call(["/usr/bin/time", "-f", "%M", "-o", report, *command],
                                 stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        if status != 0:
            raise SystemExit(f"status {status} from: {' '.join(command)}")
        return Cost(seconds, int(report.read_text()) / 1024)

    def measure(self, *commands, seconds=3):
        """Each command's median time and peak memory, with its output discarded.

        The commands take turns, so that a busy spell on the machine slows all alike. Each runs up
        to 21 times, but no more once it has taken `seconds`. One that ran under 4 times is not
        measured again.
        """
        commands = [tuple(map(str, command)) for command in commands]
        runs = {command: list(self.costs.get(command, [])) for command in commands}
        load_into_page_cache({word for command in commands for word in command})
        for _ in range(21):
            for command, costs in runs.items():
                if sum(cost.seconds for cost in costs) < seconds:
                    costs.append(self.time_once(command))
        self.costs.update({command: costs for command, costs in runs.items() if len(costs) < 4})
        return [Cost(statistics.median(cost.seconds for cost in runs[command]),
                     max(cost.megabytes for cost in runs[command])) for command in commands]

    def row(self, what, ours="", beside="", theirs="", result="", goal="", met=True):
        def shown(cost):
            if not isinstance(cost, Cost):
                return cost
            return f"{cost.seconds:.3g} s, {cost.megabytes:,.0f} MB"
        if not met:
            self.misses.append(what)
            goal += " MISSED"
        cells = [what, shown(ours), beside, shown(theirs), result, goal]
        print("| " + " | ".join(cells) + " |", flush=True)

    def beside_other_build(self, what, command):
        """In place of a row's own peer. A command that the other build lacks is passed over."""
        other = [Path(self.other_build, Path(word).relative_to(BUILD))
                 if str(word).startswith(str(BUILD)) and not str(word).startswith(str(self.folder))
                 else word for word in command]
        if command[0] != XHOST or subprocess.call(
                list(map(str, other)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            return
        ours, theirs = self.measure(command, other, seconds=4)
        ratio = ours.seconds / theirs.seconds
        self.row(what, ours, "the other build", theirs, f"{ratio:.2f}x the time", "1.05x",
                 ratio <= 1.05)

    def faster(self, what, command, beside, peer, times=None, memory=None):
        """The goal is `times` as fast as the peer, in 1/`memory` of its memory."""
        if self.other_build:
            return self.beside_other_build(what, command)
        ours, theirs = self.measure(command, peer)
        speed, thrift = theirs.seconds / ours.seconds, theirs.megabytes / ours.megabytes
        goal = ", ".join(filter(None, [times and f"{times}x", memory and f"1/{memory}"]))
        self.row(what, ours, beside, theirs, f"{speed:.1f}x as fast, 1/{thrift:.1f} memory", goal,
                 speed >= (times or 0) and thrift >= (memory or 0))

    def within(self, what, command, beside, *others, times=None, megabytes=None):
        """The goal is at most `times` the time of the slowest of the others."""
        if self.other_build:
            return self.beside_other_build(what, command)
        ours, *rest = self.measure(command, *others, seconds=8)
        ratio = ours.seconds / max(rest).seconds
        goal = ", ".join(filter(None, [times and f"{times}x", megabytes and f"{megabytes} MB"]))
        self.row(what, ours, beside, max(rest), f"{ratio:.2f}x the time", goal,
                 ratio <= (times or ratio) and ours.megabytes <= (megabytes or ours.megabytes))
