"""convert, with names and in time order."""
from harness import XHOST


def rows(bench):
    binary, basic, _ = bench.workload()

    def convert(form):
        return ["convert", "-f", form, "-y", "-m", binary, basic]

    for form in ("yaml", "trace_event"):
        bench.faster(f"convert -f {form}", [XHOST, *convert(form)], "llvm-xray convert",
                     ["llvm-xray-22", *convert(form)], times=15, memory=20)
    for form in ("chrome", "perfetto"):
        bench.faster(f"convert -f {form}", [XHOST, *convert(form)],
                     "llvm-xray convert -f trace_event", ["llvm-xray-22", *convert("trace_event")])
