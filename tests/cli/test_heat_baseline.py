"""heatmap and cdf with --baseline."""
import random
import re
from itertools import accumulate
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import write, xhost
from heatmaps import SVG, binary_with, expected_blocks, map_cells, profile_of, shown_text
from perfdata import Binary, Event, Recording
from traces import basic_log, events, yaml_map

HOT = {f"hot{index}": 64 for index in range(8)}
FORMS = ["heatmap -f text", "heatmap -f svg", "cdf -f text", "cdf -f svg"]
every_form = pytest.mark.parametrize("form", FORMS)


@pytest.fixture
def builds():
    """The same functions with cold code between them, and then packed."""
    scattered = {name: size for hot in HOT for name, size in [(hot, 64), (f"cold_{hot}", 4032)]}
    return (binary_with({(".text", 0x401000): scattered}, name="old"),
            binary_with({(".text", 0x401000): HOT | scattered}, name="new"))


def recorded(binary, path, **settings):
    binary, recording = Binary(binary), Recording(**settings)
    process = recording.start(binary)
    for name in [*HOT] * 3:
        start = binary[name]
        process.sample(start, branches=[(start + 9, start)] * 2 if settings.get("branches") else ())
    return recording.write(path)


def compare(form, before, after, *options, **expected):
    return xhost(*form.split(), "-b", before, "--baseline-binary", "old", "-m", "new", after,
                 *options, **expected)


def compare_ranges(form, before, after, *options):
    return compare(form, profile_of(before, "old.pa"), profile_of(after, "new.pa"), *options).stdout


@pytest.mark.parametrize("form", [*FORMS, "heatmap --block-size 4K", "heatmap --block-size 24"])
def test_packing_the_hot_functions_saves_pages_and_no_lines(builds, form):
    result = compare(form, recorded("old", "old.data"), recorded("new", "new.data"))
    shown = shown_text(result.stdout)
    assert ("Needed for 99%: cache lines 8 → 8 (same); 4 KiB pages 8 → 1 (-87.5%); "
            "2 MiB pages 1 → 1 (same)") in shown
    assert re.search("Before: old 24 samples 0 of 24 .*After: new 24 samples 0 of 24", shown)
    assert "Metric: samples of cycles" in shown and "alike" not in shown and not result.stderr


def test_traces_are_placed_by_their_own_binaries(builds):
    before = write("old.xray", basic_log(events("+1 1, -1 2, +3 3, -3 4")))
    after = write("new.xray", basic_log(events("+1 1, -1 2, +2 3, -2 4")))
    assert "4 KiB pages 2 → 1 (-50.0%)" in compare("cdf", before, after).stdout


def random_samples(chance):
    return [(0x400000 + int(chance.random()**4 * 0x900000), 1 + int(chance.paretovariate(0.8)))
            for _ in range(chance.randint(1, 300))]


def fewest_blocks(ranges, size, thousandths):
    totals = list(accumulate(sorted(expected_blocks(ranges, size).values(), reverse=True)))
    return 1 + sum(total * 1000 < totals[-1] * thousandths for total in totals)


@pytest.mark.parametrize("seed", range(3))
def test_the_tables_agree_with_a_plain_count(builds, seed):
    chance = random.Random(seed)
    sides, expected = [random_samples(chance), random_samples(chance)], []
    for name, size in [("cache lines", 64), ("4 KiB pages", 4096), ("2 MiB pages", 2 << 20)]:
        expected.append(f"{name} before after change")
        for share in 500, 900, 990, 999, 1000:
            old, new = (fewest_blocks(side, size, share) for side in sides)
            change = "same" if old == new else f"{100 * (new / old - 1):+.1f}%"
            expected.append(f"{share / 10:g}% {old} {new} {change}")
    assert " ".join(expected) in shown_text(compare_ranges("cdf", *sides))
    picture = compare_ranges("cdf -f svg", *sides)
    assert " ".join(expected) in shown_text(picture)
    curves = ElementTree.fromstring(picture).findall(f".//{SVG}path[@fill='none']")
    assert ["stroke-dasharray" in curve.attrib for curve in curves] == [True, False] * 3


def drawn_levels(picture):
    """For each map, the level and the width of each cell, by its address."""
    levels = ElementTree.fromstring(picture).findall(".//*[@shape-rendering]")
    return [{int(cell[0].text.split()[0], 16): (level, cell.get("width"))
             for level, cells in enumerate(levels[first:first + 6]) for cell in cells}
            for first in (0, 6)]


def test_a_level_stands_for_one_share_on_both_sides(builds):
    before = [(0x401000 + 64 * index, count) for index, count in enumerate([10, 90, 900, 9000])]
    after = [(0x401000, 70), (0x401040, 630)] + [(0x402000 + 64 * n, 6300) for n in range(11)]
    old, new = drawn_levels(compare_ranges("heatmap -f svg", before, after))
    assert [old[0x401000], old[0x401040], old[0x401080]] == [
        new[0x401000], new[0x401040], new[0x402000]]
    assert old[0x4010c0][0] == 5 > new[0x402000][0]
    text = compare_ranges("heatmap --block-size 64", before, after)
    old, new = map(map_cells, text.split("After: "))
    assert old[0x4010c0] == "6" > new[0x402000] == old[0x401080]


@pytest.mark.parametrize("order", [1, -1])
def test_both_maps_have_cells_of_one_size(builds, order):
    sides = [[(0x401000, 0x408fff, 2)], [(0x401000, 0x4013ff, 2)]][::order]
    picture = compare_ranges("heatmap -f svg --svg-cells 64", *sides)
    wide, narrow = drawn_levels(picture)[::order]
    assert re.findall(r"hits per ([^<]*)", picture) == ["512 B", "512 B"]
    assert len(wide) == 64 and list(narrow) == [0x401000, 0x401200]
    assert wide[0x401000][1] == narrow[0x401000][1]


@pytest.mark.parametrize("branches", [(True, False), (False, True)])
def test_branch_stacks_on_one_side_are_set_aside(builds, branches):
    paths = [recorded(name, f"{name}.data", branches=has) for name, has in zip(builds, branches)]
    shown = shown_text(compare("cdf", *paths).stdout)
    assert "both count instruction pointers" in shown
    assert "Before: old 24 samples" in shown and "After: new 24 samples" in shown
    assert "alike" not in shown


@every_form
def test_sides_that_count_different_things_say_so(builds, form):
    trace = write("old.xray", basic_log(events("+1 1, -1 2")))
    shown = shown_text(compare(form, trace, recorded("new", "new.data"), "--quiet").stdout)
    assert "Not counted alike. Needed for 99%" in shown
    assert "Metric: before, calls, on each block of the function; after, samples of cycles" in shown


def test_other_events_and_unknown_sizes_are_different_things(builds):
    faults = recorded("old", "old.data", events=[Event("page-faults", 1, 2)])
    for options in [], ["--metric", "samples"]:
        result = compare("cdf", faults, recorded("new", "new.data"), *options)
        assert "the sides count different things" in result.stderr
    trace = write("calls.xray", basic_log(events("+1 1, -1 2")))
    result = xhost("cdf", "-b", trace, "--baseline-binary", write("map.yaml", yaml_map(["hot0"])),
                   "-m", "new", trace)
    assert "Not counted alike" in result.stdout
    assert "give the unstripped binary with --baseline-binary" in result.stderr


def test_too_few_samples_for_the_verdict_are_pointed_out(builds):
    lone = [(0x401000 + 64 * line, 1) for line in range(2)]
    shown = shown_text(compare_ranges("cdf", lone + [(0x402000, 98)], lone + [(0x402000, 198)]))
    assert "too few samples to find 99%: about 2.0% of the execution before and 1.0% after" in shown
    assert "too few" not in compare_ranges("cdf", *[lone + [(0x402000, 198)]] * 2)


@every_form
def test_the_window_is_stated_for_each_side(builds, form):
    paths = recorded("old", "old.data"), recorded("new", "new.data")
    shown = shown_text(compare(form, *paths, "--max-address", "0x401fff").stdout)
    assert "Before: old, only 0x0 to 0x401fff 3 samples 21 of 24 samples (87.5%) lie out" in shown
    assert "After: new, only 0x0 to 0x401fff 24 samples 0 of 24 samples (0.0%) lie out" in shown


def test_recordings_find_their_binaries_and_the_picture_hides_their_folders(builds):
    result = xhost("cdf", "-f", "svg", "-b", recorded("old", "a.data"), recorded("new", "b.data"))
    assert str(Path.cwd()) in result.stderr and str(Path.cwd()) not in result.stdout
    assert "choose another binary with --baseline-binary" in shown_text(result.stdout)
    assert "8 → 1" in result.stdout


def test_a_baseline_that_lacks_its_binary_asks_for_it(builds):
    before, after = recorded("old", "old.data"), recorded("new", "new.data")
    error = xhost("cdf", "-b", before, "-m", "new", after, status=1).stderr
    assert "baseline old.data" in error and "--baseline-binary" in error
    text = profile_of([(0x401000, 5)])
    assert "both sides use new" in xhost("cdf", "-b", text, "-m", "new", text).stdout


@pytest.mark.parametrize("words, cause", [
    ("cdf -f csv -b new.data", "-f text or -f svg"), ("heatmap -f csv -b new.data", "-f text"),
    ("heatmap --bolt-layout -o map -b new.data", "-f text"),
    ("cdf -b new.data -b old", "takes one input"),
    ("cdf --baseline-binary old", "needs --baseline")])
def test_wrong_options(builds, words, cause):
    assert cause in xhost(*words.split(), recorded("new", "new.data"), status=2).stderr
