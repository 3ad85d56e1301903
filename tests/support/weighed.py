"""Inputs for tests/plugins/scripted.c, and what tests/plugins/dump_weights.c makes of any input."""
import random
from typing import NamedTuple

from harness import TEST_PLUGINS, write, xhost


class Sample(NamedTuple):
    stack: tuple  # of names, outermost first
    weights: tuple = (1, 0)
    count: int = 1
    thread: int = 1
    cpu: int = 0
    tenant: str = "-"


def script(samples, metrics="cpu:nanoseconds faults:count", name="script"):
    lines = [f"{s.thread} {s.cpu} {s.count} {s.tenant} {s.weights[0]} {s.weights[1]} "
             + ";".join(s.stack) for s in samples]
    return write(name, "\n".join([f"scripted {metrics}", *lines, ""]))


def random_samples(seed, size=300):
    chance = random.Random(seed)
    return [Sample(tuple(chance.choices("abcde", k=chance.randint(1, 5))),
                   chance.choice([(7, 0), (0, 3), (chance.randint(1, 999), 5)]),
                   chance.randint(1, 3), chance.randint(1, 3), chance.randint(0, 1),
                   chance.choice("-xy")) for _ in range(size)]


def dump(*arguments, **options):
    return xhost("--plugin-dir", TEST_PLUGINS, "dump_weights", *arguments, **options)


def paths(*arguments):
    """The first metric's (count, sum, self) by call path."""
    return paths_of(dump(*arguments).json["metrics"][0])


def paths_of(metric):
    return {tuple(path): tuple(figures) for path, *figures in metric["paths"]}
