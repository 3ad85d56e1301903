"""The top call stacks of an XRay log."""
from harness import XHOST


def rows(bench):
    binary, basic, _ = bench.workload()
    words = ["stack", "-m", binary, basic]
    for name, ours in [("stack", [XHOST]), ("llvm-xray stack", [XHOST, "llvm-xray"])]:
        bench.faster(f"{name}, basic log", ours + words, "llvm-xray stack",
                     ["llvm-xray-22", *words], times=10, memory=20)
