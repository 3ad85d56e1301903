"""What a sample learns from later records: its deferred callers, and how long its thread waited."""
import pytest

from harness import repairs, xhost
from perfdata import KERNEL, KERNEL_FOLLOWS, IN_KERNEL, IN_USER, SAMPLE, Event, Recording
from sampled import DEMO, HOT, MAIN, RARE, dump, folded, lines_of
from stack_copies import probe, recording_of

EXIT, SWITCH, DEFERRED_CHAIN = 4, 14, 22
OUT, PREEMPTED = 0x2000, 0x4000
USER_IS_DEFERRED = 2**64 - 640
RAW, RECORDS_SWITCHES = 0x400, 26
CLOCK, SWITCHES = Event("cpu-clock", 1, 0), Event("context-switches", 1, 3)
SCHEDULER = Event("sched:sched_switch", 2, 300)
UNFINISHED = "[unfinished stack];"


def deferred_sample(process, cookie, address=KERNEL):
    recording = process.recording
    chain = [KERNEL_FOLLOWS, address] * (address >= KERNEL) + [USER_IS_DEFERRED, cookie]
    body = recording.encode(f"QIIQQQ{len(chain)}Q", process.runtime(address), process.pid,
                            process.pid, recording.tick(), 1, len(chain), *chain)
    mode = IN_KERNEL if address >= KERNEL else IN_USER
    recording.records.append(recording.record(SAMPLE, body, mode))


def follow(process, cookie, *addresses):
    process.add(DEFERRED_CHAIN, IN_USER, process.encode(
        f"QQ{len(addresses)}Q", cookie, len(addresses), *map(process.runtime, addresses)))


@pytest.mark.parametrize("order", "<>")
def test_a_deferred_chain_joins_all_samples_with_its_cookie(order):
    recording = Recording(chains=True, order=order)
    first = recording.start(DEMO)
    second = first.fork(101)
    deferred_sample(first, 7)
    deferred_sample(second, 7, RARE)
    deferred_sample(first, 7)
    follow(second, 7, RARE, MAIN + 1)
    follow(first, 7, HOT, MAIN + 1)
    assert folded("--strict", recording.write()) == {"main;hot;[kernel]": 2, "main;rare": 1}


def test_a_chain_that_never_follows_leaves_its_samples_unfinished_and_in_order():
    recording = Recording(chains=True)
    process = recording.start(DEMO)
    deferred_sample(process, 1)
    process.sample(RARE, period=1)
    deferred_sample(process, 2)
    follow(process, 2, HOT)
    deferred_sample(process, 3)
    path = recording.write()
    assert folded(path) == {UNFINISHED + "[kernel]": 2, "rare": 1, "hot;[kernel]": 1}
    assert repairs(path) == {"stacks_left_deferred": 2}
    times = [int(words[0]) for words in lines_of("sample", dump(path))]
    assert times == sorted(times)


def with_switches(recording):
    recording.flags.append(RECORDS_SWITCHES)
    return recording


def wait(process, nanoseconds, misc=OUT):
    process.add(SWITCH, misc, b"")
    process.recording.time += nanoseconds - 1000
    process.add(SWITCH, 0, b"")


def off_cpu(recording, *options):
    return folded("--metric", "off-cpu", *options, recording.write())


def test_blocked_time_goes_to_the_stack_of_the_switch():
    recording = with_switches(Recording(chains=True, events=[CLOCK, SWITCHES]))
    process = recording.start(DEMO)
    for address, nanoseconds, misc in [(HOT, 5000, OUT), (RARE, 70_000, OUT), (HOT, 4000, OUT),
                                       (RARE, 900_000, OUT | PREEMPTED)]:
        process.sample(address, [MAIN + 1], event=1)
        process.sample(MAIN)
        wait(process, nanoseconds, misc)
    assert off_cpu(recording, "--strict") == {"main;hot": 9000, "main;rare": 70_000}
    assert folded("perf.data") == {"main": 4}
    wait(process, 3000)
    assert off_cpu(recording)[UNFINISHED + "[unknown]"] == 3000


def test_without_samples_of_switches_the_last_sample_stands_in_with_a_warning():
    recording = with_switches(Recording(chains=True, events=[CLOCK]))
    process = recording.start(DEMO)
    process.sample(HOT)
    wait(process, 2000)
    wait(process, 5000)
    assert off_cpu(recording) == {"hot": 7000}
    assert "last sample" in xhost("account", "--metric", "off-cpu", "perf.data").stderr
    assert xhost("account", "perf.data").stderr == ""


def test_a_wait_lasts_to_the_end_of_the_recording_unless_its_thread_has_exited():
    recording = with_switches(Recording(chains=True, events=[SWITCHES]))
    sleeper = recording.start(DEMO)
    leaver = sleeper.fork(101)
    sleeper.sample(HOT)
    sleeper.add(SWITCH, OUT, b"")
    leaver.add(EXIT, 0, recording.encode("4IQ", 101, 100, 101, 100, 0))
    leaver.sample(RARE)
    leaver.add(SWITCH, OUT, b"")
    sleeper.fork(102)
    assert off_cpu(recording) == {"hot": 4000}


def test_waits_with_deferred_chains_and_with_stack_copies():
    recording = with_switches(Recording(chains=True, events=[SWITCHES]))
    process = recording.start(DEMO)
    deferred_sample(process, 5)
    wait(process, 8000)
    follow(process, 5, HOT, MAIN + 1)
    assert off_cpu(recording, "--strict") == {"main;hot;[kernel]": 8000}

    binary, machine, copies = probe("x86_64")
    recording = with_switches(recording_of(machine, events=[SWITCHES]))
    process = recording.start(binary)
    process.sample(KERNEL, rest=copies[0].pack())
    wait(process, 8000)
    assert off_cpu(recording, "--strict") == dict.fromkeys(folded("perf.data"), 8000)


def scheduled(switches):
    """Each is who leaves, where, in which state, and who comes. The kernel knows them by other ids
    than the samples, as in a container."""
    recording = Recording(chains=True, events=[SCHEDULER, CLOCK])
    recording.sample_type |= RAW
    processes = {pid: recording.start(DEMO, pid) for pid in (1, 2)}
    for leaving, address, state, coming in switches:
        processes[leaving].sample(address, rest=recording.encode(
            "I8x16xIIQ16xII4x", 68, leaving + 900, 120, state, coming + 900, 120))
    return recording


def test_the_schedulers_tracepoint_gives_both_times_and_stacks():
    sleeps, preempted, dead = 1, 0x100, 0x10
    recording = scheduled([(1, HOT, sleeps, 2), (2, RARE, preempted, 1), (1, HOT, sleeps, 2),
                           (2, MAIN, sleeps, 1), (1, RARE, dead, 2), (2, RARE, dead, 3)])
    assert off_cpu(recording, "--strict") == {"hot": 2000, "main": 1000}


def test_waits_whose_ends_are_not_recorded_are_counted():
    recording = scheduled([(1, HOT, 1, 2), (2, RARE, 1, 1), (1, HOT, 1, 3), (1, HOT, 1, 3)])
    assert off_cpu(recording) == {"hot": 1000}
    assert "--switch-events" in xhost("account", "--metric", "off-cpu", "perf.data").stderr


def test_a_recording_without_switches_has_no_such_metric():
    recording = Recording()
    recording.start(DEMO).sample(HOT)
    assert "no metric 'off-cpu'" in xhost("account", "--metric", "off-cpu", recording.write(),
                                          status=2).stderr
