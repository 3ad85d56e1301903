import random
import re
from itertools import accumulate
from xml.etree import ElementTree

import pytest
from harness import xhost
from heatmaps import SVG, binary_with, expected_blocks, profile_of


@pytest.fixture
def app():
    return binary_with({(".text", 0x401000): {"main": 0x1000}})


def cdf(binary, ranges, *options, **expected):
    return xhost("cdf", "-m", binary, profile_of(ranges), *options, **expected)


def summary(text):
    rows = (re.split(r"  +", line.strip()) for line in text.splitlines()[5:10])
    return {share: figures for share, *figures in rows}


def random_ranges(seed):
    chance = random.Random(seed)
    starts = [0x400000 + int(chance.random()**4 * 0x900000) for _ in range(300)]
    return [(start, start + chance.randrange(400), int(chance.paretovariate(0.8)))
            for start in starts]


def running_totals(counts):
    return list(accumulate(sorted(counts.values(), reverse=True)))


@pytest.mark.parametrize("seed", range(4))
def test_the_summary_has_the_fewest_blocks_that_hold_each_share(app, seed):
    ranges = random_ranges(seed)
    lines = expected_blocks(ranges)
    rows = summary(cdf(app, ranges).stdout)
    assert list(rows) == ["50%", "90%", "99%", "99.9%", "100%"]
    for column, size in enumerate([64, 4096, 2 << 20], 1):
        totals = running_totals(expected_blocks(lines.items(), size))
        for thousandths, figures in zip([500, 900, 990, 999, 1000], rows.values()):
            too_few = sum(total * 1000 < totals[-1] * thousandths for total in totals)
            assert figures[column] == f"{too_few + 1:,}"


def test_a_share_that_is_met_exactly_needs_no_further_block(app):
    rows = summary(cdf(app, [(0x401000, 0x4014ff, 5)]).stdout)
    assert rows["50%"] == ["640 B", "10", "1", "1"]
    assert rows["90%"] == ["1.12 KiB", "18", "1", "1"]


@pytest.mark.parametrize("size", [64, 100, 4096])
def test_the_curve_has_a_row_for_each_block(app, size):
    ranges = random_ranges(size)
    totals = running_totals(expected_blocks(ranges, size))
    heading, *rows = cdf(app, ranges, "-f", "csv", "--block-size", size).stdout.splitlines()
    assert heading == "Bucket counts, Size (KB), CDF (%)"
    assert rows == [f"{n}, {n * size / 1024:.4f}, {100 / totals[-1] * total:.4f}"
                    for n, total in enumerate(totals, 1)]


@pytest.mark.parametrize("ranges, curves", [
    ([(0x401000, 1)], 2), (random_ranges(1), 3),
    ([(start, start + 0xffff, 1) for start in range(1 << 22, 1 << 30, 1 << 17)], 3)])
def test_the_plot_has_rising_curves_and_the_summary(app, ranges, curves):
    picture = cdf(app, ranges, "-f", "svg").stdout
    assert len(picture) < 30_000
    root = ElementTree.fromstring(picture)
    paths = root.findall(f".//{SVG}path[@fill='none']")
    assert len(paths) == curves
    for path in paths:
        points = [tuple(map(float, point.split())) for point in path.get("d")[1:].split("L")]
        xs, ys = map(list, zip(*points))
        assert xs == sorted(xs) and ys == sorted(ys, reverse=True)
        assert 0 < xs[0] and xs[-1] < int(root.get("width"))
    shown = "|".join(text.text or "" for text in root.iter(f"{SVG}text"))
    for share, figures in summary(cdf(app, ranges).stdout).items():
        assert "|".join([share, *figures]) in shown


def test_too_few_samples_are_pointed_out(app):
    lone = [(0x401000 + 64 * line, 1) for line in range(5)]
    assert "About 5.0% of the execution" in cdf(app, lone + [(0x401800, 95)]).stdout
    assert "About 100.0% of the execution" in cdf(app, lone, "-f", "svg").stdout
    assert "About" not in cdf(app, lone + [(0x401800, 5000)]).stdout


def test_a_block_size_that_would_change_nothing_is_refused(app):
    assert "-f csv" in cdf(app, [(0x401000, 1)], "--block-size", "4K", status=2).stderr
