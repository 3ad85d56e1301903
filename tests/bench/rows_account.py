"""account and graph on XRay logs."""
from harness import TEST_PLUGINS, XHOST


def rows(bench):
    def ours(*words, trace):
        return [XHOST, *words, "-m", trace.with_name("workload"), trace]

    def peer(*words, trace):
        return ["llvm-xray-22", *words, "-m", trace.with_name("workload"), trace]

    _, basic, fdr = bench.workload()
    account = ours("account", trace=basic)
    graph = ours("graph", "-e", "99p", trace=basic)
    bench.faster("account, basic log", account, "llvm-xray account -k",
                 peer("account", "-k", trace=basic), times=10, memory=20)
    bench.within("account, basic log", account, "cat", ["cat", basic], times=2.5)
    for name, trace, times in [("basic", basic, 25), ("FDR", fdr, 40)]:
        bench.faster(f"graph -e 99p, {name} log", ours("graph", "-e", "99p", trace=trace),
                     "llvm-xray graph", peer("graph", "-e", "99p", trace=trace), times, memory=20)
    bench.within("graph and account together", graph + ["--plugin", "account", "-o", "/dev/null"],
                 "the slower alone", graph, account, times=1.3)
    bench.within("account and a plugin that counts calls",
                 account + ["--plugin", TEST_PLUGINS / "count_calls.so", "-o", "/dev/null"],
                 "account", account, times=1.1)
    for name, threads, rounds in [("one busy thread", 1, 240), ("256 threads", 256, 1)]:
        trace = bench.workload(threads, rounds).basic
        bench.faster(f"account, {name}", ours("account", trace=trace), "llvm-xray account -k",
                     peer("account", "-k", trace=trace))
        bench.within(f"account, {name}", ours("account", trace=trace), "cat", ["cat", trace])
