"""tree, calls and tail on the reference workload."""
from harness import XHOST, xhost


def rows(bench):
    binary, basic, _ = bench.workload()

    def ours(*words):
        return [XHOST, *words, "-m", binary, basic]

    bench.faster("tree", ours("tree"), "llvm-xray stack -k",
                 ["llvm-xray-22", "stack", "-k", "-m", binary, basic])
    functions = xhost("account", "-f", "json", "-m", binary, basic).json["functions"]
    # The worst case: a function that is called often, with most of the trace below it.
    busiest = max((row for row in functions if row["count"] >= 100), key=lambda row: row["sum"])
    for words in [("calls", "--slowest", "3"), ("tail",)]:
        bench.within(f"{' '.join(words)}, of the busiest function",
                     ours(*words, "--function", busiest["id"]), "account", ours("account"))
    bench.within("calls -f csv, every call", ours("calls", "-f", "csv"), "account", ours("account"))
