"""A recording in which numbers of samples and weights rank differently."""
from perfdata import Event, Recording
from sampled import DEMO, HOT, MAIN, RARE

CYCLES, FAULTS = 0, 1


def two_events(path="perf.data"):
    """hot has 3 samples of cycles that weigh 300, and rare one of 900. main alone has faults."""
    recording = Recording(chains=True, events=[Event(), Event("page-faults", 1, 2)])
    process = recording.start(DEMO)
    process.rename("worker", thread=101)
    for _ in range(3):
        process.sample(HOT, [MAIN + 1], period=100)
    process.sample(RARE, [MAIN + 1], period=900, thread=101)
    process.sample(MAIN, period=7, event=FAULTS)
    process.sample(MAIN, period=5, event=FAULTS)
    return recording.write(path)
