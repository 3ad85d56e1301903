import pytest
from harness import DATA, account, repairs, write, xhost
from perfdata import OUTSIDE, PIE_BASE, Recording, branch_stacks
from sampled import DEMO, HOT, MAIN, RARE, dump, info, lines_of
from stack_files import (random_stacks, refusal, saved_variants, script_branches, script_mappings,
                         script_sample, stacks, summed)

TEXT = (DATA / "perf-script/chains.txt").read_text()
RIGHT = {"main;pack": 2, "main;send": 1}
CODE = f"{0x401140:17x} pack+0x4 (/opt/tool)"


@pytest.mark.parametrize("text", [TEXT, *saved_variants(TEXT), TEXT.replace("\t", "    "),
                                  TEXT.replace("\t    ", ""), TEXT.replace("\n\n", "\n")])
def test_call_chains_as_people_save_them(text):
    assert stacks("--strict", write("in", text)) == RIGHT


def test_random_stacks_over_many_reads_from_a_pipe():
    weighed = random_stacks(4, 30_000)
    text = "".join(script_sample(*pair) for pair in weighed).encode()
    assert len(text) > 4 << 20 and stacks("-", stdin=text) == summed(weighed)


@pytest.mark.parametrize("heading, key, name", [
    ("tool 10/11 [003] 1.500000:     250000 cpu-clock:u: ", "cpu", "3"),
    ("   tmux: server    11     2.000000001: cycles: ", "command", "tmux: server"),
    ("     Thread 2 x  10/11       2500 cycles: ", "command", "Thread 2 x"),
    ("             cc    11   1.500000: ", "command", "cc"),
    ("  10/11 ", "process", "10"), ("   11 ", "thread", "11"), ("", "module", "tool"),
    ("tool 11 [000] 1.5: sched:sched_switch: prev_pid=11 ==> next=a0 ", "thread", "11")])
@pytest.mark.parametrize("layout", ["{}{}\n", "{}\n\t{}\n\n"])
def test_any_choice_of_fields(heading, key, name, layout):
    path = write("in", layout.format(heading, CODE) * 3)
    assert stacks("--strict", "--where", f"{key}={name}", path) == {"pack": 3}


def test_names_and_files_with_blanks_and_brackets():
    frames = ["f(int, char (*)())+0x1c (/opt/my tool (deleted))",
              "JS:*run /a.js:1:2 (/tmp/perf-1.map)",
              "[unknown] (/lib/libz.so)", "[unknown] (/lib/libz.so)", "[unknown] ([unknown])"]
    text = "tool 10 1.0: cycles:\n" + "".join(f"\t  1140 {frame}\n" for frame in frames)
    assert stacks(write("in", text)) == {
        "[unknown];[libz.so];JS:*run /a.js:1:2;f(int, char (*)())": 1}


def test_events_are_metrics_that_sum_their_periods():
    path = write("in", script_sample(["a"], 5, event="cpu-clock:u") + script_sample(["b"], 600)
                 + script_sample(["c"], 7, event="cpu-clock:u") + script_sample(["d"], 1))
    result = xhost("account", "-f", "json", path)
    assert result.json["metric"] == {"name": "cpu-clock", "unit": "nanoseconds"}
    assert "cycles (2)" in result.stderr and info(path)["samples"] == 4
    assert stacks(path) == stacks("--metric", "cpu-clock:u", path) == {"a": 5, "c": 7}
    assert stacks("--metric", "cycles", path) == stacks("--event", "cycles", path) == {
        "b": 600, "d": 1}
    assert "no samples of the event x" in refusal("--event", "x", path)


def test_an_event_that_comes_late():
    text = script_sample(["a" * 1000]) * 4200 + script_sample(["b"], event="faults:u")
    path = write("in", text)
    assert "faults:u (1), first named after 4 MiB" in xhost("account", path).stderr
    assert stacks("--event", "faults", path) == {"b": 1}
    listed = write("listed", "# event : name = faults:u, , id = { 5 }\n" + text)
    assert stacks("--metric", "faults", listed) == {"b": 1}


def test_times_choose_samples():
    assert stacks("--from", "1500us", DATA / "perf-script/chains.txt") == {"main;send": 1}


def test_inlined_frames_and_source_lines():
    path = write("in", "tool 10 1.0: cycles:\n\t 119c step+0x1c\n  app.c:4 (inlined)\n"
                 "\t 119c run+0x1c (/opt/tool)\n  app.c:11\n\t 1070 start+0x2 (inlined)\n  ??:0\n")
    assert (stacks(path), stacks("--inline", path)) == ({"start;run": 1}, {"start;run;step": 1})
    lines = xhost("source", "-f", "json", "--inline", path).json["lines"]
    assert [(line["function"], line["line"]) for line in lines] == [("step", 4), ("run", 11)]


@pytest.mark.parametrize("base", [PIE_BASE, 0])
def test_chains_without_names_have_running_addresses_or_offsets(base):
    shift = base or DEMO.segments[0][0] - DEMO.segments[0][1].address
    chain = "".join(f"\t{shift + address:16x} ({DEMO.path})\n" for address in [HOT, MAIN + 9])
    path = write("in", script_mappings(DEMO, PIE_BASE) + f"\n{chain}\n2\n{chain}")
    assert stacks(path) == {"main;hot": 3}


def test_each_process_has_its_own_mappings_and_newer_ones_hide_older():
    def sample(thread):
        return f"tool {thread} 1.0: cycles: {PIE_BASE + RARE:17x}\n"
    other = f"PERF_RECORD_MMAP %d/%d: [{PIE_BASE + RARE:#x}(0x1) @ 0]: x /missing/libz.so\n"
    path = write("in", script_mappings(DEMO, PIE_BASE) + other % (20, 20)
                 + "tool 10 1.0: PERF_RECORD_FORK(10:11):(10:10)\n" + sample(10) + sample(11)
                 + sample(20) + other % (10, 10) + sample(10)
                 + f"tool 10 1.0: cycles: {PIE_BASE + MAIN:17x}\n")
    assert stacks(path) == {"rare": 2, "[libz.so]": 2, "main": 1}


@pytest.mark.parametrize("layout", ["{:17x}{}\n", "\n\t{:16x}\n{}\n"])
def test_branch_stacks_give_what_the_recording_gives(layout):
    recording = Recording(branches=True)
    process = recording.start(DEMO)
    text = (script_mappings(DEMO, PIE_BASE)
            + f"PERF_RECORD_MMAP2 10/10: [{OUTSIDE:#x}(0x1000) @ 0]: r-xp /missing/libother.so\n")
    for branches in branch_stacks(DEMO, seed=1, count=200):
        process.sample(branches[0][1], branches=branches)
        running = [tuple(map(process.runtime, branch)) for branch in branches]
        text += layout.format(running[0][1], script_branches(running))
    inputs = recording.write(), write("in", text)
    for command in ["autofdo"], ["heatmap", "-f", "csv"]:
        recorded, printed = (xhost(*command, "-m", DEMO.path, path).stdout for path in inputs)
        assert recorded == printed and len(printed) > 50
    recorded, printed = (sorted(lines_of("run", dump(path))) for path in inputs)
    assert recorded == printed != []


def test_addresses_without_mappings_are_not_guessed():
    result = xhost("account", "-m", DEMO.path, write("in", f"{PIE_BASE + HOT:17x}\n" * 2))
    assert "--show-mmap-events" in result.stderr and "hot" not in result.stdout


@pytest.mark.parametrize("cut, kept", [("\t    401200 main+0x10 (/op", 1), ("tool 10 1.0", 2)])
def test_a_cut_sample_is_left_out(cut, kept):
    path = write("in", script_sample(["main", "pack"]) + script_sample(["send"])[:-1] + cut)
    assert sum(row["self"] for row in account(path).values()) == kept
    assert repairs(path) == {"stray_bytes": len(cut)}


def test_samples_without_code_are_counted():
    text = "\n".join(["tool 10 [000] 1.5: sched:sched_waking: comm=x pid=7"] * 3)
    assert stacks("--strict", write("in", text)) == {"[unknown]": 3}


@pytest.mark.parametrize("line, cause", [
    ("Warning: something else", "'Warning: something else' is no sample"),
    (" 0x10/0x20/P 0x30/zz", "'0x30/zz' is no branch"),
    ("PERF_RECORD_MMAP2 10/10: [0x1000", "this mapping lacks")])
def test_a_bad_line_is_named(line, cause):
    error = refusal(write("in", f"{TEXT}{line}\n{TEXT}"))
    assert "line 13" in error and cause in error
