"""Folded stacks, the text of perf script, and pprof: 100 MB of each, from one made-up program."""
import gzip
import random
from itertools import accumulate

from harness import XHOST
from stack_files import Pprof

FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
SIZE = 100 << 20
FUNCTIONS = 20_000
WORDS = "parse emit visit lower check build match fold scan merge store layout token value".split()


class Program:
    """Stacks of (function, call site), outermost first. As in a compiler's profile, they are some
    30 deep, and part from earlier ones near their ends."""

    def __init__(self, count):
        self.chance = chance = random.Random(1)
        self.names = [f"{chance.choice(WORDS)}::{chance.choice(WORDS).title()}er{index % 97}::"
                      f"{'_'.join(chance.sample(WORDS, 2))}{index}" for index in range(FUNCTIONS)]
        self.stacks = [((0, 0),)]
        while len(self.stacks) < count:
            stack = list(chance.choice(self.stacks))
            del stack[max(1, min(len(stack), 45) - int(chance.expovariate(0.4))):]
            for _ in range(1 + int(chance.expovariate(0.2 if len(stack) < 30 else 0.6))):
                site = chance.randrange(6)
                caller, _ = stack.pop()
                stack += [(caller, site), ((caller * 7919 + site * 104_729 + 1) % FUNCTIONS, 0)]
            self.stacks.append(tuple(stack))
        self.odds = list(accumulate(1 / (rank + 100) for rank in range(count)))

    def draw(self, texts):
        return self.chance.choices(texts, cum_weights=self.odds, k=10_000)


def write_folded(path):
    """Every line is another stack."""
    program = Program(200_000)
    lines, size = set(), 0
    for stack in program.stacks:
        line = ";".join(program.names[function] for function, _ in stack)
        size += len(line) * (line not in lines)
        lines.add(line)
        if size >= SIZE:
            break
    path.write_text("".join(f"{line} {program.chance.randint(1, 99)}\n" for line in sorted(lines)))


def write_script(path):
    program = Program(50_000)
    chains = ["".join(f"\t{function * 256 + site * 16:16x} {program.names[function]}"
                      f"+{site * 16:#x} (/opt/tool/lib/libtool.so)\n"
                      for function, site in stack[::-1])
              for stack in program.stacks]
    with open(path, "w") as file:
        time = 0
        while file.tell() < SIZE:
            for time, chain in enumerate(program.draw(chains), time + 1):
                file.write(f"tool {100 + time % 4:5} {time / 4000:12.6f}:     250000 cpu-clock: \n"
                           f"{chain}\n")


def write_pprof(path):
    """100 MB before gzip: 100,000 stacks with labels, which repeat as in a joined profile."""
    program, profile = Program(100_000), Pprof("samples/count", "cpu/nanoseconds")
    profile.add(3, b"\x08\x01\x38\x01")  # a mapping that needs no binary
    samples = []
    for number, stack in enumerate(program.stacks):
        ids = [profile.location((program.names[function], f"{function // 20}.go", site + 1))
               for function, site in stack]
        profile.sample(ids, 1, 10_000_000, tenant=f"tenant {number % 500}")
        samples.append(profile.parts.pop())
    size = 0
    while size < SIZE:
        profile.parts.append(b"".join(program.draw(samples)))
        size += len(profile.parts[-1])
    path.write_bytes(gzip.compress(profile.bytes(), 1))


def rows(bench):
    folded = bench.once("stacks.folded", write_folded)
    bench.faster("flame, 100 MB of folded stacks", [XHOST, "flame", folded], "flamegraph.pl",
                 ["perl", FLAMEGRAPH, folded], times=10)

    script = bench.once("perf-script.txt", write_script)
    cost, = bench.measure([XHOST, "flame", "-f", "folded", script])
    rate = script.stat().st_size / 1e6 / cost.seconds
    bench.row("flame -f folded, 100 MB from perf script", cost, result=f"{rate:.0f} MB/s",
              goal="400 MB/s", met=rate >= 400)

    pprof = bench.once("profile.pb.gz", write_pprof)
    bench.faster("account, 100 MB of pprof", [XHOST, "account", pprof], "go tool pprof -top",
                 ["go", "tool", "pprof", "-top", pprof], times=5)
