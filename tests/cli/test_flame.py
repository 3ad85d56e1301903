import gzip
import os
import pty
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest
from harness import DATA, XHOST, write, xhost
from named import Program, from_calls, from_table, recursion
from pages import (HOSTILE, REMAINDER, SMALL, embedded_data, expected_folded, folded, frames_of,
                   sampled_server)
from traces import basic_log, random_trace

SVG = "{http://www.w3.org/2000/svg}"
FORMATS = ["svg", "folded", "speedscope", "pprof"]


def svg_frames(*arguments):
    data = embedded_data(xhost("flame", *arguments).stdout)
    return frames_of(data["frames"], data["names"])


def replay(document):
    """The self time of each call path of each profile, as speedscope would find it."""
    names = [frame["name"] for frame in document["shared"]["frames"]]
    profiles = {}
    for profile in document["profiles"]:
        stack, now, totals = [], profile["startValue"], Counter()
        for event in profile["events"]:
            assert event["at"] >= now
            totals[";".join(stack)] += event["at"] - now
            now = event["at"]
            if event["type"] == "O":
                stack.append(names[event["frame"]])
            else:
                assert stack.pop() == names[event["frame"]]
        assert not stack and now == profile["endValue"]
        profiles[profile["name"]] = dict(+totals)
    return profiles


def test_folded_stacks_have_self_time_in_order_of_name():
    assert xhost("flame", "-f", "folded", *from_calls([SMALL])).stdout == (
        "main 10\nmain;draw 25\nmain;draw;read 15\nmain;parse 20\nmain;parse;read 30\n")


def test_a_name_adds_no_frame_line_or_figure_to_folded_stacks():
    trace = from_calls([("[u8; 4]", 1, ("a\nb", 2), ("step 3", 3))])
    assert xhost("flame", "-f", "folded", *trace).stdout.splitlines() == [
        "[u8: 4] 1", "[u8: 4];a\\x0ab 2", "[u8: 4];step_3 3"]


@pytest.mark.parametrize("seed", range(4))
def test_every_format_agrees_with_the_model_on_damaged_traces(seed):
    records = random_trace(seed, damage=0.05)
    trace = write("trace.xray", basic_log(records))
    expected = expected_folded(records)
    assert folded(xhost("flame", "-f", "folded", trace).stdout) == expected
    assert (folded(xhost("flame", "-f", "folded", "--per-thread", trace).stdout)
            == expected_folded(records, per_thread=True))
    assert replay(xhost("flame", "-f", "speedscope", trace).json) == {"trace.xray": expected}
    for options in [], ["--per-thread"]:
        assert svg_frames(trace, *options)[0].width == sum(expected.values())


def test_samples_count_where_they_ended():
    recording = sampled_server()
    assert folded(xhost("flame", "-f", "folded", "--per-thread", recording).stdout) == {
        "thread_100;main;parse;checksum": 20, "thread_101;main;parse": 10}
    assert [frame.width for frame in svg_frames("--metric", "samples", recording)] == [
        30, 30, 30, 20]


def test_threads_are_frames_in_the_svg_and_profiles_for_speedscope():
    program = Program()
    trace = program.save(program.events("+b 0, -b 7", thread=9) + program.events("+a 0, -a 5"))
    assert [(frame.path, frame.width) for frame in svg_frames("--per-thread", *trace)] == [
        ((), 12), (("thread 1",), 5), (("thread 1", "a"), 5), (("thread 9",), 7),
        (("thread 9", "b"), 7)]
    assert replay(xhost("flame", "-f", "speedscope", "--per-thread", *trace).json) == {
        "thread 1": {"a": 5}, "thread 9": {"b": 7}}


def test_threads_of_several_processes_say_which():
    program = Program()
    trace = program.save(program.events("+a 0, -a 5") + program.events("+a 0, -a 5", process=2))
    assert [frame.path[0] for frame in svg_frames("--per-thread", *trace)[1::2]] == [
        "thread 1 of process 1", "thread 1 of process 2"]


def test_a_profiling_mode_file():
    case = DATA / "xray/profiling-mode"
    assert folded(xhost("flame", "-f", "folded", "-m", case / "prof.elf", case / "prof.xray").stdout
                  ) == {"leaf()": 26340834, "step()": 41106, "step();leaf()": 105215931}


@pytest.mark.parametrize("frequency, unit, end", [(3 * 10**9, "nanoseconds", 100),
                                                  (0, "none", 300)])
def test_speedscope_gets_nanoseconds_without_adding_up_rounding(frequency, unit, end):
    program = Program()
    records = program.calls([(f"f{index}", 1) for index in range(300)])
    document = xhost("flame", "-f", "speedscope", *program.save(records, frequency)).json
    assert [(profile["unit"], profile["endValue"]) for profile in document["profiles"]] == [
        (unit, end)]


def test_depth_moves_deeper_time_into_the_last_level():
    trace = from_calls([SMALL])
    assert folded(xhost("flame", "-f", "folded", "--depth", 2, *trace).stdout) == {
        "main": 10, "main;draw": 40, "main;parse": 50}
    assert svg_frames("--depth", 1, *trace)[1:] == [(("main",), 100, 100, 1)]


def test_callees_fit_in_their_caller_when_the_clock_goes_backwards():
    frames = svg_frames(*from_table("+main 100, +f 100, -f 200, -main 150"))
    assert [frame.width for frame in frames] == [100, 100, 100]


def test_narrow_frames_become_one_remainder():
    frames = svg_frames(*from_calls([("main", 10**7, *[(f"f{i}", 3) for i in range(50)])]))
    assert frames[2:] == [(("main", REMAINDER), 150, 0, 50)]


def test_a_recursion_100000_deep():
    trace = write("deep.xray", basic_log(recursion(100_000)))
    frames = svg_frames(trace)
    assert (len(frames), frames[0].width, frames[-1].path[-1]) == (1001, 199_999, REMAINDER)
    assert len(xhost("flame", "-f", "speedscope", trace).json["profiles"][0]["events"]) == 200_000
    assert sum(folded(xhost("flame", "-f", "folded", "--depth", 9, trace).stdout).values()) == (
        199_999)


def test_paths_too_deep_to_spell_out_are_cut_and_keep_their_total():
    trace = write("deep.xray", basic_log(recursion(100_000)))
    result = xhost("flame", "-f", "folded", trace)
    figures = [int(line.rpartition(b" ")[2]) for line in result.bytes.splitlines()]
    assert (len(figures), sum(figures)) == (8192, 199_999)
    assert "keeping 8,192 levels" in result.stderr
    assert "keeping 8,192 levels" in xhost("flame", "-f", "pprof", trace).stderr
    assert xhost("stack", "-f", "folded", trace).bytes == result.bytes
    assert xhost("flame", "-f", "folded", "--depth", 9, trace).stderr == ""


def test_the_svg_has_a_still_picture_in_which_names_are_text():
    trace = from_calls([(HOSTILE, 10, ("]]>&amp;\x01", 30))])
    root = ElementTree.fromstring(xhost("flame", "--title", "<a & b>", *trace).bytes)
    still = root.find(f"{SVG}g")
    assert [(frame.get("width"), frame.findtext(f"{SVG}text")) for frame in still] == [
        ("1176.0", "all"), ("1176.0", "</script>"), ("882.0", "]]>&amp;\\x01")]
    assert root.findtext(f"{SVG}title") == "<a & b>"
    assert {element.tag.removeprefix(SVG) for element in root.iter()} == {
        "svg", "title", "style", "rect", "text", "tspan", "g", "script"}


def test_labels_leave_out_templates_parameters_and_return_types():
    labels = {
        "@(1000)": "@(1000)",
        "std::vector<int, std::allocator<int> >::size() const": "std::vector::size",
        "std::pair<int, int> const& std::max<std::pair<int, int> >(int&&) &&": "std::max",
        "unsigned long (anonymous namespace)::f<((1)>(2))>(int)": "(anonymous namespace)::f",
        "decltype ({parm#1}->x) get<T>(T*)": "get",
        "bool std::operator< <char>(a, b)": "std::operator<",
        "bool std::operator<<char>(a, b)": "std::operator<",
        "out& std::operator<< <char>(out&, char)": "std::operator<<",
        "std::ostream::operator<<(int)": "std::ostream::operator<<",
        "a<b>::operator->() const": "a::operator->",
        "f(int)::{lambda(int)#1}::operator()(int) const": "f::{lambda#1}::operator()",
        "operator new(unsigned long)": "operator new",
        "name[abi:cxx11](int)": "name",
        "<Vec<T> as core::ops::Drop>::drop": "<Vec as core::ops::Drop>::drop",
        "load page (cold)": "load page (cold)",
        "never<closed(": "never<closed(",
    }
    page = xhost("flame", *from_calls([(name, 1) for name in labels])).stdout
    assert {full: label for label, full, _ in embedded_data(page)["names"][1:]} == labels


def test_pprof_is_gzipped():
    profile = xhost("flame", "-f", "pprof", *from_calls([SMALL])).bytes
    assert b"nanoseconds" in gzip.decompress(profile)


@pytest.mark.parametrize("format", FORMATS)
def test_output_is_the_same_for_any_jobs_and_order_of_inputs(format):
    inputs = [write(f"{seed}.xray", basic_log(random_trace(seed, size=10_000))) for seed in (1, 2)]
    command = ["flame", "-f", format, "--per-thread"]
    assert (xhost(*command, "--jobs", 1, *inputs).bytes
            == xhost(*command, "--jobs", 3, *inputs[::-1]).bytes)


@pytest.mark.parametrize("plugin", ["flame", "report"])
def test_a_page_is_not_written_to_a_terminal(plugin):
    reader, terminal = pty.openpty()
    process = subprocess.run([XHOST, plugin, *from_calls([SMALL])], stdout=terminal,
                             stderr=subprocess.PIPE, text=True, timeout=20)
    os.close(reader)
    os.close(terminal)
    assert process.returncode == 2
    assert f"add -o {plugin}." in process.stderr
