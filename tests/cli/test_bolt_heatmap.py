"""xhost llvm-bolt-heatmap, and the recordings on which that tool fails."""
import re
from pathlib import Path

import pytest
from harness import DATA, XHOST, run, xhost
from heatmaps import (binary_with, block_counts, hover_texts, map_cells, map_rows, profile_of,
                      section_rows, without_colour)

CASES = DATA / "perf"
FILES = ["out", "out.csv", "out-section-hotness.csv", "out-4096", "out-262144"]


@pytest.fixture
def app():
    return binary_with({(".text", 0x401020): {"main": 0x100}})


def bolt_heatmap(case, *options, **expected):
    folder = CASES / case
    profile = folder / ("profile.pa" if "--pa" in options else "perf.data")
    return xhost("llvm-bolt-heatmap", *options, "-p", profile, "-o", "out", folder / "demo",
                 **expected)


def sections():
    return section_rows(Path("out-section-hotness.csv").read_text())


def samples_by_function(case, *options):
    picture = xhost("heatmap", "-f", "svg", "--block-size", "1M", "-m", CASES / case / "demo",
                    CASES / case / "perf.data", *options).stdout
    return {name: int(count) for lines in hover_texts(picture).values()
            for count, name in map(str.split, lines[1:])}


@pytest.mark.parametrize("case, expected", {
    "callchain": {"hot": 168}, "dwarf5": {"hot": 190, "rare": 2}, "fork": {"hot": 237},
    "gcov-version": {"hot": 195}, "high-address": {"hot": 196}, "inline-name": {"hot": 170},
    "lld-small-pie": {"hot": 189}, "no-lbr-empty": {"hot": 186, "rare": 1},
    "old-mmap": {"hot": 100}, "renamed": {"hot": 192, "rare": 1},
    "two-exec-segments": {"hot": 188, "rare": 1}, "zstd": {"hot": 163, "rare": 1}}.items())
def test_each_recording_gives_its_samples(case, expected):
    assert samples_by_function(case).items() >= expected.items()
    bolt_heatmap(case, "--ba")
    blocks = block_counts("-m", CASES / case / "demo", CASES / case / "perf.data")
    assert map_cells(Path("out").read_text()).keys() == blocks.keys()
    assert "[unmapped]" not in sections()


def test_samples_without_branch_stacks_need_no_flag():
    bolt_heatmap("no-lbr-empty")
    assert sections()[".text"][2] == "100.0000"


def test_code_that_lld_packs_into_a_shared_page():
    bolt_heatmap("lld-small-pie", "-nl")
    assert sections()[".text"][2] == "100.0000"
    assert set(map_cells(Path("out-4096").read_text()).values()) == {"A"}


def test_two_code_segments():
    bolt_heatmap("two-exec-segments", "-nl")
    assert (sections()[".far"][2], sections()[".text"][2]) == ("99.4709", "0.5291")


def test_high_addresses_get_wide_labels():
    bolt_heatmap("high-address", "--ba")
    assert "\n0x0000000200000000: " in Path("out").read_text()


@pytest.mark.parametrize("event, count", [("cpu-clock", 173), ("task-clock", 86)])
def test_each_of_two_events(event, count):
    assert samples_by_function("two-events", "--event", event)["hot"] == count
    bolt_heatmap("two-events", "--ba", f"--event={event}")


def test_an_unfinished_recording():
    assert "unfinished" in bolt_heatmap("killed", "--ba").stderr
    text = xhost("heatmap", "-m", CASES / "killed/demo", CASES / "killed/perf.data").stdout
    assert sum(map(int, re.findall(r"\d+", text.splitlines()[1]))) == 181


def test_a_binary_without_samples_is_refused_with_the_files_that_have_some():
    error = bolt_heatmap("lib-only", "--ba", status=1).stderr
    assert re.search(r"demo has no samples; \S*libdemo.so has 192 of the 193 samples", error)
    assert not list(Path().iterdir())


def test_a_rebuilt_binary_is_refused():
    error = bolt_heatmap("wrong-binary", "--ba", status=1).stderr
    assert len(set(re.findall(r"\b[0-9a-f]{40}\b", error))) == 2


def test_text_with_crlf():
    bolt_heatmap("preagg-crlf", "--pa")
    assert map_cells(Path("out").read_text()).keys() == {0x11c0, 0x1200}
    folder = CASES / "preagg-crlf"
    assert block_counts("-m", folder / "demo", folder / "profile.pa") == {0x11c0: 600, 0x1200: 13}


def test_a_count_at_address_zero():
    bolt_heatmap("preagg-zero", "--pa")
    (_, cells), = map_rows(Path("out").read_text())
    assert cells == "O" + "." * 70 + "D" + "." * 184
    assert (sections()[".text"][2], sections()["[unmapped]"][2]) == ("70.0000", "30.0000")
    folder = CASES / "preagg-zero"
    text = xhost("heatmap", "-m", folder / "demo", folder / "profile.pa").stdout
    assert "70 samples; 30 more outside the binary" in text


def test_the_layout_of_a_map(app):
    profile = profile_of([(0x401020, 1), (0x401100, 64), (0x401300, 3), (0x480000, 2)])
    xhost("llvm-bolt-heatmap", app, "--pa", "-p", profile, "-o", "out", "--line-size=4",
          "--block-size", "64", "--print-mappings")
    assert without_colour(Path("out").read_text()).splitlines() == [
        "Legend:", "", "Ranges:", "  o : (0, 2]", "  O : (2, 3]", "  O : (3, 8]", "  O : (8, 15]",
        "  O : (15, 32]", "  O : (32, 64]", "",
        "Sections:", "  a/A : .text      0x00401020-0x00401120", "",
        *["            0   "] * 3, "            048c", "            0   ",
        "0x00401000: a...", "0x00401100: A...", "0x00401200: ....", "0x00401300: O...", "",
        "0x00480000: o..."]


def test_without_an_output_all_files_go_to_standard_output(app):
    arguments = ["--pa", "-p", profile_of([(0x401020, 9)]), app]
    xhost("llvm-bolt-heatmap", *arguments, "--heatmap=out")
    Path("llvm-bolt-heatmap").symlink_to(XHOST)
    printed = run("./llvm-bolt-heatmap", *arguments).stdout
    assert printed == "".join(Path(name).read_text() for name in FILES)


@pytest.mark.parametrize("arguments, cause", [
    ("app", "-p"), ("-p profile.pa", "binary"), ("-p profile.pa app app", "binary"),
    ("-p profile.pa app --frobnicate", "frobnicate"), ("-p profile.pa app --line-size=0", "line")])
def test_wrong_usage(app, arguments, cause):
    profile_of([(0x401020, 9)])
    assert cause in xhost("llvm-bolt-heatmap", *arguments.split(), status=1).stderr
