"""A saved heatmap or working set says what it shows."""
import re

import pytest
from harness import run, write, xhost
from heatmaps import binary_with, profile_of, shown_text
from perfdata import OUTSIDE, Binary, Recording
from traces import basic_log, events, yaml_map

CALLS = "+1 1, +2 2, -2 3, +2 4, -2 5, -1 6"


@pytest.fixture(params=["heatmap -f text", "heatmap -f svg", "cdf -f text", "cdf -f svg"])
def saved(request):
    return lambda *words: shown_text(xhost(*request.param.split(), "--quiet", *words).stdout)


@pytest.fixture
def app():
    return binary_with({(".text", 0x401000): {"outer": 0x100, "inner": 0x100}})


def test_a_window_does_not_pass_for_the_whole(saved, app):
    profile = profile_of([(0x401000, 30), (0x401100, 10)])
    shown = saved("-m", app, profile, "--min-address", "0x401100", "--max-address", "0x4011ff")
    assert " of app, only 0x401100 to 0x4011ff " in shown
    assert "30 of 40 samples (75.0%) lie outside the address window" in shown
    assert "only from 0x401100" in saved("-m", app, profile, "--min-address", "0x401100")
    assert not re.search("only|window", saved("-m", app, profile))


def test_a_window_counts_the_part_of_a_run_that_it_cuts_off(saved, app):
    shown = saved("-m", app, profile_of([(0x401000, 0x4011ff, 2)]), "--max-address", "0x40107f")
    assert "12 of 16 hits (75.0%) lie outside" in shown
    assert "Metric: runs between branches" in shown


def test_samples_without_a_symbol_are_counted(saved, app):
    profile = profile_of([(0x401000, 30), (0x401100, 10)])
    assert "0 of 40 samples (0.0%) have no symbol" in saved("-m", app, profile)
    run("strip", "-N", "inner", app)
    assert "10 of 40 samples (25.0%) have no symbol" in saved("-m", app, profile)


def test_a_map_without_sizes_does_not_claim_whole_functions(saved, app):
    trace = write("trace.xray", basic_log(events(CALLS)))
    shown = saved("-m", write("map.yaml", yaml_map(["outer", "inner"])), trace)
    assert "granularity" not in shown and "each block" not in shown
    assert "3 hits at first bytes" in shown and "Warning: map.yaml gives no function sizes" in shown
    assert "Metric: calls, at each function's first byte" in shown
    assert "0 of 3 hits (0.0%) have no symbol" in shown
    assert "unknown size" not in saved("-m", app, trace)


def test_some_functions_may_lack_a_size(saved, app):
    run("strip", "-N", "inner", app)
    shown = saved("-m", app, write("trace.xray", basic_log(events(CALLS))))
    assert "2 of 3 calls (66.7%) are of functions of unknown size" in shown
    assert "2 of 6 hits (33.3%) have no symbol" in shown


def test_the_caption_has_the_event_the_filters_and_the_warnings(saved, app):
    recording = Recording()
    recording.start(Binary(app)).sample(OUTSIDE + 0x140)
    shown = saved(recording.write(), "--thread", 100)
    assert "Metric: samples of cycles" in shown and "Made with --thread 100" in shown
    assert "Warning: libother.so is not at hand" in shown
    assert "1 of 1 samples (100.0%) have no symbol: the binary is not at hand" in shown


@pytest.mark.parametrize("command", ["heatmap -f csv", "cdf -f csv", "heatmap --bolt-layout -o m"])
def test_fixed_layouts_say_it_on_standard_error(app, command):
    profile = profile_of([(0x401000, 30), (0x401100, 10)])
    assert not xhost(*command.split(), "-m", app, profile).stderr
    run("strip", "-N", "inner", app)
    result = xhost(*command.split(), "-m", app, profile, "--min-address", "0x401100")
    assert "30 of 40 samples (75.0%) lie outside the address window" in result.stderr
    assert "10 of 10 samples (100.0%) have no symbol" in result.stderr
    assert "Metric" not in result.stdout


def test_the_pictures_of_a_report_have_the_facts_and_leave_the_caption_to_the_page(app):
    run("strip", "-N", "inner", app)
    trace = write("trace.xray", basic_log(events(CALLS)))
    page = xhost("report", "-m", app, trace).stdout
    pictures = re.findall(r"(?s)<figure>(<svg .*?</svg>)", page)
    assert len(pictures) == 2
    for shown in map(shown_text, pictures):
        assert "2 of 3 calls (66.7%) are of functions of unknown size" in shown
        assert "have no symbol" in shown and "Metric" not in shown


def luminance(colour):
    digits = colour if len(colour) == 6 else "".join(2 * digit for digit in colour)
    channels = (((value / 255 + 0.055) / 1.055)**2.4 for value in bytes.fromhex(digits))
    return sum(weight * channel for weight, channel in zip([0.2126, 0.7152, 0.0722], channels))


def test_the_caption_is_legible_in_the_dark(app):
    picture = xhost("cdf", "-f", "svg", "-m", app, profile_of([(0x401000, 1)])).stdout
    ink, paper = (luminance(re.search(rf"scheme:dark\){{[^@<]*{name}{{fill:#(\w+)", picture)[1])
                  for name in ["caption", "#page"])
    assert (ink + 0.05) / (paper + 0.05) > 4.5
