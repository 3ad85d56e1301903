"""The heatmap of 100 MB of generated branch samples, with xhost's own code as the program."""
import shutil

from harness import XHOST
from perfdata import Binary, write_branch_samples


def record(folder):
    folder.mkdir(exist_ok=True)
    program = Binary(shutil.copy(XHOST, folder / "program"))
    write_branch_samples(folder / "perf.data", program, 128_000)


def rows(bench):
    folder = bench.once("branch-samples", record)
    words = ["-p", folder / "perf.data", folder / "program", "-o"]
    bench.faster("heatmap, 100 MB of branch samples",
                 [XHOST, "llvm-bolt-heatmap", *words, folder / "ours"], "llvm-bolt-heatmap",
                 ["llvm-bolt-heatmap-22", *words, folder / "theirs"], times=10, memory=4)
