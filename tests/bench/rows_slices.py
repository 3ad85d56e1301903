"""account on Perfetto's protobuf, and on the arguments and async spans of Chrome's JSON."""
from harness import ROOT, XHOST, run, xhost

ROUNDS = 4
HEADERS = 300_000


def write_includes(path):
    """As clang lists them: a span for each header, with a class inside."""
    with open(path, "w") as out:
        out.write("[")
        for i in range(HEADERS):
            start = f'{{"pid":1,"tid":1,"ts":{10 * i}'
            span = '"cat":"Source","id":0,"name":"Source"'
            out.write(f'{start}.5,"ph":"X","dur":5,"name":"ParseClass",'
                      f'"args":{{"detail":"Class{i % 900}"}}}},'
                      f'{start},"ph":"b",{span},"args":{{"detail":"include/{i % 700}.h"}}}},'
                      f'{{"pid":1,"tid":1,"ts":{10 * i + 8},"ph":"e",{span}}},')
        out.write("{}]")


def rows(bench):
    binary, basic, _ = bench.workload(4, ROUNDS)
    perfetto, chrome = (
        bench.once(name, lambda path, form=form: xhost("convert", "-f", form, "-m", binary, basic,
                                                       "-o", path))
        for form, name in [("perfetto", "marked.pftrace"), ("chrome", "marked.json")])
    bench.within("account, Perfetto", [XHOST, "account", perfetto],
                 "the same calls as Chrome JSON", [XHOST, "account", chrome])

    yajl = bench.once("bare_yajl", lambda path: run(
        "cc", "-O2", ROOT / "tests/bench/bare_yajl.c", "-lyajl", "-o", path))
    includes = bench.once("includes.json", write_includes)
    bench.within("account --by function,arg.detail, Chrome JSON with async spans",
                 [XHOST, "account", "--by", "function,arg.detail", includes],
                 "a bare yajl parse", [yajl, includes])
