"""account on perf samples."""
import random

from harness import XHOST
from perfdata import Binary, Recording


def write_call_chains(path, binary):
    """500,000 samples on 5,000 call paths, which is about 100 MB."""
    chance = random.Random(1)
    places = [function.address + 1 for function in binary.functions.values() if function.size > 1]
    chains = [[chance.choice(places)]]
    while len(chains) < 5000:
        callers = chance.choice(chains[-50:])
        chains.append([chance.choice(places), *callers[-chance.randint(17, 30):]])
    recording = Recording(chains=True)
    process = recording.start(binary)
    for chain in chance.choices(chains, k=500_000):
        process.sample(chain[0], chain[1:])
    recording.write(path)


def rows(bench):
    binary = Binary(bench.workload().binary)
    path = bench.once("chains.data", lambda path: write_call_chains(path, binary))
    bench.faster("account, perf call chains", [XHOST, "account", path], "perf report -g none",
                 ["perf", "report", "-i", path, "--stdio", "--no-inline", "-g", "none"])
