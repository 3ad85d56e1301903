import random
import re
from xml.etree import ElementTree

import pytest
from harness import DATA, write, xhost
from heatmaps import (binary_with, block_counts, drawn_counts, expected_blocks, hover_texts,
                      map_cells, map_rows, profile_of, section_rows, without_colour)
from perfdata import KERNEL, OUTSIDE, Binary, Recording, branch_stacks
from terminal import on_terminal
from traces import basic_log, events, yaml_map

DEMO = DATA / "perf/inline-name/demo"
LAYOUT = {(".plt", 0x401000): {"stub": 0x20},
          (".text", 0x401020): {"first": 0x60, "second": 0x10, "third": 0x3f70},
          (".far", 0x800000): {"distant": 0x100}}


@pytest.fixture
def app():
    return binary_with(LAYOUT)


def heatmap(binary, ranges, *options, **expected):
    return xhost("heatmap", "-m", binary, profile_of(ranges), *options, **expected)


@pytest.mark.parametrize("seed", range(6))
def test_blocks_and_zoom_outs_agree_with_a_plain_count(app, seed):
    chance = random.Random(seed)
    size = chance.choice([1, 24, 64, 100, 256])
    starts = [chance.randrange(0x400f00, 0x401800) for _ in range(40)]
    ranges = [(start, start + chance.choice([0, 5, 70, 900]), chance.randint(1, 10**6))
              for start in starts] + [(start + 1, 7) for start in starts[:9]]
    blocks = expected_blocks(ranges, size)
    assert block_counts("-m", app, profile_of(ranges), "--block-size", size) == blocks

    picture = heatmap(app, ranges, "-f", "svg", "--block-size", size, "--svg-cells", 16).stdout
    zoomed = drawn_counts(picture)
    first, second = sorted(zoomed)[:2]
    assert len(zoomed) <= 16
    assert zoomed == expected_blocks(blocks.items(), second - first)
    text = heatmap(app, ranges, "--block-size", size, "--line-size", chance.randint(1, 50)).stdout
    assert map_cells(text, size).keys() == blocks.keys()


def test_levels_rise_in_equal_ratios(app):
    counts = [1, 9, 11, 101, 1001, 10001, 100001, 1000001]
    ranges = [(0x401100 + 64 * index, count) for index, count in enumerate(counts)]
    text = heatmap(app, ranges, "--block-size", 64).stdout
    assert "".join(map_cells(text).values()) == "11234566"
    assert re.search(r"(?m)^0x401000: \.{4}11234566\.{52} b third$", text)
    assert "\033" not in text
    lettered = heatmap(app, ranges, "--block-size", 64, "--cells", "letters").stdout
    assert "".join(map_cells(lettered).values()) == "bbBBBBBB"


def test_a_terminal_gets_colour_and_rows_that_fit(app):
    profile = profile_of([(0x401000, 1), (0x401100, 900), (0x800000, 30)])
    shown = on_terminal("heatmap", "-m", app, profile, "--block-size", 64, columns=70)
    assert map_cells(shown) == {0x401000: "a", 0x401100: "B", 0x800000: "C"}
    assert "\033[0;1;31mB" in shown
    assert {len(cells) for _, cells in map_rows(shown)} == {32}
    assert all(len(line) <= 70 for line in without_colour(shown).splitlines() if line[:2] == "0x")
    assert "\033" not in on_terminal("heatmap", "-m", app, profile, NO_COLOR="1")


def test_sections_that_share_a_block_each_get_their_own_samples(app):
    ranges = [(0x401004, 10), (0x401024, 30), (0x400fff, 20), (0x800000, 0x8000ff, 10)]
    assert section_rows(heatmap(app, ranges, "-f", "csv").stdout) == {
        ".plt": ["0x401000", "0x401020", "10.0000", "100.0000", "0.1250"],
        ".text": ["0x401020", "0x405000", "30.0000", "0.3906", "0.0015"],
        ".far": ["0x800000", "0x800100", "40.0000", "100.0000", "0.5000"],
        "[unmapped]": ["0x0", "0x0", "20.0000", "0", "0"]}
    cells = map_cells(heatmap(app, ranges, "--block-size", 64, "--cells", "letters").stdout)
    assert (cells[0x400fc0], cells[0x401000]) == ("O", "B")


def test_hot_text_is_counted_beside_its_section():
    app = binary_with(LAYOUT, "-Wl,--defsym=__hot_start=0x401080,--defsym=__hot_end=0x401180")
    rows = section_rows(heatmap(app, [(0x401040, 0x4010ff, 5), (0x401180, 5)], "-f", "csv").stdout)
    assert rows["[hot text]"] == ["0x401080", "0x401180", "50.0000", "50.0000", "0.2500"]
    assert rows[".text"][2] == "100.0000"


def test_hover_names_the_functions_of_a_cell_hottest_first(app):
    picture = heatmap(app, [(0x401084, 3), (0x401094, 1000)], "-f", "svg").stdout
    assert hover_texts(picture) == {
        0x401080: ["0x401080 .text: 1,003 (100.0%)", "1,000 third", "3 second"]}


def test_names_stay_text():
    name = "</title><script>&\x1b[31m"
    app = binary_with({(".text", 0x401000): {name: 64}}, name="<b>&app")
    picture = heatmap(app, [(0x401000, 1)], "-f", "svg").stdout
    assert hover_texts(picture)[0x401000][1] == "1 </title><script>&\\x1b[31m"
    assert "Code heatmap of <b>&app" in ElementTree.fromstring(picture).itertext()
    assert "\x1b" not in heatmap(app, [(0x401000, 1)]).stdout


def test_the_window_cuts_ranges(app):
    profile = profile_of([(0x401000, 0x4011ff, 2), (0x800000, 9)])
    window = ["--min-address", "0x401080", "--max-address", "0x401100"]
    assert block_counts("-m", app, profile, *window) == {0x401080: 2, 0x4010c0: 2, 0x401100: 2}
    error = xhost("heatmap", "-m", app, profile, "--min-address", "0x900000", status=1).stderr
    assert "0x401000 to 0x8000ff" in error


def test_branch_stacks_replace_instruction_pointers():
    demo = Binary(DEMO)
    recording = Recording(branches=True)
    process = recording.start(demo)
    ranges, pointers = [], []
    for stack in branch_stacks(demo, seed=3, count=200):
        process.sample(demo["rare"], branches=stack[:5] + [(KERNEL, KERNEL + 8)] + stack[5:])
        pointers.append((demo["rare"], 1))
        ranges += [(stack[0][1], 1), (stack[-1][0], 1)]
        ranges += [(older[1], newer[0], 1) for newer, older in zip(stack, stack[1:])]
    inside = [each for each in ranges if each[0] < OUTSIDE]
    path = recording.write()
    assert block_counts(path) == expected_blocks(inside)
    assert block_counts(path, "--ignore-branches") == expected_blocks(pointers)
    assert "from branch records" in xhost("heatmap", path).stdout


def test_samples_that_lack_a_branch_stack_are_not_dropped_silently():
    demo = Binary(DEMO)
    recording = Recording(branches=True)
    process = recording.start(demo)
    for stack in [[(demo["hot"] + 9, demo["hot"])]] * 3 + [[]] * 7:
        process.sample(demo["hot"], branches=stack)
    assert "only the 3 of 10 samples" in xhost("heatmap", recording.write()).stderr


def test_a_trace_counts_each_function_whole():
    app = binary_with({(".text", 0x401000): {"outer": 0x50, "idle": 0xb0, "inner": 0x81}})
    trace = write("trace.xray", basic_log(events("+1 1, +3 2, -3 3, +3 4, -3 5, -1 6")))
    picture = xhost("heatmap", "-f", "svg", "-m", app, trace).stdout
    assert drawn_counts(picture) == expected_blocks([(0x401000, 0x40104f, 1),
                                                     (0x401100, 0x401180, 2)])
    assert hover_texts(picture)[0x401180][1:] == ["2 inner"]
    assert "function granularity" in picture
    assert "function granularity" in xhost("cdf", "-f", "csv", "-m", app, trace).stderr
    sizeless = xhost("heatmap", "-m", write("map.yaml", yaml_map(["a", "b", "inner"])), trace)
    assert "gives no function sizes" in sizeless.stderr and " inner\n" in sizeless.stdout
    assert xhost("cdf", trace, status=1).stderr.endswith("name one with -m\n")


def test_nearly_equal_counts_get_one_colour_in_the_picture(app):
    picture = heatmap(app, [(0x401100, 900), (0x401140, 1000)], "-f", "svg").stdout
    root = ElementTree.fromstring(picture)
    assert [len(level) for level in root.iterfind(".//*[@shape-rendering]")] == [0, 0, 0, 0, 0, 2]


def test_a_run_over_64_kib_is_left_out(app):
    ranges = [(0x401000, 0x411000, 1), (0x401000, 0x411001, 1000)]
    assert set(block_counts("-m", app, profile_of(ranges)).values()) == {1}


def test_sparse_addresses_cost_no_more_than_dense_ones(app):
    ranges = [(0x401000, 5)] + [((1 << power) - 1, 1) for power in range(30, 63)]
    text = heatmap(app, ranges, "--block-size", 1).stdout
    assert map_cells(text, 1).keys() == {address for address, _ in ranges}
    assert len(text) < 10_000
    assert sum(block_counts("-m", app, "profile.pa").values()) == 5 + 33


def test_the_picture_of_much_code_stays_small(app):
    ranges = [(start, start + 0xffff, start >> 16) for start in range(1 << 22, 1 << 31, 1 << 17)]
    picture = heatmap(app, ranges, "-f", "svg").stdout
    assert len(picture) < 1_500_000
    assert sum(drawn_counts(picture).values()) == sum(1024 * count for *_, count in ranges)
    error = heatmap(app, ranges, "--block-size", 1, status=1).stderr
    assert "the limit is 67,108,864; raise --block-size" in error


def test_counts_that_overflow_are_refused(app):
    assert "more than 64 bits" in heatmap(app, [(0x401000, 0x402000, 1 << 62)], status=1).stderr


@pytest.mark.parametrize("sizes", ["4096", "4k", "4KB", "4KiB", "0x1000", "4096B"])
def test_spellings_of_a_block_size(app, sizes):
    assert block_counts("-m", app, profile_of([(0x401fff, 1)]), "--block-size", sizes) == {
        0x401000: 1}


@pytest.mark.parametrize("option, cause", [
    ("--block-size=0", "such as 64,4K,256K"), ("--block-size=64,", "such as"),
    ("--block-size=-1", "such as"), ("--block-size=64X", "such as"),
    ("--block-size=99999999999999999999G", "such as"),
    ("--block-size=64,100", "100 is not a larger multiple of 64"),
    ("--block-size=4K,64", "64 is not a larger multiple of 4096"),
    ("--min-address=9 --max-address=8", "is above"), ("-f svg --line-size=9999", "up to 512")])
def test_wrong_options(app, option, cause):
    assert cause in heatmap(app, [(0x401000, 1)], *option.split(), status=2).stderr


def test_without_a_binary_the_most_sampled_is_used_and_named(app):
    recording = Recording()
    for pid, (binary, function, count) in enumerate([(app, "third", 2), (DEMO, "hot", 3)], 1):
        binary = Binary(binary)
        process = recording.start(binary, pid)
        for address in [binary[function]] * count + [KERNEL] * 4:
            process.sample(address)
    result = xhost("heatmap", recording.write())
    assert f"using {DEMO}, which has 3 of the 13 samples" in result.stderr
    assert "3 samples; 10 more outside the binary" in result.stdout
    chosen = xhost("heatmap", "-m", app, "perf.data")
    assert chosen.stdout.startswith("Code heatmap of app\n2 samples") and not chosen.stderr


def test_a_missing_binary_is_drawn_by_file_offset(app):
    recording = Recording()
    recording.start(Binary(app)).sample(OUTSIDE + 0x140)
    result = xhost("heatmap", "-f", "svg", recording.write())
    assert drawn_counts(result.stdout) == {0x140: 1}
    assert "libother.so is not at hand" in result.stderr
    assert xhost("heatmap", "perf.data").stdout.splitlines()[1] == "1 sample"


def test_a_text_profile_without_a_binary_asks_for_one():
    assert "-m" in xhost("heatmap", write("profile.pa", "S 1000 1\n"), status=1).stderr
