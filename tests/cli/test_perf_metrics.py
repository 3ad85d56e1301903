"""The metrics of a recording, and what each sample adds to them."""
import pytest

from harness import xhost
from perfdata import FIRST_EVENT_ID, IN_USER, PERIOD, READ, SAMPLE, Event, Recording
from perflayouts import ATTRIBUTE, FEATURE, pipe
from sampled import DEMO, HOT, RARE

CLOCK, FAULTS = Event("cpu-clock:u", 1, 0), Event("page-faults:u", 1, 2)
READ_ID, READ_GROUP = 0x4, 0x8


def weights(*arguments, **options):
    table = xhost("account", "-f", "json", *arguments, **options).json
    return ((table["metric"]["name"], table["metric"]["unit"]),
            {row["name"]: (row["self"], row["self_weight"]) for row in table["functions"]
             if row["self"]})


def two_events(first=CLOCK, second=FAULTS):
    recording = Recording(events=[first, second])
    process = recording.start(DEMO)
    for address, period, event in [(HOT, 500, 0), (HOT, 1, 1), (HOT, 2, 1), (RARE, 900, 1)]:
        process.sample(address, period=period, event=event)
    return recording


@pytest.mark.parametrize("choice", [
    "--metric=page-faults", "--metric=page-faults:u", "--event=page-faults"])
def test_periods_weight_samples(choice):
    recording = two_events()
    for name, stdin in [(recording.write(), b""), ("-", pipe(recording))]:
        assert weights(name, stdin=stdin) == (("cpu-clock", "nanoseconds"), {"hot": (1, 500)})
        assert weights(choice, name, stdin=stdin) == (
            ("page-faults", "count"), {"hot": (2, 3), "rare": (1, 900)})


def test_a_fixed_period_comes_from_the_event():
    recording = Recording()
    recording.sample_type &= ~PERIOD
    recording.start(DEMO).sample(HOT)
    assert weights(recording.write()) == (("cycles", "count"), {"hot": (1, 100_000)})


def test_events_of_one_kind_are_a_metric_together_and_each_by_itself():
    path = two_events(Event("cpu_core/cycles/", 0, 4 << 32),
                      Event("cpu_atom/cycles/", 0, 8 << 32)).write()
    assert weights(path) == (("cycles", "count"), {"hot": (3, 503), "rare": (1, 900)})
    assert weights("--metric", "cpu_core/cycles/", path)[1] == {"hot": (1, 500)}


def test_events_of_different_kinds_add_up_by_their_samples():
    assert weights("--event", "cpu-clock,page-faults", two_events().write()) == (
        ("cpu-clock:u+page-faults:u", "count"), {"hot": (3, 3), "rare": (1, 1)})


def test_an_unknown_metric_is_refused_with_those_of_the_recording():
    result = xhost("account", "--metric", "cycles", "-", stdin=pipe(two_events()), status=2)
    assert "cpu-clock, page-faults, samples" in result.stderr


def test_members_of_a_group_weigh_what_their_counters_moved():
    recording = Recording(events=[CLOCK, FAULTS])
    recording.sample_type |= READ
    recording.read_format = READ_ID | READ_GROUP
    process = recording.start(DEMO)
    for address, clock, faults in [(HOT, 10, 1), (HOT, 25, 1), (RARE, 30, 100), (HOT, 40, 102)]:
        recording.records.append(recording.record(SAMPLE, recording.encode(
            "QQIIQQ5Q", FIRST_EVENT_ID, process.runtime(address), 100, 100, recording.tick(), 7, 2,
            clock, FIRST_EVENT_ID, faults, FIRST_EVENT_ID + 1), IN_USER))
    path = recording.write()
    assert weights(path)[1] == {"hot": (3, 35), "rare": (1, 5)}
    assert weights("--event", "page-faults", path)[1] == {"hot": (2, 3), "rare": (1, 99)}


@pytest.mark.parametrize("padding", [0, 3])
def test_a_pipe_can_be_read_twice_however_long_its_preamble(padding):
    recording = two_events()
    unknown_features = [recording.record(FEATURE, recording.encode("Q", 200) + bytes(40_000))]
    stream = pipe(recording, unknown_features * padding + recording.records)
    assert weights("--from", "2500ns", "--metric", "page-faults", "-", stdin=stream)[1] == {
        "rare": (1, 900)}


def test_a_sample_has_the_command_of_its_moment():
    recording = Recording()
    process = recording.start(DEMO)
    process.sample(HOT)
    child = process.fork(101)
    child.sample(HOT)
    child.rename("worker")
    child.sample(HOT)
    assert weights("--by", "command", recording.write())[1] == {
        "demo": (2, 200_000), "worker": (1, 100_000)}
    assert "cpu" in xhost("account", "--by", "cpu", "perf.data", status=2).stderr


def test_an_event_that_is_described_among_the_samples_is_counted():
    recording = Recording(events=[Event("dummy", 1, 9), FAULTS])
    recording.start(DEMO).sample(HOT, period=5, event=1)
    attribute = recording.record(ATTRIBUTE, recording.attribute(FAULTS) + recording.identifier(1))
    *others, sample = recording.records
    stream = pipe(recording, others).replace(attribute, b"") + attribute + sample
    assert weights("-", stdin=stream) == (("samples", "count"), {"hot": (1, 1)})


def test_the_zero_of_a_window_does_not_move_with_the_metric():
    recording = Recording(events=[CLOCK, FAULTS])
    process = recording.start(DEMO)
    process.sample(HOT)
    recording.time += 10**9
    process.sample(RARE, period=7, event=1)
    assert weights("--metric=page-faults", "--from=0.5s", recording.write())[1] == {"rare": (1, 7)}
