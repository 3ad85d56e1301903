"""The warning about XRay's default threshold of 5 µs."""
import random

import pytest
from harness import write, xhost
from traces import ENTRY, EXIT, Record, basic_log


def spread(count, shortest, longest):
    chance = random.Random(count)
    return [chance.randint(shortest, longest) for _ in range(count)]


def cut(durations):
    return [duration for duration in durations if duration >= 5000]


@pytest.mark.parametrize("durations, warns", [
    ([2000] * 30, False),
    ([40_000] * 30, False),
    (spread(10, 10**6, 10**7), False),
    (spread(200, 12_000, 200_000), False),
    (spread(3000, 1000, 100_000), False),
    (cut(spread(3000, 1000, 100_000)), True),
    (cut(spread(3000, 100, 6000)) + [300] * 3, True),
    ([13_000, 27_000, 30_000, 64_000, 980_000, 5 * 10**6], True),
], ids=["short", "long", "very long", "long and spread", "few short", "cut",
        "cut but at the ends of buffers", "only interrupted calls"])
def test_warning_of_the_default_threshold(durations, warns):
    records = [Record(kind, 1, number * 10**8 + kind * duration)
               for number, duration in enumerate(durations) for kind in (ENTRY, EXIT)]
    stderr = xhost(write("log", basic_log(records))).stderr
    assert ("func_duration_threshold_us=0" in stderr) == warns
