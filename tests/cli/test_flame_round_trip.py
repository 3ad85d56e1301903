"""What flame writes follows the metric, and reads back to the same stacks and figures."""
import random

import pytest
from harness import DATA, account, write, xhost
from named import from_calls, recursion
from pages import HOSTILE, embedded_data, frames_of
from perfdata import Event, Recording
from sampled import DEMO
from stack_files import stacks
from traces import basic_log, random_trace

FORMATS = ["folded", "speedscope", "pprof"]


def export(format, *arguments):
    return write("exported", xhost("flame", "-f", format, *arguments).bytes)


def random_recording(seed, periods):
    chance = random.Random(seed)
    recording = Recording(chains=True,
                          events=[Event("cpu-clock", 1, 0), Event("page-faults", 1, 2)])
    process = recording.start(DEMO)
    for _ in range(100):
        stack = [DEMO[name] + chance.randint(1, 9)
                 for name in chance.choices(["main", "hot", "rare"], k=chance.randint(1, 4))]
        process.sample(stack[0], stack[1:], period=chance.choice(periods),
                       thread=chance.choice([100, 101]), event=chance.randint(0, 1))
    return recording.write()


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("seed", range(3))
def test_traces(format, seed):
    trace = write("trace.xray", basic_log(random_trace(seed, damage=0.05)))
    for options in [], ["--per-thread"], ["--depth", 2], ["--exclude", "#2"]:
        threads = ["--per-thread"] * ("--per-thread" in options and format != "folded")
        assert stacks(*threads, export(format, *options, trace)) == stacks(*options, trace)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("seed, periods", [(1, [1, 600, 7]), (2, [250_000])])
def test_samples(format, seed, periods):
    path = random_recording(seed, periods)
    for options in ([], ["--per-thread"], ["--depth", 2], ["--metric", "page-faults"], ["--inline"],
                    ["--metric", "samples"], ["--by", "thread,function,line"], ["--root", "hot"]):
        threads = ["--per-thread"] * ("--per-thread" in options and format != "folded")
        assert stacks(*threads, export(format, *options, path)) == stacks(*options, path), options


@pytest.mark.parametrize("format", ["speedscope", "pprof"])
def test_metrics_and_numbers_of_samples_survive(format):
    def figures(path):
        result = xhost("account", "-f", "json", path).json
        return result["metric"], {row["name"]: [row[key] for key in ["sum", "self", "weight"]]
                                  for row in result["functions"]}
    path = random_recording(3, [1, 600])
    summary = write("in.xsum", xhost("summary", path).bytes)
    assert figures(export(format, path)) == figures(path) == figures(export(format, summary))


def test_pprof_has_all_chosen_metrics():
    path = random_recording(4, [1, 600])
    exported = export("pprof", "--metric", "page-faults,cpu-clock", path)
    assert stacks(exported) == stacks("--metric", "page-faults", path)
    assert stacks("--metric", "cpu-clock", exported) == stacks(path)


def test_pprof_keeps_lines_and_inlined_frames():
    case = DATA / "perf/inline-name"
    recorded = ["-m", case / "demo", case / "perf.data"]
    exported = export("pprof", *recorded)
    assert stacks(exported) == stacks(*recorded) != stacks("--inline", *recorded)
    assert stacks("--inline", exported) == stacks("--inline", *recorded)
    assert (xhost("source", "-f", "csv", "--inline", exported).stdout
            == xhost("source", "-f", "csv", *recorded).stdout)


@pytest.mark.parametrize("format", FORMATS)
def test_odd_names(format):
    trace = from_calls([(HOSTILE, 1, ("[u8; 4]", 2, ("step 3", 3)), ('"\\\n', 4)), ("{é}", 5)])
    assert stacks(export(format, *trace)) == stacks(*trace)


def test_speedscope_gives_back_calls_at_any_depth():
    trace = write("deep.xray", basic_log(recursion(30_000)))
    assert [[(row["count"], row["self"]) for row in account(path).values()]
            for path in (export("speedscope", trace), trace)] == [[(30_000, 59_999)]] * 2


def test_every_format_follows_the_weights():
    recording = Recording(events=[Event("page-faults", 1, 2)])
    process = recording.start(DEMO)
    for name, period in [("hot", 1)] * 8 + [("rare", 600)] * 2:
        process.sample(DEMO[name], period=period)
    path = recording.write()
    assert stacks(path) == {"hot": 8, "rare": 1200}
    assert xhost("stack", "-f", "folded", path).stdout == "hot 8\nrare 1200\n"
    profile, = xhost("flame", "-f", "speedscope", path).json["profiles"]
    assert (profile["name"], profile["endValue"]) == ("perf.data [page-faults]", 1208)
    data = embedded_data(xhost("flame", path).stdout)
    assert [frame.width for frame in frames_of(data["frames"], data["names"])] == [1208, 1200, 8]


def test_the_svg_says_what_it_shows():
    page = xhost("flame", "--exclude", "rare", "--depth", 1, random_recording(5, [1, 2])).stdout
    still = page[:page.index("<script")]
    for words in ["Metric: cpu-clock", "--exclude rare", "--depth 1", "leaving out page-faults"]:
        assert words in still and any(words in line["text"]
                                      for line in embedded_data(page)["caption"])
